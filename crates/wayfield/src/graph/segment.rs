//! Straight lines between points: the cells that they cross, and what they cost.
//!
//! Each cell is a square of its cost. A line may touch a blocked cell, and on the edge between two
//! cells it pays for the cheaper. It passes between two blocked cells that meet at a corner only if
//! corners may be squeezed. Points may lie past the seams of a grid that wraps.

use super::crossings::{Crossings, TOUCH};
use super::cycling;
use super::hex_sight::is_in_hex_sight;
use super::line_part::LinePart;
use super::pace::{EastNorth, Stretch, mean_current};
use super::points::floor;
use super::properties::LinePricing;
use super::rules::Corners;
use super::step::Step;
use super::stepper::Stepper;
use crate::base::{Cell, Point, Unwrapped};

impl Stepper<'_> {
    /// Whether the line from `a` to `b` crosses no blocked cell.
    pub fn is_in_line_of_sight(&self, a: Point, b: Point) -> bool {
        self.is_in_sight_past(a, b, &[])
    }

    /// The same, as if the `clear` cells were open.
    pub fn is_in_sight_past(&self, a: Point, b: Point, clear: &[Cell]) -> bool {
        let is_open =
            |at| self.graph.wrapped(at).is_some_and(|it| self.is_open(it) || clear.contains(&it));
        let cost_at = |at| if is_open(at) { 1.0 } else { f64::INFINITY };
        match self.graph.hex() {
            Some(hex) => is_in_hex_sight(hex, a.nearest_centre(), b.nearest_centre(), is_open),
            None => self.cross_at_costs(a, b, cost_at, |_, _| {}),
        }
    }

    /// The cost of travelling straight from `a` to `b`, which is infinite if that is forbidden.
    pub fn line_cost(&self, a: Point, b: Point) -> f64 {
        if self.keeps_clearance(a, b) { self.cost_without_clearance(a, b) } else { f64::INFINITY }
    }

    /// The same, however near to the walls the line runs.
    pub fn cost_without_clearance(&self, a: Point, b: Point) -> f64 {
        let mut sum = 0.0;
        self.price_line(a, b, |_, cost| sum += cost).map_or(f64::INFINITY, |_| sum)
    }

    /// Calls `pay` with each cell that the line crosses, in order, and the cost within it. A cell
    /// may come twice in a row. It returns the line's length, unless the line is forbidden.
    ///
    /// Where slopes or the sizes of cells matter, the line is cut wherever it crosses a row of
    /// centres, or a column if it runs more across than down. Each part is then priced as a step
    /// is, so a line between two neighbours' centres costs just what their step does.
    #[inline(always)]
    pub fn price_line(
        &self,
        a: Point,
        b: Point,
        mut pay: impl FnMut(Unwrapped, f64),
    ) -> Option<f64> {
        let graph = self.graph;
        if graph.properties.lines != LinePricing::Parts {
            let length = graph.line_length(a, b);
            let time = length / graph.rules.speed.unwrap_or(1.0);
            return self.cross(a, b, |cell, cost| pay(cell, cost * time)).then_some(length);
        }
        let is_steep = (b.row - a.row).abs() >= (b.col - a.col).abs();
        let (first, last) = if is_steep { (a.row, b.row) } else { (a.col, b.col) };
        let sign = (last - first).signum();
        // No part is so short that its slope would be mostly rounding.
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

    /// Prices one part of a line as [`Self::price_line`] does.
    #[inline(always)]
    fn price_between(
        &self,
        from: Station,
        to: Station,
        pay: &mut impl FnMut(Unwrapped, f64),
    ) -> Option<f64> {
        let (graph, span) = (self.graph, self.graph.on_map(from.point, to.point));
        // At a pole a part may have no length, and it then runs along its row.
        let length = span.norm();
        let unit = if length > 0.0 {
            span * (1.0 / length)
        } else {
            Point::new(0.0, (to.point.col - from.point.col).signum())
        };
        let (course, current) = ([unit.col, -unit.row], mean_current(from.current, to.current));
        let mut stretch = Stretch { length, rise: to.height - from.height, course, current };
        let price = |stretch, on_foot| graph.price_part(LinePart { stretch, charge: 1.0, on_foot });
        let mut time = price(stretch, 0.0);
        if time.is_infinite() {
            // At the very edge of a rule, rounding must not forbid the line of a step that is allowed.
            stretch = self.measured_as_step(stretch, from.point, to.point)?;
            time = Some(price(stretch, 0.0)).filter(|it| it.is_finite())?;
        }
        let on_foot = graph.layers.on_foot.as_ref().map(|_| price(stretch, 1.0).min(f64::MAX));
        let is_on_foot = |cell| graph.wrapped(cell).is_some_and(|cell| self.is_on_foot(cell));
        let visit = |cell, cost: f64| {
            let part = cost * on_foot.filter(|_| is_on_foot(cell)).unwrap_or(time);
            pay(
                cell,
                if graph.layers.by_bicycle.is_some() {
                    self.cycled(cell, part, stretch)
                } else {
                    part
                },
            )
        };
        self.cross(from.point, to.point, visit).then_some(length)
    }

    /// What the `part` of a `stretch` that lies in `cell` costs, if the slope matters to a bicycle there.
    #[inline(never)]
    fn cycled(&self, cell: Unwrapped, part: f64, stretch: Stretch) -> f64 {
        let cell = self.graph.wrapped(cell).filter(|&cell| part > 0.0 && self.is_by_bicycle(cell));
        let Some(cost) = cell.map(|cell| self.values(cell).cost) else { return part };
        let share = part / (cost * stretch.length);
        cycling::with_slope(part, (share, cost), stretch.length, stretch.rise).min(f64::MAX)
    }

    /// `stretch` with the very length and course of a step, if it joins the centres of two neighbours.
    #[cold]
    fn measured_as_step(&self, stretch: Stretch, from: Point, to: Point) -> Option<Stretch> {
        let (first, last) = (from.nearest_centre(), to.nearest_centre());
        let are_centres = [from, to] == [first, last].map(Point::centre) && first != last;
        let row = self.graph.wrapped(first).filter(|_| are_centres)?.row;
        let step = Step::by((last.0 - first.0) as i8, (last.1 - first.1) as i8);
        let (length, course) =
            (self.graph.step_length(step, row), self.graph.course(step, row as isize));
        Some(Stretch { length, course, ..stretch })
    }

    /// Calls `visit` with each cell that the line crosses, and the cell's cost times its share of
    /// the line. It stops, and returns false, where the line is blocked.
    #[inline(always)]
    fn cross(&self, a: Point, b: Point, visit: impl FnMut(Unwrapped, f64)) -> bool {
        self.cross_at_costs(
            a,
            b,
            #[inline(always)]
            |cell| self.cost_at(cell),
            visit,
        )
    }

    /// The same, where `cost_at` gives the cost of each cell.
    #[inline(always)]
    fn cross_at_costs(
        &self,
        a: Point,
        b: Point,
        cost_at: impl Fn(Unwrapped) -> f64 + Copy,
        mut visit: impl FnMut(Unwrapped, f64),
    ) -> bool {
        if self.is_pinch(a, cost_at) || self.is_pinch(b, cost_at) {
            return false;
        }
        let (mut rows, mut cols) = (Crossings::new(a.row, b.row), Crossings::new(a.col, b.col));
        let touch = TOUCH / (b.row - a.row).abs().max((b.col - a.col).abs()).max(1.0);
        let (mut done, mut last) = (0.0, None::<Unwrapped>);
        loop {
            let mut cell = (rows.index, cols.index);
            let mut cost = cost_at(cell);
            if rows.is_on_edge || cols.is_on_edge {
                let other =
                    (cell.0 - isize::from(rows.is_on_edge), cell.1 - isize::from(cols.is_on_edge));
                let other_cost = cost_at(other);
                (cell, cost) = if other_cost < cost { (other, other_cost) } else { (cell, cost) };
            }
            let is_squeezed = |last: Unwrapped| {
                last.0 != cell.0
                    && last.1 != cell.1
                    && self.is_shut([(last.0, cell.1), (cell.0, last.1)], cost_at)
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
    fn is_shut(&self, cells: [Unwrapped; 2], cost_at: impl Fn(Unwrapped) -> f64 + Copy) -> bool {
        self.graph.properties.corners != Some(Corners::Squeeze)
            && cells.iter().all(|&cell| cost_at(cell) == f64::INFINITY)
    }

    /// Whether `point` is a corner that no line may pass. None may end there either, or the next
    /// one could go on from the other side.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn is_pinch(&self, point: Point, cost_at: impl Fn(Unwrapped) -> f64 + Copy) -> bool {
        let (rows, cols) =
            (Crossings::new(point.row, point.row), Crossings::new(point.col, point.col));
        let (row, col) = (rows.index, cols.index);
        (rows.is_on_edge && cols.is_on_edge)
            && (self.is_shut([(row, col), (row - 1, col - 1)], cost_at)
                || self.is_shut([(row - 1, col), (row, col - 1)], cost_at))
    }

    #[inline]
    fn station(&self, point: Point) -> Station {
        let parts = self.optional_layers.as_ref().and_then(|it| it.current.as_ref());
        let current = parts.map_or([0.0; 2], |parts| {
            parts.each_ref().map(|it| self.interpolate(point, |at| it.value(at)))
        });
        Station { point, height: self.height_at(point), current }
    }

    #[inline]
    pub(super) fn height_at(&self, point: Point) -> f64 {
        self.height.as_ref().map_or(0.0, |it| self.interpolate(point, |at| it.value(at)))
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

/// An end of a part of a line.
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
