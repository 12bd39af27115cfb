//! Gives each block of a grid or a volume the number of a page, as a search comes to it. So the
//! memory that a search clears and touches grows with what it reaches, and not with the map.

use super::error::{Error, Result};
use super::vectors::push;

/// Blocks are `SIDE` cells long on each of the `AXES`. Pages are numbered from 0, and each has a
/// header of type `H`.
pub(crate) struct PageTable<const AXES: usize, const SIDE: usize, H = ()> {
    /// For each block, its page counted from 1, or 0. The system zeroes it, so only the parts that
    /// searches come to take any memory.
    numbers: Vec<u32>,
    /// How many blocks lie along each axis.
    blocks: [usize; AXES],
    /// The block and the header of each page.
    pages: Vec<(usize, H)>,
}

impl<const AXES: usize, const SIDE: usize, H> Default for PageTable<AXES, SIDE, H> {
    fn default() -> Self {
        Self { numbers: Vec::new(), blocks: [0; AXES], pages: Vec::new() }
    }
}

impl<const AXES: usize, const SIDE: usize, H: Default> PageTable<AXES, SIDE, H> {
    /// Forgets every page, and makes ready for a map with so many cells along each axis.
    pub fn reset(&mut self, sides: [usize; AXES]) -> Result<()> {
        self.pages.drain(..).for_each(|(block, _)| self.numbers[block] = 0);
        self.blocks = sides.map(|side| side.div_ceil(SIDE));
        let len = self.blocks.iter().product();
        if self.numbers.len() < len {
            self.numbers = bytemuck::allocation::try_zeroed_vec(len)
                .map_err(|()| Error::no_memory_for::<u32>(len))?;
        }
        Ok(())
    }

    /// The page of `cell`, if it has one.
    #[inline(always)]
    pub fn find(&self, cell: [usize; AXES]) -> Option<usize> {
        (self.numbers[self.block(cell)] as usize).checked_sub(1)
    }

    /// The same, with its header.
    #[inline(always)]
    pub fn find_with_header(&self, cell: [usize; AXES]) -> Option<(usize, &H)> {
        // One comparison both finds a missing page and checks the bounds.
        let page = (self.numbers[self.block(cell)] as usize).wrapping_sub(1);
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
    pub fn add(&mut self, cell: [usize; AXES]) -> Result<usize> {
        let (page, block) = (self.len(), self.block(cell));
        let number = u32::try_from(page + 1).map_err(|_| Error::no_memory_for::<u32>(page))?;
        push(&mut self.pages, (block, H::default()))?;
        self.numbers[block] = number;
        Ok(page)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.numbers)
    }

    /// Where `cell` lies among all the cells of all pages, given its own `page`.
    #[inline(always)]
    pub fn index(&self, page: usize, cell: [usize; AXES]) -> usize {
        (0..AXES).fold(page, |index, axis| index * SIDE + cell[axis] % SIDE)
    }

    #[inline(always)]
    fn block(&self, cell: [usize; AXES]) -> usize {
        (0..AXES).fold(0, |block, axis| block * self.blocks[axis] + cell[axis] / SIDE)
    }
}
