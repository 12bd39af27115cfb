//! A priority queue for whole keys that never fall (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
//!
//! The *level* is the key last taken. An entry waits unsorted in the bucket of the highest bit in
//! which its key differs from the level. Entries that tie with the level come out newest first.

use crate::base::{Result, push};

pub(super) struct RadixHeap<V> {
    level: u64,
    ties: Vec<V>,
    buckets: [Vec<(u64, V)>; 64],
    /// A bit for each bucket that has entries.
    filled: u64,
    len: usize,
}

impl<V> Default for RadixHeap<V> {
    fn default() -> Self {
        Self { level: 0, ties: Vec::new(), buckets: [const { Vec::new() }; 64], filled: 0, len: 0 }
    }
}

impl<V: Copy> RadixHeap<V> {
    pub fn clear(&mut self) {
        self.ties.clear();
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.level, self.filled, self.len) = (0, 0, 0);
    }

    #[inline(always)]
    pub fn level(&self) -> u64 {
        self.level
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Queues `value`. A key below the level counts as the level.
    #[inline(always)]
    pub fn push(&mut self, key: u64, value: V) -> Result<()> {
        self.len += 1;
        self.file(key, value)
    }

    #[inline(always)]
    fn file(&mut self, key: u64, value: V) -> Result<()> {
        if key <= self.level {
            return push(&mut self.ties, value);
        }
        let bucket = (key ^ self.level).ilog2();
        self.filled |= 1 << bucket;
        push(&mut self.buckets[bucket as usize], (key, value))
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Result<Option<V>> {
        if self.ties.is_empty() && self.filled != 0 {
            self.rise()?;
        }
        self.len -= usize::from(!self.ties.is_empty());
        Ok(self.ties.pop())
    }

    /// Raises the level to the least key, and files the entries of its bucket anew.
    fn rise(&mut self) -> Result<()> {
        let first = self.filled.trailing_zeros() as usize;
        let mut entries = std::mem::take(&mut self.buckets[first]);
        self.filled &= self.filled - 1;
        self.level = entries.iter().map(|&(key, _)| key).fold(u64::MAX, u64::min);
        entries.drain(..).try_for_each(|(key, value)| self.file(key, value))?;
        self.buckets[first] = entries;
        Ok(())
    }

    /// All that is queued, in no order.
    pub fn values(&self) -> impl Iterator<Item = V> {
        self.ties.iter().copied().chain(self.buckets.iter().flatten().map(|&(_, value)| value))
    }
}
