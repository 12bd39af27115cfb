//! One unit's distance table by a queue, where [sweeps](super::table_sweeps) do not pay.

use super::guide::Node;
use super::move_graph::{FAR, MoveGraph};
use crate::base::{Monitor, REPORT_EVERY, Result, filled, push, report};

/// One thread's searches, which run from a goal against the moves.
pub(super) struct Search<'s> {
    graph: &'s MoveGraph,
    monitor: &'s dyn Monitor,
    pub distances: Vec<u32>,
    queue: Vec<Node>,
    buckets: Vec<Vec<Node>>,
}

impl<'s> Search<'s> {
    pub fn new(graph: &'s MoveGraph, monitor: &'s dyn Monitor) -> Result<Self> {
        let (distances, queue) = (filled(FAR, graph.nodes())?, filled(0, graph.nodes())?);
        let ring = (graph.most_weight / graph.least_weight + 2).next_power_of_two();
        Ok(Self { graph, monitor, distances, queue, buckets: filled(Vec::new(), ring as usize)? })
    }

    /// Breadth-first search.
    pub fn count_ticks(&mut self, goal: Node) -> Result<()> {
        let (distances, queue) = (&mut self.distances[..], &mut self.queue[..]);
        distances.fill(FAR);
        (distances[goal as usize], queue[0]) = (0, goal);
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let node = queue[head];
            let further = distances[node as usize] + 1;
            for arc in self.graph.entries.of(node) {
                let known = &mut distances[arc.node as usize];
                if *known == FAR {
                    (*known, queue[tail]) = (further, arc.node);
                    tail += 1;
                }
            }
            head += 1;
            if head % (8 * REPORT_EVERY) == 0 {
                report(Some(self.monitor), 0.0)?;
            }
        }
        Ok(())
    }

    /// Dijkstra's algorithm on a ring of buckets. Each is as wide as the least weight, so that its
    /// nodes cannot lower each other.
    pub fn add_weights(&mut self, goal: Node) -> Result<()> {
        let (distances, buckets) = (&mut self.distances[..], &mut self.buckets[..]);
        let (width, mask) = (self.graph.least_weight, buckets.len() - 1);
        distances.fill(FAR);
        distances[goal as usize] = 0;
        push(&mut buckets[0], goal)?;
        let (mut bucket, mut queued, mut work) = (0, 1_usize, 0);
        while queued > 0 {
            work += 1;
            if work % (8 * REPORT_EVERY) == 0 {
                report(Some(self.monitor), 0.0)?;
            }
            let Some(node) = buckets[bucket as usize & mask].pop() else {
                bucket += 1;
                continue;
            };
            queued -= 1;
            let here = distances[node as usize];
            if here < bucket * width {
                continue;
            }
            for arc in self.graph.entries.of(node) {
                let further = here.saturating_add(arc.weight).min(FAR - 1);
                if further < distances[arc.node as usize] {
                    distances[arc.node as usize] = further;
                    push(&mut buckets[(further / width) as usize & mask], arc.node)?;
                    queued += 1;
                }
            }
        }
        Ok(())
    }
}
