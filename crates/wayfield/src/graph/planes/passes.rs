//! The rules of movement for a whole tile at once. Each rule is a short pass over a plane, which
//! the compiler vectorises.

use super::inputs::TileInputs;
use crate::base::vectorized;
use crate::graph::formula;
use crate::graph::formula::or_forbidden;
use crate::graph::grid_graph::Graph;
use crate::graph::rules::{Charge, Corners, Walk};
use crate::graph::step::Step;
use crate::tile::{Lane, TileBuffer};

/// How a tile is laid out in scratch space.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Upright,
    /// Transposed, so that a sweep down runs east.
    Transposed,
}

/// The step on the grid that `step` stands for in a tile with this `layout`.
pub(super) fn on_grid(step: Step, layout: Layout) -> Step {
    if layout == Layout::Upright { step } else { Step::by(step.cols, step.rows) }
}

/// A step in the direction of travel. `from` is the offset of its first cell from the cell of the
/// plane that holds its cost.
#[derive(Clone, Copy)]
pub(super) struct PlacedStep {
    pub from: (i8, i8),
    pub step: Step,
}

impl PlacedStep {
    fn beside(self, rows: i8, cols: i8) -> (i8, i8) {
        (self.from.0 + rows, self.from.1 + cols)
    }

    fn to(self) -> (i8, i8) {
        self.beside(self.step.rows, self.step.cols)
    }

    /// The two steps of a walk that takes `first`, then `second`.
    fn via(self, first: Step, second: Step) -> [Self; 2] {
        let first = Self { from: self.from, step: first };
        [first, Self { from: first.to(), step: second }]
    }
}

/// Scratch space for the passes.
pub(super) struct PassBuffers<T, const N: usize> {
    plane: TileBuffer<T, N>,
    lengths: TileBuffer<f64, N>,
}

impl<T: Lane, const N: usize> PassBuffers<T, N> {
    pub const fn new() -> Self {
        Self { plane: TileBuffer::new(), lengths: TileBuffer::new() }
    }
}

/// The passes over a tile in one layout. `top` is the grid's row where the upright tile starts.
pub(super) struct Passes<'p, T, const N: usize> {
    pub graph: &'p Graph<'p>,
    pub inputs: &'p TileInputs<T, N>,
    pub layout: Layout,
    pub top: isize,
}

