//! The routes between all pairs of places, read from one field for each start.

use super::itinerary::Itinerary;
use super::leg;
use super::options::{Options, setters};
use super::own_starts::chosen;
use super::step_bound::find_routes;
use crate::base::{NoRoute, Result, brief_debug, collect, filled};
use crate::graph::{Endpoints, Orientation, Source};
use crate::grid::Grid;
use crate::solve::Router;
use crate::trace::Routed;

/// The routes between all pairs of places, yet to be found.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct AllRoutesQuery<'g> {
    grid: &'g Grid<'g>,
    starts: Vec<Source>,
    /// `None` if the starts are also the goals.
    goals: Option<Vec<Source>>,
    options: Options,
}

impl Grid<'_> {
    /// The route from each of `places` to each of the others: first those from the first place,
    /// and so on, n × (n − 1) in all.
    pub fn all_routes(
        &self,
        places: impl IntoIterator<Item = impl Into<Source>>,
    ) -> AllRoutesQuery<'_> {
        let mut options = Options::default();
        AllRoutesQuery { grid: self, starts: options.gather(places), goals: None, options }
    }
}

impl AllRoutesQuery<'_> {
    setters!();

    /// Joins each place to each of `goals`, and not to the other places.
    pub fn to(mut self, goals: impl IntoIterator<Item = impl Into<Source>>) -> Self {
        self.goals = Some(self.options.gather(goals));
        self
    }

    /// The numbers of each route's start and goal, in the order in which the routes come.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (goals, is_square) =
            (self.goals.as_ref().unwrap_or(&self.starts).len(), self.goals.is_none());
        let pairs =
            (0..self.starts.len()).flat_map(move |start| (0..goals).map(move |goal| (start, goal)));
        pairs.filter(move |(start, goal)| !is_square || start != goal)
    }

    /// Finds the routes.
    pub fn solve(self) -> Result<Vec<Routed>> {
        self.options.check()?;
        if self.options.has_overlay() {
            return self.solve_by_group();
        }
        find_routes(self.grid, &self.options, |grid, _| self.solve_on(grid))
    }

    fn solve_by_group(&self) -> Result<Vec<Routed>> {
        let Self { grid, starts, options, .. } = self;
        let goals = self.goals.as_ref().unwrap_or(starts);
        let mut routes = options.routes_by_group(
            grid,
            starts,
            (goals.len(), true),
            &mut |grid, options, members| {
                let (starts, goals) =
                    (chosen(starts, members)?, Some(collect(goals.iter().cloned())?));
                AllRoutesQuery { grid, starts, goals, options }.solve()
            },
        )?;
        if self.goals.is_none() {
            // The routes from the places to themselves lie on the diagonal.
            let mut is_off_diagonal = (0..).map(|at| at % (starts.len() + 1) != 0);
            routes.retain(|_| is_off_diagonal.next() == Some(true));
        }
        Ok(routes)
    }

    fn solve_on(&self, grid: &Grid) -> Result<Vec<Routed>> {
        let stepper = grid.stepper();
        let starts = self.options.each_endpoints(&stepper, &self.starts)?;
        let goals = self
            .goals
            .as_ref()
            .map(|goals| self.options.each_endpoints(&stepper, goals))
            .transpose()?;
        let per_start = goals.as_ref().map_or(starts.len().saturating_sub(1), Vec::len);
        let mut routes =
            filled(Err(NoRoute::NotConnected { leg: 0 }), starts.len().saturating_mul(per_start))?;
        let rows = starts.iter().enumerate().zip(routes.chunks_mut(per_start.max(1)));
        self.options.for_each(grid, rows, |router, ((index, start), routes)| {
            let [before, after] =
                goals.as_deref().map_or([&starts[..index], &starts[index + 1..]], |all| [all, &[]]);
            from_one_start(router, start, before.iter().chain(after), routes)
        })?;
        Ok(routes)
    }
}

/// Finds the route to each goal: from one field, unless separate searches are faster.
fn from_one_start<'e>(
    router: &mut Router,
    starts: &Endpoints,
    goals: impl Iterator<Item = &'e Endpoints> + Clone,
    routes: &mut [Routed],
) -> Result<()> {
    let by_field =
        !starts.open.is_empty() && leg::prefers_field(router, starts.open.len(), routes.len())?;
    if by_field {
        router.settle_all(
            Orientation::Forward,
            &starts.open,
            goals.clone().flat_map(|goal| &goal.open),
        )?;
    }
    for (goals, route) in goals.zip(routes) {
        let itinerary = Itinerary { starts, via: &[], goals, closest: false };
        if !by_field {
            *route = itinerary.solve(router)?;
        } else if let Some(reason) = itinerary.why_unusable(router.stepper) {
            *route = Err(reason);
        } else if let Some(ends) =
            leg::read_best(router, Orientation::Forward, &starts.open, &goals.open)?
        {
            *route = Ok(itinerary.describe(leg::route(router, ends)?, ends, true)?);
            router.count_work(router.scratch.steps.len())?;
        }
    }
    Ok(())
}

brief_debug!(AllRoutesQuery<'_>, |it| places: it.starts.len());
