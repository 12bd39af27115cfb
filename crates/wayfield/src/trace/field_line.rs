//! The polyline of an any-angle route, from the field that leads along it.
//!
//! Where all directions cost alike, a field gives two first guesses: the centres along its
//! directions, and the path that follows its headings. On slopes and in currents both stray onto dear
//! ground, so a [beam search](super::beam) gives the guess. Each is then [`improved`].

use super::beam::Beam;
use super::funnel::{add_point, pull_taut};
use super::heading::{Course, Surroundings};
use super::polyline::{TIE, cells_along, improved, polyline_cost, shortened};
use crate::base::{Cell, Monitor, Point, Result, Unwrapped, push};
use crate::graph::{LinePricing, Orientation, Scheme, Step, Stepper};

/// A field to trace lines in.
#[derive(Clone, Copy)]
pub(crate) struct LineField<'f> {
    pub stepper: &'f Stepper<'f>,
    pub orientation: Orientation,
    pub distance: &'f dyn Fn(Cell) -> f64,
    pub monitor: Option<&'f dyn Monitor>,
}

impl LineField<'_> {
    /// A cheap line in place of the steps `codes` from `start`, which follow the field's directions.
    /// Both are in the order of travel. At its lower end, the line may stop at any cell that `is_end`.
    pub fn line(
        &self,
        (start, codes): (Cell, &[u8]),
        is_end: &dyn Fn(Cell) -> bool,
    ) -> Result<Vec<Point>> {
        let Self { stepper, orientation, distance, monitor } = *self;
        let by_steps = cells_along(start, codes)?;
        let (mut top, mut bottom) = (by_steps[0], by_steps[codes.len()]);
        if orientation == Orientation::Forward {
            (top, bottom) = (bottom, top);
        }
        let in_order = |mut points: Vec<Point>| {
            if orientation == Orientation::Forward {
                points.reverse();
            }
            points
        };
        let is_sampled = stepper.graph.properties.any_angle == Some(Scheme::Sampled);
        let guess = if is_sampled {
            let beam = Beam { stepper, orientation, distance, monitor, is_end };
            beam.search(top, bottom, codes.len())?
        } else {
            match self.follow_headings(top, |at| at == bottom)? {
                Some((cells, _)) if stepper.graph.properties.lines == LinePricing::Length => {
                    Some(pull_taut(stepper, None, &cells)?)
                }
                found => found.map(|(_, points)| points),
            }
        };
        let guess = guess.map(|it| improved(stepper, in_order(it), monitor)).transpose()?;
        // The rest of the way counts too, where the two lines end at different cells.
        let total = |line: &[Point]| {
            let end = line[if orientation == Orientation::Forward { 0 } else { line.len() - 1 }];
            let rest = |cell| stepper.graph.wrapped(cell).map_or(0.0, distance);
            polyline_cost(stepper, line) + (rest(end.nearest_centre()) - rest(bottom))
        };
        let line = shortened(stepper, &by_steps)?;
        Ok(match guess {
            Some(guess) if is_sampled && total(&guess) < total(&line) => guess,
            _ => {
                let line = improved(stepper, line, monitor)?;
                guess.filter(|it| total(it) * TIE < total(&line)).unwrap_or(line)
            }
        })
    }

    /// The cells and the points on the way down a field's headings from one cell, if that leads to an
    /// end without crossing a flat.
    pub fn follow_headings(
        &self,
        mut at: Unwrapped,
        is_end: impl Fn(Unwrapped) -> bool,
    ) -> Result<Option<(Vec<Unwrapped>, Vec<Point>)>> {
        let Self { stepper, orientation, distance, .. } = *self;
        let (mut cells, mut points) = (vec![at], vec![Point::centre(at)]);
        while !is_end(at) {
            let Some(cell) = stepper.graph.wrapped(at) else { return Ok(None) };
            let around = Surroundings::new(stepper, orientation, cell, distance);
            let Some(direction) = around.closest_step() else { return Ok(None) };
            let (centre, offset) =
                (Point::centre(at), points[points.len() - 1] - Point::centre(at));
            let (exit, step) = match around.course(direction) {
                Course::Along(line) => {
                    // How far along the line the cell's edges are.
                    let to_edge = |at: f64, by: f64| {
                        if by == 0.0 { f64::INFINITY } else { (0.5_f64.copysign(by) - at) / by }
                    };
                    let (rows, cols) =
                        (to_edge(offset.row, line.row), to_edge(offset.col, line.col));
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
}
