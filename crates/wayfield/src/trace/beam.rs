//! A beam search down an any-angle field, where the cost depends on the direction.
//!
//! A field reaches each centre from a point between two neighbours. A route that went on from one of
//! those neighbours instead would climb or drop to it, which on a steep slope can cost more than all
//! the rest. So this search goes on from that very point, through the wedges of the cell that it lies
//! in. It ranks its lines by their true cost so far, plus the field's distance at their ends.

use crate::base::{Cell, Monitor, Point, Result, Unwrapped, push, report, sort_few_stably};
use crate::graph::{Orientation, Step, Stepper, Wedge};
use crate::solve::LINE_RADIUS;

/// How many lines are followed at once. The next width is tried if the best line is too dear.
const WIDTHS: [usize; 3] = [1, 4, 12];
/// A line is good enough if it costs at most this many times what the field says.
const GOOD_ENOUGH: f64 = 1.015;
/// Lines that end within so many cells of a better one are dropped, to keep the beam varied.
const LEAST_GAP: f64 = 0.2;
/// Switchbacks take at most this many legs for each step down the field's directions.
const MOST_LEGS_PER_STEP: usize = 16;

pub(super) struct Beam<'b> {
    pub stepper: &'b Stepper<'b>,
    pub orientation: Orientation,
    pub distance: &'b dyn Fn(Cell) -> f64,
    pub monitor: Option<&'b dyn Monitor>,
    pub is_end: &'b dyn Fn(Cell) -> bool,
}

/// The end of a line from the top.
#[derive(Clone, Copy)]
struct Tip {
    point: Point,
    cost: f64,
    /// The field's distance there.
    rest: f64,
    /// The index of the tip that it goes on from.
    previous: usize,
}

impl Tip {
    fn total(&self) -> f64 {
        self.cost + self.rest
    }
}

impl Beam<'_> {
    /// A line from `top` down to `bottom` or another end, if one is found. The field's directions
    /// lead there in so many `steps`.
    pub fn search(
        &self,
        top: Unwrapped,
        bottom: Unwrapped,
        steps: usize,
    ) -> Result<Option<Vec<Point>>> {
        // Distances count from the bottom's, which a start value or a link may have made huge.
        let field = Relative { beam: self, base: self.at(bottom) };
        let (mut least, mut best) = (f64::INFINITY, None);
        for width in WIDTHS {
            if let Some((total, line)) =
                field.descend([top, bottom], width, MOST_LEGS_PER_STEP * (steps + 1))?
                && total < least
            {
                (least, best) = (total, Some(line));
            }
            if least <= GOOD_ENOUGH * field.at(top) {
                break;
            }
        }
        Ok(best)
    }

    fn at(&self, cell: Unwrapped) -> f64 {
        self.stepper.graph.wrapped(cell).map_or(f64::INFINITY, self.distance)
    }
}

/// The field of a beam, less `base`.
struct Relative<'r> {
    beam: &'r Beam<'r>,
    base: f64,
}

impl Relative<'_> {
    fn at(&self, cell: Unwrapped) -> f64 {
        self.beam.at(cell) - self.base
    }

    /// The best line that a beam of this `width` finds in so many `rounds`, and its total.
    fn descend(
        &self,
        [top, bottom]: [Unwrapped; 2],
        width: usize,
        rounds: usize,
    ) -> Result<Option<(f64, Vec<Point>)>> {
        let first = Tip { point: Point::centre(top), cost: 0.0, rest: self.at(top), previous: 0 };
        let (mut tips, mut beam, mut onward) = (vec![first], 0..1, Vec::new());
        let mut best = Tip { cost: f64::INFINITY, ..first };
        for round in 1..=rounds {
            for index in beam {
                let (tip, centre) = (tips[index], tips[index].point.nearest_centre());
                let is_end = |&cell: &Unwrapped| {
                    self.at(cell) < first.rest
                        && self.beam.stepper.graph.wrapped(cell).is_some_and(self.beam.is_end)
                };
                // Near a source, the field's distances are those of straight lines from it.
                let is_near = (tip.point - Point::centre(bottom)).norm() <= LINE_RADIUS as f64;
                let around = (0..9).map(|at| (centre.0 + at / 3 - 1, centre.1 + at % 3 - 1));
                for end in around.filter(is_end).chain(is_near.then_some(bottom)) {
                    let last = self.extended((tip, index), Point::centre(end), self.at(end));
                    best = if last.total() < best.total() { last } else { best };
                }
                onward.extend(
                    (0..8).filter_map(|code| self.through_wedge((tip, index), centre, code)),
                );
            }
            sort_few_stably(&mut onward, |a: &Tip, b| a.total().total_cmp(&b.total()));
            let start = tips.len();
            for tip in onward.drain(..).take_while(|tip| tip.cost < best.total()) {
                let is_apart = |other: &Tip| (other.point - tip.point).norm() >= LEAST_GAP;
                if tips.len() - start < width && tips[start..].iter().all(is_apart) {
                    push(&mut tips, tip)?;
                }
            }
            beam = start..tips.len();
            if beam.is_empty() {
                break;
            }
            if round.is_multiple_of(64) {
                report(self.beam.monitor, 1.0)?;
            }
        }
        let (mut line, mut tip) = (vec![best.point], best);
        while best.cost.is_finite() && tip.previous > 0 {
            tip = tips[tip.previous];
            push(&mut line, tip.point)?;
        }
        push(&mut line, first.point)?;
        line.dedup();
        line.reverse();
        Ok(best.cost.is_finite().then(|| (best.total(), line)))
    }

    /// The best way on from a tip, to the neighbour of `centre` with this `code` or into the wedge
    /// after it. The field's distance must fall.
    fn through_wedge(&self, from: (Tip, usize), centre: Unwrapped, code: u8) -> Option<Tip> {
        let (tip, wedge, middle) = (from.0, Wedge::after(code), Point::centre(centre));
        let at = |step: Step| {
            self.at((centre.0 + isize::from(step.rows), centre.1 + isize::from(step.cols)))
        };
        let (a, b) = (at(wedge.straight), at(wedge.diagonal));
        let is_crossed = (a + b).is_finite() && a.min(b) < tip.rest;
        let samples = is_crossed.then(|| {
            self.beam.stepper.samples_from((tip.point, middle), wedge, self.beam.orientation)
        });
        let inside =
            samples.into_iter().flatten().map(|t| (wedge.vector(t), (1.0 - t) * a + t * b));
        let ends = inside
            .chain([(Step::of(code).vector(), at(Step::of(code)))])
            .filter(|end| end.1 < tip.rest);
        let tips = ends.map(|(offset, rest)| self.extended(from, middle + offset, rest));
        tips.filter(|it| it.cost.is_finite()).min_by(|a, b| a.total().total_cmp(&b.total()))
    }

    fn extended(&self, (tip, previous): (Tip, usize), point: Point, rest: f64) -> Tip {
        let leg = match self.beam.orientation {
            _ if point == tip.point => 0.0,
            Orientation::Forward => self.beam.stepper.line_cost(point, tip.point),
            Orientation::Backward => self.beam.stepper.line_cost(tip.point, point),
        };
        Tip { point, cost: tip.cost + leg, rest, previous }
    }
}
