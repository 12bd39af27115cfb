//! The passes that multiply charges by lengths, or by the seconds that those take.

use super::passes::{Passes, PlacedStep, on_grid, times};
use crate::graph::pace::{Pace, SlopePace};
use crate::graph::rules::{Walk, WalkTable};
use crate::graph::{current, formula};
use crate::tile::{Lane, TileBuffer};

/// Up to this many rows, a vector pass for each row of a walk's table is faster than a binary
/// search for each cell.
const SHORT_TABLE: usize = 64;

impl<T: Lane, const N: usize> Passes<'_, T, N> {
    /// Multiplies the charges in `plane` by the step's length or seconds.
    pub fn times_effort(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        second_half: &mut TileBuffer<T, N>,
        reals: &mut [TileBuffer<f64, N>; 4],
    ) {
        match &self.graph.pace {
            Pace::Slope(pace) if self.graph.is_halved(placed.step) => {
                let [lengths, middles, spare @ ..] = reals;
                let (halves, middles) =
                    (self.lengths(placed, 2.0, lengths), self.middles(placed, middles));
                let ([from, to], second) = (self.heights(placed), second_half.cells_mut());
                second.copy_from_slice(plane);
                self.on_slope(plane, pace, [halves, from, middles], spare);
                self.on_slope(second, pace, [halves, middles, to], spare);
                self.pass(plane, [second], [], |first: T, [second], []| {
                    T::from_f64(first.into() + second.into())
                });
            }
            _ => self.times_whole_effort(plane, placed, reals),
        }
    }

    /// Does the same for a step that is not taken in halves.
    pub fn times_whole_effort(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        [lengths, _, spare @ ..]: &mut [TileBuffer<f64, N>; 4],
    ) {
        match &self.graph.pace {
            Pace::Even(speed) => {
                let efforts = self.lengths(placed, *speed, lengths);
                self.pass(plane, [], [efforts], |charge, [], [effort]| times(charge, effort));
            }
            Pace::Current(speed) => {
                self.afloat(plane, placed, *speed, self.lengths(placed, 1.0, lengths), spare);
            }
            Pace::Slope(pace) => {
                let [from, to] = self.heights(placed);
                self.on_slope(plane, pace, [self.lengths(placed, 1.0, lengths), from, to], spare);
            }
        }
    }

    /// Multiplies charges by the seconds for `slopes`: lengths, and the heights at both their ends.
    ///
    /// A formula with `exp` takes two passes. In one, the chain of dependent operations is too long
    /// for the CPU to overlap.
    fn on_slope(
        &self,
        plane: &mut [T],
        pace: &SlopePace,
        slopes: [&[f64]; 3],
        spare: &mut [TileBuffer<f64, N>; 2],
    ) {
        let lengths = slopes[0];
        match pace {
            SlopePace::Walk(Walk::Langmuir) => {
                self.pass(plane, [], slopes, |charge, [], [length, a, b]| {
                    times(charge, formula::seconds(Walk::Langmuir, length, b - a))
                });
            }
            SlopePace::Walk(Walk::Tobler) => {
                let exponents = spare[0].cells_mut();
                self.pass(exponents, [], slopes, |_, [], [length, a, b]| {
                    formula::tobler_exponent(length, b - a)
                });
                self.pass(
                    plane,
                    [],
                    [lengths, exponents],
                    #[inline(always)]
                    |charge, [], [length, power]| times(charge, formula::tobler(length, power)),
                );
            }
            SlopePace::OnFoot => {
                let exponents = spare[0].cells_mut();
                self.pass(exponents, [], slopes, |_, [], [length, a, b]| {
                    formula::on_foot_exponent(length, b - a)
                });
                self.pass(
                    plane,
                    [],
                    [lengths, exponents],
                    #[inline(always)]
                    |charge: T, [], [length, power]| {
                        T::from_f64(formula::on_foot(charge.into(), length, power))
                    },
                );
            }
            SlopePace::Table(table) => {
                let speeds = self.speeds(table, slopes, spare);
                self.pass(plane, [], [lengths, speeds], |charge: T, [], [length, speed]| {
                    T::from_f64(formula::at_speed(charge.into(), length, speed))
                });
            }
        }
    }

    /// Looks up the speed on each of `slopes`.
    fn speeds<'s>(
        &self,
        table: &WalkTable,
        slopes: [&[f64]; 3],
        [gradients, speeds]: &'s mut [TileBuffer<f64, N>; 2],
    ) -> &'s [f64] {
        let (gradients, speeds) = (gradients.cells_mut(), speeds.cells_mut());
        self.pass(gradients, [], slopes, |_, [], [length, a, b]| formula::slope(length, b - a));
        if table.segments().len() > SHORT_TABLE {
            self.pass(speeds, [], [gradients], |_, [], [slope]| table.speed(slope));
            return speeds;
        }
        let (least, most) = table.slopes();
        for (at, &segment) in table.segments().iter().enumerate() {
            let start = if at == 0 { least } else { segment.slope };
            // The first pass leaves 0 or NaN beyond the table's ends, and either forbids the step.
            let kept = f64::from(u8::from(at > 0));
            self.pass(speeds, [], [gradients], move |speed, [], [slope]| {
                let is_on = (slope >= start) & (slope <= most);
                (if is_on { segment.speed_at(slope) } else { speed * kept }) + 0.0
            });
        }
        speeds
    }

    /// Multiplies charges by the seconds that a craft of `speed` takes in the current.
    fn afloat(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        speed: f64,
        lengths: &[f64],
        [eastward, northward]: &mut [TileBuffer<f64, N>; 2],
    ) {
        let (step, lines) = (on_grid(placed.step, self.layout), self.lines(placed));
        let courses = if self.graph.rules.spacing.uniform().is_some() {
            let by_parity = [0, 1].map(|parity| self.graph.course(step, parity));
            lines.map(|line| by_parity[line as usize & 1])
        } else {
            lines.map(|line| self.graph.course(step, line))
        };
        let x = self.spread(courses.map(|course| course[0]), eastward);
        let y = self.spread(courses.map(|course| course[1]), northward);
        let [[e0, n0], [e1, n1]] = [placed.from, placed.to()]
            .map(|shift| self.inputs.current.each_ref().map(|part| part.shifted(shift)));
        self.pass(
            plane,
            [],
            [lengths, x, y, e0, n0, e1, n1],
            #[inline(always)]
            move |charge, [], [length, x, y, e0, n0, e1, n1]| {
                let current = current::mean([e0, n0], [e1, n1]);
                times(charge, current::seconds(speed, length, [x, y], current))
            },
        );
    }
}
