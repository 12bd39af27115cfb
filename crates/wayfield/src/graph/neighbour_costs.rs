//! The costs of all the steps out of a cell at once, for A*.
//!
//! Without heights they follow from the 3 × 3 cells around it, with no branch on what those hold.
//! That takes half the time of asking for each step in turn.

use super::formula::{cell_cost, charged, passes};
use super::layer::with_type;
use super::step::STEPS;
use super::stepper::Stepper;
use crate::base::Cell;

pub(crate) struct NeighbourCosts<'g> {
    stepper: &'g Stepper<'g>,
    /// What each step's charge is multiplied by, if the grid's rules allow this short cut.
    times: Option<&'g [f64; 16]>,
}

impl<'g> NeighbourCosts<'g> {
    pub fn new(stepper: &'g Stepper<'g>) -> Self {
        let graph = stepper.graph;
        Self {
            stepper,
            times: graph.step_times.as_ref().filter(|_| graph.properties.fast.neighbours),
        }
    }

    /// What each of the eight steps out of `cell` costs, by code, with infinity for a forbidden
    /// one. Codes that are not among the grid's steps must be ignored. It is `None` at the grid's
    /// edge, and where the rules allow no such short cut.
    #[inline(always)]
    pub fn costs(&self, cell: Cell) -> Option<[f64; 8]> {
        let (graph, times) = (self.stepper.graph, self.times?);
        let is_inner = |at: usize, len: usize| at > 0 && at + 1 < len;
        if !is_inner(cell.row, graph.shape.rows) || !is_inner(cell.col, graph.shape.cols) {
            return None;
        }
        let square = self.square(graph.shape.index(cell));
        let beside = |code: usize| {
            square[(STEPS[code % 8].0 + 1) as usize][(STEPS[code % 8].1 + 1) as usize]
        };
        let mut costs = [0.0; 8];
        for (code, cost) in costs.iter_mut().enumerate() {
            let (one, other) = (beside(code + 7) < f64::INFINITY, beside(code + 1) < f64::INFINITY);
            let is_allowed = code % 2 == 0 || passes(graph.corners, one, other);
            let there = if is_allowed { beside(code) } else { f64::INFINITY };
            *cost = charged(graph.properties.charge, square[1][1], there, times[code]);
        }
        Some(costs)
    }

    /// The costs of the cell at `index` and its neighbours, which are infinite where blocked.
    #[inline(always)]
    fn square(&self, index: usize) -> [[f64; 3]; 3] {
        let (mut square, cols) = ([[1.0; 3]; 3], self.stepper.graph.shape.cols);
        let starts = [index - cols - 1, index - 1, index + cols - 1];
        if let Some(layer) = &self.stepper.cost {
            with_type!(&layer.view, typed => for (row, start) in square.iter_mut().zip(starts) {
                for (cost, &sample) in row.iter_mut().zip(&typed.values[start..start + 3]) {
                    *cost = cell_cost(layer.scale.apply(typed.raw(sample)));
                }
            });
        }
        if let Some(layer) = &self.stepper.walls {
            with_type!(&layer.view, typed => for (row, start) in square.iter_mut().zip(starts) {
                for (cost, &sample) in row.iter_mut().zip(&typed.values[start..start + 3]) {
                    *cost += [f64::INFINITY, 0.0][usize::from(typed.is_true(sample))];
                }
            });
        }
        square
    }
}
