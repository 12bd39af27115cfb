//! The part of a grid that a tile covers, and copying values between the two.

use std::ops::Range;

use crate::base::{Cell, Shape, on_axis};

/// The part of a grid that a tile covers. It may hang over an edge, or cross a seam.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(super) shape: Shape,
    /// The grid position of the tile's first row and column.
    pub top: isize,
    pub left: isize,
    /// The tile's rows and columns that lie on the grid.
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    /// The grid column where the tile's rows start. If they are not contiguous in the grid, this is
    /// past the end of any array, which sends reads to the slow path.
    run: usize,
}

impl Window {
    /// The window of size `extent` at (`top`, `left`), on a grid whose rows and columns may wrap.
    pub fn new(shape: Shape, wraps: [bool; 2], (top, left): (isize, isize), extent: Shape) -> Self {
        let shown = |start: isize, len: usize, axis: usize, wraps: bool| match wraps {
            true => 0..len,
            false => (-start).max(0) as usize..len.min((axis as isize - start) as usize),
        };

        let rows = shown(top, extent.rows, shape.rows, wraps[0]);
        let cols = shown(left, extent.cols, shape.cols, wraps[1]);
        let is_straight = left >= 0 && left as usize + cols.end <= shape.cols;
        let run = if is_straight { left as usize } else { usize::MAX / 2 };
        Self { shape, top, left, rows, cols, run }
    }

    /// The grid's row at the tile's `row`.
    #[inline(always)]
    pub fn grid_row(&self, row: usize) -> usize {
        on_axis(self.top + row as isize, self.shape.rows, true).unwrap_or(0)
    }

    #[inline(always)]
    fn grid_col(&self, col: usize) -> usize {
        on_axis(self.left + col as isize, self.shape.cols, true).unwrap_or(0)
    }

    /// Every cell that it covers.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let row_of = move |row| self.cols.clone().map(move |col| self.cell(row, col));
        self.rows.clone().flat_map(row_of)
    }

    #[inline(always)]
    pub fn cell(&self, row: usize, col: usize) -> Cell {
        Cell::new(self.grid_row(row), self.grid_col(col))
    }

    /// Sets each value of `tile` to `convert(sample, value)`, from a whole layer or field. Columns
    /// that are off the grid get arbitrary values, until they are [padded](Self::pad).
    #[inline(always)]
    pub fn read<S: Copy, T: Copy, const N: usize>(
        &self,
        samples: &[S],
        tile: &mut [[T; N]; N],
        convert: impl Fn(S, T) -> T + Copy,
    ) {
        let mut row = self.rows.start;
        while row < self.rows.end {
            let first = self.grid_row(row);
            let end = self.rows.end.min(row + self.shape.rows - first);
            self.read_rows(&samples[first * self.shape.cols..], &mut tile[row..end], convert);
            row = end;
        }
    }

    /// Reads some rows that cross no seam. `samples` starts with the first of them.
    #[inline(always)]
    pub fn read_rows<S: Copy, T: Copy, const N: usize>(
        &self,
        samples: &[S],
        rows: &mut [[T; N]],
        convert: impl Fn(S, T) -> T,
    ) {
        let (stride, run) = (self.shape.cols, self.run);
        for (row, values) in rows.iter_mut().enumerate() {
            let gathered: [S; N];
            let samples = match samples.get(row * stride + run..).and_then(<[S]>::first_chunk) {
                Some(run) => run,
                None => {
                    gathered = self.gather(&samples[row * stride..]);
                    &gathered
                }
            };
            *values = zipped(samples, values, &convert);
        }
    }

    /// Writes rows back: sets each sample to `lower(value, sample)`. That function must never raise
    /// a sample, and must keep it in the columns that are off the grid.
    #[inline(always)]
    pub fn lower_rows<S: Copy + PartialOrd, T: Copy, const N: usize>(
        &self,
        samples: &mut [S],
        rows: &[[T; N]],
        lower: impl Fn(T, S) -> S,
    ) {
        let (stride, run) = (self.shape.cols, self.run);
        for (row, values) in rows.iter().enumerate() {
            match samples.get_mut(row * stride + run..).and_then(<[S]>::first_chunk_mut) {
                Some(run) => *run = zipped(values, run, &lower),
                None => {
                    let grid_row = &mut samples[row * stride..];
                    self.scatter(&zipped(values, &self.gather(grid_row), &lower), grid_row);
                }
            }
        }
    }

    /// Copies a tile's row, cell by cell, out of a grid's row.
    #[inline(never)]
    fn gather<S: Copy, const N: usize>(&self, grid_row: &[S]) -> [S; N] {
        let mut tile_row = [grid_row[0]; N];
        for col in self.cols.clone() {
            tile_row[col] = grid_row[self.grid_col(col)];
        }
        tile_row
    }

    /// Copies a tile's row back. A tile may cover a cell of a narrow wrapping grid twice, and the
    /// lower value then wins.
    #[inline(never)]
    fn scatter<S: Copy + PartialOrd>(&self, tile_row: &[S], grid_row: &mut [S]) {
        for col in self.cols.clone() {
            let cell = &mut grid_row[self.grid_col(col)];
            if tile_row[col] < *cell {
                *cell = tile_row[col];
            }
        }
    }

    /// Writes `value` wherever the tile is off the grid.
    #[inline(always)]
    pub fn pad<T: Copy, const N: usize>(&self, tile: &mut [[T; N]; N], value: T) {
        if self.rows.len() < N || self.cols.len() < N {
            self.pad_edges(tile, value);
        }
    }

    #[inline(never)]
    fn pad_edges<T: Copy, const N: usize>(&self, tile: &mut [[T; N]; N], value: T) {
        tile[..self.rows.start].fill([value; N]);
        tile[self.rows.end..].fill([value; N]);
        if self.cols.len() < N {
            for row in &mut tile[self.rows.clone()] {
                row[..self.cols.start].fill(value);
                row[self.cols.end..].fill(value);
            }
        }
    }
}

/// `combine` of two rows, value by value. The result is a fresh array, so the compiler need not
/// ask whether it overlaps them.
#[inline(always)]
fn zipped<A: Copy, B: Copy, const N: usize>(
    a: &[A; N],
    b: &[B; N],
    combine: &impl Fn(A, B) -> B,
) -> [B; N] {
    let mut combined = *b;
    for at in 0..N {
        combined[at] = combine(a[at], combined[at]);
    }
    combined
}
