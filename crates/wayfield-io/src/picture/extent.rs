//! The part of a map that a picture shows.

use wayfield::{Cell, Shape};
use wayfield_gis::Point;

use crate::map::Map;
use crate::read::cells;

/// The least margin round what is known, in cells. A route's blocked end lies within it.
const LEAST_MARGIN: usize = 2;
/// The margin is otherwise the longer side of what is known, divided by this.
const SIDE_PER_MARGIN: usize = 50;

/// A rectangle of cells.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub first: Cell,
    pub shape: Shape,
}

impl Extent {
    /// Returns the whole map, less any unknown and blocked space around it. A robot's map is often
    /// mostly that.
    pub fn of(map: &Map) -> Self {
        let (grid, shape) = (map.grid(), map.grid().shape());
        let whole = Self { first: Cell::new(0, 0), shape };
        let Some(unknown) = map.unknown().filter(|_| grid.rules().hex.is_none()) else {
            return whole;
        };
        let shown = cells(shape).filter(|&cell| unknown.value(cell) != 1.0 || !map.is_wall(cell));
        let corners = shown.map(|cell| (cell, cell)).reduce(|(low, high), (cell, _)| {
            let low = Cell::new(low.row.min(cell.row), low.col.min(cell.col));
            (low, Cell::new(high.row.max(cell.row), high.col.max(cell.col)))
        });
        let Some((low, high)) = corners else { return whole };
        let side = (high.row - low.row).max(high.col - low.col);
        let margin = (side / SIDE_PER_MARGIN).max(LEAST_MARGIN);
        let first = Cell::new(low.row.saturating_sub(margin), low.col.saturating_sub(margin));
        let rows = (high.row + margin + 1).min(shape.rows) - first.row;
        let cols = (high.col + margin + 1).min(shape.cols) - first.col;
        Self { first, shape: Shape { rows, cols } }
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.first.row..self.first.row + self.shape.rows).contains(&cell.row)
            && (self.first.col..self.first.col + self.shape.cols).contains(&cell.col)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        cells(self.shape).map(move |it| Cell::new(self.first.row + it.row, self.first.col + it.col))
    }

    /// Returns the part of a straight line that lies inside.
    pub fn clip(self, from: Point, to: Point) -> Option<(Point, Point)> {
        let (top, left) = (self.first.row as f64, self.first.col as f64);
        let [from, to] = [from, to].map(|(row, col)| (row - top, col - left));
        let (from, to) = wayfield_gis::clip(self.shape, from, to)?;
        Some([from, to].map(|(row, col)| (row + top, col + left)).into())
    }
}
