//! The cells that a segment passes through, and the cells that a polygon holds.

use std::ops::Range;

use wayfield::{Cell, Result, Shape};

use crate::work::push;

/// A row and a column, in fractions of a cell from the first cell's outer corner.
pub type Point = (f64, f64);

/// A point within this many cells of a cell's edge is on it.
pub(crate) const ON_EDGE: f64 = 1e-9;

pub(crate) fn centre(cell: Cell) -> Point {
    (cell.row as f64 + 0.5, cell.col as f64 + 0.5)
}

/// The point that lies a share of the way from one point to another.
#[inline]
pub(crate) fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}

/// The cell that holds a point, or the nearest one if the point is off the grid.
pub(crate) fn nearest_cell(shape: Shape, (row, col): Point) -> Cell {
    let index = |at: f64, count: usize| ((at + ON_EDGE) as usize).min(count - 1);
    Cell::new(index(row, shape.rows), index(col, shape.cols))
}

/// The part of a segment that is on the grid. An end that is on the grid is returned unchanged.
pub fn clip(shape: Shape, from: Point, to: Point) -> Option<(Point, Point)> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (start, end, count) in [(from.0, to.0, shape.rows), (from.1, to.1, shape.cols)] {
        let (low, high, change) = (-ON_EDGE, count as f64 + ON_EDGE, end - start);
        if !change.is_finite() || start.max(end) < low || start.min(end) > high {
            return None;
        }
        if change != 0.0 {
            let (at_low, at_high) = ((low - start) / change, (high - start) / change);
            (enter, leave) = (enter.max(at_low.min(at_high)), leave.min(at_low.max(at_high)));
        }
    }
    let end = if leave == 1.0 { to } else { between(from, to, leave) };
    (enter <= leave).then(|| (between(from, to, enter), end))
}

/// The cells that a clipped segment passes through, in order, each with the middle of its piece.
///
/// Each cell shares a side with the one before it. Where the segment passes exactly through a
/// corner, one of the two cells beside that corner is included.
pub(crate) fn trace(shape: Shape, from: Point, to: Point) -> impl Iterator<Item = (Cell, Point)> {
    let last = nearest_cell(shape, to);
    // The share of the segment at which it leaves a row or a column on its way to the last one.
    let leaves = |index: usize, last: usize, start: f64, end: f64| match index == last {
        true => f64::INFINITY,
        false => ((index + usize::from(last > index)) as f64 - start) / (end - start),
    };
    let toward = |index: usize, last: usize| if last > index { index + 1 } else { index - 1 };
    let (mut next, mut entered) = (Some(nearest_cell(shape, from)), 0.0);
    std::iter::from_fn(move || {
        let cell = next?;
        let by_row = leaves(cell.row, last.row, from.0, to.0);
        let by_col = leaves(cell.col, last.col, from.1, to.1);
        next = match cell == last {
            true => None,
            false if by_row < by_col || cell.col == last.col => {
                Some(Cell::new(toward(cell.row, last.row), cell.col))
            }
            false => Some(Cell::new(cell.row, toward(cell.col, last.col))),
        };
        let left = by_row.min(by_col).clamp(entered, 1.0);
        let middle = between(from, to, (entered + left) / 2.0);
        entered = left;
        Some((cell, middle))
    })
}

/// The sides of a ring, whether or not it repeats its first point at its end.
pub(crate) fn sides(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Calls `visit` with the indices of each run of cells whose centres are inside a polygon.
///
/// Inside is decided by the even-odd rule over all the rings, so their order and direction do not
/// matter. A centre on a border between two polygons belongs to exactly one of them.
pub fn fill_polygon(
    shape: Shape,
    rings: &[Vec<Point>],
    mut visit: impl FnMut(Range<usize>),
) -> Result<()> {
    // The first row or column whose centre is at or after a position.
    let first = |at: f64, count: usize| ((at - 0.5).ceil() as usize).min(count);
    let mut crossings = Vec::new();
    for (one, other) in rings.iter().flat_map(|ring| sides(ring)) {
        // Two polygons that share a side must work it out alike, whichever way they run along it.
        let (top, bottom) = if one.0 < other.0 { (one, other) } else { (other, one) };
        for row in first(top.0, shape.rows)..first(bottom.0, shape.rows) {
            let share = (row as f64 + 0.5 - top.0) / (bottom.0 - top.0);
            push(&mut crossings, (row, first(between(top, bottom, share).1, shape.cols)))?;
        }
    }
    crossings.sort_unstable();
    for &[(row, enter), (_, leave)] in crossings.as_chunks().0 {
        if enter < leave {
            visit(row * shape.cols + enter..row * shape.cols + leave);
        }
    }
    Ok(())
}
