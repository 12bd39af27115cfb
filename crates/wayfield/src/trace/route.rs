//! A route, as its cells and what they cost.

use crate::base::{Cell, Error, NoRoute, Result, Role, filled};
use crate::graph::{Hex, STEPS, Snapped, Step, Stepper};
use crate::solve::overflow_error;

/// A route, or the reason why there is none. That is an answer, unlike an [`Error`].
pub type Routed = Result<Route, NoRoute>;

/// One shortest path. Its cells run in the order of travel, and include both ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    cells: Vec<Cell>,
    /// The code of each step. On a narrow grid that wraps, two cells do not tell it.
    codes: Vec<u8>,
    hex: Option<Hex>,
    costs: Vec<f64>,
    length: f64,
    pub(crate) arrived: bool,
    pub(crate) start_index: usize,
    pub(crate) goal_index: usize,
    pub(crate) snapped: Vec<(Role, Snapped)>,
}

impl Route {
    /// The route that takes the steps `codes` from `start`, each of which is allowed.
    pub(crate) fn along(stepper: &Stepper, start: Cell, codes: &[u8]) -> Result<Self> {
        let graph = stepper.graph;
        let route = if let Some(costs) = graph.properties.uniform_costs {
            // This takes a good part of a jump point search's time, so it reads no layer.
            let lengths =
                std::array::from_fn::<_, 8, _>(|code| graph.step_length(Step::of(code as u8), 0));
            Self::summed(start, codes, |cell, code| {
                let (rows, cols) = STEPS[code % 8];
                let next = Cell::new(
                    cell.row.wrapping_add_signed(rows),
                    cell.col.wrapping_add_signed(cols),
                );
                Some((next, costs[code % 8], lengths[code % 8]))
            })?
        } else {
            Self::summed(start, codes, |cell, code| {
                let step = Step::of(code as u8);
                Some((
                    graph.neighbour(cell, step)?,
                    stepper.cost(cell, step),
                    graph.step_length(step, cell.row),
                ))
            })?
        };
        if route.cost().is_finite() {
            return Ok(Self { hex: graph.hex(), ..route });
        }
        let cell = route.cells[route.costs.partition_point(|cost| cost.is_finite())];
        Err(match graph.properties.costs.most > 1e200 {
            true => overflow_error::<f64>(cell),
            false => Error::LayersChanged { cell },
        })
    }

    /// Adds up a route. `take(cell, code)` gives the next cell, and that step's cost and length.
    #[inline(always)]
    fn summed(
        start: Cell,
        steps: &[u8],
        take: impl Fn(Cell, usize) -> Option<(Cell, f64, f64)>,
    ) -> Result<Self> {
        let mut cells = filled(start, steps.len() + 1)?;
        let (mut codes, mut costs) = (filled(0, steps.len())?, filled(0.0, steps.len() + 1)?);
        codes.copy_from_slice(steps);
        let (mut cell, mut cost, mut length) = (start, 0.0, 0.0);
        for ((&code, reached), so_far) in steps.iter().zip(&mut cells[1..]).zip(&mut costs[1..]) {
            let step = take(cell, code.into()).ok_or(Error::LayersChanged { cell })?;
            (cell, cost, length) = (step.0, cost + step.1, length + step.2);
            (*reached, *so_far) = (cell, cost);
        }
        let (arrived, snapped) = (true, Vec::new());
        Ok(Self {
            cells,
            codes,
            hex: None,
            costs,
            length,
            arrived,
            start_index: 0,
            goal_index: 0,
            snapped,
        })
    }

    /// Every cell that the route steps on.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Only the two ends, and the cells where the route bends.
    pub fn turns(&self) -> Vec<Cell> {
        let heading = |at: usize| {
            let step = Step::of(*self.codes.get(at)?);
            Some(self.hex.map_or(step, |hex| hex.heading(self.cells[at], step)))
        };
        let is_turn = |at: usize| at == 0 || heading(at) != heading(at - 1);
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
