//! The indexes of one grid. Each is built when a route first needs it, and kept until an edit
//! spoils it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::bit_grid::BitGrid;
use super::dead_ends::DeadEnds;
use super::heuristic::Heuristic;
use super::landmark_slot::LandmarkSlot;
use super::landmarks::LandmarkBound;
use super::regions::Regions;
use crate::base::{BuildLock, Monitor, Result};
use crate::graph::{Changes, Graph, Orientation, Seed, Stepper};

#[derive(Default)]
pub(crate) struct Indexes {
    pub landmarks: LandmarkSlot,
    bits: OnceLock<Option<BitGrid>>,
    dead_ends: OnceLock<Option<DeadEnds>>,
    /// How many jump points searches have expanded while there were no dead ends to skip.
    jump_points: AtomicUsize,
    /// Queries with an overlay share them, so they are labelled without it.
    regions: Arc<OnceLock<Arc<Regions>>>,
    heuristic: OnceLock<Heuristic>,
    building: BuildLock,
}

impl Indexes {
    /// Follows an edit of `graph`, and drops what that may have spoilt.
    pub fn update(&mut self, graph: &Graph, changes: &Changes) {
        let bits = self.bits.take().flatten().filter(|_| !changes.has_new_least_cost);
        if let Some(mut bits) = bits
            && bits.update(&Stepper::new(graph), &changes.cells) == Ok(true)
        {
            self.bits = Some(bits).into();
        }
        if changes.may_reconnect {
            (self.dead_ends, self.jump_points, self.regions) = Default::default();
        }
        if changes.may_shorten {
            self.landmarks.spoil();
        }
        self.heuristic.take();
    }

    /// The indexes for other moves that join the same cells.
    pub fn for_other_moves(&self) -> Self {
        Self { regions: Arc::new(OnceLock::clone(&self.regions)), ..Self::default() }
    }

    /// The indexes for the same graph with fewer steps. Cells that are apart stay apart, and lower
    /// bounds hold.
    pub fn for_overlay(&self) -> Self {
        let landmarks =
            self.landmarks.get().map_or_else(LandmarkSlot::default, |_| self.landmarks.clone());
        let (bits, dead_ends, jump_points, building) = Default::default();
        let (regions, heuristic) = (self.regions.clone(), self.heuristic.clone());
        Self { landmarks, bits, dead_ends, jump_points, regions, heuristic, building }
    }

    /// The grid as bits, if jump point search suits it.
    pub fn bits(&self, stepper: &Stepper) -> Result<Option<&BitGrid>> {
        let build = || self.building.get_or_build(&self.bits, None, || BitGrid::new(stepper));
        Ok(if BitGrid::may_suit(stepper.graph) { build()?.as_ref() } else { None })
    }

    /// The grid as bits, if that has been built already.
    pub fn known_bits(&self) -> Option<&BitGrid> {
        self.bits.get()?.as_ref()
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
            _ => self.find_dead_ends(bits, monitor),
        }
    }

    /// The dead ends, which are found now if they were not yet, unless the grid is too large.
    pub fn find_dead_ends(
        &self,
        bits: &BitGrid,
        monitor: Option<&dyn Monitor>,
    ) -> Result<Option<&DeadEnds>> {
        let find = || {
            if DeadEnds::are_due(bits, usize::MAX) {
                DeadEnds::find(bits, monitor)
            } else {
                Ok(None)
            }
        };
        Ok(self.building.get_or_build(&self.dead_ends, monitor, find)?.as_ref())
    }

    /// Counts the work of a search towards the point where dead ends are worth finding.
    pub fn count_jump_points(&self, expanded: usize) {
        if self.dead_ends.get().is_none() {
            self.jump_points.fetch_add(expanded, Relaxed);
        }
    }

    pub fn regions(&self, stepper: &Stepper, monitor: Option<&dyn Monitor>) -> Result<&Regions> {
        let label = || {
            let graph = stepper.graph;
            let plain = graph.overlay().map(|_| graph.with_overlay(None)).transpose()?;
            Regions::label(&Stepper::new(plain.as_ref().unwrap_or(graph)), monitor).map(Arc::new)
        };
        Ok(self.building.get_or_build(&self.regions, monitor, label)?)
    }

    /// The regions, if they have been labelled already.
    pub fn known_regions(&self) -> Option<&Regions> {
        self.regions.get().map(|it| &**it)
    }

    /// The bound that the grid's landmarks give, if it has any, on the cost from any cell to `goals`.
    pub fn landmarks_to(&self, goals: &[Seed], orientation: Orientation) -> Option<LandmarkBound> {
        self.landmarks.get().map(|it| LandmarkBound::new(it, goals, orientation))
    }

    pub fn heuristic(&self, graph: &Graph) -> Heuristic {
        // It is made outside the `OnceLock`, which a fork would otherwise copy locked.
        self.heuristic.get().copied().unwrap_or_else(|| {
            let heuristic = Heuristic::new(graph);
            *self.heuristic.get_or_init(|| heuristic)
        })
    }
}
