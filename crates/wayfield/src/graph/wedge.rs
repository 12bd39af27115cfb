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

use super::current::EastNorth;
use super::grid_graph::Graph;
use super::piece::Piece;
use super::properties::Scheme;
use super::step::{Orientation, Step};
use super::stepper::Stepper;
use crate::base::{Cell, Point};

/// A line through a wedge must lower a distance by this share of it. Smaller gains are rounding
/// errors, which would otherwise spread through the field again and again.
pub(crate) const LEAST_GAIN: f64 = 4e-15;
/// The values of `t` that split a wedge into equal angles. Walks add their own.
const EVEN_SAMPLES: usize = 3;
/// The least weight that a sample gives either neighbour. A weight of 0 would make NaN of infinity.
const LEAST_WEIGHT: f64 = 1.0 / 64.0;
/// A sampled line counts its nearer neighbour as at most this many times its own cost nearer than
/// the other. Two cells may each depend on the other, and this makes such a cycle settle quickly.
/// Walks on slopes of under about 1 in 3 never reach it.
pub(crate) const MOST_SPREAD: f64 = 5.0;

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
    ahead: f64,
    /// From A to B.
    aside: f64,
}

impl WedgeShape {
    /// The shape of the wedges in `row` whose straight step is vertical, or else horizontal.
    pub fn new(graph: &Graph, row: usize, is_vertical: bool) -> Self {
        let (y, x) = graph.cell_size(row);
        if is_vertical { Self { ahead: y, aside: x } } else { Self { ahead: x, aside: y } }
    }

    #[inline(always)]
    fn length(self, t: f64) -> f64 {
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
    fn even_samples(self) -> [f64; EVEN_SAMPLES] {
        let bisect = |one: f64, other: f64| {
            let (first, second) = (self.length(one), self.length(other));
            within_weights((one * second + other * first) / (first + second))
        };
        let middle = bisect(0.0, 1.0);
        [bisect(0.0, middle), middle, bisect(middle, 1.0)]
    }

    /// The `t` of the line with this `slope`, where the two steps have these `rises`. It takes two
    /// steps of Newton's method.
    #[inline(always)]
    fn at_slope(self, slope: f64, [straight, diagonal]: [f64; 2]) -> f64 {
        let mut t = 0.5;
        for _ in 0..2 {
            let length = self.length(t);
            let excess = straight + t * (diagonal - straight) - slope * length;
            let growth = (diagonal - straight) * length - slope * t * self.aside * self.aside;
            t = within_weights(t - excess * length / growth);
        }
        t
    }
}

/// `t` moved to where both neighbours have some weight. NaN is moved there too.
#[inline(always)]
fn within_weights(t: f64) -> f64 {
    let t = if t > LEAST_WEIGHT { t } else { LEAST_WEIGHT };
    if t < 1.0 - LEAST_WEIGHT { t } else { 1.0 - LEAST_WEIGHT }
}

/// Which line through a wedge is tried.
#[derive(Clone, Copy)]
pub(super) enum WedgeSample {
    /// The one at this `t`.
    At(f64),
    /// The one with this slope. A walk's pace has a sharp minimum at some slopes, which fixed
    /// directions would miss.
    Slope(f64),
}

impl Graph<'_> {
    /// The lines to try through a wedge of this shape.
    pub(super) fn wedge_samples(&self, shape: WedgeShape) -> impl Iterator<Item = WedgeSample> {
        let even = shape.even_samples().into_iter().map(WedgeSample::At);
        even.chain(self.favoured_slopes().map(WedgeSample::Slope))
    }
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

/// One wedge with its shape, as a search in one orientation crosses it.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub shape: WedgeShape,
    /// 1 if travel leads from C into the wedge, and -1 if it leads to C.
    sign: f64,
    /// The vectors from C to A and from A to B on the map, times `sign`.
    sides: [EastNorth; 2],
}

impl Crossing {
    pub fn new(graph: &Graph, row: usize, wedge: Wedge, orientation: Orientation) -> Self {
        let shape = WedgeShape::new(graph, row, wedge.straight.cols == 0);
        let sign = if orientation == Orientation::Forward { -1.0 } else { 1.0 };
        let sides = [
            wedge.vector(0.0) * shape.ahead,
            (wedge.vector(1.0) - wedge.vector(0.0)) * shape.aside,
        ];
        Self { shape, sign, sides: sides.map(|side| [sign * side.col, -sign * side.row]) }
    }

    /// The `t` of the line with this `slope`, given the heights of C, A and B.
    #[inline(always)]
    pub fn at_slope(self, slope: f64, [c, a, b]: [f64; 3]) -> f64 {
        self.shape.at_slope(slope, [self.sign * (a - c), self.sign * (b - c)])
    }

    /// The line at `t`, given the cells C, A and B.
    #[inline(always)]
    pub fn piece(self, t: f64, [c, a, b]: [Terrain; 3]) -> Piece {
        let (length, [ahead, aside]) = (self.shape.length(t), self.sides);
        Piece {
            length,
            rise: self.sign * ((1.0 - t) * (a.height - c.height) + t * (b.height - c.height)),
            course: [(ahead[0] + t * aside[0]) / length, (ahead[1] + t * aside[1]) / length],
            current: [
                mean_along(t, c.current[0], a.current[0], b.current[0]),
                mean_along(t, c.current[1], a.current[1], b.current[1]),
            ],
            charge: mean_along(t, c.cost, a.cost, b.cost),
            on_foot: mean_along(t, c.on_foot, a.on_foot, b.on_foot),
        }
    }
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
        distances @ [a, b]: [f64; 2],
        costs: [f64; 2],
    ) -> Option<(f64, f64)> {
        let (straight, diagonal) = (a + costs[0], b + costs[1]);
        if !(straight + diagonal).is_finite() {
            return None;
        }
        let crossing = Crossing::new(self.graph, cell.row, wedge, orientation);
        let best = if self.graph.properties.any_angle == Some(Scheme::Isotropic) {
            let [cos, excess, cot, sin] = crossing.shape.factors();
            let s = costs[0].min(costs[1] * cos);
            let x = ((s * excess + (straight - diagonal)) * cot).max(0.0).min(s * sin);
            let root = (s * s - x * x).sqrt();
            Some(((straight - s) + root, (cot * x / root).min(1.0))).filter(|_| x > 0.0)
        } else {
            let neighbour = |step| self.graph.neighbour(cell, step).unwrap_or(cell);
            let cells = [cell, neighbour(wedge.straight), neighbour(wedge.diagonal)];
            let terrain = cells.map(|cell| self.terrain(cell));
            let lines = self.graph.wedge_samples(crossing.shape).map(|sample| {
                let t = match sample {
                    WedgeSample::At(t) => t,
                    WedgeSample::Slope(slope) => {
                        crossing.at_slope(slope, terrain.map(|it| it.height))
                    }
                };
                let cost = self.graph.price_piece(crossing.piece(t, terrain));
                let floor = a.max(b) - MOST_SPREAD * cost;
                ((1.0 - t) * a.max(floor) + t * b.max(floor) + cost, t)
            });
            lines.min_by(|one, other| one.0.total_cmp(&other.0))
        };
        best.filter(|&(distance, _)| distance > distances[0].min(distances[1]))
    }

    fn terrain(&self, cell: Cell) -> Terrain {
        let (values, index) = (self.values(cell), self.graph.shape.index(cell));
        let on_foot = if self.is_on_foot(cell) { values.cost } else { 0.0 };
        let current = self.extras.as_ref().map_or([0.0; 2], |it| it.current(index));
        Terrain { cost: values.cost, on_foot, height: values.height, current }
    }
}
