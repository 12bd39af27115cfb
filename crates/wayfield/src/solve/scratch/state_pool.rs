//! What a search over cells and headings knows of its states, in pages that are handed out as it
//! reaches them. The states of one cell lie together.

use crate::base::{Cell, PageTable, Result, Shape, reserve};

/// The side of a page.
const SIDE: usize = 8;

/// The three lists are by the index of a state.
#[derive(Default)]
pub(crate) struct StatePool {
    /// The least cost so far, which is infinite at first.
    pub costs: Vec<f64>,
    /// Free for the search to use. `links` is empty unless it was asked for.
    pub codes: Vec<u8>,
    pub links: Vec<u32>,
    has_links: bool,
    per_cell: usize,
    table: PageTable<2, SIDE>,
}

impl StatePool {
    /// Forgets every state, and makes ready for a grid of `shape` with so many `per_cell`.
    pub fn reset(&mut self, shape: Shape, per_cell: usize, has_links: bool) -> Result<()> {
        self.costs.clear();
        (self.per_cell, self.has_links) = (per_cell, has_links);
        self.table.reset([shape.rows, shape.cols])
    }

    /// The index of the first state of `cell`, which is created if need be.
    #[inline(always)]
    pub fn at(&mut self, cell: Cell) -> Result<usize> {
        match self.find(cell) {
            Some(first) => Ok(first),
            None => self.add_page(cell),
        }
    }

    /// The same, if the cell has states yet.
    #[inline(always)]
    pub fn find(&self, cell: Cell) -> Option<usize> {
        Some(self.first_in(self.table.find([cell.row, cell.col])?, cell))
    }

    /// The costs of the states of `cell`, or none if the search has not come near it.
    pub fn costs_at(&self, cell: Cell) -> &[f64] {
        self.find(cell).map_or(&[], |first| &self.costs[first..first + self.per_cell])
    }

    pub fn bytes(&self) -> usize {
        let lists = 8 * self.costs.capacity() + self.codes.capacity() + 4 * self.links.capacity();
        lists + self.table.bytes()
    }

    #[inline(always)]
    fn first_in(&self, page: usize, cell: Cell) -> usize {
        self.table.index(page, [cell.row, cell.col]) * self.per_cell
    }

    #[inline(never)]
    fn add_page(&mut self, cell: Cell) -> Result<usize> {
        let len = self.costs.len() + SIDE * SIDE * self.per_cell;
        grow(&mut self.costs, len, f64::INFINITY)?;
        grow(&mut self.codes, len, 0)?;
        grow(&mut self.links, if self.has_links { len } else { 0 }, 0)?;
        let page = self.table.add([cell.row, cell.col])?;
        Ok(self.first_in(page, cell))
    }
}

/// Makes `values` at least `len` long.
fn grow<T: Copy>(values: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    let more = len.saturating_sub(values.len());
    reserve(values, more).map(|()| values.extend(std::iter::repeat_n(value, more)))
}
