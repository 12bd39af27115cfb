//! Steps and their codes.

use super::Moves;

/// The `(row, col)` offset of each direction code: E, SE, S, SW, W, NW, N, NE, then the knight's
/// steps clockwise from ESE.
#[rustfmt::skip]
pub const STEPS: [(isize, isize); 16] = [
    (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1),
    (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2),
];

/// A move from a cell to a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub code: u8,
    pub rows: i8,
    pub cols: i8,
}

impl Step {
    /// The step of a direction code, which is below 16.
    #[inline(always)]
    pub const fn of(code: u8) -> Self {
        let (rows, cols) = STEPS[code as usize % 16];
        Self { code, rows: rows as i8, cols: cols as i8 }
    }

    /// The step by an offset in [`STEPS`].
    #[inline(always)]
    pub const fn by(rows: i8, cols: i8) -> Self {
        const CODES: [[u8; 5]; 5] = {
            let (mut codes, mut code) = ([[0; 5]; 5], 0);
            while code < 16 {
                codes[(STEPS[code].0 + 2) as usize][(STEPS[code].1 + 2) as usize] = code as u8;
                code += 1;
            }
            codes
        };
        Self { code: CODES[(rows + 2) as usize][(cols + 2) as usize], rows, cols }
    }

    #[inline(always)]
    pub const fn reversed(self) -> Self {
        Self { code: self.code ^ 4, rows: -self.rows, cols: -self.cols }
    }

    #[inline(always)]
    pub const fn is_diagonal(self) -> bool {
        self.code & 9 == 1
    }

    #[inline(always)]
    pub const fn is_knight(self) -> bool {
        self.code >= 8
    }

    /// The straight and the diagonal step that add up to a knight's step. They lead to the two
    /// cells that it crosses.
    #[inline(always)]
    pub const fn legs(self) -> (Self, Self) {
        (Self::by(self.rows / 2, self.cols / 2), Self::by(self.rows.signum(), self.cols.signum()))
    }
}

impl Moves {
    /// The steps, by rising code.
    pub(crate) fn steps(self) -> impl DoubleEndedIterator<Item = Step> + Clone {
        let (end, stride) = match self {
            Self::Four => (8, 2),
            Self::Eight => (8, 1),
            Self::Sixteen => (16, 1),
        };
        (0..end).step_by(stride).map(Step::of)
    }

    /// The most rows or columns that a step spans.
    pub(crate) fn reach(self) -> usize {
        if self == Self::Sixteen { 2 } else { 1 }
    }
}

/// Which way a search runs, compared with the traveller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    /// With the traveller: distances are from the sources.
    From,
    /// Against the traveller: distances are to the sources.
    To,
}

impl Heading {
    pub fn reversed(self) -> Self {
        if self == Self::From { Self::To } else { Self::From }
    }
}
