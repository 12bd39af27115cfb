//! Where a tile lies on its grid.

use std::ops::Range;

use crate::grid::{Map, on_axis};
use crate::{Cell, Shape};

/// The part of a grid that a tile shows. It may hang over an edge, or cross a seam.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    shape: Shape,
    /// The grid position of the tile's first row and column.
    pub top: isize,
    pub left: isize,
    /// The tile's rows and columns that show cells.
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    /// Whether a row of the tile is one run of a row of the grid.
    is_straight: bool,
}

impl Window {
    pub fn new(map: &Map, (top, left): (isize, isize), extent: Shape) -> Self {
        let shown = |start: isize, len: usize, axis: usize, wraps: bool| match wraps {
            true => 0..len,
            false => (-start).max(0) as usize..len.min((axis as isize - start) as usize),
        };
        let (shape, wrap) = (map.shape, map.rules.wrap);
        let rows = shown(top, extent.rows, shape.rows, wrap.y());
        let cols = shown(left, extent.cols, shape.cols, wrap.x());
        let is_straight = left >= 0 && left as usize + cols.end <= shape.cols;
        Self { shape, top, left, rows, cols, is_straight }
    }

    /// The grid's row that the tile shows in `row`.
    #[inline(always)]
    pub fn grid_row(&self, row: usize) -> usize {
        on_axis(self.top + row as isize, self.shape.rows, true).unwrap_or(0)
    }

    #[inline(always)]
    fn grid_col(&self, col: usize) -> usize {
        on_axis(self.left + col as isize, self.shape.cols, true).unwrap_or(0)
    }

    /// Every cell shown.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let row_of = move |row| self.cols.clone().map(move |col| self.cell(row, col));
        self.rows.clone().flat_map(row_of)
    }

    pub fn cell(&self, row: usize, col: usize) -> Cell {
        Cell::new(self.grid_row(row), self.grid_col(col))
    }

    /// A row of the tile, from the grid's row that starts at `values[start]`. Columns that show
    /// no cell hold anything, until they are [blanked](Self::blank).
    #[inline(always)]
    pub fn read<'v, S: Copy, const N: usize>(
        &self,
        values: &'v [S],
        start: usize,
        spare: &'v mut [S; N],
    ) -> &'v [S; N] {
        if self.is_straight
            && let Some(run) = values[start + self.left as usize..].first_chunk()
        {
            return run;
        }
        self.gather(&values[start..], spare);
        spare
    }

    /// Lets `change` work on such a row. It must leave alone the columns that show no cell, and
    /// may only lower the others.
    #[inline(always)]
    pub fn lower<S: Copy + PartialOrd, const N: usize>(
        &self,
        values: &mut [S],
        start: usize,
        change: impl Fn(&mut [S; N]),
    ) {
        if self.is_straight
            && let Some(run) = values[start + self.left as usize..].first_chunk_mut()
        {
            return change(run);
        }
        let mut spare = [values[start]; N];
        self.gather(&values[start..], &mut spare);
        change(&mut spare);
        self.scatter(&spare, &mut values[start..]);
    }

    #[inline(never)]
    fn gather<S: Copy>(&self, grid_row: &[S], tile_row: &mut [S]) {
        for col in self.cols.clone() {
            tile_row[col] = grid_row[self.grid_col(col)];
        }
    }

    /// On a narrow grid that wraps, one cell may be shown twice: the lower value wins.
    #[inline(never)]
    fn scatter<S: Copy + PartialOrd>(&self, tile_row: &[S], grid_row: &mut [S]) {
        for col in self.cols.clone() {
            let cell = &mut grid_row[self.grid_col(col)];
            if tile_row[col] < *cell {
                *cell = tile_row[col];
            }
        }
    }

    /// Writes `value` wherever the tile shows no cell.
    #[inline(always)]
    pub fn blank<T: Copy, const N: usize>(&self, tile: &mut [[T; N]; N], value: T) {
        if self.rows.len() < N || self.cols.len() < N {
            self.blank_edges(tile, value);
        }
    }

    #[inline(never)]
    fn blank_edges<T: Copy, const N: usize>(&self, tile: &mut [[T; N]; N], value: T) {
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
