//! Keeping a line as far from the walls as steps keep.
//!
//! Clearance blocks the cells whose *centres* are too near a wall, so a line that touches the square
//! of such a cell comes nearer still. It must stay outside the steps that pass the cell's centre:
//!
//! ```text
//! .   .   .        .   .   .
//!   /   \            /   \        left: where corners may be cut, the diamond of the diagonal steps
//! .   #   .        . | # | .      right: otherwise, the octagon of the knight's steps
//!   \   /            \   /
//! .   .   .        .   .   .
//! ```

use super::points::floor;
use super::rules::Corners;
use super::stepper::Stepper;
use crate::base::Point;

/// A line may run this far inside a margin, for rounding.
const TOUCH: f64 = 1e-9;
/// From this clearance up to 1 cell, the margin is a square. The wall's neighbours are still open
/// then, and a knight's step would pass it at only 0.22 cells, where clearance − 0.71 is promised.
const KNIGHT_CLEARANCE: f64 = 0.93;

impl Stepper<'_> {
    /// Whether the line from `a` to `b` stays out of the margin around each blocked cell.
    pub(super) fn keeps_clearance(&self, a: Point, b: Point) -> bool {
        let graph = self.graph;
        if graph.rules.clearance == 0.0 {
            return true;
        }
        // A chunk of a raster does not know the blocked cells beyond its outermost centres.
        let is_within =
            |at: f64, len: usize, wraps| wraps || (0.0..=len as f64 - 1.0).contains(&at);
        let is_inside = |it: Point| {
            is_within(it.row, graph.shape.rows, graph.wrap.y())
                && is_within(it.col, graph.shape.cols, graph.wrap.x())
        };
        if !(is_inside(a) && is_inside(b)) {
            return false;
        }
        let corner = self.margin_corner();
        let is_blocked = |at| graph.wrapped(at).is_some_and(|cell| !self.is_open(cell));
        let (top, bottom) = if a.row <= b.row { (a, b) } else { (b, a) };
        let span = bottom - top;
        (floor(top.row)..=-floor(-bottom.row)).all(|row| {
            // The columns that the line spans within one row of this one.
            let [one, other] = [(-1.0, top), (1.0, bottom)].map(|(side, end)| {
                let share = (row as f64 + side - top.row) / span.row;
                if (0.0..=1.0).contains(&share) { top.col + share * span.col } else { end.col }
            });
            let centres = (floor(one.min(other))..=-floor(-one.max(other))).map(|col| (row, col));
            !centres
                .filter(|&at| is_blocked(at))
                .any(|at| enters_margin(a - Point::centre(at), b - Point::centre(at), corner))
        })
    }

    /// How far the margin reaches along a diagonal, in rows. Along rows and columns it reaches 1.
    fn margin_corner(&self) -> f64 {
        let (row_step, col_step) = self.graph.cell_size(0);
        let cells = self.graph.rules.clearance / row_step.min(col_step);
        match self.graph.properties.corners {
            Some(Corners::Cut | Corners::Squeeze) => 0.5,
            _ if (KNIGHT_CLEARANCE..=1.0 + TOUCH).contains(&cells) => 1.0,
            _ => 2.0 / 3.0,
        }
    }
}

/// Whether the line from `a` to `b` enters the octagon around the origin that has this `corner`.
fn enters_margin(a: Point, b: Point, corner: f64) -> bool {
    let slant = (1.0 - corner) / corner;
    let (mut first, mut last) = (0.0_f64, 1.0_f64);
    for (row, col) in [(1.0, slant), (1.0, -slant), (slant, 1.0), (-slant, 1.0)] {
        // The part of the line that lies between two opposite sides.
        let normal = Point::new(row, col);
        let (start, rate) = (a.dot(normal), (b - a).dot(normal));
        let [one, other] = [TOUCH - 1.0, 1.0 - TOUCH].map(|side| (side - start) / rate);
        (first, last) = (first.max(one.min(other)), last.min(one.max(other)));
    }
    first < last
}
