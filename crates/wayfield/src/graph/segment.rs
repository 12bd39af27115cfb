//! Straight lines between points: the cells that they cross, and what they cost.
//!
//! Each cell is a square of its cost. A line may touch a blocked cell, and on the edge between two
//! cells it pays for the cheaper. It passes between two blocked cells that meet at a corner only if
//! corners may be squeezed. Points may lie past the seams of a grid that wraps.

use super::current::{self, EastNorth};
use super::grid_graph::Graph;
use super::piece::Piece;
use super::properties::LinePricing;
use super::rules::Corners;
use super::stepper::Stepper;
use crate::base::{Cell, Error, Point, Result, Shape, Unwrapped, on_axis};

/// A line that passes within this many cells of a corner or an edge touches it.
const TOUCH: f64 = 1e-9;

impl Stepper<'_> {
    /// Whether the line from `a` to `b` crosses no blocked cell.
    pub fn is_in_line_of_sight(&self, a: Point, b: Point) -> bool {
        let nearest = |point: Point| (floor(point.row + 0.5), floor(point.col + 0.5));
        match self.graph.hex() {
            Some(hex) => self.is_in_hex_sight(hex, nearest(a), nearest(b)),
            None => self.cross(a, b, |_, _| {}),
        }
    }

    /// The cost of travelling straight from `a` to `b`, which is infinite if that is forbidden.
    pub fn line_cost(&self, a: Point, b: Point) -> f64 {
        let mut sum = 0.0;
        self.price_line(a, b, |_, cost| sum += cost).map_or(f64::INFINITY, |_| sum)
    }

    /// Calls `pay` with each cell that the line crosses, in order, and the cost within it. A cell
    /// may come twice in a row. It returns the line's length, unless the line is forbidden.
    ///
    /// Where slopes or the sizes of cells matter, the line is cut wherever it crosses a row of
    /// centres, or a column if it runs more across than down. Each piece is then priced as a step
    /// is, so a line between two neighbours' centres costs just what their step does.
    #[inline(always)]
    pub fn price_line(
        &self,
        a: Point,
        b: Point,
        mut pay: impl FnMut(Unwrapped, f64),
    ) -> Option<f64> {
        let graph = self.graph;
        if graph.properties.lines != LinePricing::Pieces {
            let length = graph.line_length(a, b);
            let effort = length / graph.rules.speed.unwrap_or(1.0);
            return self.cross(a, b, |cell, cost| pay(cell, cost * effort)).then_some(length);
        }
        let is_steep = (b.row - a.row).abs() >= (b.col - a.col).abs();
        let (first, last) = if is_steep { (a.row, b.row) } else { (a.col, b.col) };
        let sign = (last - first).signum();
        // No piece is so short that its slope would be mostly rounding.
        let (mut cut, end) = ((sign * first + 1e-4).floor() + 1.0, sign * last - 1e-4);
        let (mut from, mut total) = (self.station(a), 0.0);
        loop {
            let to =
                if cut < end { a + (b - a) * ((sign * cut - first) / (last - first)) } else { b };
            let to = self.station(to);
            total += self.price_between(from, to, &mut pay)?;
            if cut >= end {
                return Some(total);
            }
            (from, cut) = (to, cut + 1.0);
        }
    }

    /// Prices one piece of a line as [`Self::price_line`] does.
    #[inline(always)]
    fn price_between(
        &self,
        from: Station,
        to: Station,
        pay: &mut impl FnMut(Unwrapped, f64),
    ) -> Option<f64> {
        let (graph, span) = (self.graph, self.graph.on_map(from.point, to.point));
        // At a pole a piece may have no length, and it then runs along its row.
        let length = span.norm();
        let unit = if length > 0.0 {
            span * (1.0 / length)
        } else {
            Point::new(0.0, (to.point.col - from.point.col).signum())
        };
        let (course, current) = ([unit.col, -unit.row], current::mean(from.current, to.current));
        let piece = Piece {
            length,
            rise: to.height - from.height,
            course,
            current,
            charge: 1.0,
            on_foot: 0.0,
        };
        let effort = Some(graph.price_piece(piece)).filter(|it| it.is_finite())?;
        let on_foot = graph
            .layers
            .on_foot
            .as_ref()
            .map(|_| graph.price_piece(Piece { on_foot: 1.0, ..piece }).min(f64::MAX));
        let is_on_foot = |cell| graph.wrapped(cell).is_some_and(|cell| self.is_on_foot(cell));
        let visit = |cell, cost: f64| {
            pay(cell, cost * on_foot.filter(|_| is_on_foot(cell)).unwrap_or(effort))
        };
        self.cross(from.point, to.point, visit).then_some(length)
    }

    /// Calls `visit` with each cell that the line crosses, and the cell's cost times its share of
    /// the line. It stops, and returns false, where the line is blocked.
    #[inline(always)]
    fn cross(&self, a: Point, b: Point, mut visit: impl FnMut(Unwrapped, f64)) -> bool {
        if self.is_pinch(a) || self.is_pinch(b) {
            return false;
        }
        let (mut rows, mut cols) = (Crossings::new(a.row, b.row), Crossings::new(a.col, b.col));
        let touch = TOUCH / (b.row - a.row).abs().max((b.col - a.col).abs()).max(1.0);
        let (mut done, mut last) = (0.0, None::<Unwrapped>);
        loop {
            let mut cell = (rows.index, cols.index);
            let mut cost = self.cost_at(cell);
            if rows.is_on_edge || cols.is_on_edge {
                let other =
                    (cell.0 - isize::from(rows.is_on_edge), cell.1 - isize::from(cols.is_on_edge));
                let other_cost = self.cost_at(other);
                (cell, cost) = if other_cost < cost { (other, other_cost) } else { (cell, cost) };
            }
            let is_squeezed = |last: Unwrapped| {
                last.0 != cell.0
                    && last.1 != cell.1
                    && self.is_shut([(last.0, cell.1), (cell.0, last.1)])
            };
            if cost == f64::INFINITY || last.replace(cell).is_some_and(is_squeezed) {
                return false;
            }
            let exit = if rows.next < cols.next { rows.next } else { cols.next };
            if exit >= 1.0 - touch {
                visit(cell, cost * (1.0 - done));
                return true;
            }
            visit(cell, cost * (exit - done));
            done = exit;
            rows.pass(exit + touch);
            cols.pass(exit + touch);
        }
    }

    /// The first and the last column of the open cells in a row around an open cell, within `bounds`.
    pub fn open_run(&self, (row, col): Unwrapped, bounds: (isize, isize)) -> (isize, isize) {
        let Some(cell) = self.graph.wrapped((row, col)) else { return (col, col) };
        let (cols, mut open) = (self.graph.shape.cols as isize, [0; 64]);
        let [first, last] = [(-1, bounds.0), (1, bounds.1)].map(|(sign, bound)| {
            let mut end = col;
            while end != bound {
                // The next cells, up to the bound or the seam.
                let next = (end + sign).rem_euclid(cols);
                let len =
                    (bound - end).abs().min(if sign > 0 { cols - next } else { next + 1 }).min(64);
                let (open, first) =
                    (&mut open[..len as usize], if sign > 0 { next } else { next + 1 - len });
                self.mark_open(cell.row * cols as usize + first as usize, open);
                if open.contains(&0) {
                    let is_open = |&&open: &&u8| open != 0;
                    let count = if sign > 0 {
                        open.iter().take_while(is_open).count()
                    } else {
                        open.iter().rev().take_while(is_open).count()
                    };
                    return end + sign * count as isize;
                }
                end += sign * len;
            }
            end
        });
        (first, last)
    }

    /// The cost of a cell, which is infinite if it is blocked or off the grid.
    #[inline(always)]
    fn cost_at(&self, cell: Unwrapped) -> f64 {
        self.graph.wrapped(cell).map_or(f64::INFINITY, |cell| self.values(cell).cost)
    }

    /// Whether two cells that meet at a corner stop a line from passing between them.
    fn is_shut(&self, cells: [Unwrapped; 2]) -> bool {
        self.graph.properties.corners != Some(Corners::Squeeze)
            && cells.iter().all(|&cell| self.cost_at(cell) == f64::INFINITY)
    }

    /// Whether `point` is a corner that no line may pass. None may end there either, or the next
    /// one could go on from the other side.
    #[inline(always)]
    fn is_pinch(&self, point: Point) -> bool {
        let (rows, cols) =
            (Crossings::new(point.row, point.row), Crossings::new(point.col, point.col));
        let (row, col) = (rows.index, cols.index);
        (rows.is_on_edge && cols.is_on_edge)
            && (self.is_shut([(row, col), (row - 1, col - 1)])
                || self.is_shut([(row - 1, col), (row, col - 1)]))
    }

    #[inline]
    fn station(&self, point: Point) -> Station {
        let height =
            self.height.as_ref().map_or(0.0, |it| self.interpolate(point, |at| it.value(at)));
        let parts = self.extras.as_ref().and_then(|it| it.current.as_ref());
        let current = parts.map_or([0.0; 2], |parts| {
            parts.each_ref().map(|it| self.interpolate(point, |at| it.value(at)))
        });
        Station { point, height, current }
    }

    /// A layer's value at `point`, from those of the four centres around it that have one.
    #[inline(always)]
    fn interpolate(&self, point: Point, value_at: impl Fn(usize) -> f64) -> f64 {
        let (mut sum, mut weights) = (0.0, 0.0);
        for (cell, weight) in centres_around(point).filter(|it| it.1 > 0.0) {
            let value = self.graph.wrapped(cell).map(|cell| value_at(self.graph.shape.index(cell)));
            if let Some(value) = value.filter(|value| !value.is_nan()) {
                (sum, weights) = (sum + weight * value, weights + weight);
            }
        }
        sum / weights
    }
}

