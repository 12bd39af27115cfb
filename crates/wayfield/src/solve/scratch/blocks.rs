//! The blocks in which a scratch field is wiped and copied.

use std::ops::Range;

use crate::base::{Cell, Shape};

/// A grid, cut into blocks. A block is named by its row and column among them.
#[derive(Clone, Copy)]
pub(crate) struct Blocks {
    pub grid: Shape,
    pub count: Shape,
}

impl Blocks {
    /// The side of a block. The last one each way takes the remainder too, so no step leaps a block.
    pub const SIDE: usize = 32;

    pub fn of(grid: Shape) -> Self {
        Self {
            grid,
            count: Shape::new((grid.rows / Self::SIDE).max(1), (grid.cols / Self::SIDE).max(1)),
        }
    }

    /// The block that `cell` lies in.
    pub fn holding(&self, cell: Cell) -> Cell {
        let Shape { rows, cols } = self.count;
        Cell::new((cell.row / Self::SIDE).min(rows - 1), (cell.col / Self::SIDE).min(cols - 1))
    }

    /// The rows and the columns of the grid that `block` covers.
    pub fn span(&self, block: Cell) -> (Range<usize>, Range<usize>) {
        let span = |at: usize, count, len| {
            at * Self::SIDE..if at + 1 < count { (at + 1) * Self::SIDE } else { len }
        };
        let (grid, count) = (self.grid, self.count);
        (span(block.row, count.rows, grid.rows), span(block.col, count.cols, grid.cols))
    }
}
