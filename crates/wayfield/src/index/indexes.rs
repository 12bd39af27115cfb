//! The indexes of one grid. Each is built when a route first needs it, and then kept.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::bit_grid::BitGrid;
use super::dead_ends::DeadEnds;
use super::heuristic::Heuristic;
use super::regions::Regions;
use crate::base::{BuildLock, Monitor, Result};
use crate::graph::{Graph, Stepper};

#[derive(Default)]
pub(crate) struct Indexes {
    bits: OnceLock<BitGrid>,
    dead_ends: OnceLock<Option<DeadEnds>>,
    /// How many jump points searches have expanded while there were no dead ends to skip.
    jump_points: AtomicUsize,
    regions: OnceLock<Regions>,
    heuristic: OnceLock<Heuristic>,
    building: BuildLock,
}

impl Indexes {
    /// The grid as bits, if jump point search suits it.
    pub fn bits(&self, stepper: &Stepper) -> Result<Option<&BitGrid>> {
        let build = || self.building.get_or_build(&self.bits, None, || BitGrid::new(stepper));
        BitGrid::suits(stepper.graph).then(build).transpose()
    }

    /// The grid as bits, if that has been built already.
    pub fn known_bits(&self) -> Option<&BitGrid> {
        self.bits.get()
    }

    /// The dead ends, once searches without them have taken about as long as finding them does.
    pub fn dead_ends(
        &self,
        bits: &BitGrid,
        budget_scale: f64,
        monitor: Option<&dyn Monitor>,
    ) -> Result<Option<&DeadEnds>> {
        let spent = || (self.jump_points.load(Relaxed) as f64 / budget_scale) as usize;
        let find = || DeadEnds::find(bits, monitor);
        match self.dead_ends.get() {
            None if !DeadEnds::are_due(bits, spent()) => Ok(None),
            _ => Ok(self.building.get_or_build(&self.dead_ends, monitor, find)?.as_ref()),
        }
    }

    /// Counts the work of a search towards the point where dead ends are worth finding.
    pub fn count_jump_points(&self, expanded: usize) {
        if self.dead_ends.get().is_none() {
            self.jump_points.fetch_add(expanded, Relaxed);
        }
    }

    pub fn regions(&self, stepper: &Stepper, monitor: Option<&dyn Monitor>) -> Result<&Regions> {
        self.building.get_or_build(&self.regions, monitor, || Regions::label(stepper, monitor))
    }

    /// The regions, if they have been labelled already.
    pub fn known_regions(&self) -> Option<&Regions> {
        self.regions.get()
    }

    pub fn heuristic(&self, graph: &Graph) -> Heuristic {
        // It is made outside the `OnceLock`, which a fork would otherwise copy locked.
        self.heuristic.get().copied().unwrap_or_else(|| {
            let heuristic = Heuristic::new(graph);
            *self.heuristic.get_or_init(|| heuristic)
        })
    }
}