/// An end of a piece of a line.
#[derive(Clone, Copy)]
struct Station {
    point: Point,
    height: f64,
    current: EastNorth,
}

/// The four cells whose centres surround `point`, with their weights for bilinear interpolation.
#[inline(always)]
fn centres_around(point: Point) -> impl Iterator<Item = (Unwrapped, f64)> {
    let (row, col) = (floor(point.row), floor(point.col));
    let (down, across) = (point.row - row as f64, point.col - col as f64);
    let cells = [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)];
    let (up, back) = (1.0 - down, 1.0 - across);
    cells.into_iter().zip([up * back, up * across, down * back, down * across])
}

/// `value.floor()` as an integer, without the library call that the baseline CPU needs for it.
#[inline(always)]
fn floor(value: f64) -> isize {
    let truncated = value as isize;
    truncated - isize::from(truncated as f64 > value)
}

/// Where a line crosses the edges between rows, or between columns.
struct Crossings {
    /// The row or column that the line is in.
    index: isize,
    /// Whether the line runs along the edge between that one and the one before.
    is_on_edge: bool,
    /// The share of the line at which it next crosses an edge.
    next: f64,
    /// 1 or -1, as the line runs to higher or lower indices.
    sign: isize,
    start: f64,
    share_per_cell: f64,
}

