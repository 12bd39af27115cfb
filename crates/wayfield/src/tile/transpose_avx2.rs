//! Transposing one square on AVX2, whose shuffles are cheap only within each half of a vector.
//!
//! The halves are put in place as they are loaded, which leaves a third of the portable shuffles.

use std::arch::x86_64::{
    __m128i, __m256i, _mm256_set_m128i, _mm256_unpackhi_epi16, _mm256_unpackhi_epi32,
    _mm256_unpackhi_epi64, _mm256_unpacklo_epi16, _mm256_unpacklo_epi32, _mm256_unpacklo_epi64,
};

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use fearless_simd::{Avx2, kernel};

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
