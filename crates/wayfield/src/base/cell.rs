//! Places on a grid, and the grid's extent.

use std::fmt;

/// One cell of a grid. Both numbers count from 0, and row 0 is the first one stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row, which is usually counted from the top.
    pub row: usize,
    /// The column.
    pub col: usize,
}

impl Cell {
    /// The cell in `row` and `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }
}

impl From<(usize, usize)> for Cell {
    #[inline]
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl From<&Cell> for Cell {
    fn from(cell: &Cell) -> Self {
        *cell
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.col)
    }
}

/// The extent of a grid, whose cells are stored row after row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// How many rows there are.
    pub rows: usize,
    /// How many cells a row has.
    pub cols: usize,
}

impl Shape {
    /// The shape of `rows` rows of `cols` cells.
    pub const fn new(rows: usize, cols: usize) -> Self {
        Self { rows, cols }
    }

    /// How many cells there are, or `usize::MAX` if there are more.
    #[inline]
    pub const fn cells(self) -> usize {
        self.rows.saturating_mul(self.cols)
    }

    /// Whether `cell` lies on the grid.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// Where a cell of the grid stands in a row-major array.
    #[inline]
    pub const fn index(self, cell: Cell) -> usize {
        cell.row * self.cols + cell.col
    }

    /// The cell at `index` of a row-major array.
    #[inline]
    pub const fn cell(self, index: usize) -> Cell {
        Cell::new(index / self.cols, index % self.cols)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.rows, self.cols)
    }
}

/// The place of `position` on an axis of `len` cells. Past an end, it has one only if the axis wraps.
#[inline(always)]
pub(crate) fn on_axis(position: isize, len: usize, wraps: bool) -> Option<usize> {
    if (position as usize) < len {
        Some(position as usize)
    } else {
        wraps.then(|| position.rem_euclid(len as isize) as usize)
    }
}
