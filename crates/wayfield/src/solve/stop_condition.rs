//! When a search ends early: at its limit, once its goals are settled, or if its monitor cancels.

use super::search::{FieldSearch, Goals};
use crate::base::{Cell, Monitor, Result, report};

/// Work between calls to the monitor, in cells taken from a queue: a few milliseconds.
const WORK_PER_REPORT: usize = 1 << 14;

pub(super) struct StopCondition<'j> {
    /// No distance past this is wanted. It falls as goals are reached.
    pub limit: f64,
    goals: Goals<'j>,
    monitor: Option<&'j dyn Monitor>,
    cells: usize,
    reached: usize,
    since_goals: usize,
    since_report: usize,
}

impl<'j> StopCondition<'j> {
    pub fn new(search: &FieldSearch<'j>, limit: f64) -> Self {
        let (goals, monitor, cells) = (search.goals, search.monitor, search.graph.shape.cells());
        Self { limit, goals, monitor, cells, reached: 0, since_goals: 0, since_report: 0 }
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
            self.limit = needed.map_or(self.limit, |needed| needed.min(self.limit));
        }
        if self.since_report >= WORK_PER_REPORT {
            self.since_report = 0;
            report(self.monitor, self.reached as f64 / self.cells as f64)?;
        }
        Ok(())
    }
}
