//! Disjoint sets of the numbers from 0, in which a set's root is its least member.

use wayfield::Result;
use wayfield::support::push;

#[derive(Default)]
pub(crate) struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    /// Adds the next number, in a set of its own, and returns it.
    pub fn add(&mut self) -> Result<usize> {
        let member = self.parents.len();
        push(&mut self.parents, member)?;
        Ok(member)
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other)] = one.min(other);
    }
}
