//! Gives each square of a grid the number of a page, as a search comes to it. So the memory that a
//! search clears and touches grows with what it reaches, and not with the grid.

use crate::base::{Cell, Error, Result, Shape, push};

/// Squares are `SIDE` cells wide. Pages are numbered from 0, and each has a header of type `H`.
#[derive(Default)]
pub(super) struct PageTable<const SIDE: usize, H = ()> {
    /// For each square, its page counted from 1, or 0.
    numbers: Vec<u32>,
    across: usize,
    /// The square and the header of each page.
    pages: Vec<(usize, H)>,
}

impl<const SIDE: usize, H: Default> PageTable<SIDE, H> {
    /// Forgets every page, and makes ready for a grid of `shape`.
    pub fn reset(&mut self, shape: Shape) -> Result<()> {
        self.pages.drain(..).for_each(|(square, _)| self.numbers[square] = 0);
        self.across = shape.cols.div_ceil(SIDE);
        let len = shape.rows.div_ceil(SIDE) * self.across;
        if self.numbers.len() < len {
            self.numbers = bytemuck::allocation::try_zeroed_vec(len)
                .map_err(|()| Error::no_memory_for::<u32>(len))?;
        }
        Ok(())
    }

    /// The page of `cell`, if it has one.
    #[inline(always)]
    pub fn find(&self, cell: Cell) -> Option<usize> {
        (self.numbers[self.square(cell)] as usize).checked_sub(1)
    }

    /// The same, with its header.
    #[inline(always)]
    pub fn find_with_header(&self, cell: Cell) -> Option<(usize, &H)> {
        // One comparison both finds a missing page and checks the bounds.
        let page = (self.numbers[self.square(cell)] as usize).wrapping_sub(1);
        self.pages.get(page).map(|(_, header)| (page, header))
    }

    #[inline(always)]
    pub fn header_mut(&mut self, page: usize) -> &mut H {
        &mut self.pages[page].1
    }

    /// How many pages there are, which is the number of the next.
    pub fn len(&self) -> usize {
        self.pages.len()
    }

    /// Adds and returns the page of a `cell` that has none.
    pub fn add(&mut self, cell: Cell) -> Result<usize> {
        let (page, square) = (self.len(), self.square(cell));
        let number = u32::try_from(page + 1).map_err(|_| Error::no_memory_for::<u32>(page))?;
        push(&mut self.pages, (square, H::default()))?;
        self.numbers[square] = number;
        Ok(page)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.numbers)
    }

    #[inline(always)]
    fn square(&self, cell: Cell) -> usize {
        cell.row / SIDE * self.across + cell.col / SIDE
    }
}
