//! The places that a query starts from or leads to.

use super::grid_graph::Graph;
use crate::base::{Cell, Error, Point, Result, collect};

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
    Cell(Cell),
    Point(Point),
    /// An area of one cell. A mask makes millions, so it needs no allocation.
    SingleCellArea(Cell),
    Area(Box<[Cell]>),
    /// An area whose cells did not fit in memory. A query that is given it fails.
    TooLarge(usize),
}

impl Source {
    /// One source that covers many cells. Its blocked cells are left out, and never snapped.
    pub fn area(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let mut cells = cells.into_iter().map(Into::into).fuse();
        let place = match [cells.next(), cells.next()] {
            [Some(only), None] => Place::SingleCellArea(only),
            first => match collect(first.into_iter().flatten().chain(cells)) {
                Ok(cells) => Place::Area(cells.into_boxed_slice()),
                Err(Error::OutOfMemory { bytes }) => Place::TooLarge(bytes),
                Err(_) => Place::TooLarge(usize::MAX),
            },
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

    /// Where it lies, unless it is an area.
    #[doc(hidden)]
    #[inline]
    pub fn point(&self) -> Option<Point> {
        match self.place {
            Place::Cell(cell) => Some(cell.into()),
            Place::Point(point) => Some(point),
            Place::SingleCellArea(_) | Place::Area(_) | Place::TooLarge(_) => None,
        }
    }

    /// The cell that a message names it by: the one that it lies in, or the first of an area.
    #[doc(hidden)]
    pub fn first_cell(&self) -> Option<Cell> {
        match &self.place {
            Place::Cell(cell) | Place::SingleCellArea(cell) => Some(*cell),
            Place::Point(at) => Some(Cell::new(at.row.round() as usize, at.col.round() as usize)),
            Place::Area(cells) => cells.first().copied(),
            Place::TooLarge(_) => None,
        }
    }

    /// Calls `visit` with each of its cells. A place outside the grid is an error.
    #[inline]
    pub(crate) fn for_each_cell(
        &self,
        graph: &Graph,
        mut visit: impl FnMut(Cell) -> Result<()>,
    ) -> Result<()> {
        match &self.place {
            Place::Cell(cell) | Place::SingleCellArea(cell) => visit(graph.check(*cell)?),
            Place::Point(point) => visit(graph.cell_at(*point)?),
            Place::Area(cells) => cells.iter().try_for_each(|&cell| visit(graph.check(cell)?)),
            Place::TooLarge(bytes) => Err(Error::out_of_memory(*bytes)),
        }
    }
}

impl From<Cell> for Source {
    fn from(cell: Cell) -> Self {
        Self { place: Place::Cell(cell), start: 0.0 }
    }
}

/// The cell that the point lies in. If that is blocked, `snap` measures from the point itself.
impl From<Point> for Source {
    fn from(point: Point) -> Self {
        Self { place: Place::Point(point), start: 0.0 }
    }
}

/// An [area](Source::area), which keeps the list's memory.
impl From<Vec<Cell>> for Source {
    fn from(cells: Vec<Cell>) -> Self {
        Self { place: Place::Area(cells.into_boxed_slice()), start: 0.0 }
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
