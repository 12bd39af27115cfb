//! Positions between the centres of cells.

use super::cell::Cell;

/// A position on a grid, in rows and columns. The centres of cells are at whole numbers, so a cell
/// reaches half a unit each way from its centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The row, with its fraction.
    pub row: f64,
    /// The column, with its fraction.
    pub col: f64,
}

impl Point {
    /// The point at `row` and `col`.
    pub const fn new(row: f64, col: f64) -> Self {
        Self { row, col }
    }
}

/// The centre of a cell.
impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self::new(cell.row as f64, cell.col as f64)
    }
}

impl From<(f64, f64)> for Point {
    fn from((row, col): (f64, f64)) -> Self {
        Self { row, col }
    }
}
