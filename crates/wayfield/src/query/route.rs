//! Asking for one route.

use super::options::{Options, setters};
use super::own_starts::undisturbed_route;
use super::plan::Plan;
use super::step_bound::find_routes;
use crate::base::{Result, brief_debug};
use crate::graph::{Orientation, Source};
use crate::grid::Grid;
use crate::solve::{Searcher, SearcherMemory};
use crate::trace::{Route, Routed};

/// A route that is yet to be found.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct RouteQuery<'g> {
    grid: &'g Grid<'g>,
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
        RouteQuery { grid: self, starts, goals, options: Options::default() }
    }

    /// The route that joins the best pair: the start and goal for which the route's cost and
    /// their two [start values](Source::start) add up to least. Blocked places are passed over.
    pub fn best_route(
        &self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Source>>,
    ) -> RouteQuery<'_> {
        let mut options = Options::default();
        let (starts, goals) =
            (Places::Many(options.gather(starts)), Places::Many(options.gather(goals)));
        RouteQuery { grid: self, starts, goals, options }
    }
}

impl RouteQuery<'_> {
    setters!(routes);

    /// Finds the route, with scratch space that the grid keeps.
    pub fn solve(self) -> Result<Routed> {
        self.grid.0.searchers.lend(|searcher| self.solve_with(searcher))
    }

    /// Finds the same route, and reports a missing one as [`Error::NoRoute`](crate::Error::NoRoute),
    /// so that one `?` handles both.
    pub fn find(self) -> Result<Route> {
        Ok(self.solve()??)
    }

    /// Finds the same route, with the caller's scratch space.
    pub fn solve_with(self, searcher: &mut Searcher) -> Result<Routed> {
        self.options.check_for_routes(self.grid)?;
        let overlaid =
            self.options.overlaid(self.grid, self.starts.as_slice(), Orientation::Forward)?;
        let plain = &mut || self.solve_on(self.grid, &self.options, searcher);
        if let Some(overlaid) = &overlaid
            && let Some(route) = undisturbed_route([self.grid, overlaid], &self.options, plain)?
        {
            return Ok(Ok(route));
        }
        let solve = |grid: &Grid, options: &Options| Ok([self.solve_on(grid, options, searcher)?]);
        let [routed] = find_routes(overlaid.as_ref().unwrap_or(self.grid), &self.options, solve)?;
        Ok(routed)
    }

    fn solve_on(&self, grid: &Grid, options: &Options, searcher: &mut Searcher) -> Result<Routed> {
        let SearcherMemory { scratch, starts, goals } = &mut *searcher.0;
        let stepper = grid.stepper();
        for (ends, places) in [(&mut *starts, &self.starts), (&mut *goals, &self.goals)] {
            ends.set(&stepper, places.as_slice(), 0, options.snap())?;
            ends.normalise();
        }
        let via = &options.each_endpoints(&stepper, &options.via)?;
        Plan { options, starts, via, goals }.solve(&mut options.router(grid, &stepper, scratch))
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

brief_debug!(RouteQuery<'_>, |it| starts: it.starts.as_slice().len(), goals: it.goals.as_slice().len());
