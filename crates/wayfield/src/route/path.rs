//! A route, as its cells and what they cost.

use super::Role;
use crate::buffer::filled;
use crate::grid::{Map, Stepper};
use crate::rules::Step;
use crate::{Cell, Error, Result, Snapped};

/// One shortest path. Its cells run in the order of travel, and include both ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    cells: Vec<Cell>,
    /// The code of each step. On a narrow grid that wraps, two cells do not tell it.
    codes: Vec<u8>,
    costs: Vec<f64>,
    length: f64,
    pub(super) arrived: bool,
    pub(super) start_index: usize,
    pub(super) goal_index: usize,
    pub(super) snapped: Vec<(Role, Snapped)>,
}

impl Route {
    /// The route that takes `steps` from `start`, each of which is allowed.
    pub(crate) fn along(
        grid: &Stepper,
        start: Cell,
        steps: impl ExactSizeIterator<Item = Step>,
    ) -> Result<Self> {
        let (mut cell, mut cost, mut length) = (start, 0.0, 0.0);
        let len = steps.len();
        let (mut cells, mut costs) = (filled(start, len + 1)?, filled(0.0, len + 1)?);
        let mut codes = filled(0, len)?;
        for (at, step) in steps.enumerate() {
            cost += grid.cost(cell, step);
            length += grid.map.lengths.of(step, cell.row as isize);
            cell = grid.map.neighbour(cell, step).ok_or(Error::LayersChanged { cell })?;
            (codes[at], cells[at + 1], costs[at + 1]) = (step.code, cell, cost);
        }
        Ok(Self::new(cells, codes, costs, length))
    }

    /// The same, from direction codes, on a map with one cost, one size of cell and no seam.
    pub(super) fn on_lattice(map: &Map, start: Cell, steps: &[u8]) -> Result<Self> {
        let moves: [_; 8] = std::array::from_fn(|code| {
            let step = Step::of(code as u8);
            let length = map.lengths.of(step, 0);
            (isize::from(step.rows), isize::from(step.cols), length, length * map.traits.costs.most)
        });
        let mut cells = filled(start, steps.len() + 1)?;
        let (mut codes, mut costs) = (filled(0, steps.len())?, filled(0.0, steps.len() + 1)?);
        codes.copy_from_slice(steps);
        let (mut here, mut cost, mut length) = (start, 0.0, 0.0);
        for ((&code, cell), so_far) in steps.iter().zip(&mut cells[1..]).zip(&mut costs[1..]) {
            let (rows, cols, step_length, step_cost) = moves[usize::from(code % 8)];
            here =
                Cell::new(here.row.wrapping_add_signed(rows), here.col.wrapping_add_signed(cols));
            cost += step_cost;
            length += step_length;
            (*cell, *so_far) = (here, cost);
        }
        Ok(Self::new(cells, codes, costs, length))
    }

    fn new(cells: Vec<Cell>, codes: Vec<u8>, costs: Vec<f64>, length: f64) -> Self {
        let snapped = Vec::new();
        Self { cells, codes, costs, length, arrived: true, start_index: 0, goal_index: 0, snapped }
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

    /// Which start it leaves from, counted as given to [`Grid::best_route`](crate::Grid::best_route)
    /// or [`Grid::route_each`](crate::Grid::route_each). It is 0 for any other route.
    pub fn start_index(&self) -> usize {
        self.start_index
    }

    /// Which goal it leads to, counted likewise.
    pub fn goal_index(&self) -> usize {
        self.goal_index
    }

    /// Those of its places that were moved off blocked cells, in the order of travel.
    pub fn snapped(&self) -> &[(Role, Snapped)] {
        &self.snapped
    }
}
