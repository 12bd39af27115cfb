//! Many routes at once.

use std::fmt;

use super::find::Finder;
use super::query::{Options, gather, setters};
use super::stop::Stop;
use super::trip::Trip;
use super::{NoRoute, Routed, share};
use crate::buffer::filled;
use crate::grid::{Map, Stepper};
use crate::rules::Heading;
use crate::tuning::thread_count;
use crate::{Error, Grid, Result, Source};

/// Routes that are yet to be found. They come in the order of their starts.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct BatchQuery<'g> {
    map: &'g Map<'g>,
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
        BatchQuery { map: &self.0, starts, goals, is_pairwise: true, options: Options::default() }
    }

    /// For each start, a route to its best goal: the one for which the route's cost and the
    /// goal's [start value](Source::start) add up to least.
    pub fn route_each(
        &self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Source>>,
    ) -> BatchQuery<'_> {
        let (starts, goals) = (gather(starts), gather(goals));
        BatchQuery { map: &self.0, starts, goals, is_pairwise: false, options: Options::default() }
    }
}

impl BatchQuery<'_> {
    setters!(routes);

    /// Finds the routes. A place outside the grid fails the whole batch, before any search.
    pub fn solve(self) -> Result<Vec<Routed>> {
        let grid = self.map.stepper();
        for place in self.starts.iter().chain(&self.goals) {
            for &cell in place.cells() {
                place.start_at(self.map.check(cell)?)?;
            }
        }
        let via = self.options.via_stops(&grid)?;
        let mut routes = filled(Err(NoRoute::NotConnected { leg: 0 }), self.starts.len())?;
        match self.is_pairwise {
            true => self.pairwise(&via, &mut routes)?,
            false => self.each(&grid, &via, &mut routes)?,
        }
        Ok(routes)
    }

    fn pairwise(&self, via: &[Stop], routes: &mut [Routed]) -> Result<()> {
        let Self { map, options, .. } = self;
        let pairs = self.starts.chunks(1).zip(self.goals.chunks(1)).zip(routes);
        share::for_each(map, options, pairs, |finder, ((start, goal), route)| {
            let (starts, goals) = (&self.stop(finder.grid, start)?, &self.stop(finder.grid, goal)?);
            *route = Trip { starts, via, goals, closest: options.closest }.solve(finder)?;
            Ok(())
        })
    }

    fn each(&self, grid: &Stepper, via: &[Stop], routes: &mut [Routed]) -> Result<()> {
        let Self { map, options, .. } = self;
        let (starts, goals) =
            (options.each_stop(grid, &self.starts)?, self.stop(grid, &self.goals)?);
        let trip = |starts| Trip { starts, via, goals: &goals, closest: options.closest };
        let shares_field = via.is_empty()
            && !goals.open.is_empty()
            && Finder::prefers_field(grid, goals.open.len(), starts.len())?;
        if shares_field {
            map.routing.with_searcher(|searcher| {
                let (threads, monitor) =
                    (thread_count(options.threads), options.monitor.as_deref());
                let finder =
                    &mut Finder { grid, scratch: &mut searcher.0.scratch, threads, monitor };
                finder.settle_all(
                    Heading::To,
                    &goals.open,
                    starts.iter().flat_map(|it| &it.open),
                )?;
                for (start, route) in starts.iter().zip(&mut *routes) {
                    if let Some(fault) = trip(start).fault() {
                        *route = Err(fault);
                    } else if let Some(link) =
                        finder.read_best(Heading::To, &goals.open, &start.open)?
                    {
                        *route = Ok(trip(start).route(finder, link, true)?);
                        finder.note(finder.steps().len())?;
                    }
                }
                Ok::<_, Error>(())
            })?;
            if !options.closest || routes.iter().all(Result::is_ok) {
                return Ok(());
            }
        }
        share::for_each(map, options, starts.iter().zip(routes), |finder, (start, route)| {
            if route.is_err() {
                *route = trip(start).solve(finder)?;
            }
            Ok(())
        })
    }

    fn stop(&self, grid: &Stepper, places: &[Source]) -> Result<Stop> {
        let mut stop = Stop::new(grid, places, 0, self.options.snap)?;
        stop.level();
        Ok(stop)
    }
}

impl fmt::Debug for BatchQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BatchQuery").field("routes", &self.starts.len()).finish_non_exhaustive()
    }
}
