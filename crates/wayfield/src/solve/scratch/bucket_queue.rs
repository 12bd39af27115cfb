//! A priority queue for a search whose keys never fall: the least key first, and among equal keys
//! the newest. The *level* is the key last taken.
//!
//! With a good heuristic, many cells tie with the one just taken, and taking the newest runs
//! straight to the goal where nothing is in the way. Most other keys are only a little higher. They
//! wait unsorted in a ring of narrow buckets, so that few ever pay for a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::{Cell, Error, Result, push};

/// The buckets in the ring: one for each bit of 64 words.
const BUCKETS: usize = 64 * 64;
/// Float keys within this ratio tie. Otherwise rounding would spread a search over every equally
/// short route. A leg can be dearer than the best by this ratio, once.
pub(crate) const TIE: f64 = 1.0 + 1e-12;
/// The end of a list.
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    row: u32,
    col: u32,
    /// The next older entry of its list.
    next: u32,
}

pub(crate) struct BucketQueue {
    level: u64,
    /// Keys share a bucket if they differ only in this many low bits.
    shift: u32,
    /// All that was pushed, oldest first.
    entries: Vec<Entry>,
    /// The list of the entries at the level.
    ties: u32,
    /// The lists of the buckets after the level's. They are stale unless their bit is set.
    ring: [u32; BUCKETS],
    filled: [u64; 64],
    /// Which words of `filled` are not 0.
    filled_words: u64,
    /// The keys that share the level's bucket or lie beyond the ring, each with its entry's number.
    heap: BinaryHeap<Reverse<u128>>,
}

impl Default for BucketQueue {
    fn default() -> Self {
        Self {
            level: 0,
            shift: 0,
            entries: Vec::new(),
            ties: END,
            ring: [END; BUCKETS],
            filled: [0; 64],
            filled_words: 0,
            heap: BinaryHeap::new(),
        }
    }
}

impl BucketQueue {
    /// Empties it, and makes each bucket `2^shift` keys wide. That bears only on speed.
    pub fn clear(&mut self, shift: u32) {
        (self.level, self.shift, self.ties) = (0, shift, END);
        while self.filled_words != 0 {
            self.filled[self.filled_words.trailing_zeros() as usize] = 0;
            self.filled_words &= self.filled_words - 1;
        }
        self.entries.clear();
        self.heap.clear();
    }

    /// Empties it, for keys that are the bits of floats. Those share a bucket if they agree to 11
    /// binary places.
    pub fn clear_for_floats(&mut self) {
        self.clear(41);
    }

    /// The same, for keys from `least` up.
    pub fn clear_for_floats_from(&mut self, least: f64) {
        self.clear_for_floats();
        self.level = least.to_bits();
    }

    /// Queues `cell` by a `key` that is not negative. One within rounding of the level ties with it.
    #[inline(always)]
    pub fn push_float(&mut self, key: f64, cell: Cell) -> Result<()> {
        self.push(if key <= f64::from_bits(self.level) * TIE { 0 } else { key.to_bits() }, cell)
    }

    /// The key of the cell last taken.
    #[inline(always)]
    pub fn level(&self) -> u64 {
        self.level
    }

    /// Queues `cell`. A key below the level counts as the level.
    #[inline(always)]
    pub fn push(&mut self, key: u64, cell: Cell) -> Result<()> {
        let (key, number) = (key.max(self.level), self.entries.len() as u32);
        if number == END {
            return Err(Error::no_memory_for::<Entry>(self.entries.len()));
        }
        let ahead = (key >> self.shift) - (self.level >> self.shift);
        let next = if key == self.level {
            std::mem::replace(&mut self.ties, number)
        } else if ahead.wrapping_sub(1) < BUCKETS as u64 - 1 {
            let bucket = (key >> self.shift) as usize % BUCKETS;
            let (word, bit) = (&mut self.filled[bucket / 64], 1 << (bucket % 64));
            let older = std::mem::replace(&mut self.ring[bucket], number);
            let next = if *word & bit == 0 { END } else { older };
            *word |= bit;
            self.filled_words |= 1 << (bucket / 64);
            next
        } else {
            self.spill(key, !number, number)?;
            END
        };
        push(&mut self.entries, Entry { key, row: cell.row as u32, col: cell.col as u32, next })
    }

