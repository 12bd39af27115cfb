//! Filling the rows of a matrix, or its columns, by the searches that suit them.

use super::leg;
use super::options::Options;
use super::plan::Plan;
use super::turning::Turning;
use crate::base::{Result, filled};
use crate::graph::{Endpoints, Orientation, Turns, with_slack};
use crate::grid::Grid;
use crate::solve::{LANES, Router, TurnSweeps};

/// A search with turns expands about so many states for each cell that it covers.
const STATES_PER_CELL: f64 = 3.0;
/// Setting up one route with turns takes about as long as expanding so many states.
const STATES_PER_ROUTE: usize = 32;

/// Lines of costs, each between one place and all those that are `far`. Searches run this way from
/// that place.
pub(super) struct Lines<'m> {
    pub grid: &'m Grid<'m>,
    pub options: &'m Options,
    pub orientation: Orientation,
    pub far: &'m [Endpoints],
}

impl Lines<'_> {
    /// The line of each of `near`, of which there is at least one.
    pub fn solve(&self, near: &[Endpoints]) -> Result<Vec<f64>> {
        let Self { grid, options, far, .. } = *self;
        let mut costs = filled(f64::INFINITY, near.len().saturating_mul(far.len()))?;
        let turning = Turning::new(&grid.0.graph, options)?;
        let turns = turning.has_cost().then_some(&turning.turns);
        let (mut done, mut sweeps) = (0, None);
        if let Some(turns) =
            turns.filter(|it| near.len() > 2 && TurnSweeps::suit(&grid.0.graph, it))
        {
            // The first line tells how much work searches would be.
            done = near.iter().position(|place| !place.open.is_empty()).map_or(1, |at| at + 1);
            sweeps = grid.0.searchers.lend(|searcher| {
                let stepper = grid.stepper();
                let router = &mut options.router(grid, &stepper, &mut searcher.0.scratch);
                let before = router.scratch.turn_work;
                self.line(
                    router,
                    Some(turns),
                    &near[done - 1],
                    &mut costs[(done - 1) * far.len()..],
                )?;
                let states = router.scratch.turn_work.wrapping_sub(before);
                TurnSweeps::new(router, (turns, self.orientation), (near.len() - done, states))
            })?;
        }
        let size = if sweeps.is_some() { LANES } else { 1 };
        let groups =
            near[done..].chunks(size).zip(costs[done * far.len()..].chunks_mut(size * far.len()));
        options.for_each(grid, groups, |router, (near, lines)| {
            if sweeps.as_ref().map_or(Ok(false), |it| it.solve(router, (near, far), lines))? {
                return Ok(());
            }
            let mut lines = near.iter().zip(lines.chunks_mut(far.len()));
            lines.try_for_each(|(near, line)| self.line(router, turns, near, line))
        })?;
        // Sweeps know no limit, and a search leaves unsettled costs beyond it.
        let limit = self.limit();
        costs.iter_mut().filter(|cost| **cost > limit).for_each(|cost| *cost = f64::INFINITY);
        Ok(costs)
    }

    fn limit(&self) -> f64 {
        self.options.limit.map_or(f64::INFINITY, with_slack)
    }

    /// Fills the start of `line` by one field, or else by routes.
    fn line(
        &self,
        router: &mut Router,
        turns: Option<&Turns>,
        near: &Endpoints,
        line: &mut [f64],
    ) -> Result<()> {
        if near.open.is_empty() {
            return Ok(());
        }
        // An any-angle route costs what its line does, which is not quite what a field says.
        let is_any_angle = router.stepper.graph.properties.any_angle.is_some();
        let (is_plain, far) = (self.options.turn_cost.is_none(), self.far);
        if !(is_any_angle || is_plain && leg::prefers_field(router, near.open.len(), far.len())?) {
            return self.line_by_routes(router, turns, near, line);
        }
        router.limit = self.limit();
        router.settle_all(
            self.orientation,
            &near.open,
            far.iter().flat_map(|place| &place.open),
        )?;
        for (cost, far) in line.iter_mut().zip(far) {
            let distances = far.open.iter().map(|seed| router.distance(seed.cell));
            *cost = distances.fold(f64::INFINITY, f64::min);
        }
        Ok(())
    }

    /// Finds a route for each pair. With `turns`, one search takes over the rest of the line once that
    /// promises to be faster.
    fn line_by_routes(
        &self,
        router: &mut Router,
        turns: Option<&Turns>,
        near: &Endpoints,
        line: &mut [f64],
    ) -> Result<()> {
        let Self { options, orientation, far, .. } = *self;
        // Only a route tells a cost that overflows from one that is missing.
        let turns = turns.filter(|_| router.stepper.graph.properties.costs.most < 1e200);
        let shared = turns.map(|turns| (turns, self.work_of_one_search(router, near)));
        let before = router.scratch.turn_work;
        for (done, place) in far.iter().enumerate() {
            router.scratch.turn_work = router.scratch.turn_work.wrapping_add(STATES_PER_ROUTE);
            let each = router.scratch.turn_work.wrapping_sub(before) as f64 / (done + 1) as f64;
            if let Some((turns, _)) = shared.filter(|it| each * (far.len() - done) as f64 > it.1) {
                let places = (&near.open[..], &far[done..]);
                router.limit = self.limit();
                return router.costs_with_turns((turns, orientation), places, &mut line[done..]);
            }
            let (starts, goals) =
                if orientation == Orientation::Forward { (near, place) } else { (place, near) };
            let plan = Plan { options, starts, via: &[], goals };
            line[done] = plan.solve(router)?.map_or(f64::INFINITY, |route| route.cost());
        }
        Ok(())
    }

    /// About how many states one search with turns expands between `near` and all that are far.
    fn work_of_one_search(&self, router: &Router, near: &Endpoints) -> f64 {
        let graph = router.stepper.graph;
        let guide = router.heuristic_to(&near.open, Orientation::Forward);
        let spans = self.far.iter().filter_map(|it| Some(guide.steps_from(it.open.first()?.cell)));
        let side = 2.0 * spans.max().unwrap_or(0) as f64 + 1.0;
        STATES_PER_CELL * (side * side).min(graph.shape.cells() as f64) * graph.tuning.budget_scale
    }
}
