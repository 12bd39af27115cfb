//! Reading legs from the distances that a route search has left in the router's scratch space.

use crate::base::{Buffer, Cell, Error, Result, push};
use crate::graph::{Orientation, Seed, seed_at};
use crate::index::GoalHeuristic;
use crate::solve::{Router, Scratch, SearchResult};
use crate::trace::{AT_SOURCE, TieSearch, follow_directions, is_tight, step_down};

/// Reads the ways down from any cells to the seeds that the distances were found from.
pub(super) struct Descent<'d> {
    pub orientation: Orientation,
    seeds: &'d [Seed],
    guide: Option<GoalHeuristic>,
    /// The cells that searches across free ground may yet expand. Beyond that, the ways from all
    /// cells are worked out at once.
    budget: usize,
    directions: Option<Buffer<u8>>,
}

impl<'d> Descent<'d> {
    pub fn new(orientation: Orientation, seeds: &'d [Seed]) -> Self {
        Self { orientation, seeds, guide: None, budget: usize::MAX, directions: None }
    }

    /// The same, for reading many legs from one field.
    pub fn for_many(router: &Router, orientation: Orientation, seeds: &'d [Seed]) -> Self {
        let graph = router.stepper.graph;
        let budget = (graph.shape.cells() as f64 / 4.0 * graph.tuning.budget_scale) as usize;
        Self { budget, ..Self::new(orientation, seeds) }
    }

    /// Lists the steps down the router's last field from the best of `ends`, and returns that end
    /// and the seed where they lead.
    pub fn in_field(&mut self, router: &mut Router, ends: &[Seed]) -> Result<Option<(Seed, Seed)>> {
        let (shape, Some(field)) = (router.stepper.graph.shape, router.scratch.field.take()) else {
            return Ok(None);
        };
        let distances = &*field.distances;
        let found = self.descend(router, ends, |cell| distances[shape.index(cell)]);
        router.scratch.field = Some(field);
        found
    }

    /// The same after A* has found a leg of cost `total` with no estimate. It has settled every
    /// cell that is nearer, so `total` is a lower bound for all others.
    pub fn in_nodes(
        &mut self,
        router: &mut Router,
        ends: &[Seed],
        total: f64,
    ) -> Result<Option<(Seed, Seed)>> {
        let Scratch { nodes, spare_nodes, .. } = &mut *router.scratch;
        let settled = std::mem::replace(nodes, std::mem::take(spare_nodes));
        let found =
            self.descend(router, ends, |cell| f64::from_bits(settled.cost(cell)).min(total));
        let Scratch { nodes, spare_nodes, .. } = &mut *router.scratch;
        *spare_nodes = std::mem::replace(nodes, settled);
        found
    }

    /// Lists the steps down an any-angle field from `cell`, and returns the root where they end.
    /// Only on flats are the steps tight, so only those are searched.
    fn at_any_angle(
        &mut self,
        router: &mut Router,
        mut cell: Cell,
        is_root: impl Fn(Cell) -> bool,
        distance: &dyn Fn(Cell) -> f64,
    ) -> Result<Cell> {
        let (stepper, orientation, monitor) = (router.stepper, self.orientation, router.monitor);
        let guide = self.guide.get_or_insert_with(|| router.length_to(self.seeds));
        let Scratch { nodes, queue, steps, .. } = &mut *router.scratch;
        let mut search = TieSearch { stepper, orientation, distance, monitor, nodes, queue };
        let way_down = |cell| step_down(stepper, (orientation, false), cell, distance);
        let is_shore = |cell| is_root(cell) || way_down(cell).is_some();
        let (mut across, mut budget) = (Vec::new(), usize::MAX);
        steps.clear();
        while !is_root(cell) {
            let next = if let Some(step) = way_down(cell) {
                push(steps, step.code)?;
                stepper.graph.neighbour(cell, step)
            } else {
                let found = search.descend(
                    [cell].into_iter(),
                    (is_shore, guide),
                    &mut budget,
                    &mut across,
                )?;
                across.iter().try_for_each(|&code| push(steps, code))?;
                if let SearchResult::Found((_, shore)) = found { Some(shore) } else { None }
            };
            let is_sane = steps.len() <= stepper.graph.shape.cells();
            cell = next.filter(|_| is_sane).ok_or(Error::LayersChanged { cell })?;
        }
        Ok(cell)
    }

    fn descend(
        &mut self,
        router: &mut Router,
        ends: &[Seed],
        distance: impl Fn(Cell) -> f64,
    ) -> Result<Option<(Seed, Seed)>> {
        let (stepper, graph, seeds) = (router.stepper, router.stepper.graph, self.seeds);
        let total = |end: &Seed| distance(end.cell) + end.start;
        let reached = ends.iter().filter(|end| distance(end.cell).is_finite());
        let Some(best) = reached.clone().min_by(|a, b| total(a).total_cmp(&total(b))) else {
            return Ok(None);
        };
        let root_at = |cell| seed_at(seeds, cell).filter(|seed| seed.start == distance(cell));
        let lost = Error::LayersChanged { cell: best.cell };
        let pair = |top, root| seed_at(ends, top).zip(root_at(root)).ok_or(lost.clone()).map(Some);
        if graph.properties.any_angle.is_some() {
            let is_root = |cell| root_at(cell).is_some();
            return pair(best.cell, self.at_any_angle(router, best.cell, is_root, &distance)?);
        }
        if !graph.properties.has_free_cells {
            let way = (self.orientation, graph.properties.has_zigzags);
            let code = |cell| match root_at(cell) {
                Some(_) => Some(AT_SOURCE),
                None => step_down(stepper, way, cell, &distance).map(|step| step.code),
            };
            if let Some(root) =
                follow_directions(graph, best.cell, &mut router.scratch.steps, code)?
            {
                return pair(best.cell, root);
            }
        }

        let guide = self.guide.get_or_insert_with(|| router.length_to(seeds));
        let (orientation, monitor, distance) = (self.orientation, router.monitor, &distance);
        let Scratch { nodes, queue, steps, .. } = &mut *router.scratch;
        let mut search = TieSearch { stepper, orientation, distance, monitor, nodes, queue };
        let is_best = |end: &&Seed| total(end) == total(best) || is_tight(total(end), total(best));
        let tops = reached.filter(is_best).map(|end| end.cell);
        let is_root = |cell| root_at(cell).is_some();
        if self.directions.is_none() {
            match search.descend(tops.clone(), (is_root, guide), &mut self.budget, steps)? {
                SearchResult::Found((top, root)) => return pair(top, root),
                SearchResult::NotConnected => return Err(lost),
                SearchResult::GaveUp => {}
            }
            let roots = seeds.iter().map(|seed| seed.cell).filter(|&cell| is_root(cell));
            self.directions = Some(search.directions(roots, |_, _| true)?);
        }
        let code = |cell| Some(self.directions.as_ref()?[graph.shape.index(cell)]);
        let mut shortest = (f64::INFINITY, best.cell);
        for top in tops.clone().take(if tops.count() > 1 { usize::MAX } else { 0 }) {
            follow_directions(graph, top, steps, code)?;
            let length = graph.length_of(top, steps.iter().copied());
            shortest = if length < shortest.0 { (length, top) } else { shortest };
        }
        pair(shortest.1, follow_directions(graph, shortest.1, steps, code)?.ok_or(lost.clone())?)
    }
}
