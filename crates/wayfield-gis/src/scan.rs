//! The cells that a segment passes through, and the cells that a polygon holds.

use std::ops::Range;

use wayfield::support::push;
use wayfield::{Cell, Result, Shape};

/// A row and a column, in fractions of a cell from the first cell's outer corner.
pub type Point = (f64, f64);

/// A point within this many cells of a cell's edge is on it.
pub(crate) const ON_EDGE: f64 = 1e-9;
/// A segment that comes within this many cells of a corner, a centre or another segment meets it.
/// That is above the rounding of any coordinates on Earth, for cells down to a millimetre.
pub(crate) const TOUCH: f64 = 1e-5;

/// The part of a segment that is in one cell.
pub(crate) struct Piece {
    pub cell: Cell,
    pub middle: Point,
    /// In cells. It is 0 where the segment only touches the cell.
    pub length: f64,
}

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
        let (count, change) = (count as f64, end - start);
        if !change.is_finite() || start.max(end) < -ON_EDGE || start.min(end) > count + ON_EDGE {
            return None;
        }
        if change.abs() > ON_EDGE {
            let (at_low, at_high) = (-start / change, (count - start) / change);
            (enter, leave) = (enter.max(at_low.min(at_high)), leave.min(at_low.max(at_high)));
        }
    }
    let snapped = |at: f64| if (at - at.round()).abs() < TOUCH { at.round() } else { at };
    let point = |share: f64| match (share, between(from, to, share)) {
        (0.0, _) => from,
        (1.0, _) => to,
        (_, (row, col)) => (snapped(row), snapped(col)),
    };
    let gap = (enter - leave) * (to.0 - from.0).hypot(to.1 - from.1);
    (gap < TOUCH).then(|| (point(enter), point(leave)))
}

/// The pieces of a clipped segment, in order.
///
/// Each cell shares a side with the one before it. Where the segment passes through a corner, the
/// cell in the next column is included.
pub(crate) fn trace(shape: Shape, from: Point, to: Point) -> impl Iterator<Item = Piece> {
    let last = nearest_cell(shape, to);
    // The share of the segment at which it leaves a row or a column on its way to the last one.
    let leaves = |index: usize, last: usize, start: f64, end: f64| match index == last {
        true => f64::INFINITY,
        false => ((index + usize::from(last > index)) as f64 - start) / (end - start),
    };
    let toward = |index: usize, last: usize| if last > index { index + 1 } else { index - 1 };
    let (rows, cols) = (to.0 - from.0, to.1 - from.1);
    // Leaving a row and a column within this share of each other is passing through their corner.
    let length = rows.hypot(cols);
    let slack = (TOUCH * length / (rows * cols).abs()).min(1.0);
    let (mut next, mut entered, mut came_sideways) = (Some(nearest_cell(shape, from)), 0.0, false);
    std::iter::from_fn(move || {
        let cell = next?;
        let by_row = leaves(cell.row, last.row, from.0, to.0);
        let by_col = leaves(cell.col, last.col, from.1, to.1);
        let goes_sideways = cell.col != last.col && by_col <= by_row + slack;
        next = match goes_sideways {
            true => Some(Cell::new(cell.row, toward(cell.col, last.col))),
            false if cell == last => None,
            false => Some(Cell::new(toward(cell.row, last.row), cell.col)),
        };
        let left = match goes_sideways {
            true => by_col,
            false if came_sideways && by_row <= entered + slack => entered,
            false => by_row,
        };
        let left = left.clamp(entered, 1.0);
        let middle = between(from, to, entered.midpoint(left));
        let piece = Piece { cell, middle, length: (left - entered) * length };
        (entered, came_sideways) = (left, goes_sideways);
        Some(piece)
    })
}

/// The cells that a line runs through, without those that it only touches. Some may come twice.
pub fn line_cells(shape: Shape, line: &[Point]) -> impl Iterator<Item = Cell> {
    line.windows(2).flat_map(move |ends| {
        let is_dot = (ends[1].0 - ends[0].0).hypot(ends[1].1 - ends[0].1) < 4.0 * TOUCH;
        let clipped = clip(shape, ends[0], ends[1]).into_iter();
        let pieces = clipped.flat_map(move |(from, to)| trace(shape, from, to));
        pieces.filter(move |piece| is_dot || piece.length > TOUCH).map(|piece| piece.cell)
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
    let first = |at: f64, count: usize| ((at - 0.5 - TOUCH).ceil() as usize).min(count);
    let mut crossings = Vec::new();
    for (one, other) in rings.iter().flat_map(|ring| sides(ring)) {
        // Two polygons that share a side must work it out alike, whichever way they run along it.
        let (top, bottom) = if one.0 < other.0 { (one, other) } else { (other, one) };
        for row in first(top.0, shape.rows)..first(bottom.0, shape.rows) {
            let share = ((row as f64 + 0.5 - top.0) / (bottom.0 - top.0)).max(0.0);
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
