//! The costs of all the steps out of a cell, for A*.
//!
//! On flat ground they follow from the nine cells around it, with no branch on what those hold.
//! That takes half the time of asking for each step in turn.

use crate::Cell;
use crate::grid::Stepper;
use crate::layer::with_type;
use crate::rules::formula::{cell_cost, charged, passes};
use crate::rules::{STEPS, Step};

pub(super) struct Fan<'g> {
    grid: &'g Stepper<'g>,
    /// Each step's length, if steps are short and the ground is flat.
    lengths: Option<[f64; 8]>,
    /// The set of the grid's steps.
    codes: u16,
}

impl<'g> Fan<'g> {
    pub fn new(grid: &'g Stepper<'g>) -> Self {
        let (map, moves) = (grid.map, grid.map.rules.moves);
        let is_flat = map.height.is_none() && map.rules.spacing.uniform().is_some();
        let lengths = || std::array::from_fn(|code| map.lengths.of(Step::of(code as u8), 0));
        let codes = moves.steps().map(|step| 1 << step.code).sum();
        Self { grid, lengths: (is_flat && moves.reach() == 1).then(lengths), codes }
    }

    /// The set of the grid's steps, and by code what each costs out of `cell`, if the quick way
    /// suits that cell. A forbidden step is infinite.
    #[inline(always)]
    pub fn costs(&self, cell: Cell) -> Option<(u16, [f64; 8])> {
        let (map, lengths) = (self.grid.map, self.lengths.as_ref()?);
        let is_inner = |at: usize, len: usize| at > 0 && at + 1 < len;
        if !is_inner(cell.row, map.shape.rows) || !is_inner(cell.col, map.shape.cols) {
            return None;
        }
        let square = self.square(map.shape.index(cell));
        let beside = |code: usize| {
            square[(STEPS[code % 8].0 + 1) as usize][(STEPS[code % 8].1 + 1) as usize]
        };
        let mut costs = [0.0; 8];
        for (code, cost) in costs.iter_mut().enumerate() {
            let (one, other) = (beside(code + 7) < f64::INFINITY, beside(code + 1) < f64::INFINITY);
            let is_allowed = code % 2 == 0 || passes(map.rules.corners, one, other);
            let there = if is_allowed { beside(code) } else { f64::INFINITY };
            *cost = charged(map.traits.charge, square[1][1], there, lengths[code]);
        }
        Some((self.codes, costs))
    }

    /// The costs of the cell at `index` and its neighbours, which are infinite where blocked.
    #[inline(always)]
    fn square(&self, index: usize) -> [[f64; 3]; 3] {
        let (mut square, cols) = ([[1.0; 3]; 3], self.grid.map.shape.cols);
        let starts = [index - cols - 1, index - 1, index + cols - 1];
        if let Some(layer) = &self.grid.cost {
            with_type!(&layer.view, typed => for (row, start) in square.iter_mut().zip(starts) {
                for (cost, &sample) in row.iter_mut().zip(&typed.values[start..start + 3]) {
                    *cost = cell_cost(layer.scale.apply(typed.raw(sample)));
                }
            });
        }
        if let Some(layer) = &self.grid.walls {
            with_type!(&layer.view, typed => for (row, start) in square.iter_mut().zip(starts) {
                for (cost, &sample) in row.iter_mut().zip(&typed.values[start..start + 3]) {
                    *cost += [f64::INFINITY, 0.0][usize::from(typed.is_true(sample))];
                }
            });
        }
        square
    }
}
