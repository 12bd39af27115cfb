//! The moves that a unit among others makes in one tick, and which of them cross.

use super::grid_graph::Graph;
use super::rules::Moves;
use super::step::Orientation;
use super::stepper::Stepper;
use crate::base::{Cell, Error, Result, reserve};

impl Graph<'_> {
    /// Refuses the rules under which a unit, or its move, covers more cells than its ends.
    pub fn check_for_units(&self) -> Result<()> {
        let (rule, problem) = match self.rules.moves {
            Moves::Sixteen | Moves::Any => {
                ("moves", "must be 4 or 8 for a plan or a crowd, whose units go from cell to cell")
            }
            _ if self.rules.footprint.is_some_and(|size| size.cells() > 1) => {
                ("footprint", "does not go with a plan or a crowd, whose units take one cell each")
            }
            _ if self.shape.cells() >= u32::MAX as usize => {
                ("the grid", "must have under 4294967295 cells for a plan or a crowd")
            }
            _ => return Ok(()),
        };
        Err(Error::bad_rule(rule, problem))
    }

    /// Whether two moves can cross. Those between hexagons cannot.
    pub fn has_crossing_moves(&self) -> bool {
        self.steps.has_diagonals() && self.rules.hex.is_none()
    }

    /// The other two cells of the square, if a move between them would cross this one. A link
    /// between diagonal neighbours counts as the step would.
    pub fn corners_beside(&self, from: Cell, to: Cell) -> Option<[Cell; 2]> {
        let is_next = |a: usize, b: usize, len: usize, wraps: bool| {
            a.abs_diff(b) == 1 || wraps && a != b && a.abs_diff(b) == len - 1
        };
        let crosses = self.has_crossing_moves()
            && is_next(from.row, to.row, self.shape.rows, self.wrap.y())
            && is_next(from.col, to.col, self.shape.cols, self.wrap.x());
        crosses.then_some([Cell::new(from.row, to.col), Cell::new(to.row, from.col)])
    }
}

impl Stepper<'_> {
    /// Makes `moves` the other cells that a step or a link leads to, each once, with its least cost.
    /// A unit on a cell that was blocked under it may step out.
    pub fn list_unit_moves(&self, cell: Cell, moves: &mut Vec<(Cell, f64)>) -> Result<()> {
        moves.clear();
        let (graph, links) = (self.graph, self.graph.links.at(cell, Orientation::Forward));
        reserve(moves, graph.fitting_steps.len() + links.len())?;
        let add = |moves: &mut Vec<(Cell, f64)>, to: Cell, cost: f64| {
            // The steps come first, and no two links have the same end.
            match moves.iter_mut().take(graph.fitting_steps.len()).find(|known| known.0 == to) {
                Some(known) => known.1 = known.1.min(cost),
                None if to != cell && cost < f64::INFINITY => moves.push((to, cost)),
                None => {}
            }
        };
        if self.is_open(cell) {
            self.expand(
                cell,
                Orientation::Forward,
                moves,
                |_, _| true,
                |moves, _, to, cost| add(moves, to, cost),
            );
        } else {
            for &step in &graph.fitting_steps {
                if let Some(to) = graph.neighbour(cell, step).filter(|&to| self.is_open(to)) {
                    add(moves, to, self.cost_with_open_ends(cell, step));
                }
            }
        }
        links.iter().for_each(|link| add(moves, link.to, link.cost));
        Ok(())
    }
}
