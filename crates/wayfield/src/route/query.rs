//! Asking for one route.

use std::fmt;
use std::sync::Arc;

use super::find::Finder;
use super::searcher::Memory;
use super::stop::Stop;
use super::trip::Trip;
use super::{Routed, Searcher};
use crate::grid::{Map, Stepper};
use crate::tuning::thread_count;
use crate::{Grid, Monitor, Result, Source};

/// A route that is yet to be found.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct RouteQuery<'g> {
    map: &'g Map<'g>,
    starts: Places,
    goals: Places,
    options: Options,
}

/// One place needs no allocation.
#[derive(Clone)]
enum Places {
    One([Source; 1]),
    Many(Vec<Source>),
}

/// What the queries of this module have in common.
#[derive(Clone, Default)]
pub(super) struct Options {
    pub via: Vec<Source>,
    pub closest: bool,
    pub snap: f64,
    pub threads: usize,
    pub monitor: Option<Arc<dyn Monitor>>,
}

/// The setters of a query that has `options`.
macro_rules! setters {
    () => {
        /// Moves a place on a blocked cell to the nearest open cell within this length, as
        /// [`Grid::snap`](crate::Grid::snap) does. Areas are never moved.
        pub fn snap(mut self, within: f64) -> Self {
            self.options.snap = within;
            self
        }

        /// The most threads to use; 0, the default, is one for each core. The result is the same.
        pub fn threads(mut self, threads: usize) -> Self {
            self.options.threads = threads;
            self
        }

        /// Reports progress to `monitor`, which may cancel.
        pub fn monitor(mut self, monitor: std::sync::Arc<dyn crate::Monitor>) -> Self {
            self.options.monitor = Some(monitor);
            self
        }
    };
    (routes) => {
        /// Passes these places on the way, in order. An area is passed at the cell that makes the
        /// whole route cheapest.
        pub fn via(mut self, places: impl IntoIterator<Item = impl Into<Source>>) -> Self {
            self.options.via.extend(places.into_iter().map(Into::into));
            self
        }

        /// If no goal can be reached, ends at the reachable cell nearest to one in a straight
        /// line, and marks the route as not [arrived](crate::Route::arrived). A tie goes to the
        /// cheaper route.
        pub fn closest(mut self, closest: bool) -> Self {
            self.options.closest = closest;
            self
        }

        setters!();
    };
}
pub(super) use setters;

impl Grid<'_> {
    /// A cheapest route from `start` to `goal`, each of which is a cell or an area.
    ///
    /// ```
    /// use wayfield::{Grid, Layer, NoRoute};
    ///
    /// let open = [true, false, true, true, true, true];
    /// let grid = Grid::builder().passable(Layer::new(2, 3, &open)).build()?;
    /// let route = grid.route((0, 0), (0, 2)).solve()?;
    /// assert_eq!(route.map(|route| route.cost()), Ok(4.0));
    /// let into_wall = grid.route((0, 0), (0, 1)).solve()?;
    /// assert!(matches!(into_wall, Err(NoRoute::Blocked { .. })));
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn route(&self, start: impl Into<Source>, goal: impl Into<Source>) -> RouteQuery<'_> {
        let (starts, goals) = (Places::One([start.into()]), Places::One([goal.into()]));
        RouteQuery { map: &self.0, starts, goals, options: Options::default() }
    }

    /// The route that joins the best pair: the start and goal for which the route's cost and
    /// their two [start values](Source::start) add up to least. Blocked places are passed over.
    pub fn best_route(
        &self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Source>>,
    ) -> RouteQuery<'_> {
        let (starts, goals) = (Places::Many(gather(starts)), Places::Many(gather(goals)));
        RouteQuery { map: &self.0, starts, goals, options: Options::default() }
    }
}

impl RouteQuery<'_> {
    setters!(routes);

    /// Finds the route, with scratch space that the grid keeps.
    pub fn solve(self) -> Result<Routed> {
        self.map.routing.with_searcher(|searcher| self.solve_with(searcher))
    }

    /// Finds the same route, with the caller's scratch space.
    pub fn solve_with(self, searcher: &mut Searcher) -> Result<Routed> {
        let Self { map, options, .. } = &self;
        let Memory { scratch, starts, goals } = &mut *searcher.0;
        let grid = map.stepper();
        for (stop, places) in [(&mut *starts, &self.starts), (&mut *goals, &self.goals)] {
            stop.set(&grid, places.as_slice(), 0, options.snap)?;
            stop.level();
        }
        let via = options.via_stops(&grid)?;
        let (threads, monitor) = (thread_count(options.threads), options.monitor.as_deref());
        let trip = Trip { starts, via: &via, goals, closest: options.closest };
        trip.solve(&mut Finder { grid: &grid, scratch, threads, monitor })
    }
}

impl Places {
    fn as_slice(&self) -> &[Source] {
        match self {
            Self::One(place) => place,
            Self::Many(places) => places,
        }
    }
}

impl Options {
    pub fn via_stops(&self, grid: &Stepper) -> Result<Vec<Stop>> {
        self.each_stop(grid, &self.via)
    }

    /// A stop for each of `places`.
    pub fn each_stop(&self, grid: &Stepper, places: &[Source]) -> Result<Vec<Stop>> {
        let stop = |(index, place)| {
            let mut stop = Stop::new(grid, place, index, self.snap)?;
            stop.level();
            Ok(stop)
        };
        places.chunks(1).enumerate().map(stop).collect()
    }
}

pub(super) fn gather(places: impl IntoIterator<Item = impl Into<Source>>) -> Vec<Source> {
    places.into_iter().map(Into::into).collect()
}

impl fmt::Debug for RouteQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (starts, goals) = (self.starts.as_slice().len(), self.goals.as_slice().len());
        let mut query = f.debug_struct("RouteQuery");
        query.field("starts", &starts).field("goals", &goals).finish_non_exhaustive()
    }
}
