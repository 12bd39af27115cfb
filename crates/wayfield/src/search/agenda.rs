//! The queue of tiles that have work to do.
//!
//! The invariant of the whole search: every step that would improve a cell lies in a tile that is
//! on the agenda or being visited, in a sweep that the tile was woken for, and starts at a
//! distance no less than the tile's key. So a distance is final once no key is below it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::distance::{from_sortable, sortable};
use super::tiling::{Tile, Tiling};
use crate::buffer::filled;
use crate::{Cell, Error, Result};

/// The sides of a tile on which distances have fallen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sides(u8);

impl Sides {
    pub const NONE: Self = Self(0);
    pub const TOP: Self = Self(1);
    pub const BOTTOM: Self = Self(2);
    pub const LEFT: Self = Self(4);
    pub const RIGHT: Self = Self(8);
    /// Anywhere, the inside too.
    pub const ANYWHERE: Self = Self(16);

    pub fn has(self, side: Self) -> bool {
        self.0 & side.0 != 0
    }
}

/// A reason to visit a tile.
#[derive(Clone, Copy)]
pub(super) struct Wake {
    pub tile: Tile,
    /// The least distance that has fallen.
    pub key: f64,
    pub sides: Sides,
}

pub(super) struct Agenda {
    pub tiling: Tiling,
    /// Each tile's key, which is infinite while it sleeps.
    keys: Vec<f64>,
    sides: Vec<Sides>,
    /// Keys and tiles. An entry is stale if its key is no longer its tile's.
    heap: BinaryHeap<Reverse<Entry>>,
    waiting: usize,
}

/// A key and a cell, packed so that one comparison orders them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry(u128);

impl Entry {
    #[inline(always)]
    pub fn new(key: f64, cell: Cell) -> Self {
        Self(u128::from(sortable(key)) << 64 | (cell.row as u128) << 32 | cell.col as u128)
    }

    #[inline(always)]
    pub fn key(self) -> f64 {
        from_sortable((self.0 >> 64) as u64)
    }

    #[inline(always)]
    pub fn cell(self) -> Cell {
        Cell::new((self.0 >> 32) as u32 as usize, self.0 as u32 as usize)
    }
}

impl Agenda {
    pub fn new(tiling: Tiling) -> Result<Self> {
        let tiles = tiling.shape().cells();
        let (keys, sides) = (filled(f64::INFINITY, tiles)?, filled(Sides::NONE, tiles)?);
        Ok(Self { tiling, keys, sides, heap: BinaryHeap::new(), waiting: 0 })
    }

    /// How many tiles are waiting.
    pub fn len(&self) -> usize {
        self.waiting
    }

    #[inline]
    pub fn wake(&mut self, Wake { tile, key, sides }: Wake) -> Result<()> {
        let at = self.tiling.shape().index(tile);
        self.waiting += usize::from(self.sides[at] == Sides::NONE);
        self.sides[at].0 |= sides.0;
        if key < self.keys[at] {
            self.keys[at] = key;
            self.heap.try_reserve(1).map_err(|_| Error::no_memory_for::<Entry>(self.heap.len()))?;
            self.heap.push(Reverse(Entry::new(key, tile)));
        }
        Ok(())
    }

    /// Wakes the tiles that show `cell`, whose distance has fallen to `key`.
    pub fn wake_cell(&mut self, cell: Cell, key: f64) -> Result<()> {
        let mut tiles = self.tiling.holding(cell);
        tiles.try_for_each(|tile| self.wake(Wake { tile, key, sides: Sides::ANYWHERE }))
    }

    /// The first tile and its key.
    #[inline]
    pub fn peek(&mut self) -> Option<(Tile, f64)> {
        while let Some(&Reverse(entry)) = self.heap.peek() {
            if self.keys[self.tiling.shape().index(entry.cell())] == entry.key() {
                return Some((entry.cell(), entry.key()));
            }
            self.heap.pop();
        }
        None
    }

    /// Takes the first tile, unless its key is past `limit`.
    #[inline]
    pub fn pop(&mut self, limit: f64) -> Option<Wake> {
        let (tile, key) = self.peek().filter(|&(_, key)| key <= limit)?;
        let at = self.tiling.shape().index(tile);
        self.heap.pop();
        self.keys[at] = f64::INFINITY;
        self.waiting -= 1;
        Some(Wake { tile, key, sides: std::mem::replace(&mut self.sides[at], Sides::NONE) })
    }
}
