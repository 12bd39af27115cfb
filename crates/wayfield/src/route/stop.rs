//! Places, checked and turned into open cells.

use super::{NoRoute, Role};
use crate::buffer::push;
use crate::grid::Stepper;
use crate::search::Seed;
use crate::{Result, Snapped, Source};

/// The places among which a route may choose at one point of its trip.
#[derive(Default)]
pub(super) struct Stop {
    /// The open cells, sorted and each once, with the lowest start that any place gives them.
    pub open: Vec<Seed>,
    /// The blocked cells, as given.
    pub blocked: Vec<Seed>,
    /// By rising index.
    pub snapped: Vec<Snapped>,
}

impl Stop {
    /// A stop of `places`, which are counted from `first`.
    pub fn new(grid: &Stepper, places: &[Source], first: usize, snap: f64) -> Result<Self> {
        let mut stop = Self::default();
        stop.set(grid, places, first, snap)?;
        Ok(stop)
    }

    /// The same, in memory that is already there.
    pub fn set(
        &mut self,
        grid: &Stepper,
        places: &[Source],
        first: usize,
        snap: f64,
    ) -> Result<()> {
        self.open.clear();
        self.blocked.clear();
        self.snapped.clear();
        for (place, source) in places.iter().zip(first..) {
            for &cell in place.cells() {
                let open = grid.snap(cell, if place.is_point() { snap } else { 0.0 })?;
                let start = place.start_at(cell)?;
                match open {
                    Some(cell) => push(&mut self.open, Seed { cell, start, source })?,
                    None => push(&mut self.blocked, Seed { cell, start, source })?,
                }
                if let Some(to) = open.filter(|&to| to != cell) {
                    push(&mut self.snapped, Snapped { index: source, from: cell, to })?;
                }
            }
        }
        self.open.sort_unstable_by(|a, b| {
            a.cell.cmp(&b.cell).then(a.start.total_cmp(&b.start)).then(a.source.cmp(&b.source))
        });
        self.open.dedup_by_key(|seed| seed.cell);
        Ok(())
    }

    /// Lowers all starts alike until the least is 0, so that they round no cost away needlessly.
    pub fn level(&mut self) {
        level(&mut self.open);
    }

    /// Why no route can use this stop, if none can.
    pub fn fault(&self, role: Role) -> Option<NoRoute> {
        self.open.is_empty().then(|| match self.blocked.first() {
            Some(seed) => NoRoute::Blocked { role, index: seed.source, cell: seed.cell },
            None => NoRoute::Empty { role },
        })
    }

    /// How the place numbered `index` was moved, if it was.
    pub fn snap_of(&self, index: usize) -> Option<Snapped> {
        let at = self.snapped.binary_search_by_key(&index, |snapped| snapped.index).ok()?;
        Some(self.snapped[at])
    }
}

/// See [`Stop::level`].
pub(super) fn level(seeds: &mut [Seed]) {
    let least = seeds.iter().map(|seed| seed.start).fold(f64::INFINITY, f64::min);
    seeds.iter_mut().for_each(|seed| seed.start = (seed.start - least).min(f64::MAX));
}

/// The seed at `cell`, among sorted ones.
pub(super) fn seed_at(seeds: &[Seed], cell: crate::Cell) -> Option<Seed> {
    seeds.binary_search_by_key(&cell, |seed| seed.cell).ok().map(|at| seeds[at])
}
