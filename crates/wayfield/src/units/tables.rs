//! For each unit of a plan, the distance of every node to its goal.
//!
//! These take most of a plan's memory, so a distance has 16 bits if all fit, and otherwise 32.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::guide::{Node, Unit};
use super::move_graph::{FAR, MoveGraph};
use super::table_search::Search;
use super::table_sweeps::{LANES, Sweeps};
use crate::base::{Buffer, Error, Monitor, Result, Tuning, filled, for_each_parallel, report};

/// Sweeps take as long for one unit as for a full batch, so fewer than this are searched for.
const FEWEST_SWEPT: usize = 8;

pub(super) struct Tables {
    /// Each unit's distances. A wide one has two halves, the low one first.
    halves: Buffer<u16>,
    nodes: usize,
    is_wide: bool,
    /// The fewest ticks that each unit would take alone, or [`FAR`].
    pub fewest_ticks: Vec<u32>,
}

impl Tables {
    pub fn new(
        graph: &MoveGraph,
        [starts, goals]: [&[Node]; 2],
        (tuning, threads): (Tuning, usize),
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let (nodes, units) = (graph.nodes(), goals.len());
        let threads = tuning.useful_threads(threads, nodes.saturating_mul(units));
        let needs_wide = AtomicBool::new(false);
        loop {
            let is_wide = needs_wide.load(Relaxed);
            let len = nodes.max(1) << usize::from(is_wide);
            let mut halves = Buffer::zeroed(len.saturating_mul(units))?;
            let mut fewest_ticks = filled(FAR, units)?;
            let batches = halves.chunks_mut(len.saturating_mul(LANES));
            let batches = batches.zip(fewest_ticks.chunks_mut(LANES));
            let batches = batches.zip(starts.chunks(LANES).zip(goals.chunks(LANES)));
            let fill_all = |batches: &mut dyn Iterator<Item = Batch>, monitor: &dyn Monitor| {
                let may_sweep = !is_wide && units >= FEWEST_SWEPT;
                let sweeps = may_sweep.then(|| Sweeps::new(graph, tuning, monitor)).transpose()?;
                let mut filler = Filler { graph, sweeps, search: Search::new(graph, monitor)? };
                for batch in batches {
                    if !filler.fill(batch, monitor)? {
                        needs_wide.store(true, Relaxed);
                        return Err(Error::Cancelled);
                    }
                }
                Ok(())
            };
            let outcome =
                for_each_parallel(batches, threads, (Some(monitor), 1.0), |batches, monitor| {
                    fill_all(batches, monitor)
                });
            if is_wide == needs_wide.load(Relaxed) {
                return outcome.map(|()| Self { halves, nodes, is_wide, fewest_ticks });
            }
        }
    }

    /// A view that is quicker to read than the buffer.
    pub fn view(&self) -> Distances<'_> {
        Distances { halves: &self.halves, nodes: self.nodes, is_wide: self.is_wide }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Distances<'t> {
    halves: &'t [u16],
    nodes: usize,
    is_wide: bool,
}

impl Distances<'_> {
    /// The weight of the lightest way from `node` to the unit's goal, or [`FAR`].
    #[inline(always)]
    pub fn get(&self, unit: Unit, node: Node) -> u32 {
        let at = unit as usize * self.nodes + node as usize;
        if self.is_wide {
            return u32::from(self.halves[2 * at]) | u32::from(self.halves[2 * at + 1]) << 16;
        }
        widened(self.halves[at])
    }
}

/// Writes distances to a narrow or a wide table. Returns whether they fit.
fn store(distances: &[u32], table: &mut [u16]) -> bool {
    if table.len() > distances.len() {
        for (halves, &distance) in table.as_chunks_mut().0.iter_mut().zip(distances) {
            *halves = [distance as u16, (distance >> 16) as u16];
        }
        return true;
    }
    let mut high_bits = 0;
    for (half, &distance) in table.iter_mut().zip(distances) {
        (*half, high_bits) = (distance as u16, high_bits | distance.wrapping_add(1) >> 16);
    }
    high_bits == 0
}

/// The tables and the fewest ticks of some units, with their starts and goals.
type Batch<'b> = ((&'b mut [u16], &'b mut [u32]), (&'b [Node], &'b [Node]));

/// One thread's means to fill tables.
struct Filler<'f> {
    graph: &'f MoveGraph,
    /// It is dropped once it has not paid.
    sweeps: Option<Sweeps<'f>>,
    search: Search<'f>,
}

impl Filler<'_> {
    /// Returns whether the distances fit.
    fn fill(&mut self, batch: Batch, monitor: &dyn Monitor) -> Result<bool> {
        let ((tables, fewest_ticks), (starts, goals)) = batch;
        let most_weight = self.graph.most_weight as u16;
        if let Some(sweeps) = &mut self.sweeps
            && sweeps.solve(goals, 1)?
        {
            for (lane, (ticks, &start)) in fewest_ticks.iter_mut().zip(starts).enumerate() {
                *ticks = widened(sweeps.distances[start as usize][lane]);
            }
            if most_weight == 1 || sweeps.solve(goals, most_weight)? {
                sweeps.write(tables);
                return Ok(true);
            }
        }
        self.sweeps = None;
        for (unit, table) in tables.chunks_mut(tables.len() / goals.len()).enumerate() {
            report(Some(monitor), 0.0)?;
            self.search.count_ticks(goals[unit])?;
            fewest_ticks[unit] = self.search.distances[starts[unit] as usize];
            if most_weight > 1 {
                self.search.add_weights(goals[unit])?;
            }
            if !store(&self.search.distances, table) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[inline(always)]
fn widened(distance: u16) -> u32 {
    if distance == u16::MAX { FAR } else { distance.into() }
}
