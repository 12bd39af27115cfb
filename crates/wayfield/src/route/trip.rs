//! Joining a route's stops, leg by leg.

use super::find::{Finder, Link};
use super::stop::{Stop, level};
use super::{NoRoute, Role, Routed, closest};
use crate::buffer::push;
use crate::rules::Heading;
use crate::search::Seed;
use crate::{Error, Result};

/// All that a route must join. Each stop is [level](Stop::level).
pub(super) struct Trip<'t> {
    pub starts: &'t Stop,
    pub via: &'t [Stop],
    pub goals: &'t Stop,
    pub closest: bool,
}

impl Trip<'_> {
    pub fn solve(&self, finder: &mut Finder) -> Result<Routed> {
        if let Some(fault) = self.fault() {
            return Ok(Err(fault));
        }
        let found = match self.via {
            [] => self.last_leg(finder, &self.starts.open)?.ok_or(0),
            _ => self.all_legs(finder)?,
        };
        match found {
            Ok((link, arrived)) => self.route(finder, link, arrived).map(Ok),
            Err(leg) => Ok(Err(NoRoute::NotConnected { leg })),
        }
    }

    /// The first stop that has no cell to offer.
    pub fn fault(&self) -> Option<NoRoute> {
        let can_approach = self.closest && !self.goals.blocked.is_empty();
        (self.starts.fault(Role::Start))
            .or_else(|| self.via.iter().find_map(|stop| stop.fault(Role::Via)))
            .or_else(|| self.goals.fault(Role::Goal).filter(|_| !can_approach))
    }

    /// The route of the steps that `finder` holds.
    pub fn route(&self, finder: &Finder, link: Link, arrived: bool) -> Result<crate::Route> {
        let mut route = finder.route(link.start.cell)?;
        (route.start_index, route.goal_index) = (link.start.source, link.goal.source);
        route.arrived = arrived;
        let via = self.via.iter().flat_map(|stop| &stop.snapped);
        route.snapped.extend(self.starts.snap_of(link.start.source).map(|it| (Role::Start, it)));
        route.snapped.extend(via.map(|&it| (Role::Via, it)));
        route.snapped.extend(self.goals.snap_of(link.goal.source).map(|it| (Role::Goal, it)));
        Ok(route)
    }

    /// The leg to a goal, and whether it arrives.
    fn last_leg(&self, finder: &mut Finder, from: &[Seed]) -> Result<Option<(Link, bool)>> {
        Ok(match finder.leg(from, &self.goals.open)? {
            Some(link) => Some((link, true)),
            None if self.closest => closest::leg(finder, from, self.goals)?.map(|it| (it, false)),
            None => None,
        })
    }

    /// Leaves the steps of all legs with `finder`, or tells which leg fails.
    ///
    /// Where to pass an area depends on the legs after it. So each of its cells first gets the
    /// cost of coming that far, and the legs are found backward from the next fixed point.
    fn all_legs(&self, finder: &mut Finder) -> Result<Result<(Link, bool), usize>> {
        let (mut steps, mut whole) = (Vec::new(), None::<(Link, bool)>);
        let (mut fixed, mut areas) = (&self.starts.open[..], Vec::<Vec<Seed>>::new());
        for leg in 0..=self.via.len() {
            let from = areas.last().map_or(fixed, Vec::as_slice);
            let next = self.via.get(leg).map(|stop| &stop.open[..]);
            let found = match next {
                None => self.last_leg(finder, from)?,
                Some(point @ [_]) => finder.leg(from, point)?.map(|link| (link, true)),
                Some(area) => match reached(finder, from, area)? {
                    cells if cells.is_empty() => None,
                    cells => {
                        push(&mut areas, cells)?;
                        continue;
                    }
                },
            };
            let Some((mut link, arrived)) = found else { return Ok(Err(leg)) };
            let at = steps.len();
            insert(&mut steps, at, finder.steps())?;
            while areas.pop().is_some() {
                let to = Seed { start: 0.0, ..link.start };
                let before = finder.leg(areas.last().map_or(fixed, Vec::as_slice), &[to])?;
                link.start = before.ok_or(Error::LayersChanged { cell: to.cell })?.start;
                insert(&mut steps, at, finder.steps())?;
            }
            link.start = whole.map_or(link.start, |(whole, _)| whole.start);
            (whole, fixed) = (Some((link, arrived)), next.unwrap_or_default());
        }
        finder.scratch.steps.clear();
        insert(&mut finder.scratch.steps, 0, &steps)?;
        Ok(whole.ok_or(0))
    }
}

/// The cells of `area` that can be reached, each starting at its distance.
fn reached(finder: &mut Finder, from: &[Seed], area: &[Seed]) -> Result<Vec<Seed>> {
    finder.settle_all(Heading::From, from, area.iter())?;
    let mut cells = Vec::new();
    for seed in area {
        let start = finder.distance(seed.cell);
        if start.is_finite() {
            push(&mut cells, Seed { start, ..*seed })?;
        }
    }
    level(&mut cells);
    Ok(cells)
}

fn insert(steps: &mut Vec<u8>, at: usize, more: &[u8]) -> Result<()> {
    steps.try_reserve(more.len()).map_err(|_| Error::no_memory_for::<u8>(more.len()))?;
    steps.extend_from_slice(more);
    steps[at..].rotate_right(more.len());
    Ok(())
}
