//! Joining a route's start, places to pass and goal, leg by leg.

use super::closest::Approach;
use super::leg;
use crate::base::{Error, NoRoute, Result, Role, collect, push};
use crate::graph::{Endpoints, Orientation, Seed, Stepper, shift_to_zero};
use crate::solve::{LegEnds, Router};
use crate::trace::{Route, Routed};

/// All that a route must join. The endpoints are [normalised](Endpoints::normalise).
pub(super) struct Itinerary<'t> {
    pub starts: &'t Endpoints,
    pub via: &'t [Endpoints],
    pub goals: &'t Endpoints,
    pub closest: bool,
}

impl Itinerary<'_> {
    pub fn solve(&self, router: &mut Router) -> Result<Routed> {
        if let Some(reason) = self.why_unusable(router.stepper) {
            return Ok(Err(reason));
        }
        if !self.via.is_empty() {
            return self.all_legs(router);
        }
        Ok(match self.last_leg(router, &self.starts.open)? {
            Some((ends, arrived)) => Ok(self.describe(leg::route(router, ends)?, ends, arrived)?),
            None => Err(NoRoute::NotConnected { leg: 0 }),
        })
    }

    /// Why there is no route, if the starts, a place to pass or the goals have no cell to offer.
    pub fn why_unusable(&self, stepper: &Stepper) -> Option<NoRoute> {
        let can_approach = self.closest && !self.goals.blocked.is_empty();
        (self.starts.why_unusable(stepper, Role::Start))
            .or_else(|| self.via.iter().find_map(|place| place.why_unusable(stepper, Role::Via)))
            .or_else(|| self.goals.why_unusable(stepper, Role::Goal).filter(|_| !can_approach))
    }

    /// Tells `route` which places it joins, and how those were moved.
    pub fn describe(&self, mut route: Route, ends: LegEnds, arrived: bool) -> Result<Route> {
        (route.start_index, route.goal_index) = (ends.start.source, ends.goal.source);
        (route.arrived, route.end_values) = (arrived, ends.start.start + ends.goal.start);
        let via = self.via.iter().flat_map(|place| &place.snapped);
        let start = self.starts.snap_of(ends.start.source).map(|it| (Role::Start, it));
        let goal = self.goals.snap_of(ends.goal.source).map(|it| (Role::Goal, it));
        route.snapped =
            collect(start.into_iter().chain(via.map(|&it| (Role::Via, it))).chain(goal))?;
        Ok(route)
    }

    /// The leg to a goal, and whether it arrives.
    fn last_leg(&self, router: &mut Router, from: &[Seed]) -> Result<Option<(LegEnds, bool)>> {
        Ok(match leg::find(router, from, &self.goals.open)? {
            Some(ends) => Some((ends, true)),
            None if self.closest => {
                Approach::new(router, self.goals)?.leg(router, from)?.map(|it| (it, false))
            }
            None => None,
        })
    }

    /// Finds the route through all the places to pass.
    ///
    /// Where to pass an area depends on the legs after it. So each of its cells first gets the cost
    /// of coming that far, and the legs are found backward from the next single cell.
    fn all_legs(&self, router: &mut Router) -> Result<Routed> {
        let (mut legs, mut whole) = (Vec::new(), None::<(LegEnds, bool)>);
        let (mut fixed, mut areas) = (&self.starts.open[..], Vec::<Vec<Seed>>::new());
        for leg in 0..=self.via.len() {
            let from = areas.last().map_or(fixed, Vec::as_slice);
            let next = self.via.get(leg).map(|place| &place.open[..]);
            let found = match next {
                None => self.last_leg(router, from)?,
                Some(point @ [_]) => leg::find(router, from, point)?.map(|ends| (ends, true)),
                Some(area) => match reached(router, Orientation::Forward, from, area)? {
                    cells if cells.is_empty() => None,
                    cells => {
                        push(&mut areas, cells)?;
                        continue;
                    }
                },
            };
            let Some((mut ends, arrived)) = found else {
                return Ok(Err(NoRoute::NotConnected { leg }));
            };
            let at = legs.len();
            push(&mut legs, leg::route(router, ends)?)?;
            while areas.pop().is_some() {
                let to = Seed { start: 0.0, ..ends.start };
                let before = leg::find(router, areas.last().map_or(fixed, Vec::as_slice), &[to])?;
                let before = before.ok_or(Error::LayersChanged { cell: to.cell })?;
                push(&mut legs, leg::route(router, before)?)?;
                ends.start = before.start;
            }
            legs[at..].reverse();
            ends.start = whole.map_or(ends.start, |(whole, _)| whole.start);
            (whole, fixed) = (Some((ends, arrived)), next.unwrap_or_default());
        }
        let route = Route::joined(router.stepper, legs)?;
        let (ends, arrived) = whole.expect("there is a last leg");
        self.describe(route, ends, arrived).map(Ok)
    }
}

/// The cells of `area` that can be reached, each starting at its distance.
pub(super) fn reached(
    router: &mut Router,
    orientation: Orientation,
    from: &[Seed],
    area: &[Seed],
) -> Result<Vec<Seed>> {
    router.settle_all(orientation, from, area.iter())?;
    let mut cells = Vec::new();
    for seed in area {
        let start = router.distance(seed.cell);
        if start.is_finite() {
            push(&mut cells, Seed { start, ..*seed })?;
        }
    }
    shift_to_zero(&mut cells);
    Ok(cells)
}
