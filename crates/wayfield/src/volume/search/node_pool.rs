//! What A* knows of each cell, in pages of 8 × 8 × 8 that are made when a search first comes there.

use crate::base::{Error, Result, push, reserve};
use crate::volume::graph::{Lattice, Position};

const PAGE_SIDE: usize = 8;
const PAGE_CELLS: usize = PAGE_SIDE.pow(3);

#[derive(Default)]
pub(super) struct NodePool {
    /// For each page of the volume, 1 more than its number here, or 0. The system zeroes it, so
    /// only the parts that searches come to take any memory.
    directory: Vec<u32>,
    /// How many pages lie along each axis.
    pages: [usize; 3],
    /// The entries of the directory that are in use.
    used: Vec<usize>,
    /// By node, for each side of the search: the least cost so far, and flags.
    costs: Vec<[f64; 2]>,
    flags: Vec<[u8; 2]>,
}

impl NodePool {
    /// Forgets all nodes. The lattice is the same each time.
    pub fn clear(&mut self, lattice: &Lattice) -> Result<()> {
        if self.directory.is_empty() {
            self.pages = lattice.sides.map(|side| side.div_ceil(PAGE_SIDE));
            let len = self.pages.iter().product();
            self.directory =
                bytemuck::try_zeroed_vec(len).map_err(|()| Error::no_memory_for::<u32>(len))?;
        }
        self.used.drain(..).for_each(|page| self.directory[page] = 0);
        self.costs.clear();
        self.flags.clear();
        Ok(())
    }

    /// A cell's costs and flags. At first the costs are infinite, and the flags 0.
    #[inline(always)]
    pub fn node(&mut self, position: Position) -> Result<(&mut [f64; 2], &mut [u8; 2])> {
        let [plane, row, col] = position.parts();
        let page =
            (plane / PAGE_SIDE * self.pages[1] + row / PAGE_SIDE) * self.pages[2] + col / PAGE_SIDE;
        let within =
            (plane % PAGE_SIDE * PAGE_SIDE + row % PAGE_SIDE) * PAGE_SIDE + col % PAGE_SIDE;
        let number = match self.directory[page] {
            0 => self.add_page(page)?,
            number => number as usize,
        };
        let node = (number - 1) * PAGE_CELLS + within;
        Ok((&mut self.costs[node], &mut self.flags[node]))
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> Result<usize> {
        reserve(&mut self.costs, PAGE_CELLS)?;
        reserve(&mut self.flags, PAGE_CELLS)?;
        push(&mut self.used, page)?;
        self.costs.resize(self.used.len() * PAGE_CELLS, [f64::INFINITY; 2]);
        self.flags.resize(self.used.len() * PAGE_CELLS, [0; 2]);
        self.directory[page] = self.used.len() as u32;
        Ok(self.used.len())
    }

    pub fn bytes(&self) -> usize {
        self.costs.capacity() * 2 * (size_of::<f64>() + 1)
    }
}
