//! Transposing a tile, one square of vectors at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Lane;

/// The most lanes in a vector: 16-bit ones, in 512 bits.
const MOST_LANES: usize = 32;

/// Copies `from` into `to`, transposed, in at least the rows and columns whose bits are set.
#[inline(always)]
pub(super) fn transpose<S: Simd, T: Lane, const N: usize>(
    simd: S,
    from: &[[T; N]; N],
    to: &mut [[T; N]; N],
    rows: u64,
    cols: u64,
) {
    let lanes = T::Vector::<S>::LEN;
    const { assert!(N.is_multiple_of(T::Vector::<S>::LEN) && T::Vector::<S>::LEN <= MOST_LANES) };
    for down in squares(rows, lanes, N) {
        for across in squares(cols, lanes, N) {
            let (top, left) = (down * lanes, across * lanes);
            let mut square = [T::Vector::<S>::splat(simd, T::NEVER); MOST_LANES];
            for (vector, row) in square[..lanes].iter_mut().zip(&from[top..][..lanes]) {
                *vector = T::Vector::<S>::from_slice(simd, &row[left..][..lanes]);
            }
            // A perfect shuffle turns each cell's row and column number by one bit.
            shuffle_if(lanes > 1, &mut square);
            shuffle_if(lanes > 2, &mut square);
            shuffle_if(lanes > 4, &mut square);
            shuffle_if(lanes > 8, &mut square);
            shuffle_if(lanes > 16, &mut square);
            for (vector, row) in square[..lanes].iter().zip(&mut to[left..][..lanes]) {
                vector.store_slice(&mut row[top..][..lanes]);
            }
        }
    }
}

#[inline(always)]
fn shuffle_if<S: Simd, V: SimdBase<S>>(needed: bool, square: &mut [V; MOST_LANES]) {
    if needed {
        let before = *square;
        for row in 0..V::LEN / 2 {
            (square[2 * row], square[2 * row + 1]) =
                before[row].interleave(before[row + V::LEN / 2]);
        }
    }
}

/// The squares from the first set bit of `lines` to the last.
#[inline(always)]
fn squares(lines: u64, lanes: usize, side: usize) -> Range<usize> {
    let end = ((u64::BITS - lines.leading_zeros()) as usize).min(side);
    lines.trailing_zeros() as usize / lanes..end.div_ceil(lanes)
}
