//! What A* and jump point search know of each cell, in pages that are handed out as they reach it.
//!
//! So a query's set-up does not grow with the grid. Nodes are not cleared between queries either. A
//! bit tells whether each is in use, and those bits stay in the CPU's cache when nodes do not.

use crate::base::{Cell, Error, Result, Shape, push};
use crate::graph::STEPS;

/// The side of a page.
const SIDE: usize = 16;
const NODES: usize = SIDE * SIDE;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// The least cost so far, in any form that sorts as costs do.
    pub cost: u64,
    /// Free for the search to use: A* marks goals here, and jump point search keeps the parent.
    pub link: u32,
    /// The direction code of the step that led here.
    pub code: u8,
    /// Whether it was expanded at this cost.
    pub is_closed: bool,
}

impl Node {
    const NEW: Self = Self { cost: u64::MAX, link: 0, code: 0, is_closed: false };
}

#[derive(Default)]
pub(crate) struct NodePool {
    /// For each square of the grid, its page counted from 1, or 0.
    table: Vec<u32>,
    across: usize,
    pages: Vec<[Node; NODES]>,
    /// For each page that is handed out, its square, and a word for each row of nodes in use.
    leases: Vec<(usize, [u16; SIDE])>,
}

impl NodePool {
    /// Forgets every node, and makes ready for a grid of `shape`.
    pub fn reset(&mut self, shape: Shape) -> Result<()> {
        self.leases.drain(..).for_each(|(square, _)| self.table[square] = 0);
        self.across = shape.cols.div_ceil(SIDE);
        let len = shape.rows.div_ceil(SIDE) * self.across;
        if self.table.len() < len {
            self.table = bytemuck::allocation::try_zeroed_vec(len)
                .map_err(|()| Error::no_memory_for::<u32>(len))?;
        }
        Ok(())
    }

    /// The node of `cell`, which is created if need be.
    #[inline(always)]
    pub fn at(&mut self, cell: Cell) -> Result<&mut Node> {
        let (square, row, col) = self.locate(cell);
        let page = match self.table[square] {
            0 => self.add_page(square)?,
            page => page as usize,
        } - 1;
        let (used, node) = (&mut self.leases[page].1[row], &mut self.pages[page][row * SIDE + col]);
        if *used >> col & 1 == 0 {
            *used |= 1 << col;
            *node = Node::NEW;
        }
        Ok(node)
    }

    /// The cost of a cell's node, which this does not create.
    #[inline(always)]
    pub fn cost(&self, cell: Cell) -> u64 {
        let (square, row, col) = self.locate(cell);
        let page = (self.table[square] as usize).wrapping_sub(1);
        self.leases.get(page).map_or(u64::MAX, |it| cost_in(&it.1, &self.pages[page], row, col))
    }

    /// The costs of the eight neighbours, by code, of a cell that has a node and is not on an edge.
    #[inline(always)]
    pub fn costs_around(&self, cell: Cell) -> [u64; 8] {
        let ((square, row, col), mut costs) = (self.locate(cell), [0; 8]);
        let moved = usize::wrapping_add_signed;
        if (1..SIDE - 1).contains(&row) && (1..SIDE - 1).contains(&col) {
            let page = self.table[square] as usize - 1;
            let (used, nodes) = (&self.leases[page].1, &self.pages[page]);
            for (cost, (down, across)) in costs.iter_mut().zip(STEPS) {
                *cost = cost_in(used, nodes, moved(row, down), moved(col, across));
            }
        } else {
            for (cost, (down, across)) in costs.iter_mut().zip(STEPS) {
                *cost = self.cost(Cell::new(moved(cell.row, down), moved(cell.col, across)));
            }
        }
        costs
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.table) + size_of_val(&*self.pages)
    }

    /// A cell's square, and its row and column in there.
    #[inline(always)]
    fn locate(&self, cell: Cell) -> (usize, usize, usize) {
        (cell.row / SIDE * self.across + cell.col / SIDE, cell.row % SIDE, cell.col % SIDE)
    }

    #[inline(never)]
    fn add_page(&mut self, square: usize) -> Result<usize> {
        let page = self.leases.len() + 1;
        let number = u32::try_from(page).map_err(|_| Error::no_memory_for::<Node>(NODES))?;
        if self.pages.len() < page {
            push(&mut self.pages, [Node::NEW; NODES])?;
        }
        push(&mut self.leases, (square, [0; SIDE]))?;
        self.table[square] = number;
        Ok(page)
    }
}

#[inline(always)]
fn cost_in(used: &[u16; SIDE], nodes: &[Node; NODES], row: usize, col: usize) -> u64 {
    nodes[row * SIDE + col].cost | u64::from(used[row] >> col & 1).wrapping_sub(1)
}
