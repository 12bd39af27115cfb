//! A grid of nearly one cost as bits, for jump point search: which cells are open, where straight runs stop,
//! and where diagonal sweeps must pause.
//!
//! The stops are kept four times, rotated so that east, south, west and north each run towards
//! higher bits. One load and one count of zeros then cross 56 cells in any direction. A border of
//! blocked cells stands in for tests of bounds. A cell's *position* is its row-major index in the
//! grid with that border.

mod build;
mod edit;
mod jump_marks;
mod rough;

pub(crate) use build::pack;

use super::move_set::{FROM_NOWHERE, MoveSet, Table};
use crate::base::{Cell, Unwrapped};
use crate::graph::{Line, STEPS};

/// The cost of a straight step. Whole numbers make ties exact, and this many keep the diagonal
/// within 5e-10 of its length.
pub(crate) const STRAIGHT: u64 = 1 << 31;

pub(crate) struct BitGrid {
    /// The cells in a row, with the border.
    pub width: usize,
    /// What each step adds to a position.
    offsets: [isize; 8],
    open: Vec<u64>,
    /// The open cells that are [`rough`]. It is empty if all cells cost the same.
    rough: Vec<u64>,
    /// How many more cells may become rough.
    spare_rough: usize,
    stops: Vec<u64>,
    /// Where sweeps pause. Each sweep uses the rotation of the straight step whose code is its own,
    /// or one less.
    pauses: Vec<u64>,
    /// For each straight direction, the bit in `stops` of cell (0, 0), and the bits from one row
    /// and from one column to the next.
    frames: [[isize; 3]; 4],
    pub moves: MoveSet,
    pub table: &'static Table,
    /// The cost of a diagonal step, or of two straight ones with 4 moves.
    pub diagonal: u64,
    /// About how many searches between random cells take as long as one field.
    pub legs_per_field: usize,
}

impl BitGrid {
    /// The position of a cell of the grid or its border.
    #[inline(always)]
    pub fn position(&self, cell: Cell) -> usize {
        cell.row.wrapping_add(1) * self.width + cell.col.wrapping_add(1)
    }

    /// How many positions there are.
    pub fn positions(&self) -> usize {
        64 * (self.open.len() - 1)
    }

    /// The position that the step `code` leads to.
    #[inline(always)]
    pub fn beside(&self, position: usize, code: u8) -> usize {
        position.wrapping_add_signed(self.offsets[usize::from(code % 8)])
    }

    /// The nine bits of the 3 × 3 cells around a position.
    #[inline(always)]
    pub fn square(&self, position: usize) -> usize {
        let three = |middle: usize| bits_from(&self.open, middle - 1) as usize & 7;
        three(position - self.width) | three(position) << 3 | three(position + self.width) << 6
    }

    #[inline(always)]
    pub fn is_open(&self, position: usize) -> bool {
        u64::from_le(self.open[position / 64]) >> (position % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn is_rough(&self, position: usize) -> bool {
        self.rough.get(position / 64).is_some_and(|word| word >> (position % 64) & 1 != 0)
    }

    /// Whether the cells of a row are open, from `cell` on. At least the lowest 57 bits are valid,
    /// as far as the border.
    #[inline(always)]
    pub fn open_from(&self, (row, col): Unwrapped) -> u64 {
        bits_from(&self.open, (row + 1) as usize * self.width + (col + 1) as usize)
    }

    /// The first and the last column of the open cells in a row around an open cell, within `bounds`.
    #[inline(always)]
    pub fn open_run(&self, (row, col): Unwrapped, bounds: (isize, isize)) -> (isize, isize) {
        const BLOCK: u32 = 56;
        let (mut first, mut last, start) = (col, col, (row + 1) as usize * self.width + 1);
        loop {
            let count = self.open_from((row, last + 1)).trailing_ones().min(BLOCK);
            last += count as isize;
            if count < BLOCK || last >= bounds.1 {
                break;
            }
        }
        loop {
            let before = bits_from(&self.open, start + first as usize - BLOCK as usize);
            let count = (before << (64 - BLOCK)).leading_ones();
            first -= count as isize;
            if count < BLOCK || first <= bounds.0 {
                return (first.max(bounds.0), last.min(bounds.1));
            }
        }
    }

    /// The index of a cell's bit among the stops of the straight direction `code`.
    #[inline(always)]
    pub fn place(&self, cell: Cell, code: u8) -> usize {
        let [origin, down, across] = self.frames[usize::from(code / 2 % 4)];
        (origin + down * cell.row as isize + across * cell.col as isize) as usize
    }

    /// The stops from the bit `place` on. At least the lowest 57 bits are valid.
    #[inline(always)]
    pub fn stops_from(&self, place: usize) -> u64 {
        bits_from(&self.stops, place)
    }

    /// How many sweeping steps `code` lead from `cell` to the next pause, or `most` if that is
    /// fewer. The first step must be allowed; the others then are.
    #[inline(always)]
    pub fn glide(&self, cell: Cell, code: u8, most: usize) -> usize {
        let [_, down, across] = self.frames[usize::from(code / 2 % 4)];
        let (rows, cols) = STEPS[usize::from(code % 8)];
        let (mut place, stride) = (self.place(cell, code), rows * down + cols * across);
        let mut count = 0;
        loop {
            (place, count) = (place.wrapping_add_signed(stride), count + 1);
            if count >= most || self.pauses[place / 64] >> (place % 64) & 1 != 0 {
                return count;
            }
        }
    }

    /// Whether every step of a line from `cell` is allowed, and off rough ground.
    pub fn is_clear(&self, cell: Cell, line: Line) -> bool {
        let allowed = &self.table[usize::from(FROM_NOWHERE)];
        let mut position = self.position(cell);
        for code in line.steps() {
            if allowed[self.square(position)] >> (code % 8) & 1 == 0 || self.is_rough(position) {
                return false;
            }
            position = self.beside(position, code);
        }
        true
    }
}

#[inline(always)]
fn bits_from(words: &[u64], bit: usize) -> u64 {
    let bytes: &[u8] = bytemuck::cast_slice(words);
    let mut word = [0; 8];
    word.copy_from_slice(&bytes[bit / 8..bit / 8 + 8]);
    u64::from_le_bytes(word) >> (bit % 8)
}
