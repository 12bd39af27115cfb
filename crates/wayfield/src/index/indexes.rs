//! The indexes of one grid. Each is built when a route first needs it, and then kept.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::bit_grid::BitGrid;
use super::dead_ends::DeadEnds;
use super::heuristic::Heuristic;
use super::regions::Regions;
use crate::base::{Lock, Monitor, Result, get_or_try_init};
use crate::graph::{Graph, Stepper};

#[derive(Default)]
pub(crate) struct Indexes {
    bits: OnceLock<BitGrid>,
    dead_ends: OnceLock<Option<DeadEnds>>,
    /// How many jump points searches have expanded while there were no dead ends to skip.
    jump_points: AtomicUsize,
    regions: OnceLock<Regions>,
    heuristic: OnceLock<Heuristic>,
    /// Held while an index is built, so that threads do not each build their own.
    building: Lock<()>,
}

impl Indexes {
    /// The grid as bits, if jump point search suits it.
    pub fn bits(&self, stepper: &Stepper) -> Result<Option<&BitGrid>> {
        let build = || self.get_or_build(&self.bits, || BitGrid::new(stepper));
        BitGrid::suits(stepper.graph).then(build).transpose()
    }

    /// The dead ends, once searches without them have taken about as long as finding them does.
    pub fn dead_ends(
        &self,
        bits: &BitGrid,
        budget_scale: f64,
        monitor: Option<&dyn Monitor>,
    ) -> Result<Option<&DeadEnds>> {
        let spent = || (self.jump_points.load(Relaxed) as f64 / budget_scale) as usize;
        match self.dead_ends.get() {
            None if !DeadEnds::are_due(bits, spent()) => Ok(None),
            _ => Ok(self.get_or_build(&self.dead_ends, || DeadEnds::find(bits, monitor))?.as_ref()),
        }
    }

    /// Counts the work of a search towards the point where dead ends are worth finding.
    pub fn count_jump_points(&self, expanded: usize) {
        if self.dead_ends.get().is_none() {
            self.jump_points.fetch_add(expanded, Relaxed);
        }
    }

    pub fn regions(&self, stepper: &Stepper, monitor: Option<&dyn Monitor>) -> Result<&Regions> {
        self.get_or_build(&self.regions, || Regions::label(stepper, monitor))
    }

    /// The regions, if they have been labelled already.
    pub fn known_regions(&self) -> Option<&Regions> {
        self.regions.get()
    }

    pub fn heuristic(&self, graph: &Graph) -> Heuristic {
        *self.heuristic.get_or_init(|| Heuristic::new(graph))
    }

    fn get_or_build<'i, T>(
        &self,
        slot: &'i OnceLock<T>,
        build: impl FnOnce() -> Result<T>,
    ) -> Result<&'i T> {
        let _building = slot.get().is_none().then(|| self.building.lock());
        get_or_try_init(slot, build)
    }
}
