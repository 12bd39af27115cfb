//! What A* knows of the cells in a box round a short leg, in flat arrays.
//!
//! Each node has its cell's cost beside its distance, so a step reads no layer, and a neighbour is a
//! fixed offset away. Blocks of nodes are filled as the search comes to them. Where the box meets the
//! grid's edge, it has a border of blocked cells.

use std::ops::Range;

use crate::base::{Cell, Error, Result, Shape, reserve};
use crate::graph::PlainSteps;

/// The side of a block.
const SIDE: usize = 8;
/// The most nodes in a box, which take 4.5 MB.
const MOST_NODES: usize = 1 << 18;

/// The cost of a cell, which is infinite if it is blocked, and its least distance so far.
pub(crate) type DenseNode = [f64; 2];

/// Places in the box are counted from its own corner.
#[derive(Default)]
pub(crate) struct DenseNodes {
    pub nodes: Vec<DenseNode>,
    /// For each node that was reached, a byte for the search to use.
    pub codes: Vec<u8>,
    /// The rows and the columns of the box.
    pub extent: [usize; 2],
    /// The row and the column of its corner on the grid, each plus 1.
    corner: [usize; 2],
    /// How many rows and columns of the first block lie before the box.
    phase: [usize; 2],
    blocks_across: usize,
    is_filled: Vec<bool>,
}

impl DenseNodes {
    /// Lays a box of unfilled nodes round `ends`, with a `margin` on each side. It is false if that
    /// would be too large.
    pub fn reset(&mut self, shape: Shape, ends: [Cell; 2], margin: usize) -> Result<bool> {
        let axes = [(ends.map(|it| it.row), shape.rows), (ends.map(|it| it.col), shape.cols)];
        for (axis, ([one, other], len)) in axes.into_iter().enumerate() {
            let first = (one.min(other) + 1).saturating_sub(margin);
            let end = one.max(other).saturating_add(margin).min(len) + 2;
            (self.corner[axis], self.extent[axis]) = (first, end - first);
            // A very short leg then lies within one block.
            self.phase[axis] =
                (SIDE / 2).wrapping_sub((one + other).div_ceil(2) + 1 - first) % SIDE;
        }
        let len = self.extent[0].saturating_mul(self.extent[1]);
        if len > MOST_NODES {
            return Ok(false);
        }
        if self.nodes.len() < len {
            (self.nodes, self.codes) = (zeroed(len)?, zeroed(len)?);
        }
        let [down, across] = [0, 1].map(|it| (self.extent[it] + self.phase[it]).div_ceil(SIDE));
        self.blocks_across = across;
        self.is_filled.clear();
        reserve(&mut self.is_filled, down * across)?;
        self.is_filled.resize(down * across, false);
        Ok(true)
    }

    /// The place of a `cell` of the grid that lies in the box.
    #[inline(always)]
    pub fn place_of(&self, cell: Cell) -> Cell {
        Cell::new(cell.row + 1 - self.corner[0], cell.col + 1 - self.corner[1])
    }

    #[inline(always)]
    pub fn index(&self, place: Cell) -> usize {
        place.row * self.extent[1] + place.col
    }

    /// Whether some neighbours of `place` lie outside the box.
    #[inline(always)]
    pub fn is_on_rim(&self, place: Cell) -> bool {
        let is_end = |at: usize, len: usize| at.wrapping_sub(1) >= len - 2;
        is_end(place.row, self.extent[0]) | is_end(place.col, self.extent[1])
    }

    /// Fills the nodes of a `place` that is not on the rim, and those of its neighbours.
    #[inline(always)]
    pub fn fill_around(&mut self, steps: &PlainSteps, place: Cell) {
        let blocks = |at: usize| [(at - 1) / SIDE, (at + 1) / SIDE];
        let (rows, cols) = (blocks(place.row + self.phase[0]), blocks(place.col + self.phase[1]));
        let has =
            |row: usize, col: usize| self.is_filled[rows[row] * self.blocks_across + cols[col]];
        if !(has(0, 0) & has(0, 1) & has(1, 0) & has(1, 1)) {
            self.fill_blocks(steps, rows, cols);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + self.codes.len()
    }

    #[inline(never)]
    fn fill_blocks(&mut self, steps: &PlainSteps, rows: [usize; 2], cols: [usize; 2]) {
        for row in rows[0]..rows[1] + 1 {
            for col in cols[0]..cols[1] + 1 {
                if !std::mem::replace(&mut self.is_filled[row * self.blocks_across + col], true) {
                    self.fill_block(steps, [row, col]);
                }
            }
        }
    }

    #[inline(always)]
    fn fill_block(&mut self, steps: &PlainSteps, block: [usize; 2]) {
        let (shape, stride) = (steps.shape(), self.extent[1]);
        let span = |axis: usize| {
            let (first, phase) = (block[axis] * SIDE, self.phase[axis]);
            first.saturating_sub(phase)..(first + SIDE - phase).min(self.extent[axis])
        };
        let on_grid = |span: &Range<usize>, corner: usize, len: usize| {
            (span.start + corner).max(1) - 1..(span.end + corner - 1).min(len)
        };
        let (rows, cols) = (span(0), span(1));
        let grid_rows = on_grid(&rows, self.corner[0], shape.rows);
        let grid_cols = on_grid(&cols, self.corner[1], shape.cols);
        if grid_rows.len() < rows.len() || grid_cols.len() < cols.len() {
            for row in rows {
                self.nodes[row * stride..][cols.clone()].fill([f64::INFINITY; 2]);
            }
        }
        if !grid_rows.is_empty() && !grid_cols.is_empty() {
            let first = self.index(self.place_of(Cell::new(grid_rows.start, grid_cols.start)));
            steps.read_costs((grid_rows, grid_cols), &mut self.nodes[first..], stride);
        }
    }
}

/// Room for at least `len` values. Pages that no search touches take no memory.
fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    let len = len.next_power_of_two();
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Error::no_memory_for::<T>(len))
}
