//! Routes from many starts to the same goals, which share all the work that they can.
//!
//! The routes advance together, one leg at a time. Those that have come to the same cell share
//! their next leg, and the legs to one place share one field.

use super::closest::{Approach, Nearest};
use super::descent::Descent;
use super::itinerary::{Itinerary, reached};
use super::leg;
use super::options::Options;
use crate::base::{Cell, NoRoute, Result, collect, filled, push, sort_by, sort_by_key};
use crate::graph::{Endpoints, Orientation, Seed};
use crate::grid::Grid;
use crate::solve::{LegEnds, Router};
use crate::trace::{Route, Routed};

/// A leg that was found, or a route so far.
#[derive(Clone)]
struct Leg {
    ends: LegEnds,
    arrived: bool,
    /// One for each leg, in order.
    routes: Vec<Route>,
}

/// All that the routes have in common.
pub(super) struct Each<'e> {
    pub grid: &'e Grid<'e>,
    pub options: &'e Options,
    pub via: &'e [Endpoints],
    pub goals: &'e Endpoints,
}

impl Each<'_> {
    /// Finds the route from each of `starts`.
    pub fn solve(&self, router: &mut Router, starts: &[Endpoints]) -> Result<Vec<Routed>> {
        let Self { grid, options, via, goals } = *self;
        let itinerary = |starts| Itinerary { starts, via, goals, closest: options.closest };
        let stepper = router.stepper;
        let usable = |start| {
            if itinerary(start).why_unusable(stepper).is_none() { &start.open[..] } else { &[] }
        };
        let mut routes = filled(Err(NoRoute::NotConnected { leg: 0 }), starts.len())?;
        let mut so_far = filled(None::<Leg>, starts.len())?;
        let (places, has_areas) = self.places_to_pass(router)?;
        for leg in 0..=via.len() {
            let cells = cells_reached(&so_far)?;
            let from = match leg {
                0 => collect(starts.iter().map(usable))?,
                _ => collect(cells.chunks(1))?,
            };
            let legs = match places.get(leg) {
                Some(place) => self.legs(router, &from, place)?,
                None => self.last_legs(router, &from)?,
            };
            if leg == 0 {
                so_far = legs;
                continue;
            }
            for (route, so_far) in routes.iter_mut().zip(&mut so_far) {
                let Some(before) = so_far.take() else { continue };
                let at = cells.partition_point(|seed| seed.cell < before.ends.goal.cell);
                *so_far = legs[at].as_ref().map(|next| before.followed_by(next)).transpose()?;
                *route = Err(NoRoute::NotConnected { leg });
            }
        }
        options.for_each(grid, starts.iter().zip(so_far).zip(&mut routes), |router, it| {
            let ((start, whole), route) = it;
            if let Some(Leg { ends, arrived, routes: legs }) = whole {
                let whole = Route::joined(router.stepper, legs)?;
                *route = Ok(itinerary(start).describe(whole, ends, arrived)?);
            } else if has_areas || usable(start).is_empty() {
                // Areas were cut down to their cells that lead on, which hides the leg at fault.
                *route = itinerary(start).solve(router)?;
            }
            Ok(())
        })?;
        Ok(routes)
    }

    /// The cells of each place to pass, and whether any is an area. Where to pass an area depends
    /// on the legs after it, so each of its cells starts at the cost of going on from there.
    fn places_to_pass(&self, router: &mut Router) -> Result<(Vec<Vec<Seed>>, bool)> {
        let mut places = Vec::<Vec<Seed>>::new();
        for Endpoints { open, .. } in self.via.iter().rev() {
            let next = places.last().unwrap_or(&self.goals.open);
            let cells = match open.len() {
                0 | 1 => collect(open.iter().copied())?,
                _ if next.is_empty() => Vec::new(),
                _ => reached(router, Orientation::Backward, next, open)?,
            };
            push(&mut places, cells)?;
        }
        places.reverse();
        Ok((places, self.via.iter().any(|place| place.open.len() > 1)))
    }

    /// The best leg from each of `from` to any of `goals`.
    fn legs(
        &self,
        router: &mut Router,
        from: &[&[Seed]],
        goals: &[Seed],
    ) -> Result<Vec<Option<Leg>>> {
        let mut legs = filled(None, from.len())?;
        let count = from.iter().filter(|start| !start.is_empty()).count();
        if goals.is_empty() || !leg::prefers_field(router, goals.len(), count)? {
            self.options.for_each(
                self.grid,
                from.iter().zip(&mut legs),
                |router, (start, leg)| {
                    *leg = Leg::last(leg::find(router, start, goals)?, router)?;
                    Ok(())
                },
            )?;
            return Ok(legs);
        }
        router.settle_all(Orientation::Backward, goals, from.iter().copied().flatten())?;
        let descent = &mut Descent::for_many(router, Orientation::Backward, goals);
        for (start, leg) in from.iter().zip(&mut legs) {
            *leg = Leg::last(leg::read(router, descent, start)?, router)?;
        }
        Ok(legs)
    }

    /// The legs to the goals. With `closest`, those that cannot arrive end as near as they can.
    fn last_legs(&self, router: &mut Router, from: &[&[Seed]]) -> Result<Vec<Option<Leg>>> {
        let mut legs = self.legs(router, from, &self.goals.open)?;
        let is_stuck =
            |(start, leg): &(&&[Seed], &mut Option<Leg>)| leg.is_none() && !start.is_empty();
        let stuck = collect(from.iter().zip(&mut legs).filter(is_stuck))?;
        if stuck.is_empty() || !self.options.closest {
            return Ok(legs);
        }
        let (approach, regions) = (Approach::new(router, self.goals)?, router.regions()?);
        let seeds = stuck.iter().flat_map(|(start, _)| start.iter());
        let mut labels = collect(seeds.filter_map(|seed| regions.label_at(seed.cell)))?;
        sort_by(&mut labels, Ord::cmp);
        labels.dedup();
        let group_of = |label| labels.binary_search(&label).ok();
        let nearest = approach.nearest_in_regions(router, labels.len(), group_of)?;

        // A start that spans several regions is left from those that come nearest.
        let nearest_to = |cell: Cell| Some(&nearest[group_of(regions.label_at(cell)?)?]);
        let mut best_seeds = Vec::new();
        for (start, _) in &stuck {
            let is_best = Nearest::tie_among(start.iter().filter_map(|seed| nearest_to(seed.cell)));
            let best = start.iter().filter(|seed| nearest_to(seed.cell).is_some_and(&is_best));
            push(&mut best_seeds, collect(best.copied())?)?;
        }
        let from = collect(best_seeds.iter().map(Vec::as_slice))?;
        let near = self.legs(router, &from, &approach.ends(&nearest)?)?;
        self.options.for_each(self.grid, stuck.into_iter().zip(near), |router, it| {
            let ((start, leg), mut near) = it;
            if near.is_none() {
                near = Leg::last(approach.leg_by_field(router, start)?, router)?;
            }
            *leg = near.map(|near| Leg { arrived: false, ..near });
            Ok(())
        })?;
        Ok(legs)
    }
}

/// The cells where routes have come to, sorted, and each once.
fn cells_reached(so_far: &[Option<Leg>]) -> Result<Vec<Seed>> {
    let mut cells = collect(so_far.iter().flatten().map(|it| Seed { start: 0.0, ..it.ends.goal }))?;
    sort_by_key(&mut cells, |seed| seed.cell);
    cells.dedup_by_key(|seed| seed.cell);
    Ok(cells)
}

impl Leg {
    /// A copy of the router's last leg, if that was found.
    fn last(ends: Option<LegEnds>, router: &Router) -> Result<Option<Self>> {
        let routes = |ends| collect([leg::route(router, ends)?]);
        ends.map(|ends| Ok(Self { ends, arrived: true, routes: routes(ends)? })).transpose()
    }

    fn followed_by(mut self, next: &Self) -> Result<Self> {
        next.routes.iter().try_for_each(|route| push(&mut self.routes, route.clone()))?;
        (self.ends.goal, self.arrived) = (next.ends.goal, next.arrived);
        Ok(self)
    }
}
