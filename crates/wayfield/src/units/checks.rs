//! The checks of units' cells, whose errors name the unit.

use super::guide::Node;
use crate::base::{Cell, Error, Result, collect, push, sort_by_key};
use crate::grid::Grid;

/// Which of a unit's two cells is checked.
#[derive(Clone, Copy)]
pub(super) enum End {
    Start,
    Goal,
}

impl End {
    /// The error for a unit whose `cell` has a `problem`, such as "which is blocked".
    pub fn error(self, unit: usize, cell: Cell, problem: &str) -> Error {
        let verb = match self {
            Self::Start => "starts at",
            Self::Goal => "has its goal at",
        };
        Error::BadUnit { unit, problem: format!("{verb} {cell}, {problem}") }
    }

    /// Appends the index of each of `cells` to those of the earlier units. Each must be open, and
    /// none may be there twice.
    pub fn add_cells(self, grid: &Grid, cells: &[Cell], indices: &mut Vec<Node>) -> Result<()> {
        let (shape, stepper) = (grid.shape(), grid.stepper());
        for &cell in cells {
            let problem = if !shape.contains(cell) {
                format!("which is outside the grid of {shape}")
            } else if !stepper.is_open(cell) {
                format!("which is {}", stepper.blockage(cell))
            } else {
                push(indices, shape.index(cell) as Node)?;
                continue;
            };
            return Err(self.error(indices.len(), cell, &problem));
        }
        let mut units = collect(0..indices.len() as u32)?;
        sort_units(&mut units, &|unit| indices[unit as usize]);
        let is_shared = |pair: &&[u32]| indices[pair[0] as usize] == indices[pair[1] as usize];
        match units.windows(2).filter(is_shared).min_by_key(|pair| pair[1]) {
            Some(&[first, second]) => {
                let cell = shape.cell(indices[first as usize] as usize);
                Err(self.error(second as usize, cell, &format!("as unit {first} does")))
            }
            _ => Ok(()),
        }
    }
}

/// Sorts units by `key`, and then by number. It is not generic, so that it is compiled once.
pub(super) fn sort_units(units: &mut [u32], key: &dyn Fn(u32) -> u32) {
    sort_by_key(units, |&unit| (key(unit), unit));
}
