//! Snap: moving a blocked place to the nearest open cell on its own side of the walls.
//!
//! A *wall* is a cell that a layer blocks. A place in a wall first finds its *exits*: the nearest
//! cells that are no walls. If clearance blocks an exit, the place goes on to an open cell in
//! [`sight`] of it.

mod nearest;
mod sight;

use nearest::Nearest;

use super::formula::with_slack;
use super::kd_tree::NearestSearch;
use super::stepper::Stepper;
use crate::base::{Cell, Error, Monitor, Point, Result, push};

/// How far to snap places, and who may cancel that.
#[derive(Clone, Copy)]
pub(crate) struct Snap<'m> {
    pub within: f64,
    pub monitor: Option<&'m dyn Monitor>,
}

impl Stepper<'_> {
    /// See [`Grid::snap_point`](crate::Grid::snap_point). `point` lies in `cell`.
    #[inline]
    pub fn snap(&self, cell: Cell, point: Point, snap: Snap) -> Result<Option<Cell>> {
        let Snap { within, monitor } = snap;
        if within.is_nan() || within < 0.0 {
            return Err(Error::bad_rule("snap", format!("must be 0 or more, not {within}")));
        }
        if self.is_open(cell) {
            return Ok(Some(cell));
        }
        let (graph, walls) = (self.graph, self.without_clearance());
        if within == 0.0 && graph.hex().is_some() {
            return Ok(None);
        }
        graph.check_straight_lines("snap")?;
        // On hexagons, a place is measured from the centre of its cell.
        let point = if graph.hex().is_some() { cell.into() } else { point };
        let (size, most) = (graph.least_cell_size(cell.row), with_slack(within).powi(2));
        let nothing_yet = || Nearest { graph, monitor, point, size, most, cells: Vec::new() };
        let (mut exits, mut found) = (nothing_yet(), nothing_yet());
        match walls.is_open(cell) {
            true => push(&mut exits.cells, cell)?,
            false => exits.find_exits(&walls, cell)?,
        }
        for exit in exits.cells {
            match self.is_open(exit) {
                true => found.visit(exit)?,
                false => sight::visit_open_cells(self, &walls, exit, &mut found)?,
            }
        }
        Ok(found.cells.into_iter().min())
    }
}
