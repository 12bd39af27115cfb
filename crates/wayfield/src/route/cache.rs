//! What routes work out once for a grid, when it is first needed. None of it changes an answer.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Searcher;
use super::find::Ruler;
use super::jump::{Lattice, Pockets};
use super::regions::Regions;
use crate::grid::{Map, Stepper};
use crate::{Monitor, Result};

/// The most scratch memory that a grid keeps between queries.
pub(super) const MOST_IDLE_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(crate) struct Cache {
    lattice: OnceLock<Lattice>,
    pockets: OnceLock<Option<Pockets>>,
    /// How many jump points were expanded before the pockets were sought.
    jump_points: AtomicUsize,
    regions: OnceLock<Regions>,
    ruler: OnceLock<Ruler>,
    /// Held while one of those is made, so that threads do not each make their own.
    making: Mutex<()>,
    idle: Mutex<Vec<Searcher>>,
}

impl Cache {
    /// The grid as bits, if jump point search suits it.
    pub(super) fn lattice(&self, grid: &Stepper) -> Result<Option<&Lattice>> {
        match self.lattice.get() {
            None if Lattice::suits(grid.map) => {
                self.once(&self.lattice, || Lattice::new(grid)).map(Some)
            }
            known => Ok(known),
        }
    }

    /// The pockets, once searches without them have taken about as long as finding them does.
    pub(super) fn pockets(
        &self,
        lattice: &Lattice,
        patience: f64,
        monitor: Option<&dyn Monitor>,
    ) -> Result<Option<&Pockets>> {
        let spent = || (self.jump_points.load(Relaxed) as f64 / patience) as usize;
        match self.pockets.get() {
            None if !Pockets::are_due(lattice, spent()) => Ok(None),
            _ => Ok(self.once(&self.pockets, || Pockets::find(lattice, monitor))?.as_ref()),
        }
    }

    pub(super) fn count_jump_points(&self, expanded: usize) {
        if self.pockets.get().is_none() {
            self.jump_points.fetch_add(expanded, Relaxed);
        }
    }

    pub(super) fn regions(
        &self,
        grid: &Stepper,
        monitor: Option<&dyn Monitor>,
    ) -> Result<&Regions> {
        self.once(&self.regions, || Regions::label(grid, monitor))
    }

    pub(super) fn known_regions(&self) -> Option<&Regions> {
        self.regions.get()
    }

    pub(super) fn ruler(&self, map: &Map) -> &Ruler {
        self.ruler.get_or_init(|| Ruler::new(map))
    }

    /// Lends out an idle searcher or a new one. It never waits for another thread.
    pub(super) fn with_searcher<R>(&self, work: impl FnOnce(&mut Searcher) -> R) -> R {
        let idle = self.idle.try_lock().ok().and_then(|mut idle| idle.pop());
        let mut searcher = idle.unwrap_or_default();
        let outcome = work(&mut searcher);
        if let Ok(mut idle) = self.idle.try_lock()
            && idle.iter().chain([&searcher]).map(Searcher::bytes).sum::<usize>() <= MOST_IDLE_BYTES
        {
            idle.push(searcher);
        }
        outcome
    }

    fn once<'c, T>(
        &self,
        slot: &'c OnceLock<T>,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<&'c T> {
        if let Some(made) = slot.get() {
            return Ok(made);
        }
        let _making = self.making.lock().unwrap_or_else(PoisonError::into_inner);
        match slot.get() {
            Some(made) => Ok(made),
            None => make().map(|made| slot.get_or_init(|| made)),
        }
    }
}
