//! The cost of one step at a time, for the searches that go cell by cell.

use super::Map;
use crate::layer::{Reader, with_type};
use crate::rules::formula::{self, cell_cost, or_forbidden};
use crate::rules::{Heading, Step};
use crate::{Cell, Corners, Layer};

/// What a step needs to know of a cell.
#[derive(Clone, Copy)]
struct Site {
    cell: Cell,
    /// Infinite where the cell is blocked.
    cost: f64,
    height: f64,
}

impl Site {
    #[inline(always)]
    fn is_open(&self) -> bool {
        self.cost < f64::INFINITY
    }
}

/// A grid opened for single steps. Its costs equal those of the tiles' planes bit for bit.
#[derive(Clone)]
pub(crate) struct Stepper<'g> {
    pub map: &'g Map<'g>,
    pub walls: Option<Reader<'g>>,
    pub cost: Option<Reader<'g>>,
    pub height: Option<Reader<'g>>,
    /// The steps that fit on the grid, by rising code, and how many there are.
    steps: ([Step; 16], usize),
}

impl Map<'_> {
    pub fn stepper(&self) -> Stepper<'_> {
        let mut stepper = self.without_steps();
        let steps = &mut stepper.steps;
        let fits = |span: i8, len: usize, wraps| wraps || usize::from(span.unsigned_abs()) < len;
        for step in self.rules.moves.steps() {
            if fits(step.rows, self.shape.rows, self.rules.wrap.y())
                && fits(step.cols, self.shape.cols, self.rules.wrap.x())
            {
                steps.0[steps.1] = step;
                steps.1 += 1;
            }
        }
        stepper
    }

    /// Whether one cell is open, which takes no list of steps.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.without_steps().is_open(cell)
    }

    #[inline(always)]
    fn without_steps(&self) -> Stepper<'_> {
        Stepper {
            map: self,
            walls: self.walls().map(Layer::reader),
            cost: self.cost.as_ref().map(Layer::reader),
            height: self.height.as_ref().map(Layer::reader),
            steps: ([Step::of(0); 16], 0),
        }
    }
}

