//! A limit on a search that differs from cell to cell.

use crate::graph::with_slack;

/// A search need not go on from a cell whose distance is above that cell's `base` plus the `margin`.
///
/// Along any step of the search, the base may rise by no more than the step's cost, as is true of a
/// field. Then every cell on the way to a cell under the ceiling is under it too. So the distances
/// under it are final, and the others are too high or missing.
#[derive(Clone, Copy)]
pub(crate) struct Ceiling<'a> {
    /// It is never negative.
    pub base: &'a [f64],
    pub margin: f64,
}

impl Ceiling<'_> {
    /// Whether `distance` is under the ceiling of the cell at `index`.
    #[inline]
    pub fn admits(&self, index: usize, distance: f64) -> bool {
        // Reading the base misses the cache, and most cells need not.
        distance <= self.margin || distance <= with_slack(self.base[index] + self.margin)
    }
}
