//! What A* knows of each cell, in pages of 8 × 8 × 8 that are made when a search first comes there.

use crate::base::{PageTable, Result, reserve};
use crate::volume::graph::{Lattice, Position};

const PAGE_SIDE: usize = 8;
const PAGE_CELLS: usize = PAGE_SIDE.pow(3);

#[derive(Default)]
pub(super) struct NodePool {
    table: PageTable<3, PAGE_SIDE>,
    /// By node, for each side of the search: the least cost so far, and flags.
    costs: Vec<[f64; 2]>,
    flags: Vec<[u8; 2]>,
}

impl NodePool {
    /// Forgets all nodes.
    pub fn clear(&mut self, lattice: &Lattice) -> Result<()> {
        self.costs.clear();
        self.flags.clear();
        self.table.reset(lattice.sides)
    }

    /// A cell's costs and flags. At first the costs are infinite, and the flags 0.
    #[inline(always)]
    pub fn node(&mut self, position: Position) -> Result<(&mut [f64; 2], &mut [u8; 2])> {
        let page = match self.table.find(position.parts()) {
            Some(page) => page,
            None => self.add_page(position)?,
        };
        let node = self.table.index(page, position.parts());
        Ok((&mut self.costs[node], &mut self.flags[node]))
    }

    #[cold]
    fn add_page(&mut self, position: Position) -> Result<usize> {
        reserve(&mut self.costs, PAGE_CELLS)?;
        reserve(&mut self.flags, PAGE_CELLS)?;
        let page = self.table.add(position.parts())?;
        self.costs.resize(self.table.len() * PAGE_CELLS, [f64::INFINITY; 2]);
        self.flags.resize(self.table.len() * PAGE_CELLS, [0; 2]);
        Ok(page)
    }

    pub fn bytes(&self) -> usize {
        self.costs.capacity() * 2 * (size_of::<f64>() + 1)
    }
}
