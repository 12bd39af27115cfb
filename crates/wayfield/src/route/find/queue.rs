//! The queue of a search whose keys never fall.
//!
//! With a good estimate, many cells tie with the one just taken. They skip the heap, and the
//! newest goes first, which runs straight to the goal where nothing is in the way.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::{Cell, Error, Result};

#[derive(Default)]
pub(in crate::route) struct Queue {
    level: u64,
    ties: VecDeque<u64>,
    heap: BinaryHeap<Reverse<u128>>,
}

impl Queue {
    pub fn clear(&mut self) {
        self.level = 0;
        self.ties.clear();
        self.heap.clear();
    }

    /// The key of the cell last taken.
    #[inline(always)]
    pub fn level(&self) -> u64 {
        self.level
    }

    /// A key below the level counts as the level.
    #[inline(always)]
    pub fn push(&mut self, key: u64, cell: Cell) -> Result<()> {
        let cell = (cell.row as u64) << 32 | cell.col as u64;
        if key <= self.level {
            self.ties.try_reserve(1).map_err(|_| Error::no_memory_for::<u64>(self.ties.len()))?;
            self.ties.push_back(cell);
        } else {
            self.heap.try_reserve(1).map_err(|_| Error::no_memory_for::<u128>(self.heap.len()))?;
            self.heap.push(Reverse(u128::from(key) << 64 | u128::from(cell)));
        }
        Ok(())
    }

    /// Takes a cell with the least key: among ties the newest, or else the oldest.
    #[inline(always)]
    pub fn pop(&mut self, newest: bool) -> Option<Cell> {
        let cell = match if newest { self.ties.pop_back() } else { self.ties.pop_front() } {
            Some(cell) => cell,
            None => {
                let Reverse(entry) = self.heap.pop()?;
                self.level = (entry >> 64) as u64;
                entry as u64
            }
        };
        Some(Cell::new((cell >> 32) as usize, cell as u32 as usize))
    }

    pub fn bytes(&self) -> usize {
        8 * self.ties.capacity() + 16 * self.heap.capacity()
    }
}
