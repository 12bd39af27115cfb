//! One unit's path among the reserved ones, by A* over safe intervals (Phillips and Likhachev, 2011).
//!
//! A state is a node with one of the gaps between its stays. Within a gap it is best to be early, so
//! waiting makes no new states. Where moves differ in weight a gap keeps its lightest arrival, which
//! may miss a path but never gives a wrong one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::deadline::Deadline;
use super::guide::{NONE, Node, Unit};
use super::move_graph::FAR;
use super::problem::{Path, Problem};
use super::reservations::{FOREVER, Reservations};
use crate::base::{Error, Result, filled, push, reserve};

/// An arrival in a safe interval.
#[derive(Clone, Copy)]
struct Label {
    node: Node,
    /// The interval is the gap before the node's stay with this index.
    gap: u32,
    tick: u32,
    weight: u32,
    parent: u32,
}

pub(super) struct Sipp {
    labels: Vec<Label>,
    /// The labels to expand, by their estimate and then by their distance from the goal.
    open: BinaryHeap<Reverse<(u64, u32)>>,
    /// For each node that this search has met, where its gaps begin in `lightest`, or `NONE`.
    first_gaps: Vec<u32>,
    /// The weight of the lightest arrival in each gap.
    lightest: Vec<u32>,
}

impl Sipp {
    pub fn new(nodes: usize) -> Result<Self> {
        let (labels, open, lightest) = Default::default();
        Ok(Self { labels, open, first_gaps: filled(NONE, nodes)?, lightest })
    }

    /// A path of at most the weight `limit`, after which the unit can stay on its goal.
    pub fn find(
        &mut self,
        problem: Problem,
        taken: &Reservations,
        (unit, limit): (Unit, u32),
        deadline: &mut Deadline,
    ) -> Result<Option<Path>> {
        self.labels.drain(..).for_each(|label| self.first_gaps[label.node as usize] = NONE);
        self.open.clear();
        self.lightest.clear();
        let Problem { graph, distances, starts, goals } = problem;
        let (start, goal, wait) = (starts[unit as usize], goals[unit as usize], graph.least_weight);
        // The unit cannot arrive before the last other one has left its goal.
        let goal_free = taken.of(goal).last().map_or(0, |stay| stay.until);
        let least = u64::from(goal_free) * u64::from(wait);
        if least > limit.into() {
            return Ok(None);
        }
        self.offer(Label { node: start, gap: 0, tick: 0, weight: 0, parent: NONE }, taken, 0)?;
        while let Some(Reverse((_, number))) = self.open.pop() {
            let Label { node, gap, tick, weight, .. } = self.labels[!number as usize];
            if weight > self.lightest[(self.first_gaps[node as usize] + gap) as usize] {
                continue;
            }
            deadline.check(0)?;
            // The unit must be elsewhere when the next stay begins.
            let latest = taken.of(node).get(gap as usize).map_or(FOREVER - 1, |stay| stay.from);
            if node == goal && latest == FOREVER - 1 {
                return self.path(!number).map(Some);
            }
            for exit in graph.exits.range(node) {
                let (arc, corners) = (graph.exits.arcs[exit], graph.corners_of(exit));
                let (rest, stays) = (distances.get(unit, arc.node), taken.of(arc.node));
                let moved = u64::from(weight) + u64::from(arc.weight);
                if rest == FAR || moved + u64::from(rest) > limit.into() {
                    continue;
                }
                for gap in stays.partition_point(|stay| stay.from <= tick + 1)..=stays.len() {
                    let before = gap.checked_sub(1).map(|it| stays[it]);
                    let mut arrival = before.map_or(0, |stay| stay.until).max(tick + 1);
                    if arrival > latest {
                        break;
                    }
                    let swaps = before.is_some_and(|it| it.until == arrival && it.next == node);
                    let end = stays.get(gap).map_or(FOREVER, |stay| stay.from).min(latest + 1);
                    while let Some([a, b]) = corners
                        && arrival < end
                        && (taken.has_move(a, b, arrival) || taken.has_move(b, a, arrival))
                    {
                        arrival += 1;
                    }
                    let weight = moved + u64::from(arrival - tick - 1) * u64::from(wait);
                    let estimate = weight + u64::from(rest);
                    if estimate > limit.into() {
                        break;
                    }
                    if arrival < end && !swaps {
                        let (node, gap, weight) = (arc.node, gap as u32, weight as u32);
                        let label = Label { node, gap, tick: arrival, weight, parent: !number };
                        self.offer(label, taken, estimate.max(least) << 32 | u64::from(rest))?;
                    }
                }
            }
        }
        Ok(None)
    }

    /// Queues `label`, unless its interval has as light an arrival. Of equal keys the newest is first.
    #[inline(always)]
    fn offer(&mut self, label: Label, taken: &Reservations, key: u64) -> Result<()> {
        let first = &mut self.first_gaps[label.node as usize];
        if *first == NONE {
            let gaps = taken.of(label.node).len() + 1;
            reserve(&mut self.lightest, gaps)?;
            *first = self.lightest.len() as u32;
            self.lightest.resize(self.lightest.len() + gaps, FAR);
        }
        let lightest = &mut self.lightest[(*first + label.gap) as usize];
        if label.weight < *lightest {
            *lightest = label.weight;
            self.open
                .try_reserve(1)
                .map_err(|_| Error::no_memory_for::<u128>(self.labels.len()))?;
            self.open.push(Reverse((key, !(self.labels.len() as u32))));
            push(&mut self.labels, label)?;
        }
        Ok(())
    }

    fn path(&self, last: u32) -> Result<Path> {
        let mut label = self.labels[last as usize];
        let mut path = filled(label.node, label.tick as usize + 1)?;
        while let Some(&parent) = self.labels.get(label.parent as usize) {
            path[parent.tick as usize..label.tick as usize].fill(parent.node);
            label = parent;
        }
        Ok(path)
    }
}
