//! The rules of movement for a whole tile at once: short passes that the compiler vectorises.

use super::ground::Ground;
use super::{Lane, Sheet};
use crate::grid::Map;
use crate::rules::Step;
use crate::rules::formula::{self, or_forbidden};
use crate::tuning::vectorized;
use crate::{Charge, Corners, Walk};

/// How a tile is laid out in scratch space.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Facing {
    Upright,
    /// Transposed, so that a sweep down runs east.
    Sideways,
}

/// A step as it lies on the grid, given how it looks in `facing`.
pub(super) fn on_grid(step: Step, facing: Facing) -> Step {
    if facing == Facing::Upright { step } else { Step::by(step.cols, step.rows) }
}

/// A traveller's step, placed relative to the cell of the plane that it is filed under.
#[derive(Clone, Copy)]
pub(super) struct Travel {
    pub from: (i8, i8),
    pub step: Step,
}

impl Travel {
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
pub(super) struct Spare<T, const N: usize> {
    plane: Sheet<T, N>,
    lengths: Sheet<f64, N>,
}

impl<T: Lane, const N: usize> Spare<T, N> {
    pub const fn new() -> Self {
        Self { plane: Sheet::new(), lengths: Sheet::new() }
    }
}

/// A tile's cells in one facing. `top` is the grid's row that the upright tile starts at.
pub(super) struct Passes<'p, T, const N: usize> {
    pub map: &'p Map<'p>,
    pub ground: &'p Ground<T, N>,
    pub facing: Facing,
    pub top: isize,
}

