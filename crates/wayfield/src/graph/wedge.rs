//! Any-angle moves: reaching a cell from a point between two of its neighbours.
//!
//! A *wedge* is the triangle of a cell C, a straight neighbour A and a diagonal neighbour B beside
//! that. A line may reach C from the point a share `t` of the way from A to B, where the distance
//! is taken to be (1 − t) a + t b. This is the semi-Lagrangian scheme of Tsitsiklis (1995).
//!
//! ```text
//! A - t - B
//! |  /  /
//! | / /
//! C
//! ```
//!
//! At t = 0 and t = 1 the line is one of the 8 steps, so a field is never above theirs. A wedge is
//! used only if both steps are allowed, and B's cost counts in proportion to `t`. So no line slips
//! past a blocked or dear cell.
//!
//! Where the cost depends on the direction, B may be further than C, and two cells may each depend
//! on the other. Two rules make such cycles settle after a bounded number of updates, whatever the
//! size of the values. A line gains at most [`MOST_CONTRAST`] times its own cost over a step, and
//! its result is rounded to a [`QUANTUM`] of that step. Both are monotone in a and b, so every order
//! of updates ends at the same field.

use super::cycling;
use super::grid_graph::Graph;
use super::line_part::LinePart;
use super::pace::{EastNorth, Stretch};
use super::properties::Scheme;
use super::step::{Orientation, Step};
use super::stepper::Stepper;
use crate::base::{Cell, Point};

/// A line through a wedge must lower a distance by this share of it. Smaller gains are rounding
/// errors, which would otherwise spread through the field again and again.
pub(crate) const LEAST_GAIN: f64 = 4e-15;
/// The values of `t` that split a wedge into equal angles. Walks add their own.
pub(super) const EVEN_SAMPLES: usize = 3;
/// The steps of Newton's method that find the line with some slope, from the one halfway.
pub(super) const NEWTON_STEPS: usize = 2;
/// The least weight that a sample gives either neighbour. A weight of 0 would make NaN of infinity.
const LEAST_WEIGHT: f64 = 1.0 / 64.0;
/// A sampled line is used only if neither step of its wedge costs more than this many times as much.
/// A greater contrast means a cliff within the wedge, which the field would otherwise climb by
/// switchbacks finer than a cell.
pub(crate) const MOST_CONTRAST: f64 = 64.0;
/// The distance that a sampled line gives is a multiple of this share of the wedge's cheaper step.
pub(crate) const QUANTUM: f64 = 1.0 / 2048.0;
/// Adding this and taking it away again rounds to a whole number.
pub(crate) const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

/// The steps from a cell to the two neighbours of one of its wedges.
#[derive(Clone, Copy)]
pub(crate) struct Wedge {
    pub straight: Step,
    pub diagonal: Step,
}

impl Wedge {
    /// The wedge between the steps with the codes `code` and `code + 1`, counted round from 7 to 0.
    pub fn after(code: u8) -> Self {
        let [one, other] = [code, code + 1].map(|code| Step::of(code % 8));
        let (straight, diagonal) = if one.is_diagonal() { (other, one) } else { (one, other) };
        Self { straight, diagonal }
    }

    /// The offset from the cell to the point at `t`.
    pub fn vector(self, t: f64) -> Point {
        self.straight.vector() + (self.diagonal.vector() - self.straight.vector()) * t
    }
}

/// The lengths of a wedge's two sides that meet at the right angle.
#[derive(Clone, Copy)]
pub(super) struct WedgeShape {
    /// From C to A.
    pub ahead: f64,
    /// From A to B.
    pub aside: f64,
}

impl WedgeShape {
    /// The shape of the wedges in `row` whose straight step is vertical, or else horizontal.
    pub fn new(graph: &Graph, row: usize, is_vertical: bool) -> Self {
        let (y, x) = graph.cell_size(row);
        if is_vertical { Self { ahead: y, aside: x } } else { Self { ahead: x, aside: y } }
    }

    #[inline(always)]
    pub fn length(self, t: f64) -> f64 {
        (self.ahead * self.ahead + (t * self.aside) * (t * self.aside)).sqrt()
    }

    /// The factors of the closed form: with the wedge's angle α at C, they are cos α,
    /// 1 / cos α − 1, 1 / tan α and sin α. A wedge with no area, as at a pole, gets zeros.
    pub fn factors(self) -> [f64; 4] {
        let (Self { ahead, aside }, diagonal) = (self, self.length(1.0));
        match ahead > 0.0 && aside > 0.0 {
            true => [ahead / diagonal, diagonal / ahead - 1.0, ahead / aside, aside / diagonal],
            false => [0.0; 4],
        }
    }

