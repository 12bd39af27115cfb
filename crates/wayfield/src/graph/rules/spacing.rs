//! The size of cells, and the lengths of steps that follow from it.

use std::sync::Arc;

use crate::base::{Error, Result, Shape};

/// The size of a cell: how far apart rows are, and how far apart columns are.
#[derive(Clone, Debug, PartialEq)]
pub struct Spacing(Sizes);

#[derive(Clone, Debug, PartialEq)]
enum Sizes {
    Uniform((f64, f64)),
    ByRow(Arc<[(f64, f64)]>),
}

impl Spacing {
    /// Square cells.
    pub fn square(side: f64) -> Self {
        Self::new(side, side)
    }

    /// Cells of one size: `row_step` from one row to the next, `col_step` from one column to the
    /// next.
    pub fn new(row_step: f64, col_step: f64) -> Self {
        Self(Sizes::Uniform((row_step, col_step)))
    }

    /// A `(row_step, col_step)` for each row, as on a grid in degrees. A step between two rows
    /// uses the mean of theirs. A `col_step` may be 0, as at a pole.
    pub fn by_row(sizes: impl Into<Arc<[(f64, f64)]>>) -> Self {
        Self(Sizes::ByRow(sizes.into()))
    }

    /// The `(row_step, col_step)` of every cell, unless it is given row by row.
    pub fn uniform(&self) -> Option<(f64, f64)> {
        match self.0 {
            Sizes::Uniform(size) => Some(size),
            Sizes::ByRow(_) => None,
        }
    }

    /// The `(row_step, col_step)` in `row`, which is NaN for a row that was given none.
    pub fn at(&self, row: usize) -> (f64, f64) {
        match &self.0 {
            Sizes::Uniform(size) => *size,
            Sizes::ByRow(sizes) => sizes.get(row).copied().unwrap_or((f64::NAN, f64::NAN)),
        }
    }

    pub(super) fn check(&self, shape: Shape) -> Result<()> {
        // Squares of lengths must neither overflow nor vanish.
        let is_length = |length: f64| (1e-100..=1e100).contains(&length);
        let problem = match &self.0 {
            Sizes::Uniform((y, x)) => [y, x]
                .into_iter()
                .find(|&&length| !is_length(length))
                .map(|length| format!("must be a positive length, not {length:?}")),
            Sizes::ByRow(sizes) if sizes.len() != shape.rows => {
                Some(format!("has {} rows, but the grid has {}", sizes.len(), shape.rows))
            }
            Sizes::ByRow(sizes) => sizes
                .iter()
                .position(|&(y, x)| !is_length(y) || !(x == 0.0 || is_length(x)))
                .map(|row| format!("must be positive, not {:?} as in row {row}", sizes[row])),
        };
        problem.map_or(Ok(()), |problem| Err(Error::bad_rule("spacing", problem)))
    }
}

impl Default for Spacing {
    fn default() -> Self {
        Self::square(1.0)
    }
}
