//! Prefetching the next tile while this one is swept.
//!
//! A tile's rows lie far apart in memory, and the next tile far from this one, so the CPU cannot
//! predict the reads.

use fearless_simd::Level;

/// Where an array lies in memory. It is only used as a hint and never read, so it borrows nothing.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub start: usize,
    /// The bytes in one value.
    pub width: usize,
}

impl Address {
    pub fn of<T>(values: &[T]) -> Self {
        Self { start: values.as_ptr().addr(), width: size_of::<T>() }
    }
}

/// Prefetches `rows` runs of `len` bytes, `stride` apart.
#[inline(always)]
pub(super) fn prefetch(level: Level, start: usize, stride: usize, rows: usize, len: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = level.as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: usize) {
                _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
            }
        );
        for row in (0..rows).map(|row| start.wrapping_add(row * stride)) {
            let mut offset = 0;
            while offset < len {
                hint(sse2, row.wrapping_add(offset));
                offset += 64;
            }
            hint(sse2, row.wrapping_add(len - 1));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (level, start, stride, rows, len);
}
