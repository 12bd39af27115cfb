//! What one tick needs to know of the map and the goals. Plans and crowds each supply it.

use std::ops::Range;

/// The number of a cell that units may stand on.
pub(super) type Node = u32;
/// The number of a unit.
pub(super) type Unit = u32;
/// Stands for no node, or no unit.
pub(super) const NONE: u32 = u32::MAX;

/// A step or a link out of a node.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub to: Node,
    pub cost: f64,
}

/// The moves between nodes, and how near each node is to each unit's goal.
pub(super) trait Guide {
    /// The numbers of the exits of `node`, no two of which lead to one node. They may be worked out
    /// when they are first asked for.
    fn exits(&mut self, node: Node) -> Range<usize>;

    fn exit(&self, number: usize) -> Exit;

    /// The other two corners of the square, if the move is along a diagonal.
    fn corners_beside(&self, from: Node, to: Node) -> Option<[Node; 2]>;

    /// The cost from `node` to where the unit is heading, or infinity.
    fn distance(&self, unit: Unit, node: Node) -> f64;

    /// Whether `node` is a cell of the unit's goal.
    fn is_goal(&self, unit: Unit, node: Node) -> bool;

    /// Whether a wall has been put on `node`, which happens only under a crowd.
    fn is_blocked(&self, _node: Node) -> bool {
        false
    }

    /// The way on from a node that no neighbour is nearer than, as among cells of cost 0.
    fn across_flat(&mut self, _unit: Unit, _node: Node) -> Option<Node> {
        None
    }

    /// Whether the unit's goal is full, so that it pushes no other unit on its own account.
    fn is_queuing(&self, _unit: Unit) -> bool {
        false
    }

    /// Whether the unit is heading for `node` itself, and another unit's goal may cover that too.
    fn is_shared_target(&self, _unit: Unit, _node: Node) -> bool {
        false
    }

    /// Hears that the unit found a shared target taken by a unit that could not move along.
    fn turned_away(&mut self, _unit: Unit) {}

    fn has_exit(&mut self, from: Node, to: Node) -> bool {
        self.exits(from).any(|number| self.exit(number).to == to)
    }
}
