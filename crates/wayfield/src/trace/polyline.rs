//! Polylines: their cost, and making them cheaper.
//!
//! Among walls alone a line is pulled taut. Otherwise straight legs replace the stretches that cost
//! no less, and the bends are moved for as long as that pays.

use super::funnel::pull_taut;
use super::straighten::longest;
use crate::base::{Cell, Monitor, Point, Result, Unwrapped, filled, push, report};
use crate::graph::{Graph, LinePricing, STEPS, Scheme, Step, Stepper};

/// Two sums of the same costs in different orders are within this ratio.
pub(super) const TIE: f64 = 1.0 + 1e-12;
/// The rounds of moving bends. More than these gain under 0.1% on real terrain.
const ROUNDS: usize = 3;
/// On slopes and in currents, a bend is moved only if its neighbours are so many cells apart. Closer
/// ones follow the ground cell by cell, and were placed by a search already.
const LEAST_MOVED_SPAN: f64 = 6.0;

/// The cells that the steps `codes` lead through from `start`.
pub(crate) fn cells_along(start: Cell, codes: &[u8]) -> Result<Vec<Unwrapped>> {
    let mut cells = filled((start.row as isize, start.col as isize), codes.len() + 1)?;
    for (at, &code) in codes.iter().enumerate() {
        let (rows, cols) = STEPS[usize::from(code % 16)];
        cells[at + 1] = (cells[at].0 + rows, cells[at].1 + cols);
    }
    Ok(cells)
}

/// The centres of `cells`. A knight's step whose line is forbidden becomes the two steps that it
/// stands for.
pub(super) fn centre_line(stepper: &Stepper, cells: &[Unwrapped]) -> Result<Vec<Point>> {
    let mut points = vec![Point::centre(cells[0])];
    for pair in cells.windows(2) {
        let step = Step::by((pair[1].0 - pair[0].0) as i8, (pair[1].1 - pair[0].1) as i8);
        let (from, to) = (Point::centre(pair[0]), Point::centre(pair[1]));
        if step.is_knight() && stepper.line_cost(from, to).is_infinite() {
            let (straight, diagonal) = step.legs();
            let [one, other] = [straight, diagonal].map(|leg| from + leg.vector());
            let cost = |between| polyline_cost(stepper, &[from, between, to]);
            push(&mut points, if cost(other) < cost(one) { other } else { one })?;
        }
        push(&mut points, to)?;
    }
    Ok(points)
}

/// The cost of a polyline, which is infinite if it is forbidden.
pub(super) fn polyline_cost(stepper: &Stepper, points: &[Point]) -> f64 {
    points.windows(2).map(|leg| stepper.line_cost(leg[0], leg[1])).sum()
}

/// A line that costs no more than that through the centres of `cells`, and is quick to find.
pub(crate) fn shortened(stepper: &Stepper, cells: &[Unwrapped]) -> Result<Vec<Point>> {
    match stepper.graph.properties.lines {
        LinePricing::Length => pull_taut(stepper, None, cells),
        _ => take_short_cuts(stepper, &centre_line(stepper, cells)?, TIE),
    }
}

/// `points` with fewer and better bends, at no greater cost.
pub(crate) fn improved(
    stepper: &Stepper,
    mut points: Vec<Point>,
    monitor: Option<&dyn Monitor>,
) -> Result<Vec<Point>> {
    if stepper.graph.properties.lines == LinePricing::Length {
        return Ok(points);
    }
    for _ in 0..ROUNDS {
        points = take_short_cuts(stepper, &points, TIE)?;
        move_bends(stepper, &mut points, monitor)?;
    }
    take_short_cuts(stepper, &points, TIE)
}

/// Some of `points`, joined by legs that are each about as long as can be while they cost at most
/// `ratio` times the stretch that they replace.
pub(super) fn take_short_cuts(
    stepper: &Stepper,
    points: &[Point],
    ratio: f64,
) -> Result<Vec<Point>> {
    let mut costs = filled(0.0, points.len() - 1)?;
    costs
        .iter_mut()
        .zip(points.windows(2))
        .for_each(|(cost, leg)| *cost = stepper.line_cost(leg[0], leg[1]));
    let (mut kept, mut at) = (vec![points[0]], 0);
    while at < costs.len() {
        let fits = |len: usize| {
            let stretch: f64 = costs[at..at + len].iter().sum();
            stepper.line_cost(points[at], points[at + len]) <= (stretch * ratio).min(f64::MAX)
        };
        let most = costs.len() - at;
        at += if at == 0 && fits(most) { most } else { longest(1, most, fits) };
        push(&mut kept, points[at])?;
    }
    Ok(kept)
}

/// Moves each bend to the nearest corner of a cell, and then by ever smaller amounts, wherever
/// that makes its two legs cheaper.
fn move_bends(
    stepper: &Stepper,
    points: &mut [Point],
    monitor: Option<&dyn Monitor>,
) -> Result<()> {
    let is_sampled = stepper.graph.properties.any_angle == Some(Scheme::Sampled);
    let mut since_report = 0.0;
    for at in 1..points.len().saturating_sub(1) {
        let (before, after) = (points[at - 1], points[at + 1]);
        let span = (after - before).norm();
        if is_sampled && span < LEAST_MOVED_SPAN {
            continue;
        }
        since_report += span + 1.0;
        if since_report > 256.0 {
            since_report = 0.0;
            report(monitor, 1.0)?;
        }
        let cost = |bend| stepper.line_cost(before, bend) + stepper.line_cost(bend, after);
        let mut best = (cost(points[at]), points[at]);
        let mut try_at = |place: &dyn Fn(Point) -> Point| {
            let moved = (cost(place(best.1)), place(best.1));
            best = if moved.0 * TIE < best.0 { moved } else { best };
        };
        try_at(&|bend| Point::new(bend.row.floor() + 0.5, bend.col.floor() + 0.5));
        let reach = span / 4.0;
        for amount in
            [4.0, 2.0, 1.0, 0.5, 0.25, 0.125, 0.0625].into_iter().filter(|&it| it <= reach.max(0.5))
        {
            for code in [0, 2, 4, 6] {
                try_at(&|bend| bend + Step::of(code).vector() * amount);
            }
        }
        points[at] = best.1;
    }
    Ok(())
}

/// The points of `line` on the grid itself. A leg that would not be the short way round a seam gets
/// more points. They lie where its price is cut into pieces anyway, so it costs the same.
pub(super) fn wrapped_line(graph: &Graph, line: &[Point]) -> Result<Vec<Point>> {
    let half = |len: usize, wraps| if wraps { len as f64 / 2.0 } else { f64::INFINITY };
    let most =
        Point::new(half(graph.shape.rows, graph.wrap.y()), half(graph.shape.cols, graph.wrap.x()));
    let stride = (most.row.min(most.col).ceil() - 2.0).max(1.0);
    let mut points = vec![graph.wrapped_point(line[0])];
    for leg in line.windows(2) {
        let span = leg[1] - leg[0];
        if span.row.abs() >= most.row - 1e-6 || span.col.abs() >= most.col - 1e-6 {
            let is_steep = span.row.abs() >= span.col.abs();
            let (first, whole) =
                if is_steep { (leg[0].row, span.row) } else { (leg[0].col, span.col) };
            let mut along =
                (first * whole.signum() + 1e-4).floor() + stride - first * whole.signum();
            while along < whole.abs() - 1e-4 {
                push(&mut points, graph.wrapped_point(leg[0] + span * (along / whole.abs())))?;
                along += stride;
            }
        }
        push(&mut points, graph.wrapped_point(leg[1]))?;
    }
    Ok(points)
}