    /// The `t` at a quarter, a half and three quarters of the wedge's angle.
    pub fn even_samples(self) -> [f64; EVEN_SAMPLES] {
        let bisect = |one: f64, other: f64| {
            let (first, second) = (self.length(one), self.length(other));
            within_weights((one * second + other * first) / (first + second))
        };
        let middle = bisect(0.0, 1.0);
        [bisect(0.0, middle), middle, bisect(middle, 1.0)]
    }

    /// One step of Newton's method towards the line with this `slope`, from the line at `t`, which has
    /// this `length`. The lines to A and B have these `rises`. They start `skew` times AB to the side
    /// of C, away from B.
    #[inline(always)]
    pub fn towards_slope(
        self,
        slope: f64,
        [straight, diagonal]: [f64; 2],
        skew: f64,
        (t, length): (f64, f64),
    ) -> f64 {
        let excess = straight + t * (diagonal - straight) - slope * length;
        let growth = (diagonal - straight) * length - slope * (t + skew) * self.aside * self.aside;
        within_weights(t - excess * length / growth)
    }

    /// The `t` of the line with about this `slope`, after so many `steps`.
    fn at_slope(self, slope: f64, rises: [f64; 2], skew: f64, steps: usize) -> f64 {
        let step = |t, _| self.towards_slope(slope, rises, skew, (t, self.length(t + skew)));
        (0..steps).fold(0.5, step)
    }
}

/// `t` moved to where both neighbours have some weight. NaN is moved there too.
#[inline(always)]
fn within_weights(t: f64) -> f64 {
    let t = if t > LEAST_WEIGHT { t } else { LEAST_WEIGHT };
    if t < 1.0 - LEAST_WEIGHT { t } else { 1.0 - LEAST_WEIGHT }
}

/// The `cost` of a sampled line, or infinity if that is too far below the costs of its wedge's `steps`.
#[inline(always)]
pub(super) fn unless_at_cliff(cost: f64, steps: [f64; 2]) -> f64 {
    let dearer = if steps[0] > steps[1] { steps[0] } else { steps[1] };
    // Choosing between the two would compile to a masked store, which is slow.
    cost + if cost * MOST_CONTRAST >= dearer { 0.0 } else { f64::INFINITY }
}

/// What the layers say of one cell, for pricing lines.
#[derive(Clone, Copy)]
pub(super) struct Terrain {
    pub cost: f64,
    /// The cost if the cell is crossed on foot, or else 0.
    pub on_foot: f64,
    pub height: f64,
    pub current: EastNorth,
}

/// One wedge, as a search in one orientation crosses it.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// 1 if travel leads from C into the wedge, and -1 if it leads to C.
    sign: f64,
    /// The unit vectors from C to A and from A to B on the map, times `sign`.
    sides: [EastNorth; 2],
}

impl Crossing {
    pub fn new(wedge: Wedge, orientation: Orientation) -> Self {
        let sign = if orientation == Orientation::Forward { -1.0 } else { 1.0 };
        let sides = [wedge.vector(0.0), wedge.vector(1.0) - wedge.vector(0.0)];
        Self { sign, sides: sides.map(|side| [sign * side.col, -sign * side.row]) }
    }

    /// The rises of the two steps, given the heights of C, A and B.
    #[inline(always)]
    pub fn rises(self, [c, a, b]: [f64; 3]) -> [f64; 2] {
        [self.sign * (a - c), self.sign * (b - c)]
    }

    /// The rise of the line at `t`, given the same.
    #[inline(always)]
    pub fn rise(self, t: f64, [c, a, b]: [f64; 3]) -> f64 {
        self.sign * ((1.0 - t) * (a - c) + t * (b - c))
    }

    /// The line at `t`, which has this `length`, given the cells C, A and B.
    #[inline(always)]
    pub fn line(
        self,
        shape: WedgeShape,
        (t, length): (f64, f64),
        [c, a, b]: [Terrain; 3],
    ) -> LinePart {
        let [ahead, aside] = self.sides;
        let part = |at: usize| (ahead[at] * shape.ahead + t * (aside[at] * shape.aside)) / length;
        let stretch = Stretch {
            length,
            rise: self.rise(t, [c.height, a.height, b.height]),
            course: [part(0), part(1)],
            current: [
                mean_along(t, c.current[0], a.current[0], b.current[0]),
                mean_along(t, c.current[1], a.current[1], b.current[1]),
            ],
        };
        LinePart {
            stretch,
            charge: mean_along(t, c.cost, a.cost, b.cost),
            on_foot: mean_along(t, c.on_foot, a.on_foot, b.on_foot),
        }
    }
}

