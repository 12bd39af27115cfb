//! Finds the cell that a pair of numbers names.

use wayfield::{Cell, Shape};

use crate::coordinates::{Coordinates, Located, Unit};
use crate::encoding::Encoding;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::heading::Heading;
use crate::map::Map;
use crate::number::{exact, rounded};
use crate::read::table::Table;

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

    /// Refuses columns of coordinates whose headings state another unit than the map's. Brackets
    /// there often hold other remarks, as in `X (UTM)`.
    pub(super) fn check_axis_units(
        &self,
        table: &Table,
        axes: Axes,
        columns: [usize; 2],
    ) -> Result<()> {
        let own = match (axes, self.coordinates().map(Coordinates::unit)) {
            (Axes::RowCol, _) | (_, None) => return Ok(()),
            (Axes::Xy, Some(Unit::Length(metres))) => Some(metres),
            (Axes::Xy, _) if self.length_unit() != "metres" => return Ok(()),
            (Axes::LonLat, _) | (_, Some(Unit::Angle(_))) => None,
            _ => Some(1.0),
        };
        // `ft` may be either kind of foot.
        let differs = |metres: f64| own.is_none_or(|own| (metres / own - 1.0).abs() > 1e-5);
        let is_other = |unit: &&str| match Encoding::metres_per(unit) {
            Some(metres) => differs(metres),
            None => ["rad", "radians"].iter().any(|word| word.eq_ignore_ascii_case(unit)),
        };
        for column in columns {
            if let Some(unit) =
                Heading::new(table.header.get(column)).units.into_iter().find(is_other)
            {
                let own =
                    own.map_or("degrees".into(), |own| format!("units of {} m", rounded(own)));
                let cause =
                    format!("these coordinates are in {}, but must be in {own}", quoted(unit));
                return Err(table.error(&table.header, column, cause).help("convert them"));
            }
        }
        Ok(())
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
