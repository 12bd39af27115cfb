//! The open cells of a grid as a compact graph, for plans.

use std::ops::Range;

use super::deadline::Deadline;
use super::guide::{NONE, Node};
use crate::base::{Result, filled, with_capacity};

/// The distance of a node from which the goal cannot be reached.
pub(super) const FAR: u32 = u32::MAX;
/// The weight of a move of typical cost. Other costs are rounded to this many parts of that.
const TYPICAL_WEIGHT: f64 = 64.0;
/// A move that is over a thousand times as dear as the typical one counts as just that dear.
const MOST_WEIGHT: f64 = 65_535.0;

/// One end of a move, with its cost as a whole number from 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub node: Node,
    pub weight: u32,
}

/// A list of arcs for each node.
pub(super) struct Adjacency {
    /// Where each node's arcs begin, and where the last one's end.
    firsts: Vec<u32>,
    pub arcs: Vec<Arc>,
}

impl Adjacency {
    #[inline(always)]
    pub fn range(&self, node: Node) -> Range<usize> {
        self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize
    }

    #[inline(always)]
    pub fn of(&self, node: Node) -> &[Arc] {
        &self.arcs[self.range(node)]
    }

    /// The same arcs, listed at their other ends.
    fn reversed(&self, deadline: &mut Deadline) -> Result<Self> {
        let mut firsts = filled(0_u32, self.firsts.len())?;
        for arc in &self.arcs {
            deadline.check(0)?;
            firsts[arc.node as usize] += 1;
        }
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);
        let mut arcs = filled(Arc::default(), self.arcs.len())?;
        for node in (0..firsts.len() as Node - 1).rev() {
            deadline.check(0)?;
            for arc in self.of(node) {
                firsts[arc.node as usize] -= 1;
                arcs[firsts[arc.node as usize] as usize] = Arc { node, weight: arc.weight };
            }
        }
        Ok(Self { firsts, arcs })
    }
}

pub(super) struct MoveGraph {
    /// The first node of each row, and the end of the last row.
    pub rows: Vec<Node>,
    pub exits: Adjacency,
    pub entries: Adjacency,
    /// For each exit, the other two corners of its square if it is a diagonal that another can
    /// cross, and otherwise `NONE`. It is empty if there are no diagonals.
    corners: Vec<[Node; 2]>,
    /// The least weight of a move, which is also that of a wait.
    pub least_weight: u32,
    /// It is 1 if all moves cost the same. A distance is then a number of ticks.
    pub most_weight: u32,
}

impl MoveGraph {
    /// Node `n` has the exits `firsts[n]..firsts[n + 1]`, each with its end and its cost.
    pub fn new(
        rows: Vec<Node>,
        firsts: Vec<u32>,
        exits: &[(Node, f64)],
        corners: Vec<[Node; 2]>,
        deadline: &mut Deadline,
    ) -> Result<Self> {
        let quantum = quantum(exits, deadline)?;
        let weight = |cost: f64| match quantum {
            Some(quantum) => ((cost / quantum + 0.5).min(MOST_WEIGHT) as u32).max(1),
            None => 1,
        };
        let (mut arcs, mut least_weight, mut most_weight) = (with_capacity(exits.len())?, FAR, 1);
        for &(node, cost) in exits {
            deadline.check(0)?;
            let weight = weight(cost);
            (least_weight, most_weight) = (least_weight.min(weight), most_weight.max(weight));
            arcs.push(Arc { node, weight });
        }
        let least_weight = least_weight.min(most_weight);
        let exits = Adjacency { firsts, arcs };
        Ok(Self {
            rows,
            entries: exits.reversed(deadline)?,
            exits,
            corners,
            least_weight,
            most_weight,
        })
    }

    pub fn nodes(&self) -> usize {
        self.exits.firsts.len() - 1
    }

    /// The number of the exit from one node to another.
    #[inline]
    pub fn exit_between(&self, from: Node, to: Node) -> Option<usize> {
        self.exits.range(from).find(|&number| self.exits.arcs[number].node == to)
    }

    /// The nodes between which a move would cross the exit with this number.
    #[inline]
    pub fn corners_of(&self, number: usize) -> Option<[Node; 2]> {
        self.corners.get(number).copied().filter(|corners| corners[0] != NONE)
    }

    #[inline]
    pub fn corners_beside(&self, from: Node, to: Node) -> Option<[Node; 2]> {
        if self.corners.is_empty() { None } else { self.corners_of(self.exit_between(from, to)?) }
    }

    /// The weight of all the moves and waits of a path.
    pub fn weight_of(&self, path: &[Node]) -> u64 {
        if self.most_weight == 1 {
            return path.len() as u64 - 1;
        }
        let weight = |pair: &[Node]| match self.exit_between(pair[0], pair[1]) {
            Some(number) => self.exits.arcs[number].weight,
            None => self.least_weight,
        };
        path.windows(2).map(|pair| u64::from(weight(pair))).sum()
    }
}

/// The cost that has the weight 1, or none if all costs are the same.
fn quantum(exits: &[(Node, f64)], deadline: &mut Deadline) -> Result<Option<f64>> {
    let (mut sum, mut count, mut is_even) = (0, 0, true);
    for &(_, cost) in exits {
        deadline.check(0)?;
        is_even &= cost == exits[0].1;
        (sum, count) = (sum + (cost.abs().to_bits() >> 32), count + u64::from(cost > 0.0));
    }
    // A float's bits grow as its logarithm does, so this is about the geometric mean of those above 0.
    let typical = sum.checked_div(count).map(|mean| f64::from_bits(mean << 32));
    Ok(typical.filter(|_| !is_even).map(|cost| cost / TYPICAL_WEIGHT))
}
