//! Transposing a tile, one square of vectors at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::lane::Lane;

/// The most lanes in a vector: 16-bit ones, in 512 bits.
const MOST_LANES: usize = 32;

/// A loop over `0..$end`, written out in full so that a square stays in registers.
macro_rules! each_below {
    ($end:expr, $index:ident => $body:expr) => {
        each_below!($end, $index, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22
            23 24 25 26 27 28 29 30 31)
    };
    ($end:expr, $index:ident, $body:expr, $($value:literal)*) => {$({
        const $index: usize = $value;
        if const { $index < $end } {
            $body;
        }
    })*};
}

/// Copies the whole of `from` into `to`, transposed.
#[inline(never)]
pub(crate) fn transpose_all<T: Lane, const N: usize>(
    level: Level,
    from: &[[T; N]; N],
    to: &mut [[T; N]; N],
) {
    dispatch!(level, simd => transpose(simd, from, to, u64::MAX, u64::MAX));
}

/// Copies `from` into `to`, transposed, in at least the rows and columns whose bits are set.
#[inline(always)]
pub(crate) fn transpose<S: Simd, T: Lane, const N: usize>(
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
            let (from, to) = (&from[top..][..lanes], &mut to[left..][..lanes]);
            #[cfg(target_arch = "x86_64")]
            match simd.level() {
                Level::Avx2(avx2) => {
                    super::transpose_x86::square(avx2, (from, left), (to, top));
                    continue;
                }
                Level::Avx512(avx512) if T::WHOLE => {
                    super::transpose_x86::square_of_words(avx512, (from, left), (to, top));
                    continue;
                }
                _ => {}
            }
            let mut square = [T::Vector::<S>::splat(simd, T::NEVER); MOST_LANES];
            each_below!(T::Vector::<S>::LEN, ROW => {
                square[ROW] = T::Vector::<S>::from_slice(simd, &from[ROW][left..][..lanes]);
            });
            shuffle::<S, _, 16>(&mut square);
            shuffle::<S, _, 8>(&mut square);
            shuffle::<S, _, 4>(&mut square);
            shuffle::<S, _, 2>(&mut square);
            shuffle::<S, _, 1>(&mut square);
            each_below!(T::Vector::<S>::LEN, ROW => {
                square[ROW].store_slice(&mut to[ROW][top..][..lanes]);
            });
        }
    }
}

/// Interleaves the rows that are `APART`. That moves one bit of each cell's row number into its
/// column number, and one the other way.
#[inline(always)]
fn shuffle<S: Simd, V: SimdBase<S>, const APART: usize>(square: &mut [V; MOST_LANES]) {
    each_below!(V::LEN, ROW => if const { APART < V::LEN && (ROW / APART).is_multiple_of(2) } {
        (square[ROW], square[ROW | APART]) = square[ROW].interleave(square[ROW | APART]);
    });
}

/// The squares from the first set bit of `lines` to the last.
#[inline(always)]
fn squares(lines: u64, lanes: usize, side: usize) -> Range<usize> {
    let end = ((u64::BITS - lines.leading_zeros()) as usize).min(side);
    lines.trailing_zeros() as usize / lanes..end.div_ceil(lanes)
}
