//! The queue of tiles that have work to do.
//!
//! The invariant of the whole search: every step that would improve a cell lies in a tile that is
//! on the agenda or being visited, in a sweep that the tile was woken for, and starts at a
//! distance no less than the tile's key. So a distance is final once no key is below it.
//!
//! Tiles are taken by rank, which for a field is the key. A search for one goal adds the least
//! cost from the tile to there, as A* does, and that goal is final once no rank is below it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Guide;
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
    guide: Option<Guide>,
    pub tiling: Tiling,
    /// Each tile's key, which is infinite while it sleeps.
    keys: Vec<f64>,
    sides: Vec<Sides>,
    homes: Vec<Home>,
    waiting: usize,
}

/// The ranks and tiles in one thread's stripes of the grid. An entry is stale if its rank is no
/// longer its tile's. Each home has cache lines of its own.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Home(BinaryHeap<Reverse<Entry>>);

/// The rows of tiles in a stripe.
const STRIPE: usize = 4;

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
    /// An empty agenda, which deals out stripes of the grid to `homes` threads in turn.
    pub fn new(tiling: Tiling, homes: usize, guide: Option<Guide>) -> Result<Self> {
        let tiles = tiling.shape().cells();
        let (keys, sides) = (filled(f64::INFINITY, tiles)?, filled(Sides::NONE, tiles)?);
        Ok(Self { guide, tiling, keys, sides, homes: filled(Home::default(), homes)?, waiting: 0 })
    }

    /// A tile's rank with this key. Slack keeps rounding from lifting it past a route's cost.
    #[inline]
    pub fn rank(&self, tile: Tile, key: f64) -> f64 {
        self.guide.as_ref().map_or(key, |guide| {
            let (middle, reach) = self.tiling.middle(tile);
            (key + guide(middle, reach)) * (1.0 - 1e-9)
        })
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
            let rank = self.rank(tile, key);
            let home = (tile.row / STRIPE) as u32 % self.homes.len() as u32;
            let Home(heap) = &mut self.homes[home as usize];
            heap.try_reserve(1).map_err(|_| Error::no_memory_for::<Entry>(heap.len()))?;
            heap.push(Reverse(Entry::new(rank, tile)));
        }
        Ok(())
    }

    /// Wakes the tiles that show `cell`, whose distance has fallen to `key`.
    pub fn wake_cell(&mut self, cell: Cell, key: f64) -> Result<()> {
        let mut tiles = self.tiling.holding(cell);
        tiles.try_for_each(|tile| self.wake(Wake { tile, key, sides: Sides::ANYWHERE }))
    }

    /// The least rank, and the home that has it.
    #[inline]
    pub fn least(&mut self) -> Option<(f64, usize)> {
        let firsts = (0..self.homes.len()).filter_map(|home| Some((self.peek(home)?, home)));
        firsts.min().map(|(entry, home)| (entry.key(), home))
    }

    /// The first tile of one home, with its rank.
    #[inline]
    pub fn peek(&mut self, home: usize) -> Option<Entry> {
        while let Some(&Reverse(entry)) = self.homes[home].0.peek() {
            let key = self.keys[self.tiling.shape().index(entry.cell())];
            if key < f64::INFINITY && self.rank(entry.cell(), key) == entry.key() {
                return Some(entry);
            }
            self.homes[home].0.pop();
        }
        None
    }

    /// Takes the first tile of one home, unless its rank is past `limit`.
    #[inline]
    pub fn pop(&mut self, home: usize, limit: f64) -> Option<Wake> {
        let tile = self.peek(home).filter(|entry| entry.key() <= limit)?.cell();
        let at = self.tiling.shape().index(tile);
        self.homes[home].0.pop();
        let key = std::mem::replace(&mut self.keys[at], f64::INFINITY);
        self.waiting -= 1;
        Some(Wake { tile, key, sides: std::mem::replace(&mut self.sides[at], Sides::NONE) })
    }

    /// Takes the first tile of all, unless its rank is past `limit`.
    pub fn pop_least(&mut self, limit: f64) -> Option<Wake> {
        let (_, home) = self.least()?;
        self.pop(home, limit)
    }
}
