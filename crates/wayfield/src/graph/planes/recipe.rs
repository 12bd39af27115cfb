//! The passes that make up a plane, in order: the charge, the length or time that multiplies it,
//! the rules that forbid the step, and its factor.

use super::passes::{PassBuffers, Passes, PlacedStep, on_grid, times};
use crate::graph::cycling;
use crate::graph::formula;
use crate::graph::formula::cell_cost;
use crate::graph::pace::Pace;
use crate::graph::rules::{Charge, Compass};
use crate::tile::{Lane, TileBuffer};

impl<T: Lane, const N: usize> Passes<'_, T, N> {
    /// Writes the cost of the step `placed` for each cell of `plane`.
    pub fn fill(&self, plane: &mut [T], placed: PlacedStep, spare: &mut PassBuffers<T, N>) {
        let code = usize::from(on_grid(placed.step, self.layout).code);
        let time = self.graph.step_times.as_ref().map(|times| times[code]);
        if T::DOUBLE && matches!(self.graph.pace, Pace::OnFoot(_)) {
            self.partly_on_foot(plane, placed, spare);
        } else {
            self.charge(plane, &self.inputs.cost, placed, time.unwrap_or(1.0));
            if T::DOUBLE && time.is_none() {
                self.multiply_by_time(plane, placed, &mut spare.part, &mut spare.reals);
            }
        }
        self.forbid(plane, placed, &mut spare.reals[0]);
        if T::DOUBLE && placed.step.is_knight() {
            self.forbid_knight(plane, placed, spare);
        }
        if T::DOUBLE && placed.step.is_diagonal() && self.graph.properties.checks_way_round {
            self.forbid_without_way_round(plane, placed, spare);
        }
        match self.factors(placed, &mut spare.reals[0]) {
            // In the narrower lanes, a factor only allows or forbids.
            Some(factors) if !T::DOUBLE => self.forbid_by_factors(plane, factors),
            Some(factors) => {
                self.pass(plane, [], [factors], |cost, [], [by]| times(cost, cell_cost(by)));
            }
            None => {}
        }
    }

    /// Writes the sum of what the cells that are crossed on foot cost, and what the others do.
    fn partly_on_foot(&self, plane: &mut [T], placed: PlacedStep, spare: &mut PassBuffers<T, N>) {
        self.charge(plane, &self.inputs.on_foot, placed, 1.0);
        self.multiply_by_time(plane, placed, &mut spare.part, &mut spare.reals);
        let others = spare.plane.cells_mut();
        self.charge(others, &self.inputs.not_on_foot, placed, 1.0);
        let lengths = self.lengths(placed, 1.0, &mut spare.reals[0]);
        self.pass(plane, [others], [lengths], |walked: T, [other], [length]| {
            T::from_f64(walked.into() + times(other, length).into())
        });
        if self.inputs.has_bicycles {
            self.add_cycling(plane, placed, &mut spare.reals);
        }
    }

    /// Adds what the slope changes at the cells that are crossed by bicycle.
    fn add_cycling(
        &self,
        plane: &mut [T],
        placed: PlacedStep,
        [lengths, middles, ..]: &mut [TileBuffer<f64, N>; 4],
    ) {
        let [from, to] = self.heights(placed);
        let (heights, parts) = match self.graph.is_halved(placed.step) {
            true => (&[from, self.middles(placed, middles), to][..], 2.0),
            false => (&[from, to][..], 1.0),
        };
        let (lengths, [ahead, aside]) = (self.lengths(placed, parts, lengths), placed.crossed());
        let shares = cycling::shares(self.graph.properties.charge, placed.step.is_knight());
        let cells = shares.into_iter().zip([placed.from, placed.to(), ahead, aside]);
        for ends in heights.windows(2) {
            for (share, shift) in cells.clone().filter(|cell| cell.0 > 0.0) {
                self.pass(
                    plane,
                    [self.inputs.by_bicycle.shifted(shift)],
                    [lengths, ends[0], ends[1]],
                    #[inline(always)]
                    move |total: T, [cost], [length, from, to]| {
                        let cell = (share, cost.into());
                        T::from_f64(cycling::with_slope(total.into(), cell, length, to - from))
                    },
                );
            }
        }
    }

    /// Writes `time × charge`, for cells with these `costs`.
    fn charge(&self, plane: &mut [T], costs: &TileBuffer<T, N>, placed: PlacedStep, time: f64) {
        use Charge::{Enter, Mean};
        let ends @ [from, to] = [costs.shifted(placed.from), costs.shifted(placed.to())];
        if T::WHOLE {
            let time = T::from_f64(time);
            return self.pass(plane, ends, [], move |_, [from, to], []| {
                if from == T::NEVER { from } else { to.times(time) }
            });
        }
        let plain = move |charge, [from, to]: [T; 2]| formula::charged(charge, from, to, time);
        let knight = move |charge, cells: [T; 4]| {
            let [from, to, ahead, aside] = cells.map(T::into);
            T::from_f64(formula::charged_knight(charge, from, to, ahead + aside, time))
        };
        let [ahead, aside] = placed.crossed().map(|shift| costs.shifted(shift));
        let four = [from, to, ahead, aside];
        match (T::DOUBLE && placed.step.is_knight(), self.graph.properties.charge) {
            (false, Enter) => self.pass(plane, ends, [], move |_, cells, []| plain(Enter, cells)),
            (false, Mean) => self.pass(plane, ends, [], move |_, cells, []| plain(Mean, cells)),
            (true, Enter) => self.pass(plane, four, [], move |_, cells, []| knight(Enter, cells)),
            (true, Mean) => self.pass(plane, four, [], move |_, cells, []| knight(Mean, cells)),
        }
    }

    /// The step's factor at each cell, unless that is 1 everywhere. It is infinite at the hexagons
    /// that lack the step.
    pub fn factors<'s>(
        &'s self,
        placed: PlacedStep,
        buffer: &'s mut TileBuffer<f64, N>,
    ) -> Option<&'s [f64]> {
        let (graph, step) = (self.graph, on_grid(placed.step, self.layout));
        if graph.layers.steps.is_empty() && graph.rules.hex.is_none() {
            return None;
        }
        let given = |name: Compass| {
            let is_given = graph.layers.steps.iter().any(|step| step.0 == name);
            is_given.then(|| self.inputs.factors[name as usize].shifted(placed.from))
        };
        // On hexagons, one step of the array may have another name in even lines than in odd ones.
        let names = [0, 1].map(|parity| graph.name_of(step, parity));
        match names {
            [Some(even), Some(odd)] if even == odd => return given(even),
            [Some(even), Some(odd)] if given(even).or(given(odd)).is_none() => return None,
            _ => {}
        }
        // Each line starts as 1 or infinity, or as a negative mark for the layer that it takes.
        let mark = |parity: usize| -1.0 - parity as f64;
        let starts = [0, 1].map(|parity| match names[parity] {
            Some(name) => given(name).map_or(1.0, |_| mark(parity)),
            None => f64::INFINITY,
        });
        self.spread(self.lines(placed).map(|line| starts[line as usize & 1]), buffer);
        for (parity, name) in names.into_iter().enumerate() {
            let (Some(factors), mark) = (name.and_then(given), mark(parity)) else {
                continue;
            };
            self.pass(buffer.cells_mut(), [], [factors], move |old, [], [factor]| {
                (if old == mark { factor } else { old }) + 0.0
            });
        }
        Some(buffer.cells())
    }
}
