//! The passes that multiply charges by lengths, or by the seconds that those take.

use super::passes::{Passes, PlacedStep, on_grid};
use crate::graph::formula;
use crate::graph::pace::{Pace, Stretch, Timing, mean_current, with_timing};
use crate::graph::rules::WalkTable;
use crate::tile::{Lane, TileBuffer};

/// Up to this many rows, a vector pass for each row of a walk's table is faster than a binary
/// search for each cell.
const SHORT_TABLE: usize = 64;

impl<T: Lane, const N: usize> Passes<'_, T, N> {
    /// Multiplies the charges in `plane` by the step's length or seconds.
    pub fn multiply_by_time(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        second_half: &mut TileBuffer<T, N>,
        reals: &mut [TileBuffer<f64, N>; 4],
    ) {
        if !(self.graph.pace.is_by_slope() && self.graph.is_halved(placed.step)) {
            return self.multiply_by_whole_time(plane, placed, reals);
        }
        let [lengths, middles, spare @ ..] = reals;
        let (halves, middles) = (self.lengths(placed, 2.0, lengths), self.middles(placed, middles));
        let ([from, to], second) = (self.heights(placed), second_half.cells_mut());
        second.copy_from_slice(plane);
        self.on_slopes(plane, [halves, from, middles], spare);
        self.on_slopes(second, [halves, middles, to], spare);
        self.pass(plane, [second], [], |first: T, [second], []| {
            T::from_f64(first.into() + second.into())
        });
    }

    /// Does the same for a step that is not taken in halves.
    pub fn multiply_by_whole_time(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        [lengths, _, spare @ ..]: &mut [TileBuffer<f64, N>; 4],
    ) {
        match &self.graph.pace {
            // Dividing the few lengths is faster than dividing for each cell.
            Pace::Even(even) => {
                let times = self.lengths(placed, even.0, lengths);
                self.pass(plane, [], [times], |charge: T, [], [time]| {
                    T::from_f64(even.second_stage(charge.into(), 0.0, time))
                });
            }
            Pace::Afloat(craft) => {
                self.afloat(plane, placed, *craft, self.lengths(placed, 1.0, lengths), spare)
            }
            _ => {
                let [from, to] = self.heights(placed);
                self.on_slopes(plane, [self.lengths(placed, 1.0, lengths), from, to], spare);
            }
        }
    }

    /// Multiplies charges by the seconds for `slopes`: lengths, and the heights at both their ends.
    fn on_slopes(&self, plane: &mut [T], slopes: [&[f64]; 3], spare: &mut [TileBuffer<f64, N>; 2]) {
        match &self.graph.pace {
            Pace::Table(table) => {
                self.second_stage(plane, table, [slopes[0], self.speeds(table, slopes, spare)])
            }
            pace => with_timing!(pace, timing => self.timed(plane, timing, slopes, &mut spare[0])),
        }
    }

    fn timed<P: Timing>(
        &self,
        plane: &mut [T],
        timing: &P,
        slopes: [&[f64]; 3],
        spare: &mut TileBuffer<f64, N>,
    ) {
        let stretch = |[length, from, to]: [f64; 3]| Stretch {
            length,
            rise: to - from,
            ..Stretch::default()
        };
        if P::HAS_TWO_PASSES {
            self.pass(spare.cells_mut(), [], slopes, |_, [], slope| {
                timing.first_stage(stretch(slope))
            });
            self.second_stage(plane, timing, [slopes[0], spare.cells()]);
        } else {
            self.pass(plane, [], slopes, |charge: T, [], slope| {
                T::from_f64(timing.cost(charge.into(), stretch(slope)))
            });
        }
    }

    /// The second stage of a `timing`, from the lengths and the first stage.
    fn second_stage(&self, plane: &mut [T], timing: &impl Timing, inputs: [&[f64]; 2]) {
        self.pass(
            plane,
            [],
            inputs,
            #[inline(always)]
            |charge: T, [], [length, staged]| {
                T::from_f64(timing.second_stage(charge.into(), length, staged))
            },
        );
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

    /// Multiplies charges by the seconds that a `craft` takes in the current.
    fn afloat(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        craft: impl Timing,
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
            move |charge: T, [], [length, x, y, e0, n0, e1, n1]| {
                let (course, current) = ([x, y], mean_current([e0, n0], [e1, n1]));
                T::from_f64(
                    craft.cost(charge.into(), Stretch { length, rise: 0.0, course, current }),
                )
            },
        );
    }
}