impl<T: Lane, const N: usize> Passes<'_, T, N> {
    /// Writes the cost of the step `placed` for each cell of `plane`.
    pub fn fill(&self, plane: &mut [T], placed: PlacedStep, spare: &mut PassBuffers<T, N>) {
        let walk = self.graph.rules.walk;
        let length = self.graph.lengths.uniform(on_grid(placed.step, self.layout));
        let factor = length.filter(|_| walk.is_none());
        self.charge(plane, placed, factor.unwrap_or(1.0));
        if !T::WHOLE && factor.is_none() {
            self.stretch(plane, placed, spare);
        }
        self.forbid(plane, placed, &mut spare.lengths);
        let may_bar = self.graph.layers.height.is_some()
            || (self.graph.properties.has_blocked && self.graph.rules.corners == Corners::Avoid);
        if !T::WHOLE && placed.step.is_knight() && may_bar {
            let (straight, diagonal) = placed.step.legs();
            let other = spare.plane.cells_mut();
            other.copy_from_slice(plane);
            for leg in placed.via(straight, diagonal) {
                self.forbid(plane, leg, &mut spare.lengths);
            }
            for leg in placed.via(diagonal, straight) {
                self.forbid(other, leg, &mut spare.lengths);
            }
            self.pass(plane, [other], [], |one, [other], []| one.lesser(other));
        }
    }

    /// Writes `length × charge`.
    fn charge(&self, plane: &mut [T], placed: PlacedStep, length: f64) {
        use Charge::{Enter, Mean};
        let cost = |shift| self.inputs.cost.shifted(shift);
        let ends @ [from, to] = [cost(placed.from), cost(placed.to())];
        if T::WHOLE {
            let length = T::from_f64(length);
            return self.pass(plane, ends, [], move |_, [from, to], []| {
                if from == T::NEVER { from } else { to.times(length) }
            });
        }
        let plain = move |charge, [from, to]: [T; 2]| {
            T::from_f64(formula::charged(charge, from.into(), to.into(), length))
        };
        let knight = move |charge, cells: [T; 4]| {
            let [from, to, ahead, aside] = cells.map(T::into);
            T::from_f64(formula::charged_knight(charge, from, to, ahead + aside, length))
        };
        let (straight, diagonal) = placed.step.legs();
        let [ahead, aside] =
            [straight, diagonal].map(|leg| cost(placed.beside(leg.rows, leg.cols)));
        let four = [from, to, ahead, aside];
        match (placed.step.is_knight(), self.graph.properties.charge) {
            (false, Enter) => self.pass(plane, ends, [], move |_, cells, []| plain(Enter, cells)),
            (false, Mean) => self.pass(plane, ends, [], move |_, cells, []| plain(Mean, cells)),
            (true, Enter) => self.pass(plane, four, [], move |_, cells, []| knight(Enter, cells)),
            (true, Mean) => self.pass(plane, four, [], move |_, cells, []| knight(Mean, cells)),
        }
    }

    /// Multiplies charges by lengths, or by the seconds that they take.
    fn stretch(&self, plane: &mut [T], placed: PlacedStep, spare: &mut PassBuffers<T, N>) {
        let lengths = self.lengths(placed, &mut spare.lengths);
        let slopes = || {
            let [from, to] = self.heights(placed);
            [lengths, from, to]
        };
        match self.graph.rules.walk {
            None => self.pass(plane, [], [lengths], |charge, [], [length]| times(charge, length)),
            Some(Walk::Langmuir) => self.pass(plane, [], slopes(), |charge, [], [length, a, b]| {
                times(charge, formula::seconds(Walk::Langmuir, length, b - a))
            }),
            // In one pass, the chain of dependent operations is too long for the CPU to overlap.
            Some(Walk::Tobler) => {
                let exponents = spare.plane.cells_mut();
                self.pass(exponents, [], slopes(), |_, [], [length, a, b]| {
                    T::from_f64(formula::tobler_exponent(length, b - a))
                });
                self.pass(
                    plane,
                    [exponents],
                    [lengths],
                    #[inline(always)]
                    |charge, [power], [length]| {
                        times(charge, formula::tobler(length, power.into()))
                    },
                );
            }
        }
    }

    /// Writes `NEVER` where corners or heights forbid the step.
    fn forbid(&self, plane: &mut [T], placed: PlacedStep, lengths: &mut TileBuffer<f64, N>) {
        let (corners, limits) = (self.graph.rules.corners, self.graph.limits);
        if placed.step.is_diagonal()
            && self.graph.properties.has_blocked
            && corners != Corners::Squeeze
        {
            let sides = [placed.beside(placed.step.rows, 0), placed.beside(0, placed.step.cols)];
            let sides = sides.map(|shift| self.inputs.cost.shifted(shift));
            self.pass(plane, sides, [], move |cost, [one, other], []| {
                cost.only_if(formula::passes(corners, one < T::NEVER, other < T::NEVER))
            });
        }
        if limits.limits_rise() {
            self.pass(plane, [], self.heights(placed), move |cost, [], [from, to]| {
                cost.only_if(limits.allows_rise(to - from))
            });
        }
        if limits.limits_slope() {
            let [from, to] = self.heights(placed);
            let slopes = [self.lengths(placed, lengths), from, to];
            self.pass(plane, [], slopes, move |cost, [], [length, from, to]| {
                cost.only_if(limits.allows_slope(to - from, length))
            });
        }
    }

    fn heights(&self, placed: PlacedStep) -> [&[f64]; 2] {
        [placed.from, placed.to()].map(|shift| self.inputs.height.shifted(shift))
    }

    /// Fills `buffer` with the step's length at each cell.
    fn lengths<'s>(&self, placed: PlacedStep, buffer: &'s mut TileBuffer<f64, N>) -> &'s [f64] {
        let upright = self.layout == Layout::Upright;
        let step = on_grid(placed.step, self.layout);
        let top = self.top + isize::from(if upright { placed.from.0 } else { placed.from.1 });
        let by_row: [f64; N] =
            std::array::from_fn(|row| self.graph.lengths.of(step, top + row as isize));
        let rows = buffer.rows_mut();
        vectorized!(self.graph.tuning.level, {
            for (row, length) in rows.iter_mut().zip(by_row) {
                *row = if upright { [length; N] } else { by_row };
            }
        });
        buffer.cells()
    }

    /// Replaces each value of `plane` by `rule` of it and of the same cell in the other buffers.
    #[inline(never)]
    fn pass<const LANES: usize, const REALS: usize>(
        &self,
        plane: &mut [T],
        lanes: [&[T]; LANES],
        reals: [&[f64]; REALS],
        rule: impl Fn(T, [T; LANES], [f64; REALS]) -> T,
    ) {
        vectorized!(self.graph.tuning.level, {
            let (lanes, reals) = (lanes.map(|s| &s[..N * N]), reals.map(|s| &s[..N * N]));
            for (at, value) in plane[..N * N].iter_mut().enumerate() {
                *value =
                    rule(*value, lanes.map(|buffer| buffer[at]), reals.map(|buffer| buffer[at]));
            }
        });
    }
}

#[inline(always)]
fn times<T: Lane>(charge: T, factor: f64) -> T {
    T::from_f64(or_forbidden(charge.into() * factor))
}
