//! Breadth-first search on rows of bits, for small grids whose steps all cost the same.
//!
//! One level of the search is a few shifts of the whole grid, which on a small one takes less time
//! than setting up a tile. The grid is cut into strips of 64 columns, with a word for each row.
//!
//! Levels are not written cell by cell either. Each cell counts the levels for which it has stayed
//! unreached, with one array of words for each bit of the count. The count is in Gray code, so a
//! level flips just one of those arrays.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::flood;
use super::search::{FieldSearch, Goals};
use super::stop_condition::StopCondition;
use crate::base::{Cell, Result, Shape, filled, vectorized};
use crate::graph::{Stepper, Wrap};
use crate::kernel::Distance;

/// Up to this many words, this is faster than sweeps on all the benchmark's grids but the open one.
const MOST_WORDS: usize = 256;
/// The bits of the count. So many levels take about as long as the other flood does for all cells.
const COUNT_BITS: usize = 10;
/// Arrays are worked on in groups of this many words, which fill the widest vector.
const GROUP: usize = 8;

/// Where cells lie in an array of words. Each strip ends with an empty word, which parts it from
/// the next.
#[derive(Clone, Copy)]
struct Strips {
    shape: Shape,
    /// The words in a strip.
    stride: usize,
    /// The words in all strips, rounded up to whole groups.
    len: usize,
}

impl Strips {
    fn new(shape: Shape) -> Self {
        let stride = shape.rows + 1;
        let len = (shape.cols.div_ceil(64) * stride - 1).next_multiple_of(GROUP);
        Self { shape, stride, len }
    }

    /// Calls `each` with the index of every word and that of its first cell, and with the bits that
    /// stand for cells. It goes through the cells in order.
    #[inline(always)]
    fn for_words(self, mut each: impl FnMut(usize, usize, u64)) {
        let Shape { rows, cols } = self.shape;
        for row in 0..rows {
            for strip in 0..cols.div_ceil(64) {
                let bits = u64::MAX >> (64 * (strip + 1)).saturating_sub(cols);
                each(strip * self.stride + row, row * cols + 64 * strip, bits);
            }
        }
    }

    fn locate(self, cell: Cell) -> (usize, u64) {
        (cell.col / 64 * self.stride + cell.row, 1 << (cell.col % 64))
    }
}

/// Whether [`solve`] suits a search whose steps all cost the same whole number.
pub(super) fn suits(search: &FieldSearch) -> bool {
    let (graph, seeds) = (search.graph, search.seeds);
    let words = graph.shape.rows.saturating_mul(graph.shape.cols.div_ceil(64));
    words <= MOST_WORDS
        && graph.wrap == Wrap::None
        && search.threads == 1
        && matches!(search.goals, Goals::Everywhere)
        && seeds.first().is_some_and(|first| seeds.iter().all(|seed| seed.start == first.start))
}

/// Overwrites `field`. Every step costs `step`.
pub(super) fn solve<D: Distance>(
    search: &FieldSearch,
    field: &mut [D],
    step: f64,
    stop: &mut StopCondition,
) -> Result<()> {
    let (start, tuning) = (search.seeds[0].start, search.graph.tuning);
    let within_limit = ((stop.limit.floor() - start) / step).floor() + 1.0;
    let affordable =
        (((1 << COUNT_BITS) - 1) as f64 * tuning.budget_scale.min(1.0)).ceil().max(1.0);
    let (levels, searched) = levels(search, within_limit.min(affordable) as usize)?;
    let distances = &mut *field;
    vectorized!(tuning.level, {
        for (distance, &level) in distances.iter_mut().zip(&levels) {
            let reached = start + f64::from(level) * step;
            *distance = D::from_f64(if level == u16::MAX { f64::INFINITY } else { reached });
        }
    });
    if searched as f64 == affordable && affordable < within_limit {
        return flood::finish(search, field, (start + (affordable - 1.0) * step, step), stop);
    }
    Ok(())
}

