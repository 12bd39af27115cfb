//! The task of a plan, as its searches see it.

use std::ops::Range;

use super::guide::{Exit, Guide, Node, Unit};
use super::move_graph::{FAR, MoveGraph};
use super::tables::Distances;

/// Units with distinct starts and distinct goals, each of which could reach its own alone.
#[derive(Clone, Copy)]
pub(super) struct Problem<'p> {
    pub graph: &'p MoveGraph,
    pub distances: Distances<'p>,
    pub starts: &'p [Node],
    pub goals: &'p [Node],
}

/// A unit's node at each tick, up to the one from which it stays on its goal.
pub(super) type Path = Vec<Node>;

impl Guide for Problem<'_> {
    #[inline(always)]
    fn exits(&mut self, node: Node) -> Range<usize> {
        self.graph.exits.range(node)
    }

    #[inline(always)]
    fn exit(&self, number: usize) -> Exit {
        let arc = self.graph.exits.arcs[number];
        Exit { to: arc.node, cost: arc.weight.into() }
    }

    #[inline(always)]
    fn corners_beside(&self, from: Node, to: Node) -> Option<[Node; 2]> {
        self.graph.corners_beside(from, to)
    }

    #[inline(always)]
    fn distance(&self, unit: Unit, node: Node) -> f64 {
        match self.distances.get(unit, node) {
            FAR => f64::INFINITY,
            distance => distance.into(),
        }
    }

    #[inline(always)]
    fn is_goal(&self, unit: Unit, node: Node) -> bool {
        self.goals[unit as usize] == node
    }
}
