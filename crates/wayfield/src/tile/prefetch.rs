//! Prefetching the next tile while this one is swept.
//!
//! A tile's rows lie far apart in memory, and the next tile far from this one, so the CPU cannot
//! predict the reads. It also follows only a few dozen at once, and stalls if it is asked for more.
//! So the rows are asked for a few at a time, between the stages of the work.

use fearless_simd::Level;

use super::buffer::CACHE_LINE;
use super::window::Window;
use crate::base::Shape;

/// Where an array lies in memory. It is only used as a hint and never read, so it borrows nothing.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    start: usize,
    /// The bytes in one value.
    width: usize,
}

impl Address {
    pub fn of<T>(values: &[T]) -> Self {
        Self { start: values.as_ptr().addr(), width: size_of::<T>() }
    }

    /// Asks for `len` values from index `first`, which span no more than three cache lines.
    #[inline(always)]
    pub fn prefetch_ends(self, level: Level, first: usize, len: usize) {
        let (start, last) = (self.start.wrapping_add(first * self.width), len * self.width - 1);
        hint(level, start);
        hint(level, start.wrapping_add(last));
        if last > CACHE_LINE {
            hint(level, start.wrapping_add(CACHE_LINE));
        }
    }
}

/// A tile is fetched in this many parts, which is about as many stages as a visit has.
const PARTS: usize = 16;
const LEAST_CELLS: usize = 1 << 18;

/// Brings one tile's part of a grid's layers, and of a field, into the cache.
pub(crate) struct Prefetcher {
    level: Level,
    layers: Vec<Address>,
    field: Option<Address>,
    /// The index of the cell where the next row starts, and how far apart rows are.
    next: usize,
    stride: usize,
    cols: usize,
    rows_left: usize,
    rows_in_part: usize,
}

impl Prefetcher {
    pub fn new(level: Level, layers: Vec<Address>) -> Self {
        let (next, stride, cols, rows_left, rows_in_part) = Default::default();
        Self { level, layers, field: None, next, stride, cols, rows_left, rows_in_part }
    }

    /// Whether a grid of this `shape` is too large to stay in the cache.
    pub fn pays_on(shape: Shape) -> bool {
        shape.cells() >= LEAST_CELLS
    }

    /// Moves to another tile.
    pub fn open(&mut self, window: &Window, field: Address) {
        self.field = Some(field);
        self.next = window.shape.index(window.cell(window.rows.start, window.cols.start));
        (self.stride, self.cols) = (window.shape.cols, window.cols.len());
        self.rows_left = if Self::pays_on(window.shape) { window.rows.len() } else { 0 };
        self.rows_in_part = self.rows_left.div_ceil(PARTS);
    }

    /// Asks for the next part of the tile, if any is left.
    #[inline(always)]
    pub fn advance(&mut self) {
        if self.rows_left > 0 {
            self.fetch_rows(self.rows_in_part.min(self.rows_left));
        }
    }

    /// Asks for all that is left of the tile.
    pub fn finish(&mut self) {
        self.fetch_rows(self.rows_left);
    }

    fn fetch_rows(&mut self, rows: usize) {
        for Address { start, width } in self.layers.iter().chain(&self.field) {
            let (first, len) = (start.wrapping_add(self.next * width), self.cols * width);
            for row in (0..rows).map(|row| first.wrapping_add(row * self.stride * width)) {
                let mut offset = 0;
                while offset < row % CACHE_LINE + len {
                    hint(self.level, row.wrapping_add(offset));
                    offset += CACHE_LINE;
                }
            }
        }
        self.next += rows * self.stride;
        self.rows_left -= rows;
    }
}

/// Asks for a few `values` to be brought into the cache. They span at most two lines.
#[inline(always)]
pub(crate) fn prefetch<T>(level: Level, values: &[T]) {
    let bytes = values.as_ptr_range();
    hint(level, bytes.start.addr());
    hint(level, bytes.end.addr() - 1);
}

#[inline(always)]
fn hint(level: Level, address: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = level.as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch(_sse2: Sse2, address: usize) {
                _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
            }
        );
        prefetch(sse2, address);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (level, address);
}
