//! The polyline of an any-angle route, from the field that leads along it.
//!
//! A field gives two first guesses: the centres along its directions, and the path that follows its
//! headings. Each is then made cheaper. Among walls alone it is pulled taut. Otherwise straight legs
//! replace the stretches that cost no less, and the bends are moved for as long as that pays. A walk
//! gets switchbacks too.

use super::funnel::{add_point, pull_taut};
use super::heading::{Course, Surroundings};
use super::straighten::longest;
use super::switchbacks::add_switchbacks;
use crate::base::{Cell, Monitor, Point, Result, Unwrapped, filled, push, report};
use crate::graph::{Graph, LinePricing, Orientation, STEPS, Scheme, Step, Stepper};

/// Two sums of the same costs in different orders are within this ratio.
const TIE: f64 = 1.0 + 1e-12;
/// The rounds of moving bends. More than these gain under 0.1% on real terrain.
const ROUNDS: usize = 3;

/// The cells that the steps `codes` lead through from `start`.
pub(crate) fn cells_along(start: Cell, codes: &[u8]) -> Result<Vec<Unwrapped>> {
    let mut cells = filled((start.row as isize, start.col as isize), codes.len() + 1)?;
    for (at, &code) in codes.iter().enumerate() {
        let (rows, cols) = STEPS[usize::from(code % 16)];
        cells[at + 1] = (cells[at].0 + rows, cells[at].1 + cols);
    }
    Ok(cells)
}

/// The centres of `cells`.
pub(super) fn centres(cells: &[Unwrapped]) -> Result<Vec<Point>> {
    let mut points = filled(Point::default(), cells.len())?;
    points.iter_mut().zip(cells).for_each(|(point, &cell)| *point = Point::centre(cell));
    Ok(points)
}

/// A cheap line between the ends of the steps `codes` from `start`, in the order of travel. The
/// steps follow the directions of a field with these distances.
pub(crate) fn line_down_field(
    (stepper, orientation, monitor): (&Stepper, Orientation, Option<&dyn Monitor>),
    distance: impl Fn(Cell) -> f64,
    (start, codes): (Cell, &[u8]),
) -> Result<Vec<Point>> {
    let by_steps = cells_along(start, codes)?;
    let (first, last) = (by_steps[0], by_steps[codes.len()]);
    let by_headings = match orientation {
        Orientation::Backward => {
            follow_headings(stepper, orientation, distance, first, |at| at == last)?
        }
        Orientation::Forward => {
            follow_headings(stepper, orientation, distance, last, |at| at == first)?.map(
                |(mut cells, mut points)| {
                    cells.reverse();
                    points.reverse();
                    (cells, points)
                },
            )
        }
    };
    let cost = |points: &[Point]| {
        points.windows(2).map(|leg| stepper.line_cost(leg[0], leg[1])).sum::<f64>()
    };
    let improve = |cells: &[Unwrapped], mut points: Vec<Point>| {
        if stepper.graph.properties.lines == LinePricing::Length {
            return pull_taut(stepper, None, cells);
        }
        for round in 0..ROUNDS {
            points = take_short_cuts(stepper, &points, TIE)?;
            if round > 0 && stepper.graph.properties.any_angle == Some(Scheme::Sampled) {
                points = add_switchbacks(stepper, &points, monitor)?;
            }
            move_bends(stepper, &mut points, monitor)?;
        }
        take_short_cuts(stepper, &points, TIE)
    };
    let line = improve(&by_steps, centres(&by_steps)?)?;
    let other = by_headings.map(|(cells, points)| improve(&cells, points)).transpose()?;
    Ok(other.filter(|other| cost(other) * TIE < cost(&line)).unwrap_or(line))
}

/// The cells and the points on the way down a field's headings from one cell, if that leads to an
/// end without crossing a flat.
pub(crate) fn follow_headings(
    stepper: &Stepper,
    orientation: Orientation,
    distance: impl Fn(Cell) -> f64,
    mut at: Unwrapped,
    is_end: impl Fn(Unwrapped) -> bool,
) -> Result<Option<(Vec<Unwrapped>, Vec<Point>)>> {
    let (mut cells, mut points) = (vec![at], vec![Point::centre(at)]);
    while !is_end(at) {
        let Some(cell) = stepper.graph.wrapped(at) else { return Ok(None) };
        let around = Surroundings::new(stepper, orientation, cell, &distance);
        let Some(direction) = around.closest_step() else { return Ok(None) };
        let (centre, offset) = (Point::centre(at), points[points.len() - 1] - Point::centre(at));
        let (exit, step) = match around.course(direction) {
            Course::Along(line) => {
                // How far along the line the cell's edges are.
                let to_edge = |at: f64, by: f64| {
                    if by == 0.0 { f64::INFINITY } else { (0.5_f64.copysign(by) - at) / by }
                };
                let (rows, cols) = (to_edge(offset.row, line.row), to_edge(offset.col, line.col));
                let crossed = |to_edge: f64, by: f64| {
                    if to_edge <= rows.min(cols) + 1e-6 { by.signum() as i8 } else { 0 }
                };
                let step = Step::by(crossed(rows, line.row), crossed(cols, line.col));
                let exit = if step.is_diagonal() {
                    step.vector() * 0.5
                } else {
                    offset + line * rows.min(cols)
                };
                (exit, step)
            }
            Course::Into(step) => {
                add_point(&mut points, centre)?;
                (step.vector(), step)
            }
        };
        at = (at.0 + isize::from(step.rows), at.1 + isize::from(step.cols));
        push(&mut cells, at)?;
        add_point(&mut points, centre + exit)?;
    }
    add_point(&mut points, Point::centre(at))?;
    Ok(Some((cells, points)))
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
    for at in 1..points.len().saturating_sub(1) {
        if at.is_multiple_of(256) {
            report(monitor, 1.0)?;
        }
        let (before, after) = (points[at - 1], points[at + 1]);
        let cost = |bend| stepper.line_cost(before, bend) + stepper.line_cost(bend, after);
        let mut best = (cost(points[at]), points[at]);
        let mut try_at = |place: &dyn Fn(Point) -> Point| {
            let moved = (cost(place(best.1)), place(best.1));
            best = if moved.0 * TIE < best.0 { moved } else { best };
        };
        try_at(&|bend| Point::new(bend.row.floor() + 0.5, bend.col.floor() + 0.5));
        let reach = (after - before).norm() / 4.0;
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
