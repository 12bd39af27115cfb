//! Finds the cell that a pair of numbers names.

use wayfield::{Cell, Shape};

use crate::coordinates::{Coordinates, Located};
use crate::error::{Error, ErrorKind, Result};
use crate::map::Map;
use crate::number::exact;

/// What a pair of numbers means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axes {
    RowCol,
    Xy,
    LonLat,
}

impl Map<'_> {
    pub(super) fn locate(&self, axes: Axes, (first, second): (f64, f64)) -> Result<Located> {
        let shape = self.grid().shape();
        match axes {
            Axes::RowCol => self.cell_at_index(first, second).map(Located::from),
            Axes::Xy => self.needed_coordinates()?.locate_xy(shape, (first, second)),
            Axes::LonLat => self.needed_coordinates()?.locate_lonlat(shape, (first, second)),
        }
    }

    /// Whether the map has what it takes to find a cell by these axes.
    pub(super) fn can_locate(&self, axes: Axes) -> bool {
        match axes {
            Axes::LonLat => self.coordinates().is_some_and(Coordinates::has_lonlat),
            Axes::Xy => self.coordinates().is_some(),
            Axes::RowCol => true,
        }
    }

    fn needed_coordinates(&self) -> Result<&Coordinates> {
        let error = || {
            Error::invalid("the map has no coordinates")
                .help("give places as cell:ROW,COL, or in columns row and col")
        };
        self.coordinates().ok_or_else(error)
    }

    fn cell_at_index(&self, row: f64, col: f64) -> Result<Cell> {
        let Shape { rows, cols } = self.file_shape();
        let shown = format!("({}, {})", exact(row), exact(col));
        if row.fract() != 0.0 || col.fract() != 0.0 {
            return Err(Error::invalid(format!(
                "{shown} is not a cell: rows and columns are whole numbers"
            )));
        }
        let inside = |row: f64, col: f64| {
            (0.0..rows as f64).contains(&row) && (0.0..cols as f64).contains(&col)
        };
        if inside(row, col) {
            return Ok(self.seam().fold(Cell::new(row as usize, col as usize)));
        }
        let message = format!(
            "{shown} is outside the grid, which has rows 0 to {} and columns 0 to {}",
            rows - 1,
            cols - 1
        );
        let error = Error::new(ErrorKind::Outside, message);
        Err(if inside(col, row) {
            error.help("are the axes swapped? The row comes first")
        } else {
            error
        })
    }
}
