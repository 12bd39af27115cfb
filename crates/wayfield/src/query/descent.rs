//! Reading legs from the distances that a route search has left in the router's scratch space.

use crate::base::{Cell, Error, Result, collect, push, reserve};
use crate::graph::{Orientation, Seed, seed_at};
use crate::index::GoalHeuristic;
use crate::solve::{LegEnds, Router, Scratch, SearchResult, StepRun};
use crate::trace::{
    Directions, LineField, TieSearch, end_of, follow, is_tight, step_down, straighten_by_cost,
};

/// Reads the ways down from any cells to the seeds that the distances were found from.
pub(super) struct Descent<'d> {
    pub orientation: Orientation,
    pub seeds: &'d [Seed],
    guide: Option<GoalHeuristic>,
    /// The cells that searches across free ground may yet expand. Beyond that, the ways from all
    /// cells are worked out at once.
    budget: usize,
    directions: Option<Directions>,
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

    /// Reads from the router's last field the leg between a seed and the best of `ends`, and leaves
    /// its runs in the scratch space.
    pub fn in_field(&mut self, router: &mut Router, ends: &[Seed]) -> Result<Option<LegEnds>> {
        let (shape, Some(field)) = (router.stepper.graph.shape, router.scratch.field.take()) else {
            return Ok(None);
        };
        let distances = &*field.distances;
        let found = self.read(router, ends, |cell| distances[shape.index(cell)]);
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
    ) -> Result<Option<LegEnds>> {
        let Scratch { nodes, spare_nodes, .. } = &mut *router.scratch;
        let settled = std::mem::replace(nodes, std::mem::take(spare_nodes));
        let found = self.read(router, ends, |cell| f64::from_bits(settled.cost(cell)).min(total));
        let Scratch { nodes, spare_nodes, .. } = &mut *router.scratch;
        *spare_nodes = std::mem::replace(nodes, settled);
        found
    }

    fn read(
        &mut self,
        router: &mut Router,
        ends: &[Seed],
        distance: impl Fn(Cell) -> f64,
    ) -> Result<Option<LegEnds>> {
        let (stepper, graph, seeds) = (router.stepper, router.stepper.graph, self.seeds);
        let total = |end: &Seed| distance(end.cell) + end.start;
        let reached = ends.iter().filter(|end| distance(end.cell).is_finite());
        let Some(best) = reached.clone().min_by(|a, b| total(a).total_cmp(&total(b))) else {
            return Ok(None);
        };
        let is_root = |cell| seed_at(seeds, cell).is_some_and(|seed| seed.start == distance(cell));
        let way = (self.orientation, graph.properties.has_zigzags);
        let runs = match graph.properties.any_angle {
            Some(_) => Some(self.at_any_angle(router, best.cell, &is_root, &distance)?),
            None if graph.properties.has_free_cells => None,
            None => {
                follow(graph, best.cell, is_root, |it| Ok(step_down(stepper, way, it, &distance)))?
            }
        };
        let is_best = |end: &&Seed| total(end) == total(best) || is_tight(total(end), total(best));
        let far_ends = reached.filter(is_best).map(|end| end.cell);
        let runs = match runs {
            Some(runs) => runs,
            None => self.shortest(router, &collect(far_ends)?, &is_root, &distance)?,
        };

        let runs = refine(router, runs, self.orientation, &distance, &is_root)?;
        let (mut top, mut root) = (runs[0].first, end_of(&runs));
        if self.orientation == Orientation::Forward {
            (top, root) = (root, top);
        }
        let pair = seed_at(ends, top).zip(seed_at(seeds, root));
        let (top, root) = pair.ok_or(Error::LayersChanged { cell: best.cell })?;
        router.scratch.runs = runs;
        Ok(Some(match self.orientation {
            Orientation::Forward => LegEnds { start: root, goal: top },
            Orientation::Backward => LegEnds { start: top, goal: root },
        }))
    }

    /// The shortest of the cheapest ways down from any of `far_ends`, of which there is at least one.
    fn shortest(
        &mut self,
        router: &mut Router,
        far_ends: &[Cell],
        is_root: &dyn Fn(Cell) -> bool,
        distance: &dyn Fn(Cell) -> f64,
    ) -> Result<Vec<StepRun>> {
        let (stepper, orientation, monitor) = (router.stepper, self.orientation, router.monitor);
        let guide = self.guide.get_or_insert_with(|| router.length_to(self.seeds));
        let Scratch { nodes, queue, .. } = &mut *router.scratch;
        let mut search = TieSearch { stepper, orientation, distance, monitor, nodes, queue };
        let directions = match &mut self.directions {
            Some(known) => known,
            unknown => {
                let found = search.descend(far_ends, (is_root, guide), &mut self.budget)?;
                if let SearchResult::Found(runs) = found {
                    return Ok(runs);
                }
                let roots =
                    &mut self.seeds.iter().map(|seed| seed.cell).filter(|&cell| is_root(cell));
                unknown.insert(search.directions(roots, &|_, _| true)?)
            }
        };
        let (graph, mut shortest) = (stepper.graph, (f64::INFINITY, Vec::new()));
        for &top in far_ends {
            let runs = directions.follow(graph, top)?;
            let length =
                runs.iter().map(|it| graph.length_of(it.first, it.codes.iter().copied())).sum();
            shortest = if length < shortest.0 { (length, runs) } else { shortest };
        }
        Ok(shortest.1)
    }

    /// The runs down an any-angle field from `top`. They follow its directions, and take the shortest
    /// way across each flat, where distances do not tell the direction.
    fn at_any_angle(
        &mut self,
        router: &mut Router,
        top: Cell,
        is_root: &dyn Fn(Cell) -> bool,
        distance: &dyn Fn(Cell) -> f64,
    ) -> Result<Vec<StepRun>> {
        let (stepper, orientation, monitor) = (router.stepper, self.orientation, router.monitor);
        let guide = self.guide.get_or_insert_with(|| router.length_to(self.seeds));
        let Scratch { nodes, queue, .. } = &mut *router.scratch;
        let mut search = TieSearch { stepper, orientation, distance, monitor, nodes, queue };
        let way_down = |cell| step_down(stepper, (orientation, false), cell, distance);
        let (mut runs, mut budget) = (vec![StepRun::at(top)], usize::MAX);
        for _ in 0..=stepper.graph.shape.cells() {
            let cell = end_of(&runs);
            if is_root(cell) {
                return Ok(runs);
            }
            // Asking whether a cell is on a flat finds its move too.
            let next = std::cell::Cell::new(None);
            let is_stop = |cell| {
                is_root(cell) || {
                    next.set(way_down(cell));
                    next.get().is_none()
                }
            };
            // Steps that tie only by rounding may lead uphill, and from there back to this flat.
            let leaves_flat = |other| {
                distance(other) <= distance(cell) && (is_root(other) || way_down(other).is_some())
            };
            let found = match way_down(cell) {
                Some(_) => follow(stepper.graph, cell, is_stop, |_| Ok(next.get()))?,
                None => search.descend(&[cell], (&leaves_flat, guide), &mut budget)?.found(),
            };
            let Some(more) = found else { break };
            // The first of them goes on where the last run ended.
            for (at, run) in more.into_iter().enumerate() {
                match runs.last_mut().filter(|_| at == 0) {
                    Some(last) => {
                        reserve(&mut last.codes, run.codes.len())?;
                        last.codes.extend(run.codes);
                        last.last = run.last;
                    }
                    None => push(&mut runs, run)?,
                }
            }
        }
        Err(Error::LayersChanged { cell: top })
    }
}

