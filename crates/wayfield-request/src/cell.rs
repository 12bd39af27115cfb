//! Cells that a user gave.

use wayfield::support::sort_by;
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

/// Tells whether a cell is one of `cells`, for the steps of so many `units`.
pub fn cell_test(mut cells: Vec<Cell>, units: usize) -> impl Fn(Cell) -> bool {
    /// For up to so many units or cells, reading the whole list each time beats sorting it.
    const FEW: usize = 48;
    let is_sorted = units.min(cells.len()) > FEW;
    if is_sorted {
        sort_by(&mut cells, Ord::cmp);
    }
    move |cell| if is_sorted { cells.binary_search(&cell).is_ok() } else { cells.contains(&cell) }
}
