//! The cost of one step at a time, for the searches that go cell by cell.

use super::formula;
use super::formula::{cell_cost, or_forbidden};
use super::grid_graph::Graph;
use super::layer::{Layer, Reader, with_type};
use super::layers::Layers;
use super::rules::Corners;
use super::step::{Orientation, Step};
use crate::base::Cell;

/// What the layers say of one cell.
#[derive(Clone, Copy)]
struct CellValues {
    cell: Cell,
    /// Infinite where the cell is blocked.
    cost: f64,
    height: f64,
}

impl CellValues {
    #[inline(always)]
    fn is_open(&self) -> bool {
        self.cost < f64::INFINITY
    }
}

/// Works out the costs of single steps. They equal those in the tiles' planes bit for bit.
#[derive(Clone)]
pub(crate) struct Stepper<'g> {
    pub graph: &'g Graph<'g>,
    pub(super) walls: Option<Reader<'g>>,
    pub(super) cost: Option<Reader<'g>>,
    pub(super) height: Option<Reader<'g>>,
}

impl<'g> Stepper<'g> {
    #[inline]
    pub fn new(graph: &'g Graph<'g>) -> Self {
        let Layers { passable, cost, height } = &graph.layers;
        let walls = passable.as_ref().filter(|_| graph.properties.has_walls);
        Self {
            graph,
            walls: graph.cleared.as_ref().or(walls).map(Layer::reader),
            cost: cost.as_ref().map(Layer::reader),
            height: height.as_ref().map(Layer::reader),
        }
    }

    /// The same grid without its clearance.
    pub fn without_clearance(&self) -> Self {
        Self { walls: self.graph.layers.passable.as_ref().map(Layer::reader), ..self.clone() }
    }

    #[inline(always)]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.values(cell).is_open()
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
        let properties = &self.graph.properties;
        let cost = self.cost.filter(|_| properties.costs.has_blocked);
        for layer in
            [cost, self.height.filter(|_| properties.has_height_gaps)].into_iter().flatten()
        {
            with_type!(layer.view, typed => {
                for (open, &sample) in open.iter_mut().zip(&typed.values[first..]) {
                    *open &= u8::from(layer.scale.apply(typed.raw(sample)).is_finite());
                }
            });
        }
    }

    /// The cost of travelling by `step` out of `from`, which is infinite if that is forbidden.
    pub fn cost(&self, from: Cell, step: Step) -> f64 {
        let Some(to) = self.graph.neighbour(from, step) else { return f64::INFINITY };
        self.between(&self.values(from), step, &self.values(to))
    }

    /// Whether a straight or diagonal step is allowed, whatever it costs.
    pub fn permits(&self, from: Cell, step: Step) -> bool {
        let Some(to) = self.graph.neighbour(from, step) else { return false };
        let (from, to) = (self.values(from), self.values(to));
        from.is_open() && to.is_open() && self.allows(&from, step, &to)
    }

    /// Calls `visit(state, step, neighbour, cost)` for each neighbour that a search may go on to
    /// from `cell`, by rising code. A search *to* its sources pays for travel from the neighbour.
    /// Neighbours that are not `wanted` are passed over before their cost is worked out.
    #[inline(always)]
    pub fn expand<S: ?Sized>(
        &self,
        cell: Cell,
        orientation: Orientation,
        state: &mut S,
        wanted: impl Fn(&S, Cell) -> bool,
        mut visit: impl FnMut(&mut S, Step, Cell, f64),
    ) {
        let here = self.values(cell);
        for &step in &self.graph.fitting_steps {
            let Some(next) = self.graph.neighbour(cell, step) else { continue };
            if !wanted(state, next) {
                continue;
            }
            let there = self.values(next);
            if !there.is_open() {
                continue;
            }
            let (from, placed, to) = match orientation {
                Orientation::Forward => (here, step, there),
                Orientation::Backward => (there, step.reversed(), here),
            };
            let cost = self.between(&from, placed, &to);
            if cost < f64::INFINITY {
                visit(state, step, next, cost);
            }
        }
    }

    #[inline(always)]
    fn values(&self, cell: Cell) -> CellValues {
        let index = self.graph.shape.index(cell);
        let mut values = CellValues { cell, cost: 1.0, height: 0.0 };
        if let Some(cost) = &self.cost {
            values.cost = cell_cost(cost.value(index));
        }
        if let Some(height) = &self.height {
            values.height = height.value(index);
            values.cost = if values.height.is_nan() { f64::INFINITY } else { values.cost };
        }
        if let Some(walls) = &self.walls {
            values.cost = if walls.is_true(index) { values.cost } else { f64::INFINITY };
        }
        values
    }

    /// The values of the cell at an offset from `from`. It is a cell that a step crosses, so it
    /// lies on the grid.
    fn values_beside(&self, from: &CellValues, rows: i8, cols: i8) -> CellValues {
        self.values(self.graph.offset(from.cell, rows.into(), cols.into()).unwrap_or(from.cell))
    }

    /// The cost of travelling by `step` from one cell to another, or infinity.
    #[inline(always)]
    fn between(&self, from: &CellValues, step: Step, to: &CellValues) -> f64 {
        let graph = self.graph;
        if !self.allows(from, step, to) {
            return f64::INFINITY;
        }
        let length = graph.lengths.of(step, from.cell.row as isize);
        let at_once = graph.rules.walk.is_none() && graph.lengths.uniform(step).is_some();
        let factor = if at_once { length } else { 1.0 };
        let charged = if step.is_knight() {
            self.knight(from, step, to, factor)
        } else {
            formula::charged(graph.properties.charge, from.cost, to.cost, factor)
        };
        match graph.rules.walk {
            _ if at_once => charged,
            None => or_forbidden(charged * length),
            Some(walk) => {
                or_forbidden(charged * formula::seconds(walk, length, to.height - from.height))
            }
        }
    }

    /// The charge of a knight's step times `factor`, or infinity.
    fn knight(&self, from: &CellValues, step: Step, to: &CellValues, factor: f64) -> f64 {
        let (straight, diagonal) = step.legs();
        let ahead = self.values_beside(from, straight.rows, straight.cols);
        let aside = self.values_beside(from, diagonal.rows, diagonal.cols);
        let can_walk = (self.allows(from, straight, &ahead) && self.allows(&ahead, diagonal, to))
            || (self.allows(from, diagonal, &aside) && self.allows(&aside, straight, to));
        if !can_walk {
            return f64::INFINITY;
        }
        let crossed = ahead.cost + aside.cost;
        formula::charged_knight(self.graph.properties.charge, from.cost, to.cost, crossed, factor)
    }

    /// Whether corners and heights allow the step.
    #[inline(always)]
    fn allows(&self, from: &CellValues, step: Step, to: &CellValues) -> bool {
        let graph = self.graph;
        if self.height.is_some() {
            let rise = to.height - from.height;
            let length = graph.lengths.of(step, from.cell.row as isize);
            let too_steep = graph.limits.limits_slope() && !graph.limits.allows_slope(rise, length);
            if too_steep || !graph.limits.allows_rise(rise) {
                return false;
            }
        }
        let corners = graph.rules.corners;
        if step.is_diagonal() && graph.properties.has_blocked && corners != Corners::Squeeze {
            let one = self.is_open(Cell::new(from.cell.row, to.cell.col));
            let other = self.is_open(Cell::new(to.cell.row, from.cell.col));
            return formula::passes(corners, one, other);
        }
        true
    }
}