impl Stepper<'_> {
    /// The same grid without its clearance.
    pub fn without_clearance(&self) -> Self {
        Self { walls: self.map.passable.as_ref().map(Layer::reader), ..self.clone() }
    }

    #[inline(always)]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.site(cell).is_open()
    }

    /// Sets `open[i]` to 1 or 0, as the cell at index `first + i` is open or blocked.
    pub fn mark_open(&self, first: usize, open: &mut [u8]) {
        open.fill(1);
        if let Some(walls) = self.walls {
            with_type!(walls.view, typed => {
                for (open, &sample) in open.iter_mut().zip(&typed.values[first..]) {
                    *open = typed.is_true(sample).into();
                }
            });
        }
        let traits = &self.map.traits;
        let cost = self.cost.filter(|_| traits.costs.has_blocked);
        for layer in [cost, self.height.filter(|_| traits.has_height_gaps)].into_iter().flatten() {
            with_type!(layer.view, typed => {
                for (open, &sample) in open.iter_mut().zip(&typed.values[first..]) {
                    *open &= u8::from(layer.scale.apply(typed.raw(sample)).is_finite());
                }
            });
        }
    }

    /// The cost of travelling by `step` out of `from`, which is infinite if that is forbidden.
    pub fn cost(&self, from: Cell, step: Step) -> f64 {
        let Some(to) = self.map.neighbour(from, step) else { return f64::INFINITY };
        self.between(&self.site(from), step, &self.site(to))
    }

    /// Whether a step to a neighbour is allowed, whatever it costs. It is not for knight's steps.
    pub fn permits(&self, from: Cell, step: Step) -> bool {
        let Some(to) = self.map.neighbour(from, step) else { return false };
        let (from, to) = (self.site(from), self.site(to));
        from.is_open() && to.is_open() && self.allows(&from, step, &to)
    }

    /// Calls `visit(state, step, neighbour, cost)` for each neighbour that a search may go on to
    /// from `cell`, by rising code. A search *to* its sources pays for travel from the neighbour.
    /// Neighbours that are not `wanted` are passed over before their cost is worked out.
    #[inline(always)]
    pub fn expand<S: ?Sized>(
        &self,
        cell: Cell,
        heading: Heading,
        state: &mut S,
        wanted: impl Fn(&S, Cell) -> bool,
        mut visit: impl FnMut(&mut S, Step, Cell, f64),
    ) {
        let here = self.site(cell);
        for &step in &self.steps.0[..self.steps.1] {
            let Some(next) = self.map.neighbour(cell, step) else { continue };
            if !wanted(state, next) {
                continue;
            }
            let there = self.site(next);
            if !there.is_open() {
                continue;
            }
            let (from, travel, to) = match heading {
                Heading::From => (here, step, there),
                Heading::To => (there, step.reversed(), here),
            };
            let cost = self.between(&from, travel, &to);
            if cost < f64::INFINITY {
                visit(state, step, next, cost);
            }
        }
    }

    #[inline(always)]
    fn site(&self, cell: Cell) -> Site {
        let index = self.map.shape.index(cell);
        let mut site = Site { cell, cost: 1.0, height: 0.0 };
        if let Some(cost) = &self.cost {
            site.cost = cell_cost(cost.value(index));
        }
        if let Some(height) = &self.height {
            site.height = height.value(index);
            site.cost = if site.height.is_nan() { f64::INFINITY } else { site.cost };
        }
        if let Some(walls) = &self.walls {
            site.cost = if walls.is_true(index) { site.cost } else { f64::INFINITY };
        }
        site
    }

    /// The site so far from `from`, which lies on the grid since a longer step's end does.
    fn site_beside(&self, from: &Site, rows: i8, cols: i8) -> Site {
        self.site(self.map.offset(from.cell, rows.into(), cols.into()).unwrap_or(from.cell))
    }

    #[inline(always)]
    fn between(&self, from: &Site, step: Step, to: &Site) -> f64 {
        let map = self.map;
        if !self.allows(from, step, to) {
            return f64::INFINITY;
        }
        let length = map.lengths.of(step, from.cell.row as isize);
        let at_once = map.rules.walk.is_none() && map.lengths.uniform(step).is_some();
        let factor = if at_once { length } else { 1.0 };
        let charged = if step.is_knight() {
            self.knight(from, step, to, factor)
        } else {
            formula::charged(map.traits.charge, from.cost, to.cost, factor)
        };
        match map.rules.walk {
            _ if at_once => charged,
            None => or_forbidden(charged * length),
            Some(walk) => {
                or_forbidden(charged * formula::seconds(walk, length, to.height - from.height))
            }
        }
    }

    fn knight(&self, from: &Site, step: Step, to: &Site, factor: f64) -> f64 {
        let (straight, diagonal) = step.legs();
        let ahead = self.site_beside(from, straight.rows, straight.cols);
        let aside = self.site_beside(from, diagonal.rows, diagonal.cols);
        let can_walk = (self.allows(from, straight, &ahead) && self.allows(&ahead, diagonal, to))
            || (self.allows(from, diagonal, &aside) && self.allows(&aside, straight, to));
        if !can_walk {
            return f64::INFINITY;
        }
        let crossed = ahead.cost + aside.cost;
        formula::charged_knight(self.map.traits.charge, from.cost, to.cost, crossed, factor)
    }

    /// Whether corners and heights allow the step.
    #[inline(always)]
    fn allows(&self, from: &Site, step: Step, to: &Site) -> bool {
        let map = self.map;
        if self.height.is_some() {
            let rise = to.height - from.height;
            let length = map.lengths.of(step, from.cell.row as isize);
            let too_steep = map.gates.limits_slope() && !map.gates.allows_slope(rise, length);
            if too_steep || !map.gates.allows_rise(rise) {
                return false;
            }
        }
        let corners = map.rules.corners;
        if step.is_diagonal() && map.traits.has_blocked && corners != Corners::Squeeze {
            let one = self.is_open(Cell::new(from.cell.row, to.cell.col));
            let other = self.is_open(Cell::new(to.cell.row, from.cell.col));
            return formula::passes(corners, one, other);
        }
        true
    }
}
