//! Many routes at once.

use super::itinerary::Itinerary;
use super::leg;
use super::options::{Options, setters, to_sources};
use crate::base::{Error, NoRoute, Result, brief_debug, filled};
use crate::graph::{Endpoints, Orientation, Source, Stepper};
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
        let (starts, goals) =
            pairs.into_iter().map(|(start, goal)| (start.into(), goal.into())).unzip();
        BatchQuery { grid: self, starts, goals, is_pairwise: true, options: Options::default() }
    }

    /// For each start, a route to its best goal: the one for which the route's cost and the
    /// goal's [start value](Source::start) add up to least.
    pub fn route_each(
        &self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Source>>,
    ) -> BatchQuery<'_> {
        let (starts, goals) = (to_sources(starts), to_sources(goals));
        BatchQuery { grid: self, starts, goals, is_pairwise: false, options: Options::default() }
    }
}

impl BatchQuery<'_> {
    setters!(routes);

    /// Finds the routes. A place outside the grid fails the whole batch, before any search.
    pub fn solve(self) -> Result<Vec<Routed>> {
        let stepper = self.grid.stepper();
        for place in self.starts.iter().chain(&self.goals) {
            place.for_each_cell(stepper.graph, |cell| place.start_at(cell).map(drop))?;
        }
        let via = self.options.each_endpoints(&stepper, &self.options.via)?;
        let mut routes = filled(Err(NoRoute::NotConnected { leg: 0 }), self.starts.len())?;
        match self.is_pairwise {
            true => self.pairwise(&via, &mut routes)?,
            false => self.each(&stepper, &via, &mut routes)?,
        }
        Ok(routes)
    }

    fn pairwise(&self, via: &[Endpoints], routes: &mut [Routed]) -> Result<()> {
        let Self { grid, options, .. } = self;
        let pairs = self.starts.chunks(1).zip(self.goals.chunks(1)).zip(routes);
        options.for_each(grid, pairs, |router, ((start, goal), route)| {
            let starts = &options.endpoints(router.stepper, start, 0)?;
            let goals = &options.endpoints(router.stepper, goal, 0)?;
            *route = Itinerary { starts, via, goals, closest: options.closest }.solve(router)?;
            Ok(())
        })
    }

    /// Finds each start's route to its best goal. Many starts share one field from the goals.
    fn each(&self, stepper: &Stepper, via: &[Endpoints], routes: &mut [Routed]) -> Result<()> {
        let Self { grid, options, .. } = self;
        let starts = options.each_endpoints(stepper, &self.starts)?;
        let goals = &options.endpoints(stepper, &self.goals, 0)?;
        let itinerary = |starts| Itinerary { starts, via, goals, closest: options.closest };
        let used_field = grid.0.searchers.lend(|searcher| {
            let router = &mut options.router(grid, stepper, &mut searcher.0.scratch);
            let can_share = via.is_empty() && !goals.open.is_empty();
            if !can_share || !leg::prefers_field(router, goals.open.len(), starts.len())? {
                return Ok(false);
            }
            let backward = Orientation::Backward;
            router.settle_all(backward, &goals.open, starts.iter().flat_map(|it| &it.open))?;
            for (start, route) in starts.iter().zip(&mut *routes) {
                if let Some(reason) = itinerary(start).why_unusable() {
                    *route = Err(reason);
                } else if let Some(ends) =
                    leg::read_best(router, backward, &goals.open, &start.open)?
                {
                    *route = Ok(itinerary(start).route(router, ends, true)?);
                    router.count_work(router.scratch.steps.len())?;
                }
            }
            Ok::<_, Error>(true)
        })?;
        if used_field && (!options.closest || routes.iter().all(Result::is_ok)) {
            return Ok(());
        }
        options.for_each(grid, starts.iter().zip(routes), |router, (start, route)| {
            if route.is_err() {
                *route = itinerary(start).solve(router)?;
            }
            Ok(())
        })
    }
}

brief_debug!(BatchQuery<'_>, |it| routes: it.starts.len());
