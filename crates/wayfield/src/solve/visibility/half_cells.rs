//! Coordinates in half cells from the grid's top left corner, so that corners are even and centres odd.

use crate::base::{Cell, Point, Unwrapped};
use crate::graph::Seed;

pub(super) fn centre(cell: Cell) -> Unwrapped {
    (2 * cell.row as isize + 1, 2 * cell.col as isize + 1)
}

/// The top left corner of `cell`.
pub(super) fn corner(cell: Cell) -> Unwrapped {
    (2 * cell.row as isize, 2 * cell.col as isize)
}

/// A position in half cells, as a point of the grid.
pub(super) fn on_grid((y, x): Unwrapped) -> Point {
    Point::centre((y - 1, x - 1)) * 0.5
}

/// A circle that holds the centres of some cells.
#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub middle: Point,
    pub radius: f64,
}

impl Circle {
    pub fn around<'s>(seeds: impl Iterator<Item = &'s Seed>) -> Option<Self> {
        let boxes = seeds.map(|seed| (centre(seed.cell), centre(seed.cell)));
        let (low, high) = boxes.reduce(|(low, high), (it, _)| {
            ((low.0.min(it.0), low.1.min(it.1)), (high.0.max(it.0), high.1.max(it.1)))
        })?;
        let (low, high) = (Point::centre(low), Point::centre(high));
        Some(Self { middle: (low + high) * 0.5, radius: (high - low).norm() / 2.0 })
    }

    /// None of the cells is nearer to `position` than this.
    pub fn gap_to(self, position: Unwrapped) -> f64 {
        ((self.middle - Point::centre(position)).norm() - self.radius).max(0.0)
    }
}
