//! Stage two: from a tile's cells to one plane of step costs for each direction.
//!
//! Walls, costs, heights, spacing and reversal all end here. A plane holds, for each cell, the
//! cost of the search's step *into* it, or `NEVER`. Planes are filled on first use, by short
//! passes over whole sheets that the compiler vectorises.

use super::ground::Ground;
use super::sheet::as_rows;
use super::transpose::transpose_all;
use super::{Address, Lane, Sheet, Window};
use crate::grid::{Map, Stepper};
use crate::layer::with_type;
use crate::rules::formula::{self, or_forbidden};
use crate::rules::{Heading, Step};
use crate::tuning::vectorized;
use crate::{Charge, Corners, Shape, Walk};

/// How a tile is laid out in scratch space.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Facing {
    Upright,
    /// Transposed, so that a sweep down runs east.
    Sideways,
}

/// The step costs of one tile at a time. Steps are given as they look in their [`Facing`].
pub(crate) struct Planes<'g, T, const N: usize> {
    grid: Stepper<'g>,
    heading: Heading,
    window: Window,
    ground: [Ground<T, N>; 2],
    planes: [[Sheet<T, N>; 16]; 2],
    spare: Spare<T, N>,
    /// For each facing, a bit for each plane that is filled, and [`GROUND`].
    ready: [u32; 2],
    /// A bit for each step whose plane is just the cells' costs.
    bare: [u32; 2],
}

const GROUND: u32 = 1 << 16;

struct Spare<T, const N: usize> {
    plane: Sheet<T, N>,
    lengths: Sheet<f64, N>,
}

impl<'g, T: Lane, const N: usize> Planes<'g, T, N> {
    pub fn new(map: &'g Map<'g>, heading: Heading) -> Self {
        let traits = &map.traits;
        let pays_on_entry = traits.charge == Charge::Enter && map.height.is_none();
        let is_bare = |step: Step, facing| {
            pays_on_entry
                && (heading == Heading::From || traits.symmetric)
                && (step.rows == 0 || step.cols == 0)
                && map.lengths.uniform(on_grid(step, facing)) == Some(1.0)
        };
        let bare = [Facing::Upright, Facing::Sideways].map(|facing| {
            let steps = map.rules.moves.steps().filter(|&step| is_bare(step, facing));
            steps.map(|step| 1 << step.code).sum()
        });
        Self {
            grid: map.stepper(),
            heading,
            window: Window::new(map, (0, 0), Shape::new(0, 0)),
            ground: [const { Ground::new() }; 2],
            planes: [const { [const { Sheet::new() }; 16] }; 2],
            spare: Spare { plane: Sheet::new(), lengths: Sheet::new() },
            ready: [0; 2],
            bare,
        }
    }

    pub fn map(&self) -> &'g Map<'g> {
        self.grid.map
    }

    /// Asks for a tile's layers to be brought into the cache.
    pub fn prefetch(&self, window: &Window) {
        for layer in [&self.grid.walls, &self.grid.cost, &self.grid.height].into_iter().flatten() {
            let address = with_type!(&layer.view, typed => Address::of(typed.values));
            window.prefetch(self.map().tuning.level, address);
        }
    }

    /// Moves to another tile.
    pub fn open(&mut self, window: &Window) {
        self.window = window.clone();
        self.ready = [0; 2];
    }

    /// Makes [`Self::get`] ready for a step.
    #[inline(always)]
    pub fn prepare(&mut self, facing: Facing, step: Step) {
        if self.ready[facing as usize] & (1 << step.code) == 0 {
            self.fill(facing, step);
        }
    }

    #[inline(always)]
    pub fn get(&self, facing: Facing, step: Step) -> &[[T; N]; N] {
        let planes = &self.planes[facing as usize];
        let back = step.reversed();
        if self.bare[facing as usize] & (1 << step.code) != 0 {
            self.ground[facing as usize].cost.rows()
        } else if self.is_mirror(step) {
            as_rows(planes[usize::from(back.code)].shifted((back.rows, back.cols)))
        } else {
            planes[usize::from(step.code)].rows()
        }
    }

