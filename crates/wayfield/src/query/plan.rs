//! Routes under the options that change what is searched for: turns, blocked ends and a limit.

use super::closest::Approach;
use super::ends::{End, Ends};
use super::itinerary::Itinerary;
use super::leg;
use super::options::Options;
use crate::base::{Error, NoRoute, Result, Role, collect};
use crate::graph::{Endpoints, Seed, with_slack};
use crate::solve::{LegEnds, Router, Terminal, TurnSearch};
use crate::trace::{Route, Routed};

/// To settle ties, a turn costs this share of the whole route. That is well above the rounding of
/// its sum, and well below the 1e-9 to which costs agree.
const TIE_BREAKING_TURN: f64 = 2e-11;
/// An any-angle route is found from steps, which cost at most this many times as much.
const ANY_ANGLE_EXCESS: f64 = 1.5;

/// One route to find. The endpoints are [normalised](Endpoints::normalise).
pub(super) struct Plan<'p> {
    pub options: &'p Options,
    pub starts: &'p Endpoints,
    pub via: &'p [Endpoints],
    pub goals: &'p Endpoints,
}

impl Plan<'_> {
    pub fn solve(&self, router: &mut Router) -> Result<Routed> {
        let Self { options, starts, via, goals } = *self;
        let itinerary = Itinerary { starts, via, goals, closest: options.closest };
        if options.is_plain() {
            return itinerary.solve(router);
        }
        let [starts, goals] = Ends::both(router.stepper, starts, goals, options.blocked_ends)?;
        let limit = options.limit.map_or(f64::INFINITY, with_slack);
        let values = starts.highest_value() + goals.highest_value();
        if options.closest && limit.is_finite() && values > 0.0 {
            return Err(Error::bad_rule("limit", "does not go with both closest and start values"));
        }
        let is_any_angle = router.stepper.graph.properties.any_angle.is_some();
        router.limit = limit * if is_any_angle { ANY_ANGLE_EXCESS } else { 1.0 } + values;
        let found = self.join(router, &starts, &goals);
        router.limit = f64::INFINITY;

        let mut found = found?.and_then(|it| match it.0.cost() <= limit {
            true => Ok(it),
            false => Err(NoRoute::BeyondLimit),
        });
        if via.is_empty()
            && let Some(direct) = starts.direct_route(router.stepper, &goals)?
            && direct.0.cost() <= limit
            && !found.as_ref().is_ok_and(|it| it.0.arrived && total(it) < total(&direct))
        {
            found = Ok(direct);
        }
        if matches!(found, Err(NoRoute::NotConnected { .. } | NoRoute::BeyondLimit))
            && limit.is_finite()
        {
            found = match options.closest {
                true => self.approach(router, &starts, limit)?,
                false => Err(NoRoute::BeyondLimit),
            };
        }
        let describe = |(route, ends): (Route, LegEnds)| {
            let arrived = route.arrived;
            itinerary.describe(route, ends, arrived).map(Ok)
        };
        found.map_or_else(|reason| Ok(Err(reason)), describe)
    }

    /// The best route from a start to a goal, with those two at their own start values.
    fn join(&self, router: &mut Router, starts: &Ends, goals: &Ends) -> Result<Found> {
        let (options, via) = (self.options, self.via);
        let turn_cost = options.turn_cost.unwrap_or(0.0);
        // Without places to pass or ties to settle, only a failure needs the plain search.
        if turn_cost > 0.0
            && via.is_empty()
            && !options.fewest_turns
            && let Some(found) = self.with_turns(router, starts, goals, turn_cost)?
        {
            return Ok(Ok(found));
        }
        let (from, to) = (&starts.endpoints()?, &goals.endpoints()?);
        let closest = options.closest && options.limit.is_none();
        let mut found = Itinerary { starts: from, via, goals: to, closest: false }.solve(router)?;
        let is_last_leg = |reason| match reason {
            NoRoute::NotConnected { leg } => leg == via.len(),
            NoRoute::Blocked { role, .. } | NoRoute::Empty { role } => role == Role::Goal,
            NoRoute::BeyondLimit => false,
        };
        if closest && found.as_ref().is_err_and(|&reason| is_last_leg(reason)) {
            found = Itinerary { starts: from, via, goals: self.goals, closest }.solve(router)?;
        }
        let route = match found {
            Ok(route) => route,
            Err(reason) => return Ok(Err(self.explain(reason))),
        };
        let (first, last) = (route.cells()[0], route.cells()[route.cells().len() - 1]);
        let short = Seed { cell: last, start: 0.0, source: route.goal_index };
        let (arrived, short) = (route.arrived, Ends::only(short));
        let goals = if arrived { goals } else { &short };
        let mut found = finish(router, route, starts.best_at(first)?, goals.best_at(last)?)?;
        if turn_cost > 0.0 || options.fewest_turns {
            let scale = total(&found).abs().max(found.0.cost() + turn_cost);
            let tie =
                if options.fewest_turns { (scale * TIE_BREAKING_TURN).max(1e-300) } else { 0.0 };
            match self.with_turns(router, starts, goals, turn_cost + tie)? {
                Some(better) => found = better,
                None => return Ok(Err(NoRoute::BeyondLimit)),
            }
        }
        found.0.arrived = arrived;
        Ok(Ok(found))
    }

    /// A blocked end that is allowed, but has no step to an open cell, is merely not connected.
    fn explain(&self, reason: NoRoute) -> NoRoute {
        match reason {
            NoRoute::Blocked { role, .. } if self.options.blocked_ends && role != Role::Via => {
                NoRoute::NotConnected { leg: if role == Role::Start { 0 } else { self.via.len() } }
            }
            other => other,
        }
    }

    /// The best route if each turn costs `weight`. It is charged the query's own turn cost.
    fn with_turns(
        &self,
        router: &mut Router,
        starts: &Ends,
        goals: &Ends,
        weight: f64,
    ) -> Result<Option<(Route, LegEnds)>> {
        let terminals = |ends: &Ends| collect::<Terminal>(ends.all.iter().map(|end| end.terminal));
        let (from, to) = (&terminals(starts)?, &terminals(goals)?);
        let search = TurnSearch { starts: from, via: self.via, goals: to, turn_cost: weight };
        let Some((start, goal)) = search.solve(router)? else { return Ok(None) };
        let route = Route::of_walks(router.stepper, &router.scratch.walks)?;
        let mut found = finish(router, route, &starts.all[start], &goals.all[goal])?;
        found.0.charge_turns(self.options.turn_cost.unwrap_or(0.0));
        Ok(Some(found))
    }

    /// The route to the cell nearest to a goal, among those within `limit` of a start.
    fn approach(&self, router: &mut Router, starts: &Ends, limit: f64) -> Result<Found> {
        let from = starts.endpoints()?;
        // The endpoints count from the cheapest step out of a blocked start.
        router.limit = limit - from.shift;
        let leg = Approach::new(router, self.goals)
            .and_then(|approach| approach.leg_by_field(router, &from.open));
        router.limit = f64::INFINITY;
        let Some(ends) = leg? else { return Ok(Err(NoRoute::BeyondLimit)) };
        let (route, goal) = (leg::route(router, ends)?, Ends::only(ends.goal));
        let mut found = finish(router, route, starts.best_at(ends.start.cell)?, &goal.all[0])?;
        found.0.arrived = false;
        Ok(Ok(found))
    }
}

/// A route with its start and its goal, or why there is none.
type Found = Result<(Route, LegEnds), NoRoute>;

/// A route's cost with the start values of its ends.
fn total((route, ends): &(Route, LegEnds)) -> f64 {
    route.cost() + ends.start.start + ends.goal.start
}

/// Adds to `route` the steps out of a blocked start and into a blocked goal.
fn finish(router: &Router, route: Route, start: &End, goal: &End) -> Result<(Route, LegEnds)> {
    let ends = LegEnds { start: start.place, goal: goal.place };
    let [before, after] = [start, goal]
        .map(|end| end.step.map(|(from, step)| Route::of_blocked_step(router.stepper, from, step)));
    if before.is_none() && after.is_none() {
        return Ok((route, ends));
    }
    let parts = before.transpose()?.into_iter().chain([route]).chain(after.transpose()?);
    Ok((Route::joined(router.stepper, collect(parts)?)?, ends))
}