impl Crossings {
    #[inline(always)]
    fn new(start: f64, end: f64) -> Self {
        let is_still = (end - start).abs() <= TOUCH;
        let sign = if is_still || end > start { 1 } else { -1 };
        let index = floor(start + 0.5 + sign as f64 * TOUCH);
        let is_on_edge = is_still && index != floor(start + 0.5 - TOUCH);
        let share_per_cell = 1.0 / (end - start);
        let mut crossings =
            Self { index, is_on_edge, next: f64::INFINITY, sign, start, share_per_cell };
        if !is_still {
            crossings.aim();
        }
        crossings
    }

    #[inline(always)]
    fn aim(&mut self) {
        self.next = (self.index as f64 + 0.5 * self.sign as f64 - self.start) * self.share_per_cell;
    }

    /// Moves on to the next row or column, if the line enters it by the share `done`.
    #[inline(always)]
    fn pass(&mut self, done: f64) {
        if self.next <= done {
            self.index += self.sign;
            self.aim();
        }
    }
}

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

    /// The length of a line, by the size of the cells at its middle.
    #[inline]
    pub fn line_length(&self, a: Point, b: Point) -> f64 {
        self.on_map(a, b).norm()
    }

    /// The vector from `a` to `b`, in lengths down and across the map.
    #[inline]
    fn on_map(&self, a: Point, b: Point) -> Point {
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
