//! A place: a point or an area of a map, with what its file says about it.

use std::sync::Arc;

use wayfield::support::collect;
use wayfield::{Cell, Point, Source};

use crate::coordinates::Located;
use crate::message::first_few;
use crate::vector::Attribute;

/// A point or an area of a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// What its file calls it.
    pub name: Option<String>,
    /// One cell for a point, and one or more for an area.
    pub cells: Vec<Cell>,
    /// Whether it is an area, whose blocked cells are simply left out.
    pub is_area: bool,
    /// The distance that it starts with, as a source.
    pub start: f64,
    /// The number that outputs know it by, if that is not its index: its value in a mask raster, or
    /// the index that it had before others were left out.
    pub value: Option<i32>,
    /// The attributes of its feature that are not null, other than its name and start.
    pub attributes: Vec<(Arc<str>, Attribute)>,
    /// How far a point is from the centre of its cell, in rows and columns.
    offset: (f64, f64),
}

/// What one `PLACE` argument stands for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Places {
    /// At least one place, in the order given.
    pub found: Vec<Place>,
    /// What was assumed in reading them.
    pub notes: Vec<String>,
    /// Whether their file has one of the [chosen columns](crate::Options::name_fields) of names, or
    /// else the note that says so. It is `None` if none were chosen, or the file is no table.
    pub name_field: Option<Result<(), String>>,
    /// The column that gave their starts, if any did, or else the note that their file has none of
    /// the [chosen ones](crate::Options::start_fields).
    pub start_field: Option<Result<String, String>>,
}

/// The note on the rows of a file that gave no place, if there are any. `why` follows their count.
pub(super) fn left_out(
    file: &str,
    rows: impl ExactSizeIterator<Item = String>,
    total: usize,
    why: &str,
) -> Option<String> {
    let (count, which) = (rows.len(), first_few(rows.len(), rows));
    (count > 0).then(|| format!("{file}: left out {count} of {total} {why}: {which}"))
}

impl Place {
    /// A point with no name, at the centre of a cell.
    pub fn at(cell: Cell) -> Self {
        Self::located(cell.into())
    }

    pub(super) fn located(Located { cell, offset }: Located) -> Self {
        Self { is_area: false, offset, ..Self::area(vec![cell]) }
    }

    pub(super) fn area(cells: Vec<Cell>) -> Self {
        let (attributes, offset) = (Vec::new(), (0.0, 0.0));
        Self { name: None, cells, is_area: true, start: 0.0, value: None, attributes, offset }
    }

    /// Where exactly in its cell a point lies, or None for an area. Snapping measures from there.
    pub fn point(&self) -> Option<Point> {
        match self.cells[..] {
            [cell] if !self.is_area => Some(Located { cell, offset: self.offset }.point()),
            _ => None,
        }
    }

    /// The place as the source of a field.
    pub fn source(&self) -> Source {
        self.point().map_or_else(|| self.cells.clone().into(), Source::from).start(self.start)
    }

    /// The same, with an error if there is no memory for a copy of an area's cells.
    pub fn try_source(&self) -> wayfield::Result<Source> {
        if let Some(point) = self.point() {
            return Ok(Source::from(point).start(self.start));
        }
        Ok(Source::from(collect(self.cells.iter().copied())?).start(self.start))
    }

    /// The number that outputs give it, if it stands at `index` in its list: its [value](Self::value),
    /// or else that index.
    pub fn number(&self, index: usize) -> usize {
        self.value.map_or(index, |value| value as usize)
    }

    /// Its name, or else that number.
    pub(crate) fn name_or_number(&self, index: usize) -> String {
        self.name.clone().unwrap_or_else(|| self.number(index).to_string())
    }

    /// Its name, or else its first cell.
    pub fn label(&self) -> String {
        let cell = || self.cells.first().map(|Cell { row, col }| format!("cell:{row},{col}"));
        self.name.clone().or_else(cell).unwrap_or_default()
    }
}
