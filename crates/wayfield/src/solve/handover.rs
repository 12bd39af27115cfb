//! When A* should hand over to the tiled search. All work is counted in cells that A* expands.

use super::scratch::MOST_IDLE_BYTES;
use crate::graph::Graph;

/// The work that A* does before its progress is judged.
const WORK_BEFORE_JUDGING: f64 = 128.0;
/// The work of the shortest tiled search.
const LEAST_TILED_WORK: f64 = 448.0;
/// The cells of a reused field that the tiled search sets up for one unit of work.
const REUSED_CELLS_PER_WORK: f64 = 65_536.0;
/// The cells of a fresh field that it clears for one unit of work.
const CLEARED_CELLS_PER_WORK: f64 = 256.0;
/// The cells that it settles for one unit of work.
const SETTLED_CELLS_PER_WORK: f64 = 12.0;
/// The cells that A* expands in dense nodes for one unit of work.
const DENSE_CELLS_PER_WORK: f64 = 1.5;

/// Across a grid that is no wider, A* in dense nodes is faster than tiles for a leg of any length.
pub(super) const WIDEST_STRIP: usize = 5;

pub(super) struct Handover {
    cells: f64,
    set_up: f64,
    budget_scale: f64,
}

impl Handover {
    pub fn new(graph: &Graph) -> Self {
        let is_kept = graph.shape.cells() < MOST_IDLE_BYTES / size_of::<f64>();
        let cells = graph.shape.cells() as f64;
        let set_up = cells / if is_kept { REUSED_CELLS_PER_WORK } else { CLEARED_CELLS_PER_WORK };
        Self { cells, set_up, budget_scale: graph.tuning.budget_scale }
    }

    /// The same for A* in dense nodes.
    pub fn for_dense_search(graph: &Graph) -> Self {
        let is_strip = graph.shape.rows.min(graph.shape.cols) <= WIDEST_STRIP;
        let (usual, gain) = (Self::new(graph), if is_strip { 1e4 } else { DENSE_CELLS_PER_WORK });
        Self { budget_scale: usual.budget_scale * gain, ..usual }
    }

    /// Whether just queueing so many starts and goals would take A* too long.
    pub fn is_due_for(&self, ends: usize) -> bool {
        ends as f64 > self.budget_scale * (self.set_up + LEAST_TILED_WORK)
    }

    /// Whether A* should give up after so many cells `expanded`, having covered the share `done` of
    /// the `span` of steps to the goal.
    pub fn is_due(&self, expanded: usize, span: usize, done: f64) -> bool {
        let spent = expanded as f64 / self.budget_scale;
        let area = (2.0 * span as f64 * span as f64).min(self.cells);
        let by_tiles = self.set_up + LEAST_TILED_WORK + area / SETTLED_CELLS_PER_WORK;
        // The ground covered grows about as the square of the way made.
        let share = done * done;
        let is_losing = spent * (1.0 - share) > by_tiles * share;
        // A goal that seems near may lie behind a wall.
        (is_losing && spent > self.set_up + WORK_BEFORE_JUDGING)
            || spent > by_tiles + LEAST_TILED_WORK
    }
}
