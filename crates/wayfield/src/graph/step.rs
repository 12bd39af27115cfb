//! Steps and their codes.

use super::rules::{Hex, Moves, Rules};
use crate::base::Point;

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

    /// The step back. Opposite codes differ in the bit of value 4.
    #[inline(always)]
    pub const fn reversed(self) -> Self {
        Self { code: self.code ^ 4, rows: -self.rows, cols: -self.cols }
    }

    /// Its rows and columns as a vector.
    pub fn vector(self) -> Point {
        Point::new(self.rows.into(), self.cols.into())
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

/// A set of steps, as one bit for each direction code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StepSet(pub u16);

impl StepSet {
    const STRAIGHT: u16 = 0x0055;
    const DIAGONAL: u16 = 0x00aa;
    /// The steps to the north-east and to the south-west.
    const RISING_DIAGONAL: u16 = 0x0088;
    const KNIGHT: u16 = 0xff00;
    /// The six steps of a hexagon in axial coordinates.
    pub(super) const AXIAL: Self = Self(Self::STRAIGHT | Self::RISING_DIAGONAL);

    /// The steps that some cell has under these rules.
    pub(super) fn of(rules: &Rules) -> Self {
        Self(match rules.moves {
            _ if rules.hex == Some(Hex::Axial) => Self::AXIAL.0,
            _ if rules.hex.is_some() => Self::STRAIGHT | Self::DIAGONAL,
            Moves::Four => Self::STRAIGHT,
            Moves::Eight | Moves::Any => Self::STRAIGHT | Self::DIAGONAL,
            Moves::Sixteen => Self::STRAIGHT | Self::DIAGONAL | Self::KNIGHT,
        })
    }

    /// The steps, by rising code.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Step> + Clone {
        (0..16).filter(move |code| self.0 >> code & 1 != 0).map(Step::of)
    }

    pub fn has_diagonals(self) -> bool {
        self.0 & Self::DIAGONAL != 0
    }

    /// The most rows or columns that a step spans.
    pub fn reach(self) -> usize {
        if self.0 & Self::KNIGHT != 0 { 2 } else { 1 }
    }
}

/// Turns the direction codes of a route into those of the way back.
pub(crate) fn reverse_steps(codes: &mut [u8]) {
    codes.reverse();
    codes.iter_mut().for_each(|code| *code = Step::of(*code).reversed().code);
}

/// Which way a search runs, compared with the direction of travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Orientation {
    /// Along the direction of travel: distances are from the sources.
    Forward,
    /// Against it: distances are to the sources.
    Backward,
}

impl Orientation {
    pub fn reversed(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}
