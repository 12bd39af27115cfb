//! The length of each step, which follows from the size of the cells.

use super::rules::Rules;
use super::step::Step;
use crate::base::{Result, Shape, push};

/// The `(rows, cols)` that each kind of step spans.
const SPANS: [(usize, usize); 5] = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)];
const KIND_OF_CODE: [u8; 16] = [0, 2, 1, 2, 0, 2, 1, 2, 3, 4, 4, 3, 3, 4, 4, 3];

/// The length of every step, worked out once.
#[derive(Clone, Debug)]
pub(crate) enum Lengths {
    /// By direction code.
    Uniform([f64; 16]),
    /// By the step's upper row, then by its kind.
    ByRow(Vec<[f64; 5]>),
}

impl Lengths {
    pub fn new(rules: &Rules, shape: Shape) -> Result<Self> {
        let length = |(rows, cols): (usize, usize), (row_step, col_step): (f64, f64)| {
            let (y, x) = (rows as f64 * row_step, cols as f64 * col_step);
            if rows == 0 || cols == 0 { y + x } else { (y * y + x * x).sqrt() }
        };
        match rules.spacing.uniform() {
            Some((y, x)) => {
                let by_kind = SPANS.map(|span| match rules.diagonal {
                    _ if rules.hex.is_some() => x,
                    Some(diagonal) if span == (1, 1) => x * diagonal,
                    _ if y == x => x * length(span, (1.0, 1.0)),
                    _ => length(span, (y, x)),
                });
                Ok(Self::Uniform(KIND_OF_CODE.map(|kind| by_kind[usize::from(kind)])))
            }
            None => {
                let mut rows = Vec::new();
                for row in 0..shape.rows {
                    let by_kind = SPANS.map(|span| {
                        let [upper, lower] =
                            [row, (row + span.0) % shape.rows].map(|row| rules.spacing.at(row));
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
