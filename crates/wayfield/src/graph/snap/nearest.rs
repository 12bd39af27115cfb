//! Finding the open cells that are nearest to a point.

use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::{Cell, Monitor, Point, Result, filled, get_or_try_init, push, report};
use crate::graph::grid_graph::Graph;
use crate::graph::kd_tree::{Bounds, KdTree, NearestSearch, gap};
use crate::graph::stepper::Stepper;

/// How many cells are looked at between two calls to the monitor.
const CELLS_PER_REPORT: usize = 1 << 18;
/// Exits within this many rows and columns are always found by a plain scan.
const NEAR: isize = 8;

/// The cells nearest to a point, among those visited so far.
pub(super) struct Nearest<'n> {
    pub graph: &'n Graph<'n>,
    pub monitor: Option<&'n dyn Monitor>,
    pub point: Point,
    /// The row step and the column step at the point.
    pub size: (f64, f64),
    /// The square of their distance, or of the greatest one allowed while there are none.
    pub most: f64,
    pub cells: Vec<Cell>,
}

impl Nearest<'_> {
    /// The square of the distance to the nearest centre in a box. On hexagons it is only a lower
    /// bound, unless the box is one cell.
    pub fn squared_distance(&self, first: Cell, last: Cell) -> f64 {
        let own = Cell::new(self.point.row as usize, self.point.col as usize);
        if first == last
            && let Some(squared) = self.graph.hex_squared_distance(own, first)
        {
            return squared;
        }
        let (Graph { shape, wrap, .. }, Point { row, col }) = (self.graph, self.point);
        let y = gap((row, row), (first.row as f64, last.row as f64), shape.rows, wrap.y());
        let x = gap((col, col), (first.col as f64, last.col as f64), shape.cols, wrap.x());
        (y * self.size.0).powi(2) + (x * self.size.1).powi(2)
    }

    /// Counts cells that were looked at, and calls the monitor when they add up.
    pub fn count_work(&self, cells: usize) -> Result<()> {
        let before = self.graph.snap_index.work.fetch_add(cells, Relaxed);
        let is_due = before % CELLS_PER_REPORT + cells >= CELLS_PER_REPORT;
        if is_due { report(self.monitor, 0.0) } else { Ok(()) }
    }

    /// Finds the nearest cells that are open in `walls`. It scans squares of doubling size around
    /// `centre`, until one contains the whole circle through the best cell so far.
    pub fn find_exits(&mut self, walls: &Stepper, centre: Cell) -> Result<()> {
        let (graph, index) = (self.graph, &self.graph.snap_index);
        let [all_rows, all_cols] = offsets(graph, centre);
        let budget = 4.0 * graph.tuning.budget_scale * graph.shape.cells() as f64;
        for side in (0..isize::BITS - 1).map(|power| 1_isize << power) {
            self.cells.clear();
            if side > NEAR && index.work.load(Relaxed) as f64 > budget {
                let build = || {
                    KdTree::new(
                        &|row| graph.least_cell_size(row),
                        self.cells_beside(walls)?,
                        self.monitor,
                    )
                };
                self.count_work(1 << 8)?;
                return get_or_try_init(&index.exits, build)?.search(self);
            }
            let [rows, cols] = [&all_rows, &all_cols]
                .map(|axis| (*axis.start()).max(-side)..=(*axis.end()).min(side));
            for row in rows.clone() {
                let cells = cols.clone().filter_map(|col| graph.offset(centre, row, col));
                cells.filter(|&cell| walls.is_open(cell)).try_for_each(|cell| self.visit(cell))?;
                self.count_work(cols.end().abs_diff(*cols.start()) + 1)?;
            }
            let is_beyond = |step: f64| ((side as f64 + 0.5) * step).powi(2) > self.most;
            if (rows == all_rows || is_beyond(self.size.0))
                && (cols == all_cols || is_beyond(self.size.1))
            {
                break;
            }
        }
        Ok(())
    }

    /// The cells that are open in `walls`, and lie beside a wall or the grid's edge. Any other open
    /// cell has an open neighbour that is nearer to the point.
    fn cells_beside(&self, walls: &Stepper) -> Result<Vec<Cell>> {
        let (shape, mut cells) = (self.graph.shape, Vec::new());
        let blocked_row = || filled(0_u8, shape.cols + 2);
        let mut rows = [blocked_row()?, blocked_row()?, blocked_row()?];
        walls.mark_open(0, &mut rows[2][1..=shape.cols]);
        for row in 0..shape.rows {
            rows.rotate_left(1);
            let [above, here, below] = &mut rows;
            match row + 1 < shape.rows {
                true => walls.mark_open((row + 1) * shape.cols, &mut below[1..=shape.cols]),
                false => below.fill(0),
            }
            for at in 1..=shape.cols {
                if here[at] > above[at] & below[at] & here[at - 1] & here[at + 1] {
                    push(&mut cells, Cell::new(row, at - 1))?;
                }
            }
            self.count_work(shape.cols)?;
        }
        Ok(cells)
    }
}

impl NearestSearch for Nearest<'_> {
    fn lower_bound(&self, bounds: &Bounds) -> f64 {
        self.squared_distance(bounds.first, bounds.last)
    }

    fn radius(&self) -> f64 {
        self.most
    }

    fn visit(&mut self, cell: Cell) -> Result<()> {
        let squared = self.squared_distance(cell, cell);
        if squared < self.most {
            self.most = squared;
            self.cells.clear();
        }
        if squared == self.most { push(&mut self.cells, cell) } else { Ok(()) }
    }
}

/// The offsets in rows and in columns from `centre` that stay on the grid. Where it wraps, they
/// lead to each cell the short way.
pub(super) fn offsets(graph: &Graph, centre: Cell) -> [RangeInclusive<isize>; 2] {
    let range = |at: usize, len: usize, wraps: bool| match wraps {
        true => -(len as isize / 2)..=len as isize / 2,
        false => -(at as isize)..=(len - 1 - at) as isize,
    };
    let (shape, wrap) = (graph.shape, graph.wrap);
    [range(centre.row, shape.rows, wrap.y()), range(centre.col, shape.cols, wrap.x())]
}
