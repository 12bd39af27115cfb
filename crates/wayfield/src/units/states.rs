//! The joint states that a search has reached, each with a node for every unit.

use super::guide::{NONE, Node, Unit};
use super::random::mixed;
use crate::base::{Result, filled, push, reserve, with_capacity};

/// The states lie in blocks of about this many numbers, so that growing copies none.
const BLOCK_LEN: usize = 1 << 16;

/// What a search knows of a state, besides its nodes and its order of priority.
pub(super) struct State {
    hash: u64,
    /// The state that it was first reached from, or `NONE`.
    pub parent: u32,
    /// How many units are forced in the next try from here, and the number of their choices.
    pub forced_units: u32,
    pub choice: u64,
}

pub(super) struct States {
    units: usize,
    per_block: usize,
    /// For each state, its nodes and then its order.
    blocks: Vec<Vec<u32>>,
    pub list: Vec<State>,
    /// A hash table of the states' numbers, with linear probing. It is at most half full.
    slots: Vec<u32>,
}

impl States {
    pub fn new(units: usize) -> Self {
        let per_block = (BLOCK_LEN / (2 * units).max(1)).max(1);
        Self { units, per_block, blocks: Vec::new(), list: Vec::new(), slots: vec![NONE; 64] }
    }

    /// The most that a state of so many units takes, with its share of the spare room.
    pub fn bytes_each(units: usize) -> usize {
        8 * units + 2 * size_of::<State>() + 16
    }

    /// Where each unit is, and the units by falling priority.
    pub fn get(&self, number: u32) -> (&[Node], &[Unit]) {
        let (block, at) = (number as usize / self.per_block, number as usize % self.per_block);
        self.blocks[block][2 * self.units * at..][..2 * self.units].split_at(self.units)
    }

    pub fn find(&self, nodes: &[Node], hash: u64) -> Option<u32> {
        let mut slot = hash as usize;
        loop {
            let number = self.slots[slot & (self.slots.len() - 1)];
            if number == NONE {
                return None;
            }
            if self.list[number as usize].hash == hash && self.get(number).0 == nodes {
                return Some(number);
            }
            slot = slot.wrapping_add(1);
        }
    }

    /// Adds a new state, and returns its number.
    pub fn add(&mut self, nodes: &[Node], hash: u64, order: &[Unit], parent: u32) -> Result<u32> {
        let number = self.list.len();
        if number.is_multiple_of(self.per_block) {
            let len = if number == 0 { 0 } else { 2 * self.units * self.per_block };
            push(&mut self.blocks, with_capacity(len)?)?;
        }
        let block = &mut self.blocks[number / self.per_block];
        reserve(block, 2 * self.units)?;
        block.extend_from_slice(nodes);
        block.extend_from_slice(order);
        push(&mut self.list, State { hash, parent, forced_units: 0, choice: 0 })?;
        let mut unlisted = number..number + 1;
        if 2 * self.list.len() > self.slots.len() {
            (self.slots, unlisted.start) = (filled(NONE, 2 * self.slots.len())?, 0);
        }
        let mask = self.slots.len() - 1;
        for number in unlisted {
            let mut slot = self.list[number].hash as usize & mask;
            while self.slots[slot] != NONE {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = number as u32;
        }
        Ok(number as u32)
    }

    pub fn hash_of(&self, number: u32) -> u64 {
        self.list[number as usize].hash
    }
}

pub(super) fn hash(nodes: &[Node]) -> u64 {
    let each =
        nodes.iter().enumerate().map(|(unit, &at)| mixed((unit as u64) << 32 | u64::from(at)));
    each.fold(0, u64::wrapping_add)
}
