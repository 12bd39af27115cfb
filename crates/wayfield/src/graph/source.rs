//! The places that a query starts from or leads to.

use crate::base::{Cell, Error, Result};

/// A cell or an area that a field is measured from or to, with the distance that it starts at.
///
/// ```
/// use wayfield::Source;
///
/// let well = Source::from((3, 4));
/// let river = Source::area((0..10).map(|row| (row, 7))).start(30.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    place: Place,
    start: f64,
}

#[derive(Clone, Debug, PartialEq)]
enum Place {
    Point(Cell),
    /// An area of one cell. A mask makes millions, so it needs no allocation.
    SingleCellArea(Cell),
    Area(Box<[Cell]>),
}

impl Source {
    /// One source that covers many cells. Its blocked cells are left out, and never snapped.
    pub fn area(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let mut cells = cells.into_iter().map(Into::into).fuse();
        let place = match [cells.next(), cells.next()] {
            [Some(only), None] => Place::SingleCellArea(only),
            first => Place::Area(first.into_iter().flatten().chain(cells).collect()),
        };
        Self { place, start: 0.0 }
    }

    /// The source's own distance: any finite number, and 0 by default.
    #[must_use]
    pub fn start(mut self, start: f64) -> Self {
        self.start = start;
        self
    }

    /// The start of one of its cells, if that is finite.
    #[inline]
    pub(crate) fn start_at(&self, cell: Cell) -> Result<f64> {
        // Adding 0 turns -0 into 0, so that equal distances have equal bits.
        let start = self.start + 0.0;
        if start.is_finite() { Ok(start) } else { Err(Error::BadStart { cell, start }) }
    }

    pub(crate) fn is_point(&self) -> bool {
        matches!(self.place, Place::Point(_))
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        match &self.place {
            Place::Point(cell) | Place::SingleCellArea(cell) => std::slice::from_ref(cell),
            Place::Area(cells) => cells,
        }
    }
}

impl From<Cell> for Source {
    fn from(cell: Cell) -> Self {
        Self { place: Place::Point(cell), start: 0.0 }
    }
}

impl From<(usize, usize)> for Source {
    fn from(cell: (usize, usize)) -> Self {
        Cell::from(cell).into()
    }
}

/// Lets a query borrow its places, as in `field_to(&cells)`.
impl<T: Clone + Into<Source>> From<&T> for Source {
    fn from(place: &T) -> Self {
        place.clone().into()
    }
}

/// A blocked place that was moved to an open cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapped {
    /// The place's number, counted as given.
    pub index: usize,
    /// The blocked cell.
    pub from: Cell,
    /// The open cell.
    pub to: Cell,
}