/// Puts `runs` that lead down a field in the order of travel, and straightens each. With any-angle
/// moves, it gives each its polyline, and the lowest may then end at another cell that `is_root`.
pub(super) fn refine(
    router: &mut Router,
    mut runs: Vec<StepRun>,
    orientation: Orientation,
    distance: &dyn Fn(Cell) -> f64,
    is_root: &dyn Fn(Cell) -> bool,
) -> Result<Vec<StepRun>> {
    let (stepper, mut lowest) = (router.stepper, runs.len() - 1);
    if orientation == Orientation::Forward {
        StepRun::reverse_all(&mut runs);
        lowest = 0;
    }
    for (at, run) in runs.iter_mut().enumerate() {
        router.count_work(run.codes.len())?;
        if stepper.graph.properties.any_angle.is_some() {
            let field = LineField { stepper, orientation, distance, monitor: router.monitor };
            let line =
                field.line((run.first, &run.codes), &|cell| at == lowest && is_root(cell))?;
            *run = StepRun::along(stepper.graph, line);
        } else {
            std::mem::swap(&mut run.codes, &mut router.scratch.steps);
            straighten_by_cost(router, run.first)?;
            std::mem::swap(&mut run.codes, &mut router.scratch.steps);
        }
    }
    Ok(runs)
}
