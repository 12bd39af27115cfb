//! How a volume is cut into bricks. To the kernel, a layer of bricks is one row of tiles.

use std::ops::Range;

use super::buffer::SIDE;
use crate::base::{Result, Shape};
use crate::kernel::{Axis, PendingTile, Sides, Tile, TileQueue};
use crate::volume::graph::{Lattice, Position};

/// The first and the last face along each axis.
pub(super) const FACES: [[Sides; 2]; 3] =
    [[Sides::TOP, Sides::BOTTOM], [Sides::FRONT, Sides::BACK], [Sides::LEFT, Sides::RIGHT]];

#[derive(Clone, Copy)]
pub(crate) struct Bricks {
    pub axes: [Axis; 3],
    sides: [usize; 3],
}

impl Bricks {
    pub fn new(lattice: &Lattice) -> Self {
        let axes =
            [0, 1, 2].map(|axis| Axis::new(lattice.sides[axis], lattice.wraps[axis], SIDE, 1));
        Self { axes, sides: lattice.sides }
    }

    pub fn shape(&self) -> Shape {
        Shape::new(self.axes[0].count, self.axes[1].count * self.axes[2].count)
    }

    pub(super) fn tile(&self, [layer, row, col]: [usize; 3]) -> Tile {
        Tile::new(layer, row * self.axes[2].count + col)
    }

    /// The inverse of [`Self::tile`].
    pub(super) fn brick(&self, tile: Tile) -> [usize; 3] {
        [tile.row, tile.col / self.axes[2].count, tile.col % self.axes[2].count]
    }

    /// The cells of a brick along each axis. The last may lie one past a seam.
    pub(super) fn spans(&self, tile: Tile) -> [Range<usize>; 3] {
        let brick = self.brick(tile);
        [0, 1, 2].map(|axis| self.axes[axis].span(brick[axis]))
    }

    /// Queues the bricks that contain a cell, whose distance has fallen to `key`.
    pub fn wake_cell(&self, queue: &mut TileQueue, position: Position, key: f64) -> Result<()> {
        let [plane, row, col] = position.parts();
        for layer in self.axes[0].holding(plane) {
            for row in self.axes[1].holding(row) {
                for col in self.axes[2].holding(col) {
                    queue.wake(PendingTile::anywhere(self.tile([layer, row, col]), key))?;
                }
            }
        }
        Ok(())
    }

    /// Calls `each` with every cell of a waiting brick whose distance may have fallen. Some come twice.
    pub fn for_fallen_cells(
        &self,
        pending: &PendingTile,
        mut each: impl FnMut(Position) -> Result<()>,
    ) -> Result<()> {
        let spans = self.spans(pending.tile);
        let mut each_in = |[planes, rows, cols]: [Range<usize>; 3]| {
            for plane in planes.map(|plane| plane % self.sides[0]) {
                for row in rows.clone().map(|row| row % self.sides[1]) {
                    let col = |col| if col < self.sides[2] { col } else { 0 };
                    cols.clone().try_for_each(|at| each(Position::new([plane, row, col(at)])))?;
                }
            }
            Ok(())
        };
        if pending.sides.has(Sides::ANYWHERE) {
            return each_in(spans);
        }
        for (axis, faces) in FACES.into_iter().enumerate() {
            for (face, at) in faces.into_iter().zip([spans[axis].start, spans[axis].end - 1]) {
                if pending.sides.has(face) {
                    let mut cells = spans.clone();
                    cells[axis] = at..at + 1;
                    each_in(cells)?;
                }
            }
        }
        Ok(())
    }
}
