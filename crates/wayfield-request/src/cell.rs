//! The check of a row and a column that a user gave.

use wayfield::{Cell, Shape};

use crate::error::{Error, Result};

/// The cell at a row and a column, if it lies on a grid of `shape`.
#[inline]
pub fn cell_on((row, col): (i64, i64), shape: Shape) -> Result<Cell> {
    let cell = usize::try_from(row).ok().zip(usize::try_from(col).ok()).map(Cell::from);
    cell.filter(|&cell| shape.contains(cell)).ok_or_else(|| {
        let Shape { rows, cols } = shape;
        let hint = match cell {
            _ if row < 0 || col < 0 => "; negative indices do not count from the end",
            Some(cell) if shape.contains(Cell::new(cell.col, cell.row)) => "; a cell is (row, col)",
            _ => "",
        };
        let size = format!("which has {rows} rows and {cols} columns");
        Error::Outside(format!("({row}, {col}) is outside the grid, {size}{hint}"))
    })
}
