//! Many routes at once.

use super::each::Each;
use super::options::{Options, setters};
use super::own_starts::chosen;
use super::plan::Plan;
use super::step_bound::find_routes;
use crate::base::{NoRoute, Result, brief_debug, collect, filled, push};
use crate::graph::{Endpoints, Source};
use crate::grid::Grid;
use crate::trace::Routed;

/// Routes that are yet to be found. They come in the order of their starts.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct BatchQuery<'g> {
    grid: &'g Grid<'g>,
    starts: Vec<Source>,
    goals: Vec<Source>,
    /// Whether each start has its own goal, or chooses among them all.
    is_pairwise: bool,
    options: Options,
}

impl Grid<'_> {
    /// For each pair of a start and a goal, the route that [`route`](Self::route) gives.
    pub fn routes(
        &self,
        pairs: impl IntoIterator<Item = (impl Into<Source>, impl Into<Source>)>,
    ) -> BatchQuery<'_> {
        let (mut starts, mut goals) = (Vec::new(), Vec::new());
        let gathered = pairs.into_iter().try_for_each(|(start, goal)| {
            push(&mut starts, start.into()).and_then(|()| push(&mut goals, goal.into()))
        });
        let options = Options { failure: gathered.err(), ..Options::default() };
        BatchQuery { grid: self, starts, goals, is_pairwise: true, options }
    }

    /// For each start, a route to its best goal: the one for which the route's cost and the
    /// goal's [start value](Source::start) add up to least.
    pub fn route_each(
        &self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Source>>,
    ) -> BatchQuery<'_> {
        let mut options = Options::default();
        let (starts, goals) = (options.gather(starts), options.gather(goals));
        BatchQuery { grid: self, starts, goals, is_pairwise: false, options }
    }
}

impl BatchQuery<'_> {
    setters!(routes);

    /// Finds the routes. A place outside the grid fails the whole batch, before any search.
    pub fn solve(self) -> Result<Vec<Routed>> {
        self.options.check_for_routes(self.grid)?;
        let stepper = self.grid.stepper();
        for place in self.starts.iter().chain(&self.goals) {
            place.for_each_cell(stepper.graph, |cell| place.start_at(cell).map(drop))?;
        }
        if self.options.has_overlay() {
            let (is_pairwise, numbering) = (self.is_pairwise, (1, !self.is_pairwise));
            return self.options.routes_by_group(
                self.grid,
                &self.starts,
                numbering,
                &mut |grid, options, members| {
                    let goals = match is_pairwise {
                        true => chosen(&self.goals, members)?,
                        false => collect(self.goals.iter().cloned())?,
                    };
                    BatchQuery {
                        grid,
                        starts: chosen(&self.starts, members)?,
                        goals,
                        is_pairwise,
                        options,
                    }
                    .solve()
                },
            );
        }
        find_routes(self.grid, &self.options, |grid, options| self.solve_on(grid, options))
    }

    fn solve_on(&self, grid: &Grid, options: &Options) -> Result<Vec<Routed>> {
        let stepper = grid.stepper();
        let via = options.each_endpoints(&stepper, &options.via)?;
        if self.is_pairwise {
            return self.pairwise(grid, options, &via);
        }
        let starts = options.each_endpoints(&stepper, &self.starts)?;
        let goals = &options.endpoints(&stepper, &self.goals, 0)?;
        // The same routes must come with `blocked_ends` if no end is blocked.
        let has_blocked = starts.iter().chain([goals]).any(|ends| !ends.blocked.is_empty());
        let options =
            &Options { blocked_ends: options.blocked_ends && has_blocked, ..options.clone() };
        if !options.is_plain() {
            let mut routes = filled(Err(NoRoute::NotConnected { leg: 0 }), starts.len())?;
            options.for_each(grid, starts.iter().zip(&mut routes), |router, (starts, route)| {
                *route = Plan { options, starts, via: &via, goals }.solve(router)?;
                Ok(())
            })?;
            return Ok(routes);
        }
        grid.0.searchers.lend(|searcher| {
            let router = &mut options.router(grid, &stepper, &mut searcher.0.scratch);
            Each { grid, options, via: &via, goals }.solve(router, &starts)
        })
    }

    fn pairwise(&self, grid: &Grid, options: &Options, via: &[Endpoints]) -> Result<Vec<Routed>> {
        let mut routes = filled(Err(NoRoute::NotConnected { leg: 0 }), self.starts.len())?;
        let pairs = self.starts.chunks(1).zip(self.goals.chunks(1)).zip(&mut routes);
        options.for_each(grid, pairs, |router, ((start, goal), route)| {
            let starts = &options.endpoints(router.stepper, start, 0)?;
            let goals = &options.endpoints(router.stepper, goal, 0)?;
            *route = Plan { options, starts, via, goals }.solve(router)?;
            Ok(())
        })?;
        Ok(routes)
    }
}

brief_debug!(BatchQuery<'_>, |it| routes: it.starts.len());
