//! Routes under the options that change what is searched for: turns, blocked ends and a limit.

use super::closest::{Approach, Nearest};
use super::ends::{End, Ends};
use super::itinerary::{Itinerary, reached};
use super::options::Options;
use super::turning::Turning;
use crate::base::{Error, NoRoute, Result, Role, collect};
use crate::graph::{Endpoints, Orientation, Seed, seed_at, with_slack};
use crate::solve::{LegEnds, Router, TurnSearch};
use crate::trace::{Route, Routed};

/// To settle ties, a turn costs this share of the whole route. That is well above the rounding of
/// its sum, and well below the 1e-9 to which costs agree.
const TIE_BREAKING_TURN: f64 = 2e-11;
/// To settle ties between pairs for the cheaper route, start values count less by this share.
const TIE_BREAKING_DISCOUNT: f64 = 5e-10;
/// On uniform ground an any-angle route is found from steps, which cost at most so many times as much.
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
        if options.line_limit.is_some_and(|limit| self.least_cost(router) > with_slack(limit)) {
            return Ok(Err(NoRoute::BeyondLimit));
        }
        if options.is_plain() {
            return itinerary.solve(router);
        }
        let [mut starts, mut goals] =
            Ends::both(router.stepper, starts, goals, options.blocked_ends)?;
        let limit = options.limit.map_or(f64::INFINITY, with_slack);
        let has_values = starts.highest_value() + goals.highest_value() > 0.0;
        if options.closest && limit.is_finite() && has_values {
            return Err(Error::bad_rule("limit", "does not go with both closest and start values"));
        }
        // A blocked place can be passed only by starting or ending on it.
        let (mut inner, mut closest) = (via, options.closest);
        while let [first, rest @ ..] = inner
            && starts.narrow_to(first)?
        {
            inner = rest;
        }
        let first_leg = via.len() - inner.len();
        while let [rest @ .., last] = inner
            && goals.narrow_to(last)?
        {
            (inner, closest) = (rest, false);
        }

        let plan = Plan { via: inner, ..*self };
        let mut found = plan.join_within(router, &starts, &goals, limit)?;
        if has_values && matches!(found, Err(NoRoute::BeyondLimit)) {
            // Another pair may be as good, by a cheaper route and higher start values.
            [&mut starts, &mut goals].into_iter().for_each(|it| it.discount(TIE_BREAKING_DISCOUNT));
            found = plan.join_within(router, &starts, &goals, limit)?;
        }
        if closest
            && found.as_ref().is_err_and(|&reason| plan.fails_at_last_leg(reason))
            && let Some(near) = plan.approach(router, &starts, limit)?
        {
            found = near;
        }
        Ok(match found {
            Ok((mut route, ends)) => {
                let (arrived, stays) = (route.arrived, route.cells().len() == 1);
                route.given_facing = options.arrive_facing.or(options.facing.filter(|_| stays));
                Ok(itinerary.describe(route, ends, arrived)?)
            }
            Err(NoRoute::NotConnected { .. }) if limit.is_finite() => Err(NoRoute::BeyondLimit),
            Err(NoRoute::NotConnected { leg }) => {
                Err(NoRoute::NotConnected { leg: first_leg + leg })
            }
            Err(reason) => Err(reason),
        })
    }

    /// A lower bound on the route's cost. It is 0 unless the starts and the goals are all open.
    fn least_cost(&self, router: &Router) -> f64 {
        let Self { starts, goals, .. } = self;
        if [starts, goals].iter().any(|it| it.open.is_empty() || !it.blocked.is_empty()) {
            return 0.0;
        }
        let bound = router.heuristic_to(&goals.open, Orientation::Forward).without_start_values();
        starts.open.iter().map(|start| bound.at(start.cell)).fold(f64::INFINITY, f64::min)
    }

    /// Whether there are goals, and only the way to them is missing.
    fn fails_at_last_leg(&self, reason: NoRoute) -> bool {
        let has_goals = !(self.goals.open.is_empty() && self.goals.blocked.is_empty());
        has_goals
            && match reason {
                NoRoute::NotConnected { leg } => leg == self.via.len(),
                NoRoute::Blocked { role, .. } => role == Role::Goal,
                NoRoute::Empty { .. } | NoRoute::ForbiddenTurn => false,
                NoRoute::BeyondLimit => true,
            }
    }

    /// The best route from a start to a goal, if it costs no more than `limit`.
    fn join_within(
        &self,
        router: &mut Router,
        starts: &Ends,
        goals: &Ends,
        limit: f64,
    ) -> Result<Found> {
        let is_any_angle = router.stepper.graph.properties.any_angle.is_some();
        let values = with_slack(starts.highest_value() + goals.highest_value());
        router.limit = limit * if is_any_angle { ANY_ANGLE_EXCESS } else { 1.0 } + values;
        let found = self.join(router, starts, goals);
        router.limit = f64::INFINITY;

        let found = found?.and_then(|it| match it.0.cost() <= limit {
            true => Ok(it),
            false => Err(NoRoute::BeyondLimit),
        });
        let turning = Turning::new(router.stepper.graph, self.options)?;
        let direct = match self.via {
            [] => starts.direct_route(router.stepper, goals, &turning)?,
            _ => None,
        };
        Ok(cheaper(direct.filter(|it| it.0.cost() <= limit), found))
    }

    /// The best route from a start to a goal, with those two at their own start values.
    fn join(&self, router: &mut Router, starts: &Ends, goals: &Ends) -> Result<Found> {
        let (options, via) = (self.options, self.via);
        let turning = &Turning::new(router.stepper.graph, options)?;
        // Without ties to settle, only a failure needs the plain search, which tells the reason.
        let mut by_turns = None;
        if turning.has_cost() && !options.fewest_turns {
            match self.with_turns(router, [starts, goals], turning, 0.0)? {
                Ok(found) => return Ok(Ok(found)),
                Err(reason) => by_turns = Some(reason),
            }
        }
        let (from, to) = (&starts.endpoints()?, &goals.endpoints()?);
        let route =
            match (Itinerary { starts: from, via, goals: to, closest: false }).solve(router)? {
                Ok(route) => route,
                Err(reason) => return Ok(Err(self.explain(reason))),
            };
        let (first, last) = (route.cells()[0], route.cells()[route.cells().len() - 1]);
        let found = finish(router, route, starts.best_at(first)?, goals.best_at(last)?)?;
        if !options.fewest_turns {
            return Ok(by_turns.map_or(Ok(found), Err));
        }
        let least_turn = Some(turning.turns.range().0).filter(|it| it.is_finite()).unwrap_or(0.0);
        let scale = total(&found).abs().max(found.0.cost() + least_turn);
        let tie = (scale * TIE_BREAKING_TURN).max(1e-300);
        // What settles ties is no part of a cost, so it must not count toward the limit.
        let states = router.stepper.graph.shape.cells() as f64 * turning.turns.count() as f64;
        router.limit += tie * states * (via.len() + 1) as f64;
        self.with_turns(router, [starts, goals], turning, tie)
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

    /// The best route if each turn costs `tie` more. It is charged only the query's own turn costs.
    /// The reason for a failure holds if the places are connected.
    fn with_turns(
        &self,
        router: &mut Router,
        ends @ [starts, goals]: [&Ends; 2],
        turning: &Turning,
        tie: f64,
    ) -> Result<Found> {
        let turns = &turning.turns.plus(tie);
        let terminals = |end: usize| {
            collect(ends[end].all.iter().map(|it| turning.facing(turns, end, it.terminal)))
        };
        let (from, to) = (&terminals(0)?, &terminals(1)?);
        let search = TurnSearch { starts: from, via: self.via, goals: to, turns };
        let (start, goal) = match search.solve(router)? {
            Some(pair) => pair,
            None if router.limit.is_finite() => return Ok(Err(NoRoute::BeyondLimit)),
            None => return Ok(Err(NoRoute::ForbiddenTurn)),
        };
        let route = Route::of_runs(router.stepper, &router.scratch.runs)?;
        let mut found = finish(router, route, &starts.all[start], &goals.all[goal])?;
        found.0.charge_turns(&turning.turns, turning.facings);
        Ok(Ok(found))
    }

    /// The best route to a cell that is nearest to a goal, among those within `limit` of a start, if
    /// there are any. A blocked start is such a cell too.
    fn approach(&self, router: &mut Router, starts: &Ends, limit: f64) -> Result<Option<Found>> {
        let approach = Approach::new(router, self.goals)?;
        let Endpoints { open: mut from, shift, .. } = starts.endpoints()?;
        for Endpoints { open, .. } in self.via {
            let is_choice = open.len() > 1 && !from.is_empty();
            from = if is_choice {
                reached(router, Orientation::Forward, &from, open)?
            } else {
                vec![]
            };
            if from.is_empty() {
                from = collect(open.iter().copied())?;
            }
        }
        // The endpoints count from the cheapest step out of a blocked start.
        router.limit = limit - shift;
        let moving = approach.nearest_reached(router, &from);
        router.limit = f64::INFINITY;
        let may_stay = self.via.is_empty() && limit >= 0.0;
        let blocked = if may_stay { &starts.own_blocked[..] } else { &[] };
        let groups = [moving?, approach.nearest_of(router, blocked)?];
        let is_nearest = Nearest::tie_among(groups.iter());
        let [moving, staying] = groups.each_ref().map(|group| match is_nearest(group) {
            true => approach.ends(std::slice::from_ref(group)),
            false => Ok(Vec::new()),
        });
        let (moving, staying) = (moving?, staying?);
        if moving.is_empty() && staying.is_empty() {
            return Ok(None);
        }

        let stay = |&goal: &Seed| Some(LegEnds { start: seed_at(blocked, goal.cell)?, goal });
        let stay =
            staying.iter().filter_map(stay).min_by(|a, b| a.start.start.total_cmp(&b.start.start));
        let turning = Turning::new(router.stepper.graph, self.options)?;
        let stay = stay.map(|ends| {
            let mut route = Route::along(router.stepper, ends.start.cell, &[])?;
            route.charge_turns(&turning.turns, turning.facings);
            Ok::<_, Error>((route, ends))
        });
        // The cells were found within the limit, though a route to them may add up differently.
        let moved = self.join_within(router, starts, &Ends::open(&moving)?, with_slack(limit))?;
        let mut found = cheaper(stay.transpose()?, moved);
        found.iter_mut().for_each(|it| it.0.arrived = false);
        Ok(Some(found))
    }
}

/// A route with its start and its goal, or why there is none.
type Found = Result<(Route, LegEnds), NoRoute>;

/// A route's cost with the start values of its ends.
fn total((route, ends): &(Route, LegEnds)) -> f64 {
    route.cost() + ends.start.start + ends.goal.start
}

/// `short`, unless there is none or `found` has a lower total.
fn cheaper(short: Option<(Route, LegEnds)>, found: Found) -> Found {
    match short {
        Some(short) if !found.as_ref().is_ok_and(|it| total(it) < total(&short)) => Ok(short),
        _ => found,
    }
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
