//! Marking where the scans of jump point search must stop, for 64 cells at a time.
//!
//! All of this is for one rotation of the grid, in which scans run towards higher bits.

use crate::index::move_set::MoveSet;

/// The open cells of a rotated grid, inside a blocked border.
#[derive(Clone, Copy)]
pub(super) struct TurnedGrid<'f> {
    pub moves: MoveSet,
    pub open: &'f [u64],
    /// The rough ones among them. It is empty if there are none.
    pub rough: &'f [u64],
    /// The words in a row.
    pub stride: usize,
}

/// An offset in rows and in bits, each from -1 to 1.
type Offset = (isize, isize);

impl TurnedGrid<'_> {
    /// Marks the cells where a run meets a wall, or may have to turn.
    pub fn mark_stops(&self, stops: &mut [u64]) {
        for at in self.inside() {
            stops[at] = !self.open[at] | self.turns(at, (0, 1));
        }
    }

    /// Marks the cells where a sweep may have something to do: those beside a wall, and those
    /// from which a run finds a jump point. Its runs go across the rows in each of the
    /// directions `across`, and with 8 moves along the row too. `found` is a row of spare words.
    pub fn mark_pauses(&self, across: &[isize], pauses: &mut [u64], found: &mut [u64]) {
        let mut carry = 0;
        for at in self.inside().rev() {
            pauses[at] = !(self.three(at, -1) & self.three(at, 0) & self.three(at, 1));
            if self.moves != MoveSet::Four {
                let along = spread_down(self.turns(at, (0, 1)) | carry << 63, self.open[at]);
                (pauses[at], carry) = (pauses[at] | along, along & 1);
            }
        }
        let rows = self.open.len() / self.stride;
        for &down in across {
            found.fill(0);
            for row in (1..rows - 1).map(|row| if down > 0 { rows - 1 - row } else { row }) {
                for (at, found) in (row * self.stride..).zip(&mut found[..self.stride]) {
                    *found = self.open[at] & (*found | self.turns(at, (down, 0)));
                    pauses[at] |= *found;
                }
            }
        }
    }

    /// The words of all rows but the first and the last.
    fn inside(&self) -> std::ops::Range<usize> {
        self.stride..self.open.len() - self.stride
    }

    /// The cells of a word where a run by the straight step `(rows, bits)` may have to turn.
    #[inline(always)]
    fn turns(&self, at: usize, step: Offset) -> u64 {
        let rough = self.rough.get(at).copied().unwrap_or(0);
        rough
            | self.turns_to(at, step, (step.1, step.0))
            | self.turns_to(at, step, (-step.1, -step.0))
    }

    #[inline(always)]
    fn turns_to(&self, at: usize, step: Offset, side: Offset) -> u64 {
        let beside = self.near(at, side);
        let before = self.near(at, (side.0 - step.0, side.1 - step.1));
        let after = self.near(at, (side.0 + step.0, side.1 + step.1));
        match self.moves {
            MoveSet::Four | MoveSet::Avoid => beside & !before,
            MoveSet::Cut => !beside & after & self.near(at, step),
            MoveSet::Squeeze => !beside & after,
        }
    }

    /// For each cell of a word, whether all its three neighbours in a row are open.
    #[inline(always)]
    fn three(&self, at: usize, rows: isize) -> u64 {
        self.near(at, (rows, -1)) & self.near(at, (rows, 0)) & self.near(at, (rows, 1))
    }

    /// For each cell of a word, whether its neighbour at an offset is open.
    #[inline(always)]
    fn near(&self, at: usize, (rows, bits): Offset) -> u64 {
        let at = at.wrapping_add_signed(rows * self.stride as isize);
        let word = |at: usize| self.open.get(at).copied().unwrap_or(0);
        match bits {
            0 => word(at),
            1 => word(at) >> 1 | word(at + 1) << 63,
            _ => word(at) << 1 | word(at.wrapping_sub(1)) >> 63,
        }
    }
}

/// The bits of `open` from which open bits lead upward to one of `marks`.
#[inline(always)]
fn spread_down(marks: u64, mut open: u64) -> u64 {
    let mut marks = marks & open;
    for span in [1, 2, 4, 8, 16, 32] {
        marks |= open & marks >> span;
        open &= open >> span;
    }
    marks
}
