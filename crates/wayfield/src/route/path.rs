//! A route, as its cells and what they cost.

use crate::buffer::push;
use crate::grid::Stepper;
use crate::rules::Step;
use crate::{Cell, Error, Result};

/// One shortest path. Its cells run in the order of travel, and include both ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    cells: Vec<Cell>,
    /// The code of each step. On a narrow grid that wraps, two cells do not tell it.
    codes: Vec<u8>,
    costs: Vec<f64>,
    length: f64,
    arrived: bool,
}

impl Route {
    /// The route that takes `steps` from `start`, each of which is allowed.
    pub(crate) fn along(
        grid: &Stepper,
        start: Cell,
        steps: impl Iterator<Item = Step>,
    ) -> Result<Self> {
        let (mut cell, mut cost, mut length) = (start, 0.0, 0.0);
        let (mut cells, mut codes, mut costs) = (vec![cell], Vec::new(), vec![cost]);
        for step in steps {
            cost += grid.cost(cell, step);
            length += grid.map.lengths.of(step, cell.row as isize);
            cell = grid.map.neighbour(cell, step).ok_or(Error::LayersChanged { cell })?;
            push(&mut cells, cell)?;
            push(&mut codes, step.code)?;
            push(&mut costs, cost)?;
        }
        Ok(Self { cells, codes, costs, length, arrived: true })
    }

    /// Every cell that the route steps on.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Only the two ends, and the cells where the route bends.
    pub fn turns(&self) -> Vec<Cell> {
        let is_turn = |at: usize| at == 0 || self.codes.get(at) != Some(&self.codes[at - 1]);
        (0..self.cells.len()).filter(|&at| is_turn(at)).map(|at| self.cells[at]).collect()
    }

    /// The sum of the steps' costs. A source's start value is no part of it.
    pub fn cost(&self) -> f64 {
        self.costs[self.costs.len() - 1]
    }

    /// The cost so far at each of [`cells`](Self::cells), starting at 0.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The sum of the steps' lengths on the map, whatever they rise or cost.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// Whether the route ends at its goal, and not merely as close to it as can be.
    pub fn arrived(&self) -> bool {
        self.arrived
    }
}
