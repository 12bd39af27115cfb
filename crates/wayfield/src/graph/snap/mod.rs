//! Snap: moving a blocked place to the nearest open cell on its own side of the walls.
//!
//! A *wall* is a cell that a layer blocks. A place in a wall first finds its *exits*: the nearest
//! cells that are no walls. If clearance blocks an exit, the place goes on to an open cell in
//! [`sight`] of it.

mod sight;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::formula::with_slack;
use super::grid_graph::Graph;
use super::kd_tree::{Bounds, KdTree, NearestSearch, gap};
use super::stepper::Stepper;
use crate::base::{Cell, Error, Monitor, Point, Result, filled, get_or_try_init, push, report};

/// How many cells are looked at between two calls to the monitor.
const CELLS_PER_REPORT: usize = 1 << 18;
/// Exits within this many rows and columns are always found by a plain scan.
const NEAR: isize = 8;

/// How far to snap places, and who may cancel that.
#[derive(Clone, Copy)]
pub(crate) struct Snap<'m> {
    pub within: f64,
    pub monitor: Option<&'m dyn Monitor>,
}

/// What the snaps on one grid share.
#[derive(Default)]
pub(super) struct SnapIndex {
    /// How many cells they have looked at.
    work: AtomicUsize,
    /// The cells beside walls. They are listed once scans have taken about as long as that does.
    exits: OnceLock<KdTree>,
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

/// The cells nearest to a point, among those visited so far.
struct Nearest<'n> {
    graph: &'n Graph<'n>,
    monitor: Option<&'n dyn Monitor>,
    point: Point,
    /// The row step and the column step at the point.
    size: (f64, f64),
    /// The square of their distance, or of the greatest one allowed while there are none.
    most: f64,
    cells: Vec<Cell>,
}

impl Nearest<'_> {
    /// The square of the distance to the nearest centre in a box. On hexagons it is only a lower
    /// bound, unless the box is one cell.
    fn squared_distance(&self, first: Cell, last: Cell) -> f64 {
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
    fn count_work(&self, cells: usize) -> Result<()> {
        let before = self.graph.snap_index.work.fetch_add(cells, Relaxed);
        let is_due = before % CELLS_PER_REPORT + cells >= CELLS_PER_REPORT;
        if is_due { report(self.monitor, 0.0) } else { Ok(()) }
    }

    /// Finds the nearest cells that are open in `walls`. It scans squares of doubling size around
    /// `centre`, until one contains the whole circle through the best cell so far.
    fn find_exits(&mut self, walls: &Stepper, centre: Cell) -> Result<()> {
        let (graph, index) = (self.graph, &self.graph.snap_index);
        let [all_rows, all_cols] = sight::offsets(graph, centre);
        let budget = 4.0 * graph.tuning.budget_scale * graph.shape.cells() as f64;
        for side in (0..isize::BITS - 1).map(|power| 1_isize << power) {
            self.cells.clear();
            if side > NEAR && index.work.load(Relaxed) as f64 > budget {
                let build = || KdTree::new(graph, self.cells_beside(walls)?, self.monitor);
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
