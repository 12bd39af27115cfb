//! Steps under the common rules, whose costs follow from those of the cells in a few operations.
//!
//! A search copies the cells' costs once, and then prices steps with no branch on a layer's type or
//! on a rule. The costs equal a [`Stepper`]'s bit for bit.

use std::ops::Range;

use super::formula::cell_cost;
use super::layer::with_type;
use super::rules::{Charge, Corners};
use super::step::Step;
use super::stepper::Stepper;
use crate::base::{Cell, Shape};

pub(crate) struct PlainSteps<'g> {
    stepper: &'g Stepper<'g>,
    /// How much of the cost of the cell that it leaves a step pays: 0 or 1.
    share: f64,
    /// What each step multiplies the costs that it pays by.
    times: [f64; 8],
    /// The rule for corners, unless no diagonal step can meet one.
    corners: Corners,
}

impl<'g> PlainSteps<'g> {
    /// The steps of a grid, if it has such rules, no step is free, and no route's cost can overflow.
    #[inline]
    pub fn new(stepper: &'g Stepper<'g>) -> Option<Self> {
        let is_square = stepper.graph.hex().is_none() && stepper.stops.is_none();
        is_square.then(|| Self::with_hexagons_and_stops(stepper)).flatten()
    }

    /// The same, for a search that keeps to [`Self::out_of`] and to the stops by itself.
    #[inline]
    pub fn with_hexagons_and_stops(stepper: &'g Stepper<'g>) -> Option<Self> {
        let (graph, properties) = (stepper.graph, &stepper.graph.properties);
        let suits = properties.fast.plain_steps
            && !properties.has_free_steps
            && properties.max_step_cost < 1e200;
        let times = graph.step_times.as_ref().filter(|_| suits)?;
        let (share, scale) =
            if properties.charge == Charge::Mean { (1.0, 0.5) } else { (0.0, 1.0) };
        let has_corners = properties.has_blocked && graph.hex().is_none();
        let corners = if has_corners { graph.corners } else { Corners::Squeeze };
        Some(Self { stepper, share, times: std::array::from_fn(|it| scale * times[it]), corners })
    }

    pub fn shape(&self) -> Shape {
        self.stepper.graph.shape
    }

    /// The steps that `cell` has, wherever they lead.
    pub fn out_of(&self, cell: Cell) -> impl Iterator<Item = Step> {
        let (graph, line) = (self.stepper.graph, self.stepper.graph.line_of(cell));
        graph.steps.iter().filter(move |&step| graph.hex().is_none_or(|hex| hex.has(step, line)))
    }

    /// The cost of the step with this `code` between cells of these costs. The first is open.
    #[inline(always)]
    pub fn cost(&self, code: usize, from: f64, to: f64) -> f64 {
        (self.share * from + to) * self.times[code % 8]
    }

    /// A bit for the code of each step that no corner forbids. `beside` gives the cost of the
    /// neighbour with a code.
    #[inline(always)]
    pub fn past_corners(&self, beside: impl Fn(usize) -> f64) -> u8 {
        if self.corners == Corners::Squeeze {
            return u8::MAX;
        }
        let is_open = |code| u8::from(beside(code) < f64::INFINITY) << code;
        let open = is_open(0) | is_open(2) | is_open(4) | is_open(6);
        let (one, other) = (open.rotate_left(1), open.rotate_right(1));
        open | if self.corners == Corners::Avoid { one & other } else { one | other }
    }

    /// Copies the costs of some rows and columns to the first of each pair in `out`, whose rows are
    /// `stride` apart. A blocked cell's cost is infinite, and so is the second of each pair.
    pub fn read_costs(
        &self,
        (rows, cols): (Range<usize>, Range<usize>),
        out: &mut [[f64; 2]],
        stride: usize,
    ) {
        let (width, len) = (self.shape().cols, cols.len());
        let starts =
            || rows.clone().enumerate().map(|(at, row)| (at * stride, row * width + cols.start));
        match &self.stepper.cost {
            Some(layer) => with_type!(layer.view, typed => for (to, from) in starts() {
                for (pair, &sample) in out[to..to + len].iter_mut().zip(&typed.values[from..from + len]) {
                    *pair = [cell_cost(layer.scale.apply(typed.raw(sample))), f64::INFINITY];
                }
            }),
            None => starts().for_each(|(to, _)| out[to..to + len].fill([1.0, f64::INFINITY])),
        }
        if let Some(layer) = &self.stepper.walls {
            with_type!(layer.view, typed => for (to, from) in starts() {
                for (pair, &sample) in out[to..to + len].iter_mut().zip(&typed.values[from..from + len]) {
                    pair[0] += [f64::INFINITY, 0.0][usize::from(typed.is_true(sample))];
                }
            });
        }
        if let Some(avoided) = self.stepper.avoided {
            for (to, from) in starts() {
                for index in avoided.within(from..from + len) {
                    out[to + index - from][0] = f64::INFINITY;
                }
            }
        }
    }
}
