//! Following a straight line across the edges between rows, or between columns.

use super::points::floor;

/// A line that passes within this many cells of a corner or an edge touches it.
pub(super) const TOUCH: f64 = 1e-9;

/// Where a line crosses the edges between rows, or between columns.
pub(super) struct Crossings {
    /// The row or column that the line is in.
    pub index: isize,
    /// Whether the line runs along the edge between that one and the one before.
    pub is_on_edge: bool,
    /// The share of the line at which it next crosses an edge.
    pub next: f64,
    /// 1 or -1, as the line runs to higher or lower indices.
    sign: isize,
    start: f64,
    share_per_cell: f64,
}

impl Crossings {
    #[inline(always)]
    pub fn new(start: f64, end: f64) -> Self {
        let is_still = (end - start).abs() <= TOUCH;
        let sign = if is_still || end > start { 1 } else { -1 };
        let index = floor(start + 0.5 + sign as f64 * TOUCH);
        let is_on_edge = is_still && index != floor(start + 0.5 - TOUCH);
        let share_per_cell = 1.0 / (end - start);
        let mut crossings =
            Self { index, is_on_edge, next: f64::INFINITY, sign, start, share_per_cell };
        if !is_still {
            crossings.aim();
        }
        crossings
    }

    #[inline(always)]
    fn aim(&mut self) {
        self.next = (self.index as f64 + 0.5 * self.sign as f64 - self.start) * self.share_per_cell;
    }

    /// Moves on to the next row or column, if the line enters it by the share `done`.
    #[inline(always)]
    pub fn pass(&mut self, done: f64) {
        if self.next <= done {
            self.index += self.sign;
            self.aim();
        }
    }
}