    /// Where steps cost the same both ways, half of the planes are the other half, shifted.
    #[inline(always)]
    fn is_mirror(&self, step: Step) -> bool {
        self.grid.map.traits.symmetric && step.code & 4 != 0
    }

    #[inline(never)]
    fn fill(&mut self, facing: Facing, step: Step) {
        let [upright, sideways] = &mut self.ground;
        if self.ready[0] & GROUND == 0 {
            upright.load(&self.grid, &self.window);
            self.ready[0] = GROUND | self.bare[0];
        }
        let map = self.grid.map;
        // Where there are heights, working a plane out costs more than transposing its twin.
        let is_copy = facing == Facing::Sideways && map.height.is_some() && !map.traits.symmetric;
        if facing == Facing::Sideways && !is_copy && self.ready[1] & GROUND == 0 {
            sideways.load_transposed(&self.grid, upright);
            self.ready[1] = GROUND | self.bare[1];
        }
        if self.ready[facing as usize] & (1 << step.code) != 0 {
            return;
        }
        let step = if self.is_mirror(step) { step.reversed() } else { step };
        let back = step.reversed();
        let mirrored = if self.is_mirror(back) { 1 << back.code } else { 0 };
        self.ready[facing as usize] |= 1 << step.code | mirrored;

        if is_copy {
            let twin = on_grid(step, facing);
            self.prepare(Facing::Upright, twin);
            let [upright, sideways] = &mut self.planes;
            let from = upright[usize::from(twin.code)].rows();
            let to = sideways[usize::from(step.code)].rows_mut();
            return transpose_all(map.tuning.level, from, to);
        }
        let ground = &self.ground[facing as usize];
        let passes = Passes { map, ground, facing, top: self.window.top };
        let travel = match self.heading {
            Heading::From => Travel { from: (back.rows, back.cols), step },
            Heading::To => Travel { from: (0, 0), step: back },
        };
        let plane = self.planes[facing as usize][usize::from(step.code)].cells_mut();
        passes.fill(plane, travel, &mut self.spare);
    }
}

fn on_grid(step: Step, facing: Facing) -> Step {
    if facing == Facing::Upright { step } else { Step::by(step.cols, step.rows) }
}

/// A traveller's step, placed relative to the cell of the plane that it is filed under.
#[derive(Clone, Copy)]
struct Travel {
    from: (i8, i8),
    step: Step,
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

struct Passes<'p, T, const N: usize> {
    map: &'p Map<'p>,
    ground: &'p Ground<T, N>,
    facing: Facing,
    top: isize,
}

impl<T: Lane, const N: usize> Passes<'_, T, N> {
    fn fill(&self, plane: &mut [T], travel: Travel, spare: &mut Spare<T, N>) {
        let walk = self.map.rules.walk;
        let length = self.map.lengths.uniform(on_grid(travel.step, self.facing));
        let factor = length.filter(|_| walk.is_none());
        self.charge(plane, travel, factor.unwrap_or(1.0));
        if !T::WHOLE && factor.is_none() {
            self.stretch(plane, travel, self.lengths(travel, &mut spare.lengths));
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
    fn stretch(&self, plane: &mut [T], travel: Travel, lengths: &[f64]) {
        let Some(walk) = self.map.rules.walk else {
            return self.pass(plane, [], [lengths], |charge, [], [length]| {
                T::from_step(or_forbidden(charge.into() * length))
            });
        };
        let [from, to] = self.heights(travel);
        let slopes = [lengths, from, to];
        match walk {
            Walk::Tobler => self.pass(
                plane,
                [],
                slopes,
                #[inline(always)]
                |charge, [], slope| timed(Walk::Tobler, charge, slope),
            ),
            Walk::Langmuir => {
                self.pass(plane, [], slopes, |charge, [], slope| {
                    timed(Walk::Langmuir, charge, slope)
                });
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
fn timed<T: Lane>(walk: Walk, charge: T, [length, from, to]: [f64; 3]) -> T {
    T::from_step(or_forbidden(charge.into() * formula::seconds(walk, length, to - from)))
}
