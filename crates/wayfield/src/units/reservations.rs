//! When each node is taken by the paths of a plan. The gaps between are its safe intervals.

use super::guide::{NONE, Node, Unit};
use crate::base::{Result, filled, reserve};

/// The end of a stay on a goal.
pub(super) const FOREVER: u32 = u32::MAX;

/// The ticks `from..until` that one unit spends on a node, before it moves to `next`.
#[derive(Clone, Copy)]
pub(super) struct Stay {
    pub from: u32,
    pub until: u32,
    pub unit: Unit,
    pub next: Node,
}

/// Each node's stays, in order of time.
pub(super) struct Reservations(Vec<Vec<Stay>>);

impl Reservations {
    pub fn new(nodes: usize) -> Result<Self> {
        filled(Vec::new(), nodes).map(Self)
    }

    #[inline(always)]
    pub fn of(&self, node: Node) -> &[Stay] {
        &self.0[node as usize]
    }

    /// The stay on `node` that covers `tick`.
    #[inline]
    pub fn at(&self, node: Node, tick: u32) -> Option<&Stay> {
        let stays = self.of(node);
        stays.get(stays.partition_point(|it| it.until <= tick)).filter(|it| it.from <= tick)
    }

    /// Whether some unit moves from one node to the other, arriving at `tick`.
    #[inline]
    pub fn has_move(&self, from: Node, to: Node, tick: u32) -> bool {
        self.at(from, tick - 1).is_some_and(|stay| stay.until == tick && stay.next == to)
    }

    /// Reserves a path, which must be free.
    pub fn add(&mut self, unit: Unit, path: &[Node]) -> Result<()> {
        for (node, stay) in stays(unit, path) {
            let stays = &mut self.0[node as usize];
            reserve(stays, 1)?;
            stays.insert(stays.partition_point(|it| it.from < stay.from), stay);
        }
        Ok(())
    }

    /// Frees a path that was added.
    pub fn remove(&mut self, unit: Unit, path: &[Node]) {
        for (node, stay) in stays(unit, path) {
            let stays = &mut self.0[node as usize];
            stays.remove(stays.partition_point(|it| it.from < stay.from));
        }
    }
}

fn stays(unit: Unit, path: &[Node]) -> impl Iterator<Item = (Node, Stay)> {
    let mut tick = 0;
    path.chunk_by(Node::eq).map(move |run| {
        let from = tick as u32;
        tick += run.len();
        let (until, next) = path.get(tick).map_or((FOREVER, NONE), |&next| (tick as u32, next));
        (run[0], Stay { from, until, unit, next })
    })
}
