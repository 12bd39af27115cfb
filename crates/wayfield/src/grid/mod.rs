//! The grid: layers and rules, checked once. It owes searches nothing but the cost of steps.

mod builder;
mod clearance;
mod snap;
mod stepper;
mod traits;

use std::fmt;
use std::sync::Arc;

pub use builder::GridBuilder;
pub(crate) use stepper::Stepper;
pub(crate) use traits::Traits;

use crate::rules::formula::Gates;
use crate::rules::{Lengths, Step};
use crate::tuning::Tuning;
use crate::{Cell, Error, Layer, Result, Rules, Shape};

/// A map with its rules of movement. It never changes, threads may share it, and cloning it is
/// cheap.
#[derive(Clone)]
pub struct Grid<'a>(pub(crate) Arc<Map<'a>>);

/// What a [`Grid`] holds.
pub(crate) struct Map<'a> {
    pub shape: Shape,
    pub passable: Option<Layer<'a>>,
    pub cost: Option<Layer<'a>>,
    pub height: Option<Layer<'a>>,
    /// The cells that are open once clearance is applied, where there is any.
    pub cleared: Option<Layer<'static>>,
    pub rules: Rules,
    pub lengths: Lengths,
    pub gates: Gates,
    pub traits: Traits,
    pub tuning: Tuning,
    pub routing: crate::route::Cache,
}

impl<'a> Grid<'a> {
    /// Starts a grid, which needs at least one layer.
    pub fn builder() -> GridBuilder<'a> {
        GridBuilder::default()
    }

    /// The grid's extent.
    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    /// The rules of movement.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The layer of open cells, as it was given.
    pub fn passable(&self) -> Option<&Layer<'a>> {
        self.0.passable.as_ref()
    }

    /// The cost layer.
    pub fn cost(&self) -> Option<&Layer<'a>> {
        self.0.cost.as_ref()
    }

    /// The height layer.
    pub fn height(&self) -> Option<&Layer<'a>> {
        self.0.height.as_ref()
    }

    /// Whether `cell` lies on the grid, and neither a layer nor clearance blocks it.
    pub fn is_open(&self, cell: impl Into<Cell>) -> bool {
        let cell = cell.into();
        self.0.shape.contains(cell) && self.0.is_open(cell)
    }
}

impl Map<'_> {
    /// Refuses a cell outside the grid.
    pub fn check(&self, cell: Cell) -> Result<Cell> {
        let shape = self.shape;
        if shape.contains(cell) { Ok(cell) } else { Err(Error::Outside { cell, shape }) }
    }

    /// The layer of open cells that searches read, if it blocks anything.
    pub fn walls(&self) -> Option<&Layer<'_>> {
        self.cleared.as_ref().or(self.passable.as_ref().filter(|_| self.traits.has_walls))
    }

    /// The cell that `step` leads to, across a seam if need be.
    #[inline(always)]
    pub fn neighbour(&self, cell: Cell, step: Step) -> Option<Cell> {
        self.offset(cell, step.rows.into(), step.cols.into())
    }

    /// The cell so many rows and columns away, across seams if need be.
    #[inline(always)]
    pub fn offset(&self, cell: Cell, rows: isize, cols: isize) -> Option<Cell> {
        let row = on_axis(cell.row as isize + rows, self.shape.rows, self.rules.wrap.y())?;
        let col = on_axis(cell.col as isize + cols, self.shape.cols, self.rules.wrap.x())?;
        Some(Cell::new(row, col))
    }
}

/// Where `position` falls on an axis of `len` cells.
#[inline(always)]
pub(crate) fn on_axis(position: isize, len: usize, wraps: bool) -> Option<usize> {
    if (position as usize) < len {
        Some(position as usize)
    } else {
        wraps.then(|| position.rem_euclid(len as isize) as usize)
    }
}

impl fmt::Debug for Grid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut grid = f.debug_struct("Grid");
        grid.field("shape", &self.0.shape).field("rules", &self.0.rules).finish_non_exhaustive()
    }
}
