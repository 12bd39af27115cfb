//! Reading routes from a [`Field`].

use super::descent::refine;
use super::field::Field;
use super::step_bound::bound_field_route;
use crate::base::{Cell, Error, Point, Result, Role, collect, get_or_try_init, sort_by_key};
use crate::graph::{Orientation, Seed, Snap, Snapped, seed_at};
use crate::kernel::Distance;
use crate::solve::{Router, Scratch, SearchResult, StepRun};
use crate::trace::{Route, TieSearch, end_of, follow, step_down};

/// A search across free ground may expand one in so many of the grid's cells. Beyond that, the
/// ways from all cells are worked out at once, and kept.
const SEARCHED_SHARE: usize = 64;

impl<D: Distance, B: AsRef<[D]>> Field<'_, D, B> {
    /// The route between `cell` and its [nearest](Self::nearest) source, in the order of travel, if
    /// the cell is reached. Among equally cheap routes it is a straight one, so it may differ from
    /// the way that [`direction`](Self::direction) leads.
    pub fn route(&self, cell: impl Into<Cell>) -> Result<Option<Route>> {
        let (grid, inputs) = (self.inputs.searched(), &self.inputs);
        let cell = grid.0.graph.check(cell.into())?;
        if self.distance(cell).is_none() {
            return Ok(None);
        }
        let (roots, stepper) = (self.roots()?, inputs.stepper());
        let (mut route, source) = grid.0.searchers.lend(|searcher| {
            let router = &mut inputs.options.router(grid, &stepper, &mut searcher.0.scratch);
            let (field, runs) = (self.solved(), self.descend(router, cell)?);
            let source = seed_at(roots, end_of(&runs)).map(|seed| seed.source);
            let is_own = |cell| seed_at(roots, cell).is_some_and(|it| Some(it.source) == source);
            let runs = refine(router, runs, inputs.orientation, &|cell| field.at(cell), &is_own)?;
            Ok::<_, Error>((Route::of_runs(&grid.stepper(), &runs)?, source))
        })?;
        if stepper.graph.properties.any_angle.is_some() {
            let own = collect(roots.iter().filter(|seed| Some(seed.source) == source).copied())?;
            route =
                bound_field_route(grid, &inputs.options, (inputs.orientation, &own, cell), route)?;
        }
        route.belong_to(grid);
        Ok(Some(route))
    }

    /// The same route, after moving a blocked `place` to the nearest open cell within the length
    /// `within`, as [`Grid::snap`](crate::Grid::snap) does.
    pub fn route_with_snap(&self, place: impl Into<Point>, within: f64) -> Result<Option<Route>> {
        let (stepper, point) = (self.inputs.searched().stepper(), place.into());
        let (from, snap) =
            (stepper.graph.cell_at(point)?, Snap { within, ..self.inputs.options.snap() });
        let Some(to) = stepper.snap(from, point, snap)? else { return Ok(None) };
        let mut route = self.route(to)?;
        if let Some(route) = route.as_mut().filter(|_| to != from) {
            let is_goal = self.inputs.orientation == Orientation::Forward;
            let role = if is_goal { Role::Goal } else { Role::Start };
            route.snapped = vec![(role, Snapped { index: 0, from, to })];
        }
        Ok(route)
    }

    /// The field's [roots](crate::trace::SolvedField::roots), sorted, with one for each cell.
    pub(super) fn roots(&self) -> Result<&[Seed]> {
        let list = || {
            let mut roots = collect(self.solved().roots().copied())?;
            sort_by_key(&mut roots, |seed| (seed.cell, seed.source));
            roots.dedup_by_key(|seed| seed.cell);
            Ok::<_, Error>(roots)
        };
        Ok(get_or_try_init(&self.derived.roots, list)?)
    }

    pub(super) fn has_one_source(&self) -> bool {
        let seeds = &self.inputs.sources.open;
        seeds.first().map(|seed| seed.source) == seeds.last().map(|seed| seed.source)
    }

    /// The runs from `top` down to its nearest source.
    pub(super) fn descend(&self, router: &mut Router, top: Cell) -> Result<Vec<StepRun>> {
        let (field, roots, stepper) = (self.solved(), self.roots()?, router.stepper);
        let (graph, orientation) = (stepper.graph, self.inputs.orientation);
        let source_at = |cell| seed_at(roots, cell).map(|seed| seed.source);
        let go_down = |straight_first, distance: &dyn Fn(Cell) -> f64| {
            let onward =
                |cell| Ok(step_down(stepper, (orientation, straight_first), cell, distance));
            follow(graph, top, |cell| source_at(cell).is_some(), onward)
        };
        let Some(runs) = go_down(false, &|cell| field.at(cell))? else {
            return match graph.properties.any_angle {
                None => self.descend_across_flats(router, top),
                Some(_) => self.directions()?.follow(graph, top),
            };
        };
        if !graph.properties.has_zigzags {
            return Ok(runs);
        }
        // Straight steps may lead to another source that is as near. Only then are labels needed.
        let ends_alike =
            |other: &Vec<StepRun>| source_at(end_of(other)) == source_at(end_of(&runs));
        if let Some(straight) = go_down(true, &|cell| field.at(cell))?.filter(ends_alike) {
            return Ok(straight);
        }
        let labels = self.nearest()?;
        let is_own = |cell| labels[graph.shape.index(cell)] == labels[graph.shape.index(top)];
        let straight =
            go_down(true, &|cell| if is_own(cell) { field.at(cell) } else { f64::INFINITY })?;
        Ok(straight.unwrap_or(runs))
    }

    /// The same, by the shortest of the cheapest ways, for a cell whose way crosses free ground.
    fn descend_across_flats(&self, router: &mut Router, top: Cell) -> Result<Vec<StepRun>> {
        let (field, roots, stepper) = (self.solved(), self.roots()?, router.stepper);
        let (graph, seeds) = (stepper.graph, &self.inputs.sources.open);
        let labels = if self.has_one_source() { None } else { Some(self.nearest()?) };
        let source_of =
            |cell| labels.map_or(seeds[0].source, |it| it[graph.shape.index(cell)] as usize);
        let source = source_of(top);
        let own = &seeds[seeds.partition_point(|seed| seed.source < source)..];
        let guide = router.length_to(&own[..own.partition_point(|seed| seed.source == source)]);
        let is_root = |cell| seed_at(roots, cell).is_some_and(|seed| seed.source == source);

        let (orientation, monitor) = (self.inputs.orientation, router.monitor);
        let Scratch { nodes, queue, .. } = &mut *router.scratch;
        let distance = &|cell| field.at(cell);
        let mut search = TieSearch { stepper, orientation, distance, monitor, nodes, queue };
        let share = graph.shape.cells() / SEARCHED_SHARE + 4096;
        let budget = &mut ((share as f64 * graph.tuning.budget_scale) as usize);
        if let SearchResult::Found(runs) = search.descend(&[top], (&is_root, &guide), budget)? {
            return Ok(runs);
        }
        let directions = get_or_try_init(&self.derived.shortest, || {
            let roots = &mut roots.iter().map(|seed| seed.cell);
            search.directions(roots, &|one, other| source_of(one) == source_of(other))
        })?;
        directions.follow(graph, top)
    }
}
