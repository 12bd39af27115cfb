//! The passes that write `NEVER` where a rule forbids a step.

use super::passes::{PassBuffers, Passes, PlacedStep};
use crate::graph::formula;
use crate::graph::formula::cell_cost;
use crate::graph::rules::Corners;
use crate::graph::step::{Orientation, Step};
use crate::tile::{Lane, TileBuffer};

impl<T: Lane, const N: usize> Passes<'_, T, N> {
    /// Applies the stops, the rule of corners, and the limits on heights.
    pub fn forbid(&self, plane: &mut [T], placed: PlacedStep, lengths: &mut TileBuffer<f64, N>) {
        let (properties, limits) = (&self.graph.properties, self.graph.limits);
        self.forbid_at_stops(plane, placed);
        if let Some(corners) = properties.corners.filter(|&it| it != Corners::Squeeze)
            && placed.step.is_diagonal()
            && properties.has_blocked
        {
            let sides = [placed.beside(placed.step.rows, 0), placed.beside(0, placed.step.cols)];
            let sides = sides.map(|shift| self.inputs.cost.shifted(shift));
            let past = |corners, cost: T, [one, other]: [T; 2]| {
                cost.only_if(formula::passes(corners, one < T::NEVER, other < T::NEVER))
            };
            // A choice inside the loop would keep it from vectorising in WebAssembly.
            if corners == Corners::Avoid {
                self.pass(plane, sides, [], |cost, sides, []| past(Corners::Avoid, cost, sides));
            } else {
                self.pass(plane, sides, [], |cost, sides, []| past(Corners::Cut, cost, sides));
            }
        }
        if limits.limits_rise() {
            self.pass(plane, [], self.heights(placed), move |cost: T, [], [from, to]| {
                cost.only_if(limits.allows_rise(to - from))
            });
        }
        if limits.limits_slope() {
            let [from, to] = self.heights(placed);
            self.forbid_steep(plane, [self.lengths(placed, 1.0, lengths), from, to]);
        }
    }

    fn forbid_at_stops(&self, plane: &mut [T], placed: PlacedStep) {
        let Some(overlay) = self.graph.overlay() else { return };
        let end =
            if overlay.orientation == Orientation::Forward { placed.from } else { placed.to() };
        for &[row, col] in &self.inputs.stops {
            let [row, col] = [(row, end.0), (col, end.1)]
                .map(|(at, shift)| usize::from(at.wrapping_add_signed(-shift)));
            if row < N && col < N {
                plane[row * N + col] = T::NEVER;
            }
        }
    }

    /// Applies the limit on slopes to lengths, with the heights at both their ends.
    fn forbid_steep(&self, plane: &mut [T], slopes: [&[f64]; 3]) {
        let limits = self.graph.limits;
        self.pass(plane, [], slopes, move |cost: T, [], [length, from, to]| {
            cost.only_if(limits.allows_slope(to - from, length))
        });
    }

    pub fn forbid_by_factors(&self, plane: &mut [T], factors: &[f64]) {
        self.pass(plane, [], [factors], |cost: T, [], [factor]| {
            // A comparison with infinity would compile to scalar tests of bits in WebAssembly.
            cost.only_if(cell_cost(factor) <= f64::MAX)
        });
    }

    /// Forbids a knight's step where a half of it is too steep, or where neither of the two walks
    /// that it stands for is allowed.
    pub fn forbid_knight(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        spare: &mut PassBuffers<T, N>,
    ) {
        let (graph, PassBuffers { plane: other, part, reals }) = (self.graph, spare);
        if graph.limits.limits_slope() && graph.is_halved(placed.step) {
            let ([lengths, middles, ..], [from, to]) = (&mut *reals, self.heights(placed));
            let (halves, middles) =
                (self.lengths(placed, 2.0, lengths), self.middles(placed, middles));
            self.forbid_steep(plane, [halves, from, middles]);
            self.forbid_steep(plane, [halves, middles, to]);
        }
        let may_bar = graph.layers.height.is_some()
            || (graph.properties.has_blocked && graph.corners == Corners::Avoid)
            || graph.pace.may_forbid()
            || !self.inputs.stops.is_empty()
            || !graph.layers.steps.is_empty();
        if may_bar {
            let ((straight, diagonal), other) = (placed.step.legs(), other.cells_mut());
            other.copy_from_slice(plane);
            for leg in placed.via(straight, diagonal) {
                self.forbid_leg(plane, leg, part, reals);
            }
            for leg in placed.via(diagonal, straight) {
                self.forbid_leg(other, leg, part, reals);
            }
            self.pass(plane, [other], [], |one: T, [other], []| one.lesser(other));
        }
    }

    /// Forbids a diagonal step that touches a wall's corner, unless the two straight steps round
    /// that corner are allowed.
    pub fn forbid_without_way_round(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        spare: &mut PassBuffers<T, N>,
    ) {
        let PassBuffers { plane: round, part, reals } = spare;
        let (along_row, along_col) = (Step::by(0, placed.step.cols), Step::by(placed.step.rows, 0));
        for (first, second) in [(along_row, along_col), (along_col, along_row)] {
            let round = round.cells_mut();
            round.copy_from_slice(plane);
            for leg in placed.via(first, second) {
                self.forbid_leg(round, leg, part, reals);
            }
            let opposite = self.inputs.cost.shifted(placed.beside(second.rows, second.cols));
            self.pass(
                plane,
                [opposite, round],
                [],
                |cost: T, [opposite, round], []| {
                    if opposite < T::NEVER { cost } else { round }
                },
            );
        }
    }

    /// Applies every rule that can forbid `leg`.
    fn forbid_leg(
        &self,
        plane: &mut [T],
        leg: PlacedStep,
        seconds: &mut TileBuffer<T, N>,
        reals: &mut [TileBuffer<f64, N>; 4],
    ) {
        self.forbid(plane, leg, &mut reals[0]);
        if self.graph.pace.may_forbid() {
            let seconds = seconds.cells_mut();
            seconds.fill(T::from(1));
            self.multiply_by_whole_time(seconds, leg, reals);
            self.pass(plane, [seconds], [], |cost: T, [seconds], []| {
                cost.only_if(seconds < T::NEVER)
            });
        }
        if let Some(factors) = self.factors(leg, &mut reals[0]) {
            self.forbid_by_factors(plane, factors);
        }
    }
}
