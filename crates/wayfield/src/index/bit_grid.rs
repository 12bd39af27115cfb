//! A uniform grid as bits, for jump point search: which cells are open, where straight runs stop,
//! and where diagonal sweeps must pause.
//!
//! The stops are kept four times, rotated so that east, south, west and north each run towards
//! higher bits. One load and one count of zeros then cross 56 cells in any direction. A border of
//! blocked cells stands in for tests of bounds. A cell's *position* is its row-major index in the
//! grid with that border.

use super::jump_marks::TurnedGrid;
use super::move_set::{FROM_NOWHERE, MoveSet, Table};
use crate::base::{Cell, Result, Shape, Unwrapped, filled};
use crate::graph::{Graph, Line, STEPS, Step, Stepper};

/// The cost of a straight step. Whole numbers make ties exact, and this many keep the diagonal
/// within 5e-10 of its length.
pub(crate) const STRAIGHT: u64 = 1 << 31;
/// The most cells, with the border, for which no sum of steps overflows.
const MOST_CELLS: usize = 1 << 31;

pub(crate) struct BitGrid {
    /// The cells in a row, with the border.
    pub width: usize,
    /// What each step adds to a position.
    offsets: [isize; 8],
    open: Vec<u64>,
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
    /// Whether jump point search can search the grid.
    pub fn suits(graph: &Graph) -> bool {
        graph.properties.uniform_costs.is_some() && padded(graph.shape).cells() <= MOST_CELLS
    }

    pub fn new(stepper: &Stepper) -> Result<Self> {
        let (graph, moves) = (stepper.graph, MoveSet::of(stepper.graph.properties.corners));
        let Shape { rows: height, cols: width } = padded(graph.shape);
        let words = height * width / 64;
        // One more word lets a load start at the last byte.
        let (mut open, mut stops) = (filled(0, words + 1)?, filled(u64::MAX, 4 * words + 1)?);
        let mut bytes = filled(0, width)?;
        for (row, bits) in open.chunks_mut(width / 64).skip(1).take(graph.shape.rows).enumerate() {
            stepper.mark_open(row * graph.shape.cols, &mut bytes[1..=graph.shape.cols]);
            bits.iter_mut().zip(bytes.as_chunks().0).for_each(|(bits, bytes)| *bits = pack(bytes));
        }

        let (mut turned, mut pauses) = (filled(0, words)?, filled(u64::MAX, 4 * words)?);
        let mut spare = filled(0, width.max(height) / 64)?;
        let planes = stops.chunks_exact_mut(words).zip(pauses.chunks_exact_mut(words));
        for (side, (stops, pauses)) in planes.enumerate() {
            if side % 2 == 0 {
                turned.copy_from_slice(&open[..words]);
            } else {
                transpose(&open[..words], width / 64, &mut turned);
            }
            if side >= 2 {
                turned.reverse();
                turned.iter_mut().for_each(|word| *word = word.reverse_bits());
            }
            let turned_grid =
                TurnedGrid { moves, open: &turned, stride: [width, height][side % 2] / 64 };
            match (moves, side % 2) {
                (MoveSet::Four, 0) => turned_grid.mark_stops(stops),
                (MoveSet::Four, _) => turned_grid.mark_pauses(&[-1, 1], pauses, &mut spare),
                // Transposing mirrors the grid, so what is clockwise changes sides.
                (_, mirrored) => {
                    turned_grid.mark_stops(stops);
                    turned_grid.mark_pauses(&[[1, -1][mirrored]], pauses, &mut spare);
                }
            }
        }
        let turns =
            stops.iter().zip(&open[..words]).map(|(stops, open)| (stops & open).count_ones());
        let legs_per_field = legs_per_field(moves, graph.shape, turns.map(|it| it as usize).sum());
        open.iter_mut().chain(&mut stops).for_each(|word| *word = word.to_le());

        let (w, h, all) = (width as isize, height as isize, 64 * words as isize);
        let frames = [
            [w + 1, w, 1],
            [all + h + 1, 1, h],
            [3 * all - 1 - (w + 1), -w, -1],
            [4 * all - 1 - (h + 1), -1, -h],
        ];
        // The pruning needs a diagonal strictly between one and two straight steps.
        let ratio = graph.step_length(Step::by(1, 1), 0) / graph.step_length(Step::by(0, 1), 0);
        let diagonal = match moves {
            MoveSet::Four => 2 * STRAIGHT,
            _ => ((ratio * STRAIGHT as f64).round() as u64).clamp(STRAIGHT + 1, 2 * STRAIGHT - 1),
        };
        let offsets = std::array::from_fn(|code| STEPS[code].0 * w + STEPS[code].1);
        let table = moves.table();
        Ok(Self {
            width,
            offsets,
            open,
            stops,
            pauses,
            frames,
            moves,
            table,
            diagonal,
            legs_per_field,
        })
    }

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

    /// Whether every step of a line from `cell` is allowed.
    pub fn is_clear(&self, cell: Cell, line: Line) -> bool {
        let allowed = &self.table[usize::from(FROM_NOWHERE)];
        let mut position = self.position(cell);
        for code in line.steps() {
            if allowed[self.square(position)] >> (code % 8) & 1 == 0 {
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

/// About how many searches take as long as one field. `turns` counts the jump points of eastward
/// runs. The times, in nanoseconds, are fitted to the Moving AI maps.
fn legs_per_field(moves: MoveSet, shape: Shape, turns: usize) -> usize {
    let field = shape.cells() as u64 * if moves == MoveSet::Four { 3 } else { 10 };
    let leg = 12 * (shape.rows + shape.cols + turns) as u64;
    ((field / leg) as usize).max(6)
}

/// A shape with its border, in whole words each way.
fn padded(shape: Shape) -> Shape {
    let pad = |side: usize| side.saturating_add(2 + 63) / 64 * 64;
    Shape::new(pad(shape.rows), pad(shape.cols))
}

/// One bit for each byte of 0 or 1.
#[inline(always)]
pub(crate) fn pack(bytes: &[u8; 64]) -> u64 {
    // The product gathers each byte's low bit in its top byte.
    let eight =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let eighths = bytes.as_chunks().0.iter().enumerate();
    eighths.fold(0, |bits, (at, bytes)| bits | eight(bytes) << (8 * at))
}

/// Swaps the rows and columns of a matrix of bits, whose rows are `stride` words long.
fn transpose(bits: &[u64], stride: usize, turned: &mut [u64]) {
    let bands = bits.len() / stride / 64;
    for (band, rows) in bits.chunks(64 * stride).enumerate() {
        for (word, cols) in turned.chunks_mut(64 * bands).enumerate() {
            let mut block: [u64; 64] = std::array::from_fn(|row| rows[row * stride + word]);
            // Swap the two off-diagonal quarters of ever smaller squares.
            for half in [32, 16, 8, 4, 2, 1] {
                let mask = u64::MAX / ((1 << half) + 1);
                for square in block.chunks_exact_mut(2 * half) {
                    let (upper, lower) = square.split_at_mut(half);
                    for (upper, lower) in upper.iter_mut().zip(lower) {
                        let swapped = (*upper >> half ^ *lower) & mask;
                        (*upper, *lower) = (*upper ^ swapped << half, *lower ^ swapped);
                    }
                }
            }
            cols.chunks_mut(bands).zip(block).for_each(|(col, bits)| col[band] = bits);
        }
    }
}