impl<T: Lane, const N: usize> Passes<'_, T, N> {
    pub fn fill(&self, plane: &mut [T], travel: Travel, spare: &mut Spare<T, N>) {
        let walk = self.map.rules.walk;
        let length = self.map.lengths.uniform(on_grid(travel.step, self.facing));
        let factor = length.filter(|_| walk.is_none());
        self.charge(plane, travel, factor.unwrap_or(1.0));
        if !T::WHOLE && factor.is_none() {
            self.stretch(plane, travel, spare);
        }
        self.forbid(plane, travel, &mut spare.lengths);
        let may_bar = self.map.height.is_some()
            || (self.map.traits.has_blocked && self.map.rules.corners == Corners::Avoid);
        if !T::WHOLE && travel.step.is_knight() && may_bar {
            let (straight, diagonal) = travel.step.legs();
            let other = spare.plane.cells_mut();
            other.copy_from_slice(plane);
            for leg in travel.via(straight, diagonal) {
                self.forbid(plane, leg, &mut spare.lengths);
            }
            for leg in travel.via(diagonal, straight) {
                self.forbid(other, leg, &mut spare.lengths);
            }
            self.pass(plane, [other], [], |one, [other], []| one.lesser(other));
        }
    }

    /// Writes `length × charge`.
    fn charge(&self, plane: &mut [T], travel: Travel, length: f64) {
        use Charge::{Enter, Mean};
        let cost = |shift| self.ground.cost.shifted(shift);
        let ends @ [from, to] = [cost(travel.from), cost(travel.to())];
        if T::WHOLE {
            let length = T::from_cost(length);
            return self.pass(plane, ends, [], move |_, [from, to], []| {
                if from == T::NEVER { from } else { to.times(length) }
            });
        }
        let plain = move |charge, [from, to]: [T; 2]| {
            T::from_step(formula::charged(charge, from.into(), to.into(), length))
        };
        let knight = move |charge, cells: [T; 4]| {
            let [from, to, ahead, aside] = cells.map(T::into);
            T::from_step(formula::charged_knight(charge, from, to, ahead + aside, length))
        };
        let (straight, diagonal) = travel.step.legs();
        let [ahead, aside] =
            [straight, diagonal].map(|leg| cost(travel.beside(leg.rows, leg.cols)));
        let four = [from, to, ahead, aside];
        match (travel.step.is_knight(), self.map.traits.charge) {
            (false, Enter) => self.pass(plane, ends, [], move |_, cells, []| plain(Enter, cells)),
            (false, Mean) => self.pass(plane, ends, [], move |_, cells, []| plain(Mean, cells)),
            (true, Enter) => self.pass(plane, four, [], move |_, cells, []| knight(Enter, cells)),
            (true, Mean) => self.pass(plane, four, [], move |_, cells, []| knight(Mean, cells)),
        }
    }

    /// Multiplies charges by lengths, or by the seconds that they take.
    fn stretch(&self, plane: &mut [T], travel: Travel, spare: &mut Spare<T, N>) {
        let lengths = self.lengths(travel, &mut spare.lengths);
        let slopes = || {
            let [from, to] = self.heights(travel);
            [lengths, from, to]
        };
        match self.map.rules.walk {
            None => self.pass(plane, [], [lengths], |charge, [], [length]| times(charge, length)),
            Some(Walk::Langmuir) => self.pass(plane, [], slopes(), |charge, [], [length, a, b]| {
                times(charge, formula::seconds(Walk::Langmuir, length, b - a))
            }),
            // In one pass, the chain of dependent operations is too long for the CPU to overlap.
            Some(Walk::Tobler) => {
                let exponents = spare.plane.cells_mut();
                self.pass(exponents, [], slopes(), |_, [], [length, a, b]| {
                    T::from_step(formula::tobler_exponent(length, b - a))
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
    fn forbid(&self, plane: &mut [T], travel: Travel, lengths: &mut Sheet<f64, N>) {
        let (corners, gates) = (self.map.rules.corners, self.map.gates);
        if travel.step.is_diagonal() && self.map.traits.has_blocked && corners != Corners::Squeeze {
            let sides = [travel.beside(travel.step.rows, 0), travel.beside(0, travel.step.cols)];
            let sides = sides.map(|shift| self.ground.cost.shifted(shift));
            self.pass(plane, sides, [], move |cost, [one, other], []| {
                cost.only_if(formula::passes(corners, one < T::NEVER, other < T::NEVER))
            });
        }
        if gates.limits_rise() {
            self.pass(plane, [], self.heights(travel), move |cost, [], [from, to]| {
                cost.only_if(gates.allows_rise(to - from))
            });
        }
        if gates.limits_slope() {
            let [from, to] = self.heights(travel);
            let slopes = [self.lengths(travel, lengths), from, to];
            self.pass(plane, [], slopes, move |cost, [], [length, from, to]| {
                cost.only_if(gates.allows_slope(to - from, length))
            });
        }
    }

    fn heights(&self, travel: Travel) -> [&[f64]; 2] {
        [travel.from, travel.to()].map(|shift| self.ground.height.shifted(shift))
    }

    fn lengths<'s>(&self, travel: Travel, sheet: &'s mut Sheet<f64, N>) -> &'s [f64] {
        let upright = self.facing == Facing::Upright;
        let step = on_grid(travel.step, self.facing);
        let top = self.top + isize::from(if upright { travel.from.0 } else { travel.from.1 });
        let by_row: [f64; N] =
            std::array::from_fn(|row| self.map.lengths.of(step, top + row as isize));
        let rows = sheet.rows_mut();
        vectorized(
            self.map.tuning.level,
            #[inline(always)]
            || {
                for (row, length) in rows.iter_mut().zip(by_row) {
                    *row = if upright { [length; N] } else { by_row };
                }
            },
        );
        sheet.cells()
    }

    /// Replaces each value of `plane` by `rule` of it, and of the same cell in other sheets.
    #[inline(never)]
    fn pass<const LANES: usize, const REALS: usize>(
        &self,
        plane: &mut [T],
        lanes: [&[T]; LANES],
        reals: [&[f64]; REALS],
        rule: impl Fn(T, [T; LANES], [f64; REALS]) -> T,
    ) {
        vectorized(
            self.map.tuning.level,
            #[inline(always)]
            move || {
                let (lanes, reals) = (lanes.map(|s| &s[..N * N]), reals.map(|s| &s[..N * N]));
                for (at, value) in plane[..N * N].iter_mut().enumerate() {
                    *value =
                        rule(*value, lanes.map(|sheet| sheet[at]), reals.map(|sheet| sheet[at]));
                }
            },
        );
    }
}

#[inline(always)]
fn times<T: Lane>(charge: T, factor: f64) -> T {
    T::from_step(or_forbidden(charge.into() * factor))
}
