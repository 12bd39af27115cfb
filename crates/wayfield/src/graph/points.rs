//! Points on a grid: wrapping them round its seams, and the lengths between them.

use super::grid_graph::Graph;
use super::pace::EastNorth;
use super::step::Step;
use crate::base::{Cell, Error, Point, Result, Shape, Unwrapped, on_axis};

impl Graph<'_> {
    /// The cell of the grid that `cell` stands for, if any.
    #[inline(always)]
    pub fn wrapped(&self, (row, col): Unwrapped) -> Option<Cell> {
        self.offset(Cell::new(0, 0), row, col)
    }

    /// The point on the grid that `point` stands for.
    pub fn wrapped_point(&self, point: Point) -> Point {
        let along =
            |at: f64, len: usize, wraps| match wraps && !(-0.5..=len as f64 - 0.5).contains(&at) {
                true => (at + 0.5).rem_euclid(len as f64) - 0.5,
                false => at,
            };
        Point::new(
            along(point.row, self.shape.rows, self.wrap.y()),
            along(point.col, self.shape.cols, self.wrap.x()),
        )
    }

    /// The copy of `point` across the seams that lies nearest to `near`.
    pub fn unwrapped_point(&self, point: Point, near: Point) -> Point {
        let along = |at: f64, near: f64, len: usize, wraps| match wraps {
            true => at + ((near - at) / len as f64).round_ties_even() * len as f64,
            false => at,
        };
        let row = along(point.row, near.row, self.shape.rows, self.wrap.y());
        Point::new(row, along(point.col, near.col, self.shape.cols, self.wrap.x()))
    }

    /// Refuses a point that lies off the grid, and moves one past a seam onto it.
    pub fn check_point(&self, given: Point) -> Result<Point> {
        let (point, Shape { rows, cols }) = (self.wrapped_point(given), self.shape);
        let is_inside = |at: f64, len: usize| (-0.5..=len as f64 - 0.5).contains(&at);
        if is_inside(point.row, rows) && is_inside(point.col, cols) {
            return Ok(point);
        }
        let Point { row, col } = given;
        let problem =
            format!("({row}, {col}) is outside the grid, which has {rows} rows and {cols} columns");
        Err(Error::bad_rule("the point", problem))
    }

    /// The unit vector of `step` on the map, out of a cell in this [line](Graph::line_of).
    pub(super) fn course(&self, step: Step, line: isize) -> EastNorth {
        if let Some(hex) = self.rules.hex {
            return hex.course(step, line);
        }
        let (east, north) = (f64::from(step.cols), -f64::from(step.rows));
        if step.rows == 0 || step.cols == 0 {
            return [east, north];
        }
        let (row_step, col_step) = self.rules.spacing.uniform().unwrap_or_else(|| {
            let size =
                |row: isize| self.cell_size(row.rem_euclid(self.shape.rows as isize) as usize);
            let (here, there) = (size(line), size(line + isize::from(step.rows)));
            ((here.0 + there.0) / 2.0, (here.1 + there.1) / 2.0)
        });
        let (east, north) = (east * col_step, north * row_step);
        let length = (north * north + east * east).sqrt();
        [east / length, north / length]
    }

    /// The length of a line, by the size of the cells at its middle.
    #[inline]
    pub fn line_length(&self, a: Point, b: Point) -> f64 {
        self.on_map(a, b).norm()
    }

    /// The vector from `a` to `b`, in lengths down and across the map.
    #[inline]
    pub(super) fn on_map(&self, a: Point, b: Point) -> Point {
        let (row_step, col_step) = self.rules.spacing.uniform().unwrap_or_else(|| {
            let (middle, rows) = (0.5 * (a.row + b.row), self.shape.rows);
            let size = |row| {
                self.cell_size(on_axis(row, rows, self.wrap.y()).unwrap_or(if row < 0 {
                    0
                } else {
                    rows - 1
                }))
            };
            let (above, below, share) =
                (size(floor(middle)), size(floor(middle) + 1), middle - floor(middle) as f64);
            (above.0 + share * (below.0 - above.0), above.1 + share * (below.1 - above.1))
        });
        Point::new((b.row - a.row) * row_step, (b.col - a.col) * col_step)
    }
}

/// `value.floor()` as an integer, without the library call that the baseline CPU needs for it.
#[inline(always)]
pub(super) fn floor(value: f64) -> isize {
    let truncated = value as isize;
    truncated - isize::from(truncated as f64 > value)
}
