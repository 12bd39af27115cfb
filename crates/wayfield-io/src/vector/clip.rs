//! Cuts lines and rings to a rectangle, one side at a time, as Sutherland and Hodgman do.

use geo_types::Coord;

use crate::error::Result;
use crate::memory::{self, push};

/// A rectangle: its least x and y, then its greatest.
pub(super) type Bounds = [f64; 4];

/// The least rectangle that holds the points. With no points, it overlaps nothing.
pub(super) fn bounds(points: impl IntoIterator<Item = Coord>) -> Bounds {
    widened([f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY], points)
}

/// The least rectangle that holds another and the points.
pub(super) fn widened(bounds: Bounds, points: impl IntoIterator<Item = Coord>) -> Bounds {
    points.into_iter().fold(bounds, |[left, bottom, right, top], Coord { x, y }| {
        [left.min(x), bottom.min(y), right.max(x), top.max(y)]
    })
}

/// The pieces of a line that are inside the window.
pub(super) fn line(points: Vec<Coord>, window: Bounds) -> Result<Vec<Vec<Coord>>> {
    (0..4).try_fold(vec![points], |lines, side| {
        let mut pieces = Vec::new();
        lines.iter().try_for_each(|line| cut(line, side, window[side], &mut pieces))?;
        Ok(pieces)
    })
}

/// What is inside the window of a closed ring. Its pieces are joined along the window's sides.
pub(super) fn ring(points: Vec<Coord>, window: Bounds) -> Result<Vec<Coord>> {
    (0..4).try_fold(points, |ring, side| {
        let mut pieces = Vec::new();
        cut(&ring, side, window[side], &mut pieces)?;
        let closing = pieces.first().map(|piece| piece[0]).filter(|_| pieces[0][0] != ring[0]);
        memory::collect(pieces.into_iter().flatten().chain(closing))
    })
}

/// Adds the pieces of a line that are within one side of a window, which lies at `limit`.
fn cut(line: &[Coord], side: usize, limit: f64, pieces: &mut Vec<Vec<Coord>>) -> Result<()> {
    let (is_x, is_least) = (side.is_multiple_of(2), side < 2);
    let along = |point: Coord| if is_x { point.x } else { point.y };
    let is_inside = |point| if is_least { along(point) >= limit } else { along(point) <= limit };
    let mut piece = Vec::new();
    for (index, &point) in line.iter().enumerate() {
        let previous = line[index.saturating_sub(1)];
        if is_inside(previous) != is_inside(point) {
            let part = (limit - along(previous)) / (along(point) - along(previous));
            let Coord { x, y } = previous + (point - previous) * part;
            push(&mut piece, if is_x { Coord { x: limit, y } } else { Coord { x, y: limit } })?;
        }
        if is_inside(point) {
            push(&mut piece, point)?;
        }
        if !piece.is_empty() && (!is_inside(point) || index + 1 == line.len()) {
            push(pieces, std::mem::take(&mut piece))?;
        }
    }
    Ok(())
}
