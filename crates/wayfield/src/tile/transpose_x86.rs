//! Transposing one square on AVX2 and AVX-512, whose shuffles are cheapest within each 128 bits.
//!
//! Those parts are put in place as they are loaded, which leaves only the cheap shuffles to do.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, kernel, u16x32};

use super::lane::Lane;

/// Transposes the square of one vector's side that starts at column `left` of `from`, to column
/// `top` of `to`.
#[inline(always)]
pub(super) fn square<T: Lane, const N: usize>(
    avx2: Avx2,
    (from, left): (&[[T; N]], usize),
    (to, top): (&mut [[T; N]], usize),
) {
    let half = size_of::<__m128i>() / size_of::<T>();
    for first in [0, half] {
        let mut rows: [__m256i; 8] = bytemuck::Zeroable::zeroed();
        for row in 0..half {
            let upper = pod_read_unaligned(cast_slice(&from[row][left + first..][..half]));
            let lower = pod_read_unaligned(cast_slice(&from[row + half][left + first..][..half]));
            rows[row] = join(avx2, upper, lower);
        }
        match size_of::<T>() {
            2 => rows = shuffle_words(avx2, shuffle_words(avx2, shuffle_words(avx2, rows))),
            4 => rows = shuffle_singles(avx2, shuffle_singles(avx2, rows)),
            _ => (rows[0], rows[1]) = interleave_doubles(avx2, rows[0], rows[1]),
        }
        for row in 0..half {
            cast_slice_mut(&mut to[first + row][top..][..2 * half])
                .copy_from_slice(bytes_of(&rows[row]));
        }
    }
}

/// The same for 16-bit lanes on AVX-512, where the portable shuffles would not fit the registers.
#[inline(always)]
pub(super) fn square_of_words<T: Lane, const N: usize>(
    avx512: Avx512,
    (from, left): (&[[T; N]], usize),
    (to, top): (&mut [[T; N]], usize),
) {
    for first in [0, 16] {
        let mut halves = [[u16x32::splat(avx512, 0).into(); 8]; 2];
        for row in 0..16 {
            let upper = pod_read_unaligned(cast_slice(&from[row][left + first..][..16]));
            let lower = pod_read_unaligned(cast_slice(&from[row + 16][left + first..][..16]));
            halves[row / 8][row % 8] = join_wide(avx512, upper, lower);
        }
        let rows = transpose_halves(avx512, halves);
        for row in 0..16 {
            let words = u16x32::simd_from(avx512, rows[row]);
            words.store_slice(cast_slice_mut(&mut to[first + row][top..][..32]));
        }
    }
}

kernel!(
    #[inline(always)]
    fn join_wide(_avx512: Avx512, low: __m256i, high: __m256i) -> __m512i {
        _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
    }
);

kernel!(
    #[inline(always)]
    fn shuffle_wide_words(_avx512: Avx512, rows: [__m512i; 8]) -> [__m512i; 8] {
        let mut shuffled = rows;
        for row in 0..4 {
            shuffled[2 * row] = _mm512_unpacklo_epi16(rows[row], rows[row + 4]);
            shuffled[2 * row + 1] = _mm512_unpackhi_epi16(rows[row], rows[row + 4]);
        }
        shuffled
    }
);

kernel!(
    #[inline(always)]
    fn transpose_halves(avx512: Avx512, halves: [[__m512i; 8]; 2]) -> [__m512i; 16] {
        let [mut upper, mut lower] = halves;
        for _ in 0..3 {
            (upper, lower) = (shuffle_wide_words(avx512, upper), shuffle_wide_words(avx512, lower));
        }
        let even_parts = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
        let odd_parts = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
        let mut rows = [upper[0]; 16];
        for row in 0..8 {
            rows[row] = _mm512_permutex2var_epi64(upper[row], even_parts, lower[row]);
            rows[row + 8] = _mm512_permutex2var_epi64(upper[row], odd_parts, lower[row]);
        }
        rows
    }
);

kernel!(
    #[inline(always)]
    fn join(_avx2: Avx2, low: __m128i, high: __m128i) -> __m256i {
        _mm256_set_m128i(high, low)
    }
);

kernel!(
    #[inline(always)]
    fn shuffle_words(_avx2: Avx2, rows: [__m256i; 8]) -> [__m256i; 8] {
        let mut shuffled = rows;
        for row in 0..4 {
            shuffled[2 * row] = _mm256_unpacklo_epi16(rows[row], rows[row + 4]);
            shuffled[2 * row + 1] = _mm256_unpackhi_epi16(rows[row], rows[row + 4]);
        }
        shuffled
    }
);

kernel!(
    #[inline(always)]
    fn shuffle_singles(_avx2: Avx2, rows: [__m256i; 8]) -> [__m256i; 8] {
        let mut shuffled = rows;
        for row in 0..2 {
            shuffled[2 * row] = _mm256_unpacklo_epi32(rows[row], rows[row + 2]);
            shuffled[2 * row + 1] = _mm256_unpackhi_epi32(rows[row], rows[row + 2]);
        }
        shuffled
    }
);

kernel!(
    #[inline(always)]
    fn interleave_doubles(_avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
        (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b))
    }
);
