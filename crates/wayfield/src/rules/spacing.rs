//! The size of cells, and the lengths of steps that follow from it.

use std::sync::Arc;

use super::{Rules, Step};
use crate::buffer::push;
use crate::{Error, Result, Shape};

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

/// The `(rows, cols)` that each kind of step spans.
const SPANS: [(usize, usize); 5] = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)];
const KIND_OF_CODE: [u8; 16] = [0, 2, 1, 2, 0, 2, 1, 2, 3, 4, 4, 3, 3, 4, 4, 3];

/// The length of every step, worked out once.
#[derive(Debug)]
pub(crate) enum Lengths {
    /// By direction code.
    Uniform([f64; 16]),
    /// By the step's upper row, then by its kind.
    ByRow(Vec<[f64; 5]>),
}

impl Lengths {
    pub fn new(rules: &Rules) -> Result<Self> {
        let length = |(rows, cols): (usize, usize), (row_step, col_step): (f64, f64)| {
            let (y, x) = (rows as f64 * row_step, cols as f64 * col_step);
            if rows == 0 || cols == 0 { y + x } else { (y * y + x * x).sqrt() }
        };
        match &rules.spacing.0 {
            &Sizes::Uniform((y, x)) => {
                let by_kind = SPANS.map(|span| match rules.diagonal {
                    Some(diagonal) if span == (1, 1) => x * diagonal,
                    _ if y == x => x * length(span, (1.0, 1.0)),
                    _ => length(span, (y, x)),
                });
                Ok(Self::Uniform(KIND_OF_CODE.map(|kind| by_kind[usize::from(kind)])))
            }
            Sizes::ByRow(sizes) => {
                let mut rows = Vec::new();
                for (row, upper) in sizes.iter().enumerate() {
                    let by_kind = SPANS.map(|span| {
                        let lower = sizes[(row + span.0) % sizes.len()];
                        length(span, ((upper.0 + lower.0) / 2.0, (upper.1 + lower.1) / 2.0))
                    });
                    push(&mut rows, by_kind)?;
                }
                Ok(Self::ByRow(rows))
            }
        }
    }

    /// The length of `step` out of `row`. Rows past the edge are counted round the seam.
    #[inline(always)]
    pub fn of(&self, step: Step, row: isize) -> f64 {
        let code = usize::from(step.code % 16);
        match self {
            Self::Uniform(lengths) => lengths[code],
            Self::ByRow(rows) => {
                let upper = row + isize::from(step.rows.min(0));
                let inside = rows.get(upper as usize);
                let lengths =
                    inside.unwrap_or_else(|| &rows[upper.rem_euclid(rows.len() as isize) as usize]);
                lengths[usize::from(KIND_OF_CODE[code])]
            }
        }
    }

    /// The length of `step`, if it is the same everywhere.
    #[inline(always)]
    pub fn uniform(&self, step: Step) -> Option<f64> {
        matches!(self, Self::Uniform(_)).then(|| self.of(step, 0))
    }

    /// Every length that `step` has somewhere.
    pub fn all(&self, step: Step) -> impl Iterator<Item = f64> {
        let rows = match self {
            Self::Uniform(_) => 1,
            Self::ByRow(rows) => rows.len() as isize,
        };
        (0..rows).map(move |row| self.of(step, row))
    }
}