/// The shares of C, A and B in [`mean_along`].
#[inline(always)]
pub(super) fn shares_along(t: f64) -> [f64; 3] {
    [0.5, 0.5 * (1.0 - t), 0.5 * t]
}

/// The mean of a value at the two ends of the line at `t`.
#[inline(always)]
fn mean_along(t: f64, c: f64, a: f64, b: f64) -> f64 {
    0.5 * (c + ((1.0 - t) * a + t * b))
}

impl Stepper<'_> {
    /// The least distance that a line through the inside of `wedge` gives `cell`, and that line's
    /// `t`. The neighbours have these `distances`, and their steps these `costs`, straight first.
    ///
    /// This is the scalar twin of the sweeps' update, which explains the closed form.
    pub fn cross_wedge(
        &self,
        (cell, wedge): (Cell, Wedge),
        orientation: Orientation,
        [a, b]: [f64; 2],
        costs: [f64; 2],
    ) -> Option<(f64, f64)> {
        let (straight, diagonal) = (a + costs[0], b + costs[1]);
        if !(straight + diagonal).is_finite() {
            return None;
        }
        let shape = WedgeShape::new(self.graph, cell.row, wedge.straight.cols == 0);
        if self.graph.properties.any_angle == Some(Scheme::Isotropic) {
            let [cos, excess, cot, sin] = shape.factors();
            let s = costs[0].min(costs[1] * cos);
            let x = ((s * excess + (straight - diagonal)) * cot).max(0.0).min(s * sin);
            let root = (s * s - x * x).sqrt();
            let distance = (straight - s) + root;
            return (x > 0.0 && distance > a.min(b)).then(|| (distance, (cot * x / root).min(1.0)));
        }
        let neighbour = |step| self.graph.neighbour(cell, step).unwrap_or(cell);
        let cells = [cell, neighbour(wedge.straight), neighbour(wedge.diagonal)];
        let terrain = cells.map(|cell| self.terrain(cell));
        let (crossing, heights) = (Crossing::new(wedge, orientation), terrain.map(|it| it.height));
        let at_slope = |slope| shape.at_slope(slope, crossing.rises(heights), 0.0, NEWTON_STEPS);
        let samples =
            shape.even_samples().into_iter().chain(self.graph.pace.favoured_slopes().map(at_slope));
        let lines = samples.map(|t| {
            let line = crossing.line(shape, (t, shape.length(t)), terrain);
            let (mut cost, Stretch { length, rise, .. }) =
                (self.graph.price_part(line), line.stretch);
            for at in (0..3).filter(|&at| self.is_by_bicycle(cells[at])) {
                cost = cycling::with_slope(
                    cost,
                    (shares_along(t)[at], terrain[at].cost),
                    length,
                    rise,
                );
            }
            (t * (b - a) + unless_at_cliff(cost, costs), t)
        });
        let (above_a, t) = lines.min_by(|one, other| one.0.total_cmp(&other.0))?;
        let (quantum, nearer) = (costs[0].min(costs[1]) * QUANTUM, a.min(b));
        let rounded = (((a + above_a) / quantum + ROUNDER) - ROUNDER) * quantum;
        rounded.is_finite().then(|| (rounded.max(nearer + nearer.abs() * LEAST_GAIN), t))
    }

    /// The values of `t` to try in a wedge of the cell with this `centre`, for a traveller who is
    /// at `point` in that cell. They are about those that a field tries from the centre.
    pub fn samples_from(
        &self,
        (point, centre): (Point, Point),
        wedge: Wedge,
        orientation: Orientation,
    ) -> impl Iterator<Item = f64> {
        let [a, b] = [0.0, 1.0].map(|t| centre + wedge.vector(t));
        let rises =
            Crossing::new(wedge, orientation).rises([point, a, b].map(|it| self.height_at(it)));
        let (to_a, side) = (self.graph.on_map(point, a), self.graph.on_map(a, b));
        let shape =
            WedgeShape { ahead: (to_a.cross(side) / side.norm()).abs(), aside: side.norm() };
        let skew = to_a.dot(side) / side.dot(side);
        let favoured = self
            .graph
            .pace
            .favoured_slopes()
            .map(move |it| shape.at_slope(it, rises, skew, 2 * NEWTON_STEPS));
        [0.25, 0.5, 0.75].into_iter().chain(favoured)
    }

    fn terrain(&self, cell: Cell) -> Terrain {
        let (values, index) = (self.values(cell), self.graph.shape.index(cell));
        let on_foot = if self.is_on_foot(cell) { values.cost } else { 0.0 };
        let current = self.optional_layers.as_ref().map_or([0.0; 2], |it| it.current(index));
        Terrain { cost: values.cost, on_foot, height: values.height, current }
    }
}
