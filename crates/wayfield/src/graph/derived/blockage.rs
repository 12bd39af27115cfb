//! Telling which layer or rule blocks a cell.

use super::area::Area;
use super::clearance;
use crate::base::{Blockage, Cell, Shape};
use crate::graph::stepper::Stepper;

impl Stepper<'_> {
    /// Whether a layer has `cell` as a wall or as unknown, or the query avoids it.
    pub fn is_blocked_by_layer(&self, cell: Cell) -> bool {
        let unknown = self.graph.layers.unknown.as_ref();
        unknown.is_some_and(|it| it.reader().is_true(self.graph.shape.index(cell)))
            || !self.without_clearance().is_open(cell)
            || self.is_avoided(cell)
    }

    fn is_avoided(&self, cell: Cell) -> bool {
        self.graph.overlay().is_some_and(|it| it.avoided.contains(self.graph.shape.index(cell)))
    }

    /// What blocks `cell`, which is not open.
    pub fn blockage(&self, cell: Cell) -> Blockage {
        let is_near_wall =
            || clearance::cleared(self.graph, &Area::around(&[cell])).is_ok_and(|it| it[0] == 0);
        if self.is_avoided(cell) {
            Blockage::Avoided
        } else if self.is_blocked_by_layer(cell) {
            Blockage::Layer
        } else if self.footprint() == Shape::new(1, 1) || is_near_wall() {
            Blockage::Clearance
        } else {
            Blockage::Footprint
        }
    }

    /// The block of cells that a traveller covers, from its own cell down and to the right.
    pub fn footprint(&self) -> Shape {
        self.graph.rules.footprint.unwrap_or(Shape::new(1, 1))
    }
}
