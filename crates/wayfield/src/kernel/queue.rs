//! The priority queue of the tiles that have work to do.
//!
//! The invariant of the whole search is this. Every step that would lower a cell lies in a tile
//! that is queued or being visited, in a sweep that the tile was queued for, and starts at a
//! distance no less than the tile's key. So a distance is final once no key is below it.
//!
//! A link counts as a step in each tile that has the cell it leaves.
//!
//! Tiles are taken by rank, which for a field is the key. A search for one goal adds the least cost
//! from the tile to there, as A* does, and that goal is final once no rank is below it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::heap_entry::HeapEntry;
use crate::base::{Cell, Error, Result, Shape, filled};

/// A tile, by its row and column among the tiles.
pub(crate) type Tile = Cell;

/// A lower bound on the cost from any cell of a tile to the goal.
pub(crate) type Estimate = Box<dyn Fn(Tile) -> f64 + Send>;

/// The sides of a tile on which distances have fallen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sides(u8);

impl Sides {
    pub const NONE: Self = Self(0);
    pub const TOP: Self = Self(1);
    pub const BOTTOM: Self = Self(2);
    pub const LEFT: Self = Self(4);
    pub const RIGHT: Self = Self(8);
    /// Anywhere, the inside too.
    pub const ANYWHERE: Self = Self(16);
    /// The two further faces of a volume's brick.
    pub const FRONT: Self = Self(32);
    pub const BACK: Self = Self(64);

    pub fn has(self, side: Self) -> bool {
        self.0 & side.0 != 0
    }
}

/// A tile that needs a visit, because distances in it have fallen.
#[derive(Clone, Copy)]
pub(crate) struct PendingTile {
    pub tile: Tile,
    /// The least distance that has fallen.
    pub key: f64,
    pub sides: Sides,
    /// No route to the goal from a cell that has fallen costs less in all.
    pub rank: f64,
}

impl PendingTile {
    /// A tile in which distances from `key` up have fallen, anywhere.
    pub fn anywhere(tile: Tile, key: f64) -> Self {
        Self { tile, key, sides: Sides::ANYWHERE, rank: key }
    }
}

pub(crate) struct TileQueue {
    estimate: Option<Estimate>,
    tiles: Shape,
    /// Each tile's key and rank, which are infinite while it is not queued.
    keys: Vec<f64>,
    ranks: Vec<f64>,
    sides: Vec<Sides>,
    shards: Vec<Shard>,
    waiting: usize,
}

/// The part of the queue that one thread prefers: the tiles in its stripes of the grid. An entry is
/// stale if its rank is no longer its tile's. Each shard has cache lines of its own.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Shard(BinaryHeap<Reverse<HeapEntry>>);

/// The rows of tiles in a stripe.
const STRIPE: usize = 4;
/// Ranks are lowered by this factor, so that rounding never lifts one past a route's cost.
const ROUNDING: f64 = 1.0 - 1e-9;

impl TileQueue {
    /// An empty queue of so many `tiles`, whose stripes are dealt to so many `shards` in turn.
    pub fn new(tiles: Shape, shards: usize, estimate: Option<Estimate>) -> Result<Self> {
        let (keys, ranks) =
            (filled(f64::INFINITY, tiles.cells())?, filled(f64::INFINITY, tiles.cells())?);
        let (sides, shards) =
            (filled(Sides::NONE, tiles.cells())?, filled(Shard::default(), shards)?);
        Ok(Self { estimate, tiles, keys, ranks, sides, shards, waiting: 0 })
    }

    /// How many tiles are waiting.
    pub fn len(&self) -> usize {
        self.waiting
    }

    /// Queues a tile, or lowers its key and adds to its sides if it is queued already.
    #[inline]
    pub fn wake(&mut self, PendingTile { tile, key, sides, rank }: PendingTile) -> Result<()> {
        let at = self.tiles.index(tile);
        self.waiting += usize::from(self.sides[at] == Sides::NONE);
        self.sides[at].0 |= sides.0;
        self.keys[at] = self.keys[at].min(key);
        let guided =
            |estimate: &Estimate| (key + estimate(tile)).min(f64::MAX).max(rank) * ROUNDING;
        let rank = self.estimate.as_ref().map_or(key, guided);
        if rank < self.ranks[at] {
            self.ranks[at] = rank;
            let shard = (tile.row / STRIPE) as u32 % self.shards.len() as u32;
            let Shard(heap) = &mut self.shards[shard as usize];
            heap.try_reserve(1).map_err(|_| Error::no_memory_for::<HeapEntry>(heap.len()))?;
            heap.push(Reverse(HeapEntry::new(rank, tile)));
        }
        Ok(())
    }

    /// The least rank, and the shard that has it.
    #[inline]
    pub fn least(&mut self) -> Option<(f64, usize)> {
        let firsts = (0..self.shards.len()).filter_map(|shard| Some((self.peek(shard)?, shard)));
        firsts.min().map(|(entry, shard)| (entry.key(), shard))
    }

    /// The first tile of one shard, with its rank.
    #[inline]
    pub fn peek(&mut self, shard: usize) -> Option<HeapEntry> {
        while let Some(&Reverse(entry)) = self.shards[shard].0.peek() {
            if self.ranks[self.tiles.index(entry.cell())] == entry.key() {
                return Some(entry);
            }
            self.shards[shard].0.pop();
        }
        None
    }

    /// Takes the first tile of one shard, unless its rank is past `limit`.
    #[inline]
    pub fn pop(&mut self, shard: usize, limit: f64) -> Option<PendingTile> {
        let tile = self.peek(shard).filter(|entry| entry.key() <= limit)?.cell();
        let at = self.tiles.index(tile);
        self.shards[shard].0.pop();
        let [key, rank] = [&mut self.keys, &mut self.ranks]
            .map(|it| std::mem::replace(&mut it[at], f64::INFINITY));
        self.waiting -= 1;
        Some(PendingTile {
            tile,
            key,
            rank,
            sides: std::mem::replace(&mut self.sides[at], Sides::NONE),
        })
    }

    /// Takes the first tile of all, unless its rank is past `limit`.
    pub fn pop_least(&mut self, limit: f64) -> Option<PendingTile> {
        let (_, shard) = self.least()?;
        self.pop(shard, limit)
    }
}
