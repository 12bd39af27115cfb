//! Turning the places of a query into the open cells where searches start and end.

use super::snap::Snap;
use super::source::{Snapped, Source};
use super::stepper::Stepper;
use crate::base::{Cell, NoRoute, Result, Role, push, reserve};

/// A cell where a search starts or ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub cell: Cell,
    /// The distance that the cell starts at.
    pub start: f64,
    /// The number of the source that it belongs to.
    pub source: usize,
}

/// The cells of some places: a field's sources, or a route's starts, goals or places to pass.
#[derive(Clone, Default)]
pub(crate) struct Endpoints {
    pub open: Vec<Seed>,
    /// The blocked cells that were not moved, in the order given.
    pub blocked: Vec<Seed>,
    /// The blocked cells that were moved, by rising index.
    pub snapped: Vec<Snapped>,
    /// What [`Self::normalise`] took off the starts of the open cells.
    pub shift: f64,
}

impl Endpoints {
    /// Checks `places`, which are numbered from `first`, and moves blocked points to open cells
    /// as `snap` allows. The open cells stay in the order given.
    pub fn new(stepper: &Stepper, places: &[Source], first: usize, snap: Snap) -> Result<Self> {
        let mut endpoints = Self::default();
        endpoints.set(stepper, places, first, snap)?;
        Ok(endpoints)
    }

    /// Does what [`Self::new`] does, reusing this one's memory.
    pub fn set(
        &mut self,
        stepper: &Stepper,
        places: &[Source],
        first: usize,
        snap: Snap,
    ) -> Result<()> {
        self.open.clear();
        self.blocked.clear();
        self.snapped.clear();
        reserve(&mut self.open, places.len())?;
        // Reading the layers at each of many scattered places misses the cache.
        let is_all_open = !stepper.graph.properties.has_blocked;
        for (place, source) in places.iter().zip(first..) {
            let point = place.point().filter(|_| snap.within != 0.0);
            place.for_each_cell(stepper.graph, |cell| {
                let open = match point {
                    Some(point) => stepper.snap(cell, point, snap)?,
                    None => (is_all_open || stepper.is_open(cell)).then_some(cell),
                };
                let start = place.start_at(cell)?;
                match open {
                    Some(cell) => push(&mut self.open, Seed { cell, start, source })?,
                    None => push(&mut self.blocked, Seed { cell, start, source })?,
                }
                if let Some(to) = open.filter(|&to| to != cell) {
                    push(&mut self.snapped, Snapped { index: source, from: cell, to })?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Puts the open cells in the form that route searches need: sorted, each once with the lowest
    /// start that any place gives it, and with the least start [shifted](shift_to_zero) to 0.
    pub fn normalise(&mut self) {
        // There may be so many that a heapsort would slow the route.
        self.open.sort_unstable_by(|a, b| {
            a.cell.cmp(&b.cell).then(a.start.total_cmp(&b.start)).then(a.source.cmp(&b.source))
        });
        self.open.dedup_by_key(|seed| seed.cell);
        self.shift = shift_to_zero(&mut self.open);
    }

    /// Why no route can use these places in `role`, if none can.
    pub fn why_unusable(&self, stepper: &Stepper, role: Role) -> Option<NoRoute> {
        self.open.is_empty().then(|| match self.blocked.first() {
            Some(&Seed { cell, source: index, .. }) => {
                NoRoute::Blocked { role, index, cell, blockage: stepper.blockage(cell) }
            }
            None => NoRoute::Empty { role },
        })
    }

    /// How the place numbered `index` was moved, if it was.
    pub fn snap_of(&self, index: usize) -> Option<Snapped> {
        let at = self.snapped.binary_search_by_key(&index, |snapped| snapped.index).ok()?;
        Some(self.snapped[at])
    }
}

/// Lowers all starts alike until the least is 0, and returns by how much. A large start would round
/// small costs away.
pub(crate) fn shift_to_zero(seeds: &mut [Seed]) -> f64 {
    let least = seeds.iter().map(|seed| seed.start).fold(f64::INFINITY, f64::min);
    seeds.iter_mut().for_each(|seed| seed.start = (seed.start - least).min(f64::MAX));
    least
}

/// The seed at `cell`, among sorted ones.
pub(crate) fn seed_at(seeds: &[Seed], cell: Cell) -> Option<Seed> {
    seeds.binary_search_by_key(&cell, |seed| seed.cell).ok().map(|at| seeds[at])
}
