//! What a search over cells and headings knows of its states, in pages that are handed out as it
//! reaches them. The states of one cell lie together.

use crate::base::{Cell, Error, Result, Shape, push, reserve};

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
    /// For each square of the grid, its page counted from 1, or 0.
    table: Vec<u32>,
    across: usize,
    /// The square of each page.
    squares: Vec<usize>,
}

impl StatePool {
    /// Forgets every state, and makes ready for a grid of `shape` with so many `per_cell`.
    pub fn reset(&mut self, shape: Shape, per_cell: usize, has_links: bool) -> Result<()> {
        self.squares.drain(..).for_each(|square| self.table[square] = 0);
        self.costs.clear();
        (self.across, self.per_cell, self.has_links) =
            (shape.cols.div_ceil(SIDE), per_cell, has_links);
        let len = shape.rows.div_ceil(SIDE) * self.across;
        if self.table.len() < len {
            self.table = bytemuck::allocation::try_zeroed_vec(len)
                .map_err(|()| Error::no_memory_for::<u32>(len))?;
        }
        Ok(())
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
        let page = (self.table[self.square(cell)] as usize).checked_sub(1)?;
        Some(self.first_in(page, cell))
    }

    /// The costs of the states of `cell`, or none if the search has not come near it.
    pub fn costs_at(&self, cell: Cell) -> &[f64] {
        self.find(cell).map_or(&[], |first| &self.costs[first..first + self.per_cell])
    }

    pub fn bytes(&self) -> usize {
        let lists = 8 * self.costs.capacity() + self.codes.capacity() + 4 * self.links.capacity();
        lists + size_of_val(&*self.table)
    }

    #[inline(always)]
    fn square(&self, cell: Cell) -> usize {
        cell.row / SIDE * self.across + cell.col / SIDE
    }

    #[inline(always)]
    fn first_in(&self, page: usize, cell: Cell) -> usize {
        ((page * SIDE + cell.row % SIDE) * SIDE + cell.col % SIDE) * self.per_cell
    }

    #[inline(never)]
    fn add_page(&mut self, cell: Cell) -> Result<usize> {
        let (page, square) = (self.squares.len(), self.square(cell));
        let len = self.costs.len() + SIDE * SIDE * self.per_cell;
        let number = u32::try_from(page + 1).map_err(|_| Error::no_memory_for::<f64>(len))?;
        grow(&mut self.costs, len, f64::INFINITY)?;
        grow(&mut self.codes, len, 0)?;
        grow(&mut self.links, if self.has_links { len } else { 0 }, 0)?;
        push(&mut self.squares, square)?;
        self.table[square] = number;
        Ok(self.first_in(page, cell))
    }
}

/// Makes `values` at least `len` long.
fn grow<T: Copy>(values: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    let more = len.saturating_sub(values.len());
    reserve(values, more).map(|()| values.extend(std::iter::repeat_n(value, more)))
}