    /// Queues a cell at the level, behind the others that were queued this way.
    pub fn push_behind(&mut self, cell: Cell) -> Result<()> {
        let older = self.ties;
        self.push(self.level, cell)?;
        let number = std::mem::replace(&mut self.ties, older);
        self.spill(self.level, number, number)
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Result<Option<Cell>> {
        if self.ties == END {
            self.rise()?;
        }
        Ok(self.entries.get(self.ties as usize).map(|entry| {
            self.ties = entry.next;
            Cell::new(entry.row as usize, entry.col as usize)
        }))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.ties == END && self.filled_words == 0 && self.heap.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Entry>() * self.entries.capacity() + 16 * self.heap.capacity()
    }

    /// Raises the level to the least key, if there is one, and lists its ties.
    #[inline(always)]
    fn rise(&mut self) -> Result<()> {
        let in_heap = self.heap.peek().map_or(u64::MAX, |top| (top.0 >> 64) as u64);
        if let Some(bucket) = self.first_bucket()
            && let first = self.ring[bucket]
            && let key = self.entries[first as usize].key
            && key >> self.shift <= in_heap >> self.shift
        {
            self.filled[bucket / 64] &= !(1 << (bucket % 64));
            self.filled_words &= !(u64::from(self.filled[bucket / 64] == 0) << (bucket / 64));
            let (mut at, mut is_even) = (first, key < in_heap);
            while let Some(entry) = self.entries.get(at as usize) {
                (at, is_even) = (entry.next, is_even & (entry.key == key));
            }
            if is_even {
                (self.level, self.ties) = (key, first);
                return Ok(());
            }
            at = first;
            while let Some(&entry) = self.entries.get(at as usize) {
                self.spill(entry.key, !at, at)?;
                at = entry.next;
            }
        }
        if let Some(Reverse(top)) = self.heap.pop() {
            (self.level, self.ties) = ((top >> 64) as u64, top as u32);
            self.entries[self.ties as usize].next = END;
        }
        Ok(())
    }

    /// The first bucket with an entry, going round from the level's.
    #[inline(always)]
    fn first_bucket(&self) -> Option<usize> {
        let now = (self.level >> self.shift) as usize % BUCKETS;
        let near = self.filled[now / 64] >> (now % 64);
        if near != 0 {
            return Some(now + near.trailing_zeros() as usize);
        }
        let later = self.filled_words.rotate_right(now as u32 / 64 + 1);
        let word = (now / 64 + 1 + later.trailing_zeros() as usize) % 64;
        (later != 0).then(|| 64 * word + self.filled[word].trailing_zeros() as usize)
    }

    /// Puts an entry in the heap. Among equal keys, the heap gives the least `rank` first.
    fn spill(&mut self, key: u64, rank: u32, number: u32) -> Result<()> {
        self.heap.try_reserve(1).map_err(|_| Error::no_memory_for::<u128>(self.heap.len()))?;
        self.heap
            .push(Reverse(u128::from(key) << 64 | u128::from(rank) << 32 | u128::from(number)));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wayfield_testkit::Rng;

    use super::*;

    #[test]
    fn the_least_key_goes_first_and_then_the_newest_at_any_width_of_bucket() {
        let mut queue = BucketQueue::default();
        for seed in 0..200 {
            let (mut rng, mut plain) = (Rng::with_seed(seed), BinaryHeap::new());
            let spread = 1 << rng.u32(1..18);
            queue.clear(rng.u32(..8));
            for number in 0..2000 {
                if rng.u8(..20) < if number < 1000 { 12 } else { 6 } {
                    let key = queue.level() + rng.u64(..4) * rng.u64(..spread);
                    queue.push(key, Cell::new(number, 0)).unwrap();
                    plain.push((Reverse(key), number));
                } else {
                    let taken = queue.pop().unwrap().map(|cell| (Reverse(queue.level()), cell.row));
                    assert_eq!(taken, plain.pop(), "seed {seed}");
                }
            }
        }
    }
}
