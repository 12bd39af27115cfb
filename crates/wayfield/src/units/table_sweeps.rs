//! The distance tables of many units at once, with one unit in each lane of a vector.
//!
//! All units share the graph, so one pass over a node's exits relaxes them all, with no branch and
//! no queue. Passes go down and up the rows, and both ways along each, until nothing changes. Open
//! ground takes a few passes, and a maze too many.

use super::guide::Node;
use super::move_graph::MoveGraph;
use crate::base::{Buffer, Monitor, REPORT_EVERY, Result, Tuning, report, with_level};

/// The units that are solved together.
pub(super) const LANES: usize = 32;

type Lanes = [u16; LANES];

pub(super) struct Sweeps<'s> {
    graph: &'s MoveGraph,
    tuning: Tuning,
    monitor: &'s dyn Monitor,
    /// For each node, its distance to each unit's goal, or `u16::MAX`.
    pub distances: Buffer<Lanes>,
}

impl<'s> Sweeps<'s> {
    pub fn new(graph: &'s MoveGraph, tuning: Tuning, monitor: &'s dyn Monitor) -> Result<Self> {
        Ok(Self { graph, tuning, monitor, distances: Buffer::zeroed(graph.nodes())? })
    }

    /// Solves for `goals`, with weights of at most `cap`. Returns false if searching for each would
    /// be faster, or if a distance may not fit.
    pub fn solve(&mut self, goals: &[Node], cap: u16) -> Result<bool> {
        let (graph, distances) = (self.graph, &mut self.distances[..]);
        distances.fill([u16::MAX; LANES]);
        goals.iter().enumerate().for_each(|(lane, &goal)| distances[goal as usize][lane] = 0);
        // A breadth-first search for one unit takes about as long as a pass, and Dijkstra's as three.
        let worth = goals.len() * if cap > 1 { 3 } else { 1 };
        let (rows, mut work) = (graph.rows.len() - 1, 0);
        for pass in 0..(worth as f64 * self.tuning.budget_scale) as usize {
            let mut has_changed = false;
            for row in (0..rows).map(|row| if pass % 2 == 0 { row } else { rows - 1 - row }) {
                let nodes = graph.rows[row]..graph.rows[row + 1];
                work += nodes.len();
                has_changed |= with_level(
                    self.tuning.level,
                    #[inline(always)]
                    || {
                        relax(graph, distances, nodes.clone(), cap)
                            | relax(graph, distances, nodes.rev(), cap)
                    },
                );
                if work > 8 * REPORT_EVERY {
                    work = 0;
                    report(Some(self.monitor), 0.0)?;
                }
            }
            if !has_changed {
                // A sum can have saturated only next to a distance within one weight of the top.
                let most = distances.as_flattened().iter().map(|it| it.wrapping_add(1)).max();
                return Ok(most.unwrap_or(0).checked_add(cap).is_some());
            }
        }
        Ok(false)
    }

    /// Copies each lane to a table of its own.
    pub fn write(&self, tables: &mut [u16]) {
        const BLOCK: usize = 256;
        for (block, first) in self.distances.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            for (table, lane) in tables.chunks_mut(self.graph.nodes()).zip(0..LANES) {
                table[first..].iter_mut().zip(block).for_each(|(out, lanes)| *out = lanes[lane]);
            }
        }
    }
}

/// Lowers each of `nodes` by its exits, and returns whether any fell.
#[inline(always)]
fn relax(
    graph: &MoveGraph,
    distances: &mut [Lanes],
    nodes: impl Iterator<Item = Node>,
    cap: u16,
) -> bool {
    let mut fallen = [0; LANES];
    for node in nodes {
        let before = distances[node as usize];
        let mut least = before;
        for arc in graph.exits.of(node) {
            let (there, weight) = (distances[arc.node as usize], cap.min(arc.weight as u16));
            for lane in 0..LANES {
                least[lane] = least[lane].min(there[lane].saturating_add(weight));
            }
        }
        for lane in 0..LANES {
            fallen[lane] |= before[lane] ^ least[lane];
        }
        distances[node as usize] = least;
    }
    fallen != [0; LANES]
}
