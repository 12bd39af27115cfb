//! What one query adds to a world: cells to avoid, and cells to stop at.

use wayfield::{Cell, Shape};

use super::{Oracle, Way};
use crate::World;

impl World {
    /// The cells that the traveller covers when it is at `cell`.
    pub fn covered_from(&self, cell: Cell) -> Vec<Cell> {
        let size = self.rules.footprint.unwrap_or(Shape::new(1, 1));
        let parts = (0..size.cells()).map(|at| size.cell(at));
        parts.filter_map(|part| self.moved(cell, (part.row as isize, part.col as isize))).collect()
    }
}

impl Oracle<'_> {
    /// The right answers for a query from the cells `own`, or to them, with `avoid` and `stop_at`.
    #[must_use]
    pub fn overlaid(&self, own: &[Cell], way: Way, avoid: &[Cell], stop_at: &[Cell]) -> Self {
        let (world, mut oracle) = (self.world, Self::new(self.world));
        oracle.movement.is_single = self.movement.is_single;
        let underfoot: Vec<Cell> = own.iter().flat_map(|&cell| world.covered_from(cell)).collect();
        let is_avoided = |cell: &Cell| avoid.contains(cell) && !underfoot.contains(cell);
        for (cell, open) in world.cells().zip(&mut oracle.movement.open) {
            *open &= !world.covered_from(cell).iter().any(is_avoided);
        }
        let stops = stop_at.iter().copied().filter(|cell| !own.contains(cell)).collect();
        // A trip to the sources may begin at any cell, so there a stop is never entered.
        match way {
            Way::From => oracle.movement.never_left = stops,
            Way::To => oracle.movement.never_entered = stops,
        }
        oracle
    }
}
