//! When a search ends early: at its limit, once its goals are settled, or if its monitor cancels.

use super::search::{FieldSearch, Goals};
use crate::base::{Cell, Monitor, Result, report};
use crate::graph::{Scheme, Step};

/// Work between calls to the monitor, in cells taken from a queue: a few milliseconds.
const WORK_PER_REPORT: usize = 1 << 14;

/// Where any-angle costs depend on direction, a distance may depend on higher ones. That influence
/// dies away quickly, so such a search goes on by this share of its limit and by so many steps.
const OVERSHOOT_SHARE: f64 = 0.1;
const OVERSHOOT_STEPS: f64 = 64.0;

#[cfg(feature = "chunks")]
impl FieldSearch<'_> {
    /// How far the search goes to settle the distances up to its limit.
    pub(crate) fn overshot_limit(&self) -> f64 {
        StopCondition::new(self, self.limit).limit
    }
}

pub(super) struct StopCondition<'j> {
    /// No distance past this is wanted. It falls as goals are reached.
    pub limit: f64,
    goals: Goals<'j>,
    /// The share of a distance, and the amount, by which a search must go beyond it to settle it.
    overshoot: (f64, f64),
    least_start: f64,
    monitor: Option<&'j dyn Monitor>,
    cells: usize,
    reached: usize,
    since_goals: usize,
    since_report: usize,
}

impl<'j> StopCondition<'j> {
    pub fn new(search: &FieldSearch<'j>, limit: f64) -> Self {
        let (goals, monitor, cells) = (search.goals, search.monitor, search.graph.shape.cells());
        let graph = search.graph;
        let (mut overshoot, mut least_start) = ((0.0, 0.0), 0.0);
        // A route to the nearest goal is priced by its own line, so its field need not be final.
        if graph.properties.any_angle == Some(Scheme::Sampled) && !matches!(goals, Goals::Any(_)) {
            least_start = search.seeds.iter().map(|seed| seed.start).fold(f64::MAX, f64::min);
            overshoot = (OVERSHOOT_SHARE, OVERSHOOT_STEPS * graph.least_cost(Step::by(1, 1)));
        }
        let (reached, since_goals, since_report) = (0, 0, 0);
        let stop = Self {
            limit,
            goals,
            overshoot,
            least_start,
            monitor,
            cells,
            reached,
            since_goals,
            since_report,
        };
        Self { limit: stop.beyond(limit).min(f64::MAX), ..stop }
    }

    /// How far a search must go to settle the distances up to `wanted`.
    fn beyond(&self, wanted: f64) -> f64 {
        match self.overshoot {
            (0.0, _) => wanted,
            (share, amount) => wanted + share * (wanted - self.least_start).max(0.0) + amount,
        }
    }

    /// Counts some work, in cells taken from a queue, and the cells that it reached. Now and then
    /// it lowers the limit to the distances of the goals, which `distance` reads, and calls the
    /// monitor.
    #[inline]
    pub fn note(
        &mut self,
        work: usize,
        reached: usize,
        distance: impl Fn(Cell) -> f64,
    ) -> Result<()> {
        self.reached += reached;
        self.since_goals += work;
        self.since_report += work;
        let (goals, bound): (_, fn(f64, f64) -> f64) = match self.goals {
            Goals::Everywhere => (&[][..], f64::min),
            Goals::Any(goals) => (goals, f64::min),
            Goals::All(goals) => (goals, f64::max),
        };
        if !goals.is_empty() && self.since_goals >= 8 * goals.len() {
            self.since_goals = 0;
            let needed = goals.iter().map(|&goal| distance(goal)).reduce(bound);
            self.limit = needed.map_or(self.limit, |needed| self.beyond(needed).min(self.limit));
        }
        if self.since_report >= WORK_PER_REPORT {
            self.since_report = 0;
            report(self.monitor, self.reached as f64 / self.cells as f64)?;
        }
        Ok(())
    }
}
