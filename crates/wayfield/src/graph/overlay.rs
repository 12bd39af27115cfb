//! What one query lays over a graph: cells to avoid, and cells to stop at.
//!
//! The query runs on a graph that shares the layers, and holds the overlay beside them. Avoided cells
//! are blocked as unknown ones are. A stop loses the steps and links by which a search would go on
//! from it: those out of it, or for a field *to* its sources those into it. A trip that such a field
//! prices may then begin at a stop, but passes none.

use super::cell_set::CellSet;
use super::step::Orientation;
use crate::base::{Cell, Shape};

/// The cells that one query may not enter, and those that it may not pass.
#[derive(Debug, PartialEq)]
pub(crate) struct Overlay {
    pub(super) avoided: CellSet,
    /// The cells from which a footprint would cover an avoided one, if there is a footprint.
    pub(super) covering: Option<CellSet>,
    pub(super) stops: CellSet,
    /// The way that a search runs which goes on from no stop.
    pub(super) orientation: Orientation,
}

impl Overlay {
    /// The cells that it blocks, if there are any.
    #[inline]
    pub fn blocked(&self) -> Option<&CellSet> {
        Some(self.covering.as_ref().unwrap_or(&self.avoided)).filter(|cells| !cells.is_empty())
    }

    #[inline]
    pub fn has_stops(&self) -> bool {
        !self.stops.is_empty()
    }

    /// The cells from which a search that runs this way does not go on, unless it must treat its
    /// stops otherwise.
    pub fn stops_for(&self, orientation: Orientation) -> Option<&CellSet> {
        (orientation == self.orientation || !self.has_stops()).then_some(&self.stops)
    }

    /// Whether it blocks the cell at `index`, or stops there.
    pub fn touches(&self, index: usize) -> bool {
        self.blocked().is_some_and(|cells| cells.contains(index)) || self.stops.contains(index)
    }

    /// Whether a stop forbids travel from one cell to another.
    #[inline(always)]
    pub(super) fn stops_between(&self, shape: Shape, from: Cell, to: Cell) -> bool {
        let left = if self.orientation == Orientation::Forward { from } else { to };
        self.stops.contains(shape.index(left))
    }
}
