//! Reading routes from a [`Field`].

use super::field::Field;
use crate::base::{Cell, Error, Result, collect, get_or_try_init};
use crate::graph::{Orientation, Seed, reverse_steps, seed_at};
use crate::solve::{Distance, Router, Scratch, SearchResult};
use crate::trace::{
    AT_SOURCE, Route, TieSearch, follow_directions, line_down_field, step_down, straighten_by_cost,
};

/// A search across free ground may expand one in so many of the grid's cells. Beyond that, the
/// ways from all cells are worked out at once, and kept.
const SEARCHED_SHARE: usize = 64;

impl<D: Distance, B: AsRef<[D]>> Field<'_, D, B> {
    /// The route between `cell` and its [nearest](Self::nearest) source, in the order of travel, if
    /// the cell is reached. Among equally cheap routes it is a straight one, so it may differ from
    /// the way that [`direction`](Self::direction) leads.
    pub fn route(&self, cell: impl Into<Cell>) -> Result<Option<Route>> {
        let (grid, inputs) = (self.grid(), &self.inputs);
        let cell = grid.0.graph.check(cell.into())?;
        if self.distance(cell).is_none() {
            return Ok(None);
        }
        grid.0.searchers.lend(|searcher| {
            let stepper = grid.stepper();
            let router = &mut inputs.options.router(grid, &stepper, &mut searcher.0.scratch);
            let mut start = self.descend(router, cell)?;
            match inputs.orientation {
                Orientation::Forward => reverse_steps(&mut router.scratch.steps),
                Orientation::Backward => start = cell,
            }
            if stepper.graph.properties.any_angle.is_some() {
                let (field, steps) = (self.solved(), (start, &router.scratch.steps[..]));
                let search = (&stepper, inputs.orientation, router.monitor);
                let line = line_down_field(search, |cell| field.at(cell), steps)?;
                return Route::through(&stepper, &line).map(Some);
            }
            straighten_by_cost(router, start)?;
            Route::along(&stepper, start, &router.scratch.steps).map(Some)
        })
    }

    /// The field's [roots](crate::trace::SolvedField::roots), sorted, with one for each cell.
    pub(super) fn roots(&self) -> Result<&[Seed]> {
        let list = || {
            let mut roots = collect(self.solved().roots().copied())?;
            roots.sort_unstable_by_key(|seed| (seed.cell, seed.source));
            roots.dedup_by_key(|seed| seed.cell);
            Ok::<_, Error>(roots)
        };
        Ok(get_or_try_init(&self.derived.roots, list)?)
    }

    /// Lists the steps from `top` down to its nearest source, and returns the cell where they end.
    fn descend(&self, router: &mut Router, top: Cell) -> Result<Cell> {
        let (field, roots, stepper) = (self.solved(), self.roots()?, router.stepper);
        let (graph, steps) = (stepper.graph, &mut router.scratch.steps);
        let (orientation, lost) = (self.inputs.orientation, Error::LayersChanged { cell: top });
        let source_at = |cell| seed_at(roots, cell).map(|seed| seed.source);
        let mut walk = |straight_first, distance: &dyn Fn(Cell) -> f64| {
            follow_directions(graph, top, steps, |cell| match source_at(cell) {
                Some(_) => Some(AT_SOURCE),
                None => {
                    Some(step_down(stepper, (orientation, straight_first), cell, distance)?.code)
                }
            })
        };
        let Some(root) = walk(false, &|cell| field.at(cell))? else {
            if graph.properties.any_angle.is_none() {
                return self.descend_across_flats(router, top);
            }
            let codes = self.direction()?;
            let code = |cell| Some(codes[graph.shape.index(cell)]);
            return follow_directions(graph, top, steps, code)?.ok_or(lost);
        };
        if !graph.properties.has_zigzags {
            return Ok(root);
        }
        // Straight steps may lead to another source that is as near. Only then are labels needed.
        let end = walk(true, &|cell| field.at(cell))?;
        if let Some(end) = end.filter(|&end| source_at(end) == source_at(root)) {
            return Ok(end);
        }
        let labels = self.nearest()?;
        let is_own = |cell| labels[graph.shape.index(cell)] == labels[graph.shape.index(top)];
        match walk(true, &|cell| if is_own(cell) { field.at(cell) } else { f64::INFINITY })? {
            Some(end) => Ok(end),
            None => walk(false, &|cell| field.at(cell))?.ok_or(lost),
        }
    }

    /// The same, by the shortest of the cheapest ways, for a cell whose way crosses free ground.
    fn descend_across_flats(&self, router: &mut Router, top: Cell) -> Result<Cell> {
        let (field, roots, stepper) = (self.solved(), self.roots()?, router.stepper);
        let (graph, seeds) = (stepper.graph, &self.inputs.sources.open);
        let is_single = seeds[0].source == seeds[seeds.len() - 1].source;
        let labels = if is_single { None } else { Some(self.nearest()?) };
        let source_of =
            |cell| labels.map_or(seeds[0].source, |it| it[graph.shape.index(cell)] as usize);
        let source = source_of(top);
        let own = &seeds[seeds.partition_point(|seed| seed.source < source)..];
        let guide = router.length_to(&own[..own.partition_point(|seed| seed.source == source)]);
        let is_root = |cell| seed_at(roots, cell).is_some_and(|seed| seed.source == source);

        let (orientation, monitor) = (self.inputs.orientation, router.monitor);
        let Scratch { nodes, queue, steps, .. } = &mut *router.scratch;
        let distance = &|cell| field.at(cell);
        let mut search = TieSearch { stepper, orientation, distance, monitor, nodes, queue };
        let share = graph.shape.cells() / SEARCHED_SHARE + 4096;
        let budget = &mut ((share as f64 * graph.tuning.budget_scale) as usize);
        if let SearchResult::Found((_, root)) =
            search.descend([top].into_iter(), (is_root, &guide), budget, steps)?
        {
            return Ok(root);
        }
        let codes = get_or_try_init(&self.derived.shortest, || {
            let roots = roots.iter().map(|seed| seed.cell);
            search.directions(roots, |one, other| source_of(one) == source_of(other))
        })?;
        let root =
            follow_directions(graph, top, steps, |cell| Some(codes[graph.shape.index(cell)]));
        root?.ok_or(Error::LayersChanged { cell: top })
    }
}
