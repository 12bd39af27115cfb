//! Building the bits of a whole grid, 64 cells at a time.

use super::jump_marks::TurnedGrid;
use super::{BitGrid, STRAIGHT, rough};
use crate::base::{Result, Shape, filled, push};
use crate::graph::{Graph, STEPS, Step, Stepper};
use crate::index::move_set::MoveSet;

/// The most cells, with the border, for which no sum of steps overflows. A cell that costs more than
/// the cheapest counts for as many more.
const MOST_CELLS: f64 = (1_u64 << 31) as f64;

impl BitGrid {
    /// Whether jump point search can search the grid, unless too many of its cells are dear.
    pub fn may_suit(graph: &Graph) -> bool {
        graph.properties.plain_costs.is_some()
            && padded(graph.shape).cells() as f64 * graph.properties.costs.spread() <= MOST_CELLS
    }

    /// The bits of a grid that [may suit](Self::may_suit) them, if it does.
    pub fn new(stepper: &Stepper) -> Result<Option<Self>> {
        let (graph, moves) = (stepper.graph, MoveSet::of(stepper.graph.properties.corners));
        let is_even = graph.properties.uniform_costs.is_some();
        if !is_even && rough::is_plainly_uneven(stepper) {
            return Ok(None);
        }
        let Shape { rows: height, cols: width } = padded(graph.shape);
        let words = height * width / 64;
        let mut open = packed(graph, |first, bytes| stepper.mark_open(first, bytes))?;
        let mut rough = Vec::new();
        if !is_even {
            rough = rough::around(
                &packed(graph, |first, bytes| stepper.mark_dear(first, bytes))?,
                width / 64,
            )?;
            rough.iter_mut().zip(&open).for_each(|(rough, open)| *rough &= open);
        }
        let count =
            |bits: &[u64]| bits.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        let Some(spare_rough) = rough::most_rough(graph, count(&open)).checked_sub(count(&rough))
        else {
            return Ok(None);
        };

        // One more word lets a load start at the last byte.
        let (mut stops, mut pauses) =
            (filled(u64::MAX, 4 * words + 1)?, filled(u64::MAX, 4 * words)?);
        let (mut turned, mut turned_rough) = (filled(0, words)?, filled(0, rough.len())?);
        let mut spare = filled(0, width.max(height) / 64)?;
        let planes = stops.chunks_exact_mut(words).zip(pauses.chunks_exact_mut(words));
        for (side, (stops, pauses)) in planes.enumerate() {
            turn(&open, width / 64, side, &mut turned);
            turn(&rough, width / 64, side, &mut turned_rough);
            let stride = [width, height][side % 2] / 64;
            let turned_grid = TurnedGrid { moves, open: &turned, rough: &turned_rough, stride };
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
        let turns = stops.iter().zip(&open).map(|(stops, open)| (stops & open).count_ones());
        let legs_per_field = legs_per_field(moves, graph.shape, turns.map(|it| it as usize).sum());
        push(&mut open, 0)?;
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
        Ok(Some(Self {
            width,
            offsets,
            open,
            rough,
            spare_rough,
            stops,
            pauses,
            frames,
            moves,
            table,
            diagonal,
            legs_per_field,
        }))
    }
}

/// A bit for each position. `mark` gives a byte of 0 or 1 for each cell of a row, from an index on.
fn packed(graph: &Graph, mark: impl Fn(usize, &mut [u8])) -> Result<Vec<u64>> {
    let (Shape { rows, cols }, with_border) = (graph.shape, padded(graph.shape));
    let (mut bits, mut bytes) =
        (filled(0, with_border.cells() / 64)?, filled(0, with_border.cols)?);
    for (row, bits) in bits.chunks_mut(with_border.cols / 64).skip(1).take(rows).enumerate() {
        mark(row * cols, &mut bytes[1..=cols]);
        bits.iter_mut().zip(bytes.as_chunks().0).for_each(|(bits, bytes)| *bits = pack(bytes));
    }
    Ok(bits)
}

/// Rotates `bits` so that east, south, west or north, as `side` is 0 to 3, runs towards higher bits.
fn turn(bits: &[u64], stride: usize, side: usize, turned: &mut [u64]) {
    if side.is_multiple_of(2) || bits.is_empty() {
        turned.copy_from_slice(bits);
    } else {
        transpose(bits, stride, turned);
    }
    if side >= 2 {
        turned.reverse();
        turned.iter_mut().for_each(|word| *word = word.reverse_bits());
    }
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
