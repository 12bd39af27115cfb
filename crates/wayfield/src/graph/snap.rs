//! Snap: moving a blocked place to the nearest open cell.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::RangeInclusive;

use super::formula::with_slack;
use super::stepper::Stepper;
use crate::base::{Cell, Error, Result};

impl Stepper<'_> {
    /// See [`Grid::snap`](crate::Grid::snap).
    #[inline]
    pub fn snap(&self, cell: Cell, within: f64) -> Result<Option<Cell>> {
        if within.is_nan() || within < 0.0 {
            return Err(Error::bad_rule("snap", format!("must be 0 or more, not {within}")));
        }
        if self.is_open(self.graph.check(cell)?) {
            return Ok(Some(cell));
        }
        if within == 0.0 {
            return Ok(None);
        }
        let around = Around::new(self, cell, with_slack(within).powi(2));
        let solid = self.without_clearance();
        Ok(if solid.is_open(cell) { around.nearest_in_sight(&solid) } else { around.nearest() })
    }
}

/// An offset in rows and columns.
type Offset = (isize, isize);

/// The cells around a place. Where the grid wraps, each is counted at its shortest offset.
struct Around<'s> {
    stepper: &'s Stepper<'s>,
    centre: Cell,
    rows: RangeInclusive<isize>,
    cols: RangeInclusive<isize>,
    /// The square of the greatest length allowed.
    most: f64,
}

impl<'s> Around<'s> {
    fn new(stepper: &'s Stepper<'s>, centre: Cell, most: f64) -> Self {
        let range = |at: usize, len: usize, wraps: bool| match wraps {
            true => -(len as isize / 2)..=len as isize / 2,
            false => -(at as isize)..=(len - 1 - at) as isize,
        };
        let (shape, wrap) = (stepper.graph.shape, stepper.graph.rules.wrap);
        let rows = range(centre.row, shape.rows, wrap.y());
        Self { stepper, centre, rows, cols: range(centre.col, shape.cols, wrap.x()), most }
    }

    fn cell(&self, (rows, cols): Offset) -> Option<Cell> {
        let inside = self.rows.contains(&rows) && self.cols.contains(&cols);
        self.stepper.graph.offset(self.centre, rows, cols).filter(|_| inside)
    }

    fn squared_length(&self, (rows, cols): Offset) -> f64 {
        let (row_step, col_step) = self.stepper.graph.rules.spacing.at(self.centre.row);
        let (y, x) = (rows as f64 * row_step, cols as f64 * col_step);
        y * y + x * x
    }

    /// The nearest open cell. It scans squares of doubling size, until one contains the whole
    /// circle through the best cell so far.
    fn nearest(&self) -> Option<Cell> {
        let mut best: Option<(f64, Cell)> = None;
        for side in (0..isize::BITS - 1).map(|power| 1_isize << power) {
            let clip =
                |axis: &RangeInclusive<isize>| (*axis.start()).max(-side)..=(*axis.end()).min(side);
            let (rows, cols) = (clip(&self.rows), clip(&self.cols));
            for offset in rows.clone().flat_map(|row| cols.clone().map(move |col| (row, col))) {
                let found = (self.squared_length(offset), self.cell(offset)?);
                if found.0 <= self.most
                    && best.is_none_or(|best| found < best)
                    && self.stepper.is_open(found.1)
                {
                    best = Some(found);
                }
            }
            let radius = best.map_or(self.most, |(squared, _)| squared);
            if (rows == self.rows || self.squared_length((side + 1, 0)) > radius)
                && (cols == self.cols || self.squared_length((0, side + 1)) > radius)
            {
                break;
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// The nearest open cell that a straight line reaches through cells that are open in `solid`.
    /// It searches outward through those cells, nearest first.
    fn nearest_in_sight(&self, solid: &Stepper) -> Option<Cell> {
        let mut seen = HashSet::from([(0, 0)]);
        let mut queue = BinaryHeap::from([Reverse((0, self.centre, (0, 0)))]);
        while let Some(Reverse((_, cell, (rows, cols)))) = queue.pop() {
            if self.stepper.is_open(cell) && self.is_in_sight((rows, cols), solid) {
                return Some(cell);
            }
            for next in [(rows - 1, cols), (rows, cols - 1), (rows, cols + 1), (rows + 1, cols)] {
                let squared = self.squared_length(next);
                if let Some(cell) = self.cell(next).filter(|&cell| solid.is_open(cell))
                    && squared <= self.most
                    && seen.insert(next)
                {
                    queue.push(Reverse((squared.to_bits(), cell, next)));
                }
            }
        }
        None
    }

    /// Whether the line to `offset` stays in open cells. At a corner, one side must be open.
    fn is_in_sight(&self, (rows, cols): Offset, solid: &Stepper) -> bool {
        let is_open = |down: isize, across: isize| {
            let cell = self.cell((down * rows.signum(), across * cols.signum()));
            cell.is_some_and(|cell| solid.is_open(cell))
        };
        let (mut down, mut across) = (0, 0);
        while (down, across) != (rows.abs(), cols.abs()) {
            // Which edge of this cell does the line reach first?
            let (row_edge, col_edge) = ((2 * down + 1) * cols.abs(), (2 * across + 1) * rows.abs());
            if row_edge == col_edge && !is_open(down + 1, across) && !is_open(down, across + 1) {
                return false;
            }
            down += isize::from(row_edge <= col_edge);
            across += isize::from(col_edge <= row_edge);
            if !is_open(down, across) {
                return false;
            }
        }
        true
    }
}