/// The level of each cell, or `u16::MAX` unless it is in the first `most` levels. It also gives how
/// many levels it found.
fn levels(search: &FieldSearch, most: usize) -> Result<(Vec<u16>, usize)> {
    let (graph, strips) = (search.graph, Strips::new(search.graph.shape));
    // The spare cells let the last word be read and written whole.
    let mut levels = filled(0_u16, graph.shape.cells() + 64)?;
    Stepper::new(graph).mark_open(0, &mut cast_slice_mut(&mut levels)[..graph.shape.cells()]);
    let Strips { stride, len, .. } = strips;
    let mut words = filled(0_u64, (2 + COUNT_BITS) * len + 2 * (len + 2 * stride))?;
    let (open, words) = words.split_at_mut(len);
    let (unreached, words) = words.split_at_mut(len);
    let (counts, fronts) = words.split_at_mut(COUNT_BITS * len);
    let level = graph.tuning.level;
    dispatch!(level, simd => pack(simd, strips, cast_slice(&levels), open));
    unreached.copy_from_slice(open);
    for seed in search.seeds {
        let (at, bit) = strips.locate(seed.cell);
        fronts[stride + at] |= bit;
        unreached[at] &= !bit;
    }
    let found = match graph.shape.cols {
        _ if most == 0 => 0,
        ..=64 => {
            dispatch!(level, simd => spread::<_, false>(simd, strips, fronts, unreached, counts, most))
        }
        _ => {
            dispatch!(level, simd => spread::<_, true>(simd, strips, fronts, unreached, counts, most))
        }
    };
    let reached = open;
    for (reached, unreached) in reached.iter_mut().zip(unreached) {
        *reached &= if found == 0 { 0 } else { !*unreached };
    }
    let counts = &counts[..(usize::BITS - found.leading_zeros()) as usize * len];
    dispatch!(level, simd => unpack(simd, strips, reached, counts, &mut levels));
    Ok((levels, found))
}

/// Turns a byte for each cell into a bit.
#[inline(always)]
fn pack<S: Simd>(simd: S, strips: Strips, bytes: &[u8], words: &mut [u64]) {
    strips.for_words(
        #[inline(always)]
        |at, first, bits| {
            let mut word = 0;
            for (part, bytes) in bytes[first..][..64].chunks_exact(S::u8s::LEN).enumerate() {
                let is_set = S::u8s::from_slice(simd, bytes).simd_eq(1);
                word |= is_set.to_bitmask() << (part * S::u8s::LEN);
            }
            words[at] = word & bits;
        },
    );
}

/// Spreads from the first level, which is in the first half of `fronts`, until there are `most`
/// levels or no cell is left. It returns how many there are. Each half of `fronts` has a margin of one
/// strip at either end.
#[inline(always)]
fn spread<S: Simd, const IS_WIDE: bool>(
    simd: S,
    Strips { stride, len, .. }: Strips,
    fronts: &mut [u64],
    unreached: &mut [u64],
    counts: &mut [u64],
    most: usize,
) -> usize {
    let lanes = S::u64s::LEN;
    let (mut front, mut next) = fronts.split_at_mut(len + 2 * stride);
    for level in 1..most {
        let count = &mut counts[level.trailing_zeros() as usize * len..][..len];
        let shifted = |by: usize| front[by..][..len].chunks_exact(lanes);
        let beside = shifted(0).zip(shifted(2 * stride));
        let around = shifted(stride - 1).zip(shifted(stride)).zip(shifted(stride + 1)).zip(beside);
        let outputs = next[stride..][..len].chunks_exact_mut(lanes);
        let outputs =
            outputs.zip(unreached.chunks_exact_mut(lanes)).zip(count.chunks_exact_mut(lanes));
        let mut any = S::u64s::splat(simd, 0);
        for ((((above, here), below), (left, right)), ((next, unreached), count)) in
            around.zip(outputs)
        {
            let (here, free) =
                (S::u64s::from_slice(simd, here), S::u64s::from_slice(simd, unreached));
            let mut near = (here << 1) | (here >> 1);
            near |= S::u64s::from_slice(simd, above) | S::u64s::from_slice(simd, below);
            if IS_WIDE {
                near |= (S::u64s::from_slice(simd, left) >> 63)
                    | (S::u64s::from_slice(simd, right) << 63);
            }
            let new = near & free;
            (S::u64s::from_slice(simd, count) ^ free).store_slice(count);
            (free ^ new).store_slice(unreached);
            new.store_slice(next);
            any |= new;
        }
        if any.simd_eq(0).all_true() {
            return level;
        }
        (front, next) = (next, front);
    }
    most
}

/// Writes the count of each cell that is `reached`, and `u16::MAX` for the others.
#[inline(always)]
fn unpack<S: Simd>(simd: S, strips: Strips, reached: &[u64], counts: &[u64], levels: &mut [u16]) {
    let (lanes, bit_count) = (S::u16s::LEN, counts.len() / strips.len);
    strips.for_words(
        #[inline(always)]
        |at, first, bits| {
            for part in (0..=bits.ilog2() as usize).step_by(lanes) {
                let (mut level, mut binary) = (S::u16s::splat(simd, 0), 0);
                for bit in (0..bit_count).rev() {
                    binary ^= counts[bit * strips.len + at];
                    level += level;
                    level = S::mask16s::from_bitmask(simd, binary >> part).select(level + 1, level);
                }
                let is_reached = S::mask16s::from_bitmask(simd, reached[at] >> part);
                let level = is_reached.select(level, S::u16s::splat(simd, u16::MAX));
                level.store_slice(&mut levels[first + part..][..lanes]);
            }
        },
    );
}
