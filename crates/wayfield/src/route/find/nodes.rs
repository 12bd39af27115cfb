//! What a search knows of each cell, in pages that are handed out as it reaches them.
//!
//! So a query's set-up does not grow with the grid. Nothing is wiped between queries either: a
//! node with an old stamp reads as new.

use crate::buffer::push;
use crate::{Cell, Error, Result, Shape};

/// The side of a page.
const SIDE: usize = 16;

#[derive(Clone, Copy)]
pub(in crate::route) struct Node {
    /// The least cost so far, in any form that sorts as costs do.
    pub cost: u64,
    /// A number of the search's own.
    pub link: u32,
    stamp: u16,
    /// The direction code of the step that led here.
    pub code: u8,
    /// Whether it was expanded at this cost.
    pub is_closed: bool,
}

impl Node {
    const NEW: Self = Self { cost: u64::MAX, link: 0, stamp: 0, code: 0, is_closed: false };
}

#[derive(Default)]
pub(in crate::route) struct Nodes {
    /// For each square of the grid, its page counted from 1, or 0.
    table: Vec<u32>,
    across: usize,
    pages: Vec<[Node; SIDE * SIDE]>,
    /// The square that each page in use belongs to.
    squares: Vec<usize>,
    stamp: u16,
}

impl Nodes {
    /// Forgets every node, and makes ready for a grid of `shape`.
    pub fn reset(&mut self, shape: Shape) -> Result<()> {
        self.squares.drain(..).for_each(|square| self.table[square] = 0);
        self.across = shape.cols.div_ceil(SIDE);
        let len = shape.rows.div_ceil(SIDE) * self.across;
        if self.table.len() < len {
            self.table = bytemuck::allocation::try_zeroed_vec(len)
                .map_err(|()| Error::no_memory_for::<u32>(len))?;
        }
        if self.stamp == u16::MAX {
            self.pages.clear();
            self.stamp = 0;
        }
        self.stamp += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn at(&mut self, cell: Cell) -> Result<&mut Node> {
        let square = self.square(cell);
        let page = match self.table[square] {
            0 => self.add_page(square)?,
            page => page as usize,
        };
        let node = &mut self.pages[page - 1][within_page(cell)];
        if node.stamp != self.stamp {
            *node = Node { stamp: self.stamp, ..Node::NEW };
        }
        Ok(node)
    }

    /// The cost of a cell's node, which this does not create.
    #[inline(always)]
    pub fn cost(&self, cell: Cell) -> u64 {
        let page = self.table[self.square(cell)] as usize;
        let node = self.pages.get(page.wrapping_sub(1)).map(|page| &page[within_page(cell)]);
        node.filter(|node| node.stamp == self.stamp).map_or(u64::MAX, |node| node.cost)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.table) + size_of_val(&*self.pages)
    }

    #[inline(always)]
    fn square(&self, cell: Cell) -> usize {
        cell.row / SIDE * self.across + cell.col / SIDE
    }

    #[cold]
    fn add_page(&mut self, square: usize) -> Result<usize> {
        let page = self.squares.len() + 1;
        let number = u32::try_from(page).map_err(|_| Error::no_memory_for::<Node>(SIDE * SIDE))?;
        if self.pages.len() < page {
            push(&mut self.pages, [Node::NEW; SIDE * SIDE])?;
        }
        push(&mut self.squares, square)?;
        self.table[square] = number;
        Ok(page)
    }
}

#[inline(always)]
fn within_page(cell: Cell) -> usize {
    cell.row % SIDE * SIDE + cell.col % SIDE
}
