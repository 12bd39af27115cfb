//! The columns of a table that give one end of each row, such as `from_row` and `from_col`.

use super::locate::Axes;
use super::place::Place;
use super::points::axis_columns;
use crate::error::{Error, Result, quoted};
use crate::map::Map;
use crate::number::Decimal;
use crate::read::table::{Row, Table};

/// Two columns of numbers, or one of places.
#[derive(Clone, Copy)]
pub(super) enum EndColumns {
    Numbers(Axes, [usize; 2]),
    Place(usize),
}

impl EndColumns {
    /// The columns that hold numbers.
    pub fn numbers(self) -> Vec<usize> {
        match self {
            Self::Numbers(_, columns) => columns.to_vec(),
            Self::Place(_) => Vec::new(),
        }
    }

    /// Whether they give the end in this row by coordinates, and not as a cell.
    pub fn has_coordinates(self, row: &Row) -> bool {
        match self {
            Self::Numbers(axes, _) => axes != Axes::RowCol,
            Self::Place(column) => {
                super::prefixed(row.get(column)).is_some_and(|it| it.0 != Axes::RowCol)
            }
        }
    }
}

/// Whether a header has a column called `end`, or one that begins with `end` and an underscore.
pub(super) fn names_end(names: &[String], end: &str) -> bool {
    names.iter().any(|name| name.split('_').next() == Some(end))
}

impl Map<'_> {
    /// The columns that give the end called `end`. Of several, those that the map can use come first.
    pub(super) fn end_columns(&self, table: &Table, end: &str) -> Result<Option<EndColumns>> {
        let pairs = axis_columns(table, &format!("{end}_"))?;
        let pair = pairs.iter().find(|pair| self.can_locate(pair.0)).or(pairs.first());
        pair.map(|&(axes, columns)| self.check_axis_units(table, axes, columns)).transpose()?;
        let numbers = pair.map(|&(axes, columns)| EndColumns::Numbers(axes, columns));
        Ok(numbers.or(table.column(&[end])?.map(EndColumns::Place)))
    }

    /// The point that those columns give in one row.
    pub(super) fn end_in(
        &self,
        table: &Table,
        row: &Row,
        end: EndColumns,
        decimal: Decimal,
    ) -> Result<Place> {
        match end {
            EndColumns::Numbers(axes, [first, second]) => {
                let pair =
                    (table.number(row, first, decimal)?, table.number(row, second, decimal)?);
                self.locate(axes, pair)
                    .map(Place::located)
                    .map_err(|it| table.locate(row, first, it))
            }
            EndColumns::Place(column) => {
                self.one_place(row.get(column)).map_err(|error| table.locate(row, column, error))
            }
        }
    }

    /// The one point that a place stands for, which is no file.
    fn one_place(&self, place: &str) -> Result<Place> {
        let error = |why| Error::invalid(format!("{} {why}", quoted(place)));
        match self.places_in_text(place)?.as_deref() {
            Some([only]) => Ok(only.clone()),
            Some(_) => Err(error("marks several cells, but an end must be one")),
            None => Err(error("is not a place").help(
                "a place is cell:ROW,COL, xy:X,Y, lonlat:LON,LAT, or a character of a text map",
            )),
        }
    }
}
