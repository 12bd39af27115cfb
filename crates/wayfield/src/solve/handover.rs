//! When A* should give way to the tile engine. All work is counted in cells that A* expands.

use super::scratch::MOST_IDLE_BYTES;
use crate::graph::Graph;

/// The work that A* does before its progress is judged.
const TRIAL: f64 = 128.0;
/// The work of the tile engine's shortest search.
const START: f64 = 448.0;
/// For one unit of work, the tile engine sets up this many cells of a field that is kept,
const KEPT: f64 = 65_536.0;
/// or clears this many of a fresh one,
const CLEARED: f64 = 256.0;
/// or settles this many.
const SETTLED: f64 = 12.0;

pub(super) struct Handover {
    cells: f64,
    set_up: f64,
    budget_scale: f64,
}

impl Handover {
    pub fn new(graph: &Graph) -> Self {
        let is_kept = graph.shape.cells() < MOST_IDLE_BYTES / size_of::<f64>();
        let cells = graph.shape.cells() as f64;
        let set_up = cells / if is_kept { KEPT } else { CLEARED };
        Self { cells, set_up, budget_scale: graph.tuning.budget_scale }
    }

    /// Whether merely queueing so many starts and goals is too much.
    pub fn is_due_for(&self, ends: usize) -> bool {
        ends as f64 > self.budget_scale * (self.set_up + START)
    }

    /// Whether to give up, with the share `done` of a `span` of steps covered.
    pub fn is_due(&self, expanded: usize, span: usize, done: f64) -> bool {
        let spent = expanded as f64 / self.budget_scale;
        let area = (2.0 * span as f64 * span as f64).min(self.cells);
        let by_tiles = self.set_up + START + area / SETTLED;
        // The ground covered grows about as the square of the way made.
        let share = done * done;
        let is_losing = spent * (1.0 - share) > by_tiles * share;
        // A goal that seems near may lie behind a wall.
        (is_losing && spent > self.set_up + TRIAL) || spent > by_tiles + START
    }
}
