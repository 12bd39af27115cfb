//! The rules that are about cells and not steps: which are open, and what each costs.

use wayfield::Cell;

use super::hex::HexLine;
use crate::World;

/// The relative slack of every threshold.
pub(super) const SLACK: f64 = 1e-9;

impl World {
    /// Whether each cell is open.
    pub(crate) fn open_cells(&self) -> Vec<bool> {
        let mut open: Vec<bool> =
            (0..self.shape.cells()).map(|at| !self.is_wall(at) && !self.is_unknown(at)).collect();
        if self.rules.clearance > 0.0 {
            let least = self.rules.clearance - self.rules.clearance * SLACK;
            open.iter_mut().zip(self.wall_distances()).for_each(|(it, far)| *it &= far >= least);
        }
        let Some(size) = self.rules.footprint else { return open };
        let fits = |cell| {
            (0..size.cells()).map(|at| size.cell(at)).all(|Cell { row, col }| {
                let part = self.moved(cell, (row as isize, col as isize));
                part.is_some_and(|part| open[self.shape.index(part)])
            })
        };
        self.cells().map(fits).collect()
    }

    /// The cost of each cell.
    pub(crate) fn cell_costs(&self) -> Vec<f64> {
        let costs = self.cost.clone().unwrap_or_else(|| vec![1.0; self.shape.cells()]);
        let Some((radius, weight)) = self.rules.inflate else { return costs };
        let inflated =
            |(cost, far): (f64, f64)| cost * (1.0 + weight * (1.0 - far / radius).max(0.0));
        costs.into_iter().zip(self.wall_distances()).map(inflated).collect()
    }

    /// Each cell's distance from the nearest wall. It takes time in cells times walls.
    pub fn wall_distances(&self) -> Vec<f64> {
        let is_wall = |&cell: &Cell| {
            self.is_wall(self.shape.index(cell)) && !self.is_unknown(self.shape.index(cell))
        };
        let walls: Vec<Cell> = self.cells().filter(is_wall).collect();
        let nearest = |cell| {
            walls.iter().map(|&wall| self.straight_line(cell, wall)).fold(f64::INFINITY, f64::min)
        };
        self.cells().map(nearest).collect()
    }

    fn is_wall(&self, at: usize) -> bool {
        self.passable.as_ref().is_some_and(|passable| !passable[at])
            || self.cost.as_ref().is_some_and(|cost| !cost[at].is_finite())
            || self.height.as_ref().is_some_and(|height| height[at].is_nan())
            || self.current.iter().flatten().any(|part| part[at].is_nan())
    }

    fn is_unknown(&self, at: usize) -> bool {
        self.unknown.as_ref().is_some_and(|unknown| unknown[at])
    }

    /// The length of the straight line between two cells, by the spacing at the first.
    pub(super) fn straight_line(&self, from: Cell, to: Cell) -> f64 {
        let shortest = |from: usize, to: usize, len: usize, wraps: bool| {
            let (direct, len) = (to as isize - from as isize, len as isize);
            let around = if wraps { direct - direct.signum() * len } else { direct };
            [direct, around]
        };
        let rows = shortest(from.row, to.row, self.shape.rows, self.rules.wrap.y());
        let cols = shortest(from.col, to.col, self.shape.cols, self.rules.wrap.x());
        let (row_step, col_step) = self.rules.spacing.at(from.row);
        if let Some(hex) = self.rules.hex {
            let offsets = rows.into_iter().flat_map(|rows| cols.map(|cols| (rows, cols)));
            let squares = offsets.map(|offset| HexLine::new(hex, from, offset).squared_length);
            return col_step * squares.fold(f64::INFINITY, f64::min).sqrt();
        }
        let [rows, cols] = [rows, cols].map(|[a, b]| a.abs().min(b.abs()) as f64);
        let (y, x) = (rows * row_step, cols * col_step);
        match row_step == col_step {
            true => col_step * (rows * rows + cols * cols).sqrt(),
            false => (y * y + x * x).sqrt(),
        }
    }

    /// The cell at `offset` from `cell`, unless that is off the grid.
    pub(super) fn moved(&self, cell: Cell, (rows, cols): (isize, isize)) -> Option<Cell> {
        let along = |position: isize, len: usize, wraps: bool| {
            let len = len as isize;
            (wraps || (0..len).contains(&position)).then(|| position.rem_euclid(len) as usize)
        };
        let row = along(cell.row as isize + rows, self.shape.rows, self.rules.wrap.y())?;
        Some(Cell {
            row,
            col: along(cell.col as isize + cols, self.shape.cols, self.rules.wrap.x())?,
        })
    }
}
