//! Scratch space for one value per cell of a tile.

use super::lane::Lane;

pub(super) const CACHE_LINE: usize = 64;

/// N × N values, aligned to a cache line, with margins so that they can be read shifted.
///
/// A shifted read runs from the end of one row into the next, or into a margin. The values that it
/// finds there stand for steps from outside the tile, which are never taken.
#[derive(Default)]
pub(crate) struct TileBuffer<T, const N: usize> {
    values: Vec<T>,
    start: usize,
}

impl<T: Lane, const N: usize> TileBuffer<T, N> {
    /// Room for a shift by two rows and two columns.
    const MARGIN: usize = 2 * N + 2;

    /// A buffer that allocates its memory when it is first written.
    pub const fn new() -> Self {
        Self { values: Vec::new(), start: 0 }
    }

    #[cold]
    fn allocate(&mut self) {
        self.values = vec![T::NEVER; N * N + 2 * Self::MARGIN + CACHE_LINE / size_of::<T>()];
        let misfit = self.values[Self::MARGIN..].as_ptr().addr().wrapping_neg() % CACHE_LINE;
        self.start = Self::MARGIN + misfit / size_of::<T>();
    }

    /// For each cell, the value that is `rows` and `cols` away from it.
    #[inline(always)]
    pub fn shifted(&self, (rows, cols): (i8, i8)) -> &[T] {
        let shift = isize::from(rows) * N as isize + isize::from(cols);
        &self.values[self.start.wrapping_add_signed(shift)..][..N * N]
    }

    #[inline(always)]
    pub fn cells(&self) -> &[T] {
        self.shifted((0, 0))
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [T] {
        if self.values.is_empty() {
            self.allocate();
        }
        &mut self.values[self.start..][..N * N]
    }

    #[inline(always)]
    pub fn rows(&self) -> &[[T; N]; N] {
        as_rows(self.cells())
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [[T; N]; N] {
        self.cells_mut().as_chunks_mut().0.first_chunk_mut().expect("a tile has N rows")
    }
}

#[inline(always)]
pub(crate) fn as_rows<T, const N: usize>(cells: &[T]) -> &[[T; N]; N] {
    cells.as_chunks().0.first_chunk().expect("a tile has N rows")
}
