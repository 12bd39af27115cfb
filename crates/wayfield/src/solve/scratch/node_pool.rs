//! What A* and jump point search know of each cell, in pages that are handed out as they reach it.
//!
//! So a query's set-up does not grow with the grid. Nodes are not cleared between queries either. A
//! bit tells whether each is in use, and those bits stay in the CPU's cache when nodes do not.

use crate::base::{Cell, PageTable, Result, Shape, push};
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
    /// A page's header has a word for each row, with a bit for each node in use.
    table: PageTable<2, SIDE, [u16; SIDE]>,
    pages: Vec<[Node; NODES]>,
}

impl NodePool {
    /// Forgets every node, and makes ready for a grid of `shape`.
    pub fn reset(&mut self, shape: Shape) -> Result<()> {
        self.table.reset([shape.rows, shape.cols])
    }

    /// The node of `cell`, which is created if need be.
    #[inline(always)]
    pub fn at(&mut self, cell: Cell) -> Result<&mut Node> {
        let (row, col) = (cell.row % SIDE, cell.col % SIDE);
        let page = match self.table.find([cell.row, cell.col]) {
            Some(page) => page,
            None => self.add_page(cell)?,
        };
        let used = &mut self.table.header_mut(page)[row];
        let node = &mut self.pages[page][row * SIDE + col];
        if *used >> col & 1 == 0 {
            *used |= 1 << col;
            *node = Node::NEW;
        }
        Ok(node)
    }

    /// The cost of a cell's node, which this does not create.
    #[inline(always)]
    pub fn cost(&self, cell: Cell) -> u64 {
        self.table.find_with_header([cell.row, cell.col]).map_or(u64::MAX, |(page, used)| {
            cost_in(used, &self.pages[page], cell.row % SIDE, cell.col % SIDE)
        })
    }

    /// The costs of the eight neighbours, by code, of a cell that has a node and is not on an edge.
    #[inline(always)]
    pub fn costs_around(&self, cell: Cell) -> [u64; 8] {
        let (row, col, mut costs) = (cell.row % SIDE, cell.col % SIDE, [0; 8]);
        let moved = usize::wrapping_add_signed;
        if (1..SIDE - 1).contains(&row) && (1..SIDE - 1).contains(&col) {
            let (page, used) =
                self.table.find_with_header([cell.row, cell.col]).expect("the cell has a node");
            let nodes = &self.pages[page];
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
        self.table.bytes() + size_of_val(&*self.pages)
    }

    #[inline(never)]
    fn add_page(&mut self, cell: Cell) -> Result<usize> {
        if self.pages.len() == self.table.len() {
            push(&mut self.pages, [Node::NEW; NODES])?;
        }
        self.table.add([cell.row, cell.col])
    }
}

#[inline(always)]
fn cost_in(used: &[u16; SIDE], nodes: &[Node; NODES], row: usize, col: usize) -> u64 {
    nodes[row * SIDE + col].cost | u64::from(used[row] >> col & 1).wrapping_sub(1)
}
