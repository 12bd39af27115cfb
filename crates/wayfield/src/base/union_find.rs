//! Disjoint sets of the numbers from 0, in which a set's root is its least member.

use super::error::Result;
use super::vectors::{collect, push};

/// The sets, as a forest.
#[derive(Default)]
pub struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    /// So many numbers, each in a set of its own.
    pub fn of(count: usize) -> Result<Self> {
        Ok(Self { parents: collect(0..count)? })
    }

    /// Adds the next number, in a set of its own, and returns it.
    pub fn add(&mut self) -> Result<usize> {
        let member = self.parents.len();
        push(&mut self.parents, member)?;
        Ok(member)
    }

    /// The least member of the set that has `member`.
    #[inline]
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Makes one set of those that have these members, and tells whether they were two.
    #[inline]
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other)] = one.min(other);
        one != other
    }
}
