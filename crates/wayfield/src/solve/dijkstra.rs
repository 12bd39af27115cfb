//! Dijkstra's algorithm, for strips too thin for tiles and for ground where sweeps do not pay.
//!
//! It can take over a field that tiles have begun, and hand it back, because it only ever lowers
//! a distance and queues the cell that it lowered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::ceiling::Ceiling;
use super::search::FieldSearch;
use super::stop_condition::StopCondition;
use crate::base::{Cell, Error, Result};
use crate::graph::{LEAST_GAIN, Orientation, Scheme, Stepper, Wedge};
use crate::kernel::{Distance, HeapEntry, Precision, TileQueue, Tiling};

/// How many cells are taken between two checks of the stop condition.
const CHUNK: usize = 256;
/// The most neighbours that one cell can queue.
const MOST_STEPS: usize = 16;

pub(super) struct Dijkstra<'j, D> {
    stepper: Stepper<'j>,
    orientation: Orientation,
    ceiling: Option<Ceiling<'j>>,
    field: &'j mut [D],
    heap: BinaryHeap<Reverse<HeapEntry>>,
    reached: usize,
}

impl<'j, D: Distance> Dijkstra<'j, D> {
    pub fn new(search: &FieldSearch<'j>, field: &'j mut [D]) -> Self {
        let (stepper, orientation, ceiling) =
            (search.stepper(), search.orientation, search.ceiling);
        Self { stepper, orientation, ceiling, field, heap: BinaryHeap::new(), reached: 0 }
    }

    /// Queues a cell whose distance has fallen.
    pub fn push(&mut self, cell: Cell, distance: f64) -> Result<()> {
        self.reserve(1)?;
        self.heap.push(Reverse(HeapEntry::new(distance, cell)));
        Ok(())
    }

    /// Empties the queue of tiles, and relaxes the steps that those were waiting for. It returns
    /// how many cells it looked at.
    pub fn take_over(
        &mut self,
        tiling: &Tiling,
        tile_queue: &mut TileQueue,
        stop: &mut StopCondition,
    ) -> Result<usize> {
        let mut cells = 0;
        while let Some(pending) = tile_queue.pop_least(stop.limit) {
            let window = tiling.window(pending.tile);
            let size = window.rows.len() * window.cols.len();
            self.reserve(size * MOST_STEPS)?;
            for cell in window.cells() {
                let distance = self.distance(cell);
                if (pending.key..=stop.limit).contains(&distance) {
                    self.relax_from(cell, distance, stop.limit);
                }
            }
            cells += size;
            stop.note(size, 0, |cell| self.distance(cell))?;
        }
        Ok(cells)
    }

    /// Takes about `most` cells from the queue, or fewer if it runs out.
    pub fn run(&mut self, most: usize, stop: &mut StopCondition) -> Result<()> {
        for _ in 0..most.div_ceil(CHUNK) {
            self.reserve(CHUNK * MOST_STEPS)?;
            for _ in 0..CHUNK {
                let Some(Reverse(entry)) = self.heap.pop() else { return Ok(()) };
                if entry.key() > stop.limit {
                    self.heap.clear();
                } else if entry.key() == self.distance(entry.cell()) {
                    self.relax_from(entry.cell(), entry.key(), stop.limit);
                }
            }
            let reached = std::mem::take(&mut self.reached);
            stop.note(CHUNK, reached, |cell| self.distance(cell))?;
        }
        Ok(())
    }

    /// Queues the tiles of the cells that are still in the heap.
    pub fn hand_back(self, tiling: &Tiling, tile_queue: &mut TileQueue) -> Result<()> {
        let entries = self.heap.iter().map(|entry| entry.0);
        let mut fresh = entries.filter(|entry| entry.key() == self.distance(entry.cell()));
        fresh.try_for_each(|entry| tiling.wake_cell(tile_queue, entry.cell(), entry.key()))
    }

    #[inline(always)]
    fn distance(&self, cell: Cell) -> f64 {
        self.field[self.stepper.graph.shape.index(cell)].to_f64()
    }

    fn reserve(&mut self, more: usize) -> Result<()> {
        let more = more + self.stepper.graph.links.all(self.orientation).len();
        self.heap.try_reserve(more).map_err(|_| Error::no_memory_for::<HeapEntry>(self.heap.len()))
    }

    #[inline(always)]
    fn relax_from(&mut self, cell: Cell, distance: f64, limit: f64) {
        if self.ceiling.is_some_and(|it| !it.admits(self.stepper.graph.shape.index(cell), distance))
        {
            return;
        }
        for link in self.stepper.graph.links.at(cell, self.orientation) {
            let (old, new) = (self.distance(link.to), D::PRECISION.sum(distance, link.cost));
            if new < old && new <= limit {
                self.reached += usize::from(old == f64::INFINITY);
                self.field[self.stepper.graph.shape.index(link.to)] = D::from_f64(new);
                self.heap.push(Reverse(HeapEntry::new(new, link.to)));
            }
        }
        if D::PRECISION == Precision::Double && self.stepper.graph.properties.any_angle.is_some() {
            return self.relax_wedges_from(cell, distance, limit);
        }
        let Self { stepper, heap, reached, .. } = self;
        let (shape, stored) = (stepper.graph.shape, D::from_f64(distance));
        let is_further = |field: &[D], next| field[shape.index(next)] > stored;
        stepper.expand(cell, self.orientation, self.field, is_further, |field, _, next, cost| {
            let (old, new) = (&mut field[shape.index(next)], D::PRECISION.sum(distance, cost));
            if new < old.to_f64() && new <= limit {
                *reached += usize::from(*old == D::UNREACHED);
                *old = D::from_f64(new);
                heap.push(Reverse(HeapEntry::new(new, next)));
            }
        });
    }

    /// Relaxes each step out of `cell`, and the wedge on either side of that step.
    #[inline(never)]
    fn relax_wedges_from(&mut self, cell: Cell, distance: f64, limit: f64) {
        let (graph, orientation) = (self.stepper.graph, self.orientation);
        let is_causal = graph.properties.any_angle == Some(Scheme::Isotropic);
        for step in graph.steps.iter() {
            let Some(next) = graph.neighbour(cell, step) else { continue };
            let (back, old) = (step.reversed(), self.distance(next));
            if is_causal && old <= distance {
                continue;
            }
            let cost = self.stepper.cost_into(next, back, orientation);
            let mut best = old.min(distance + cost);
            for wedge in [back.code + 7, back.code].map(Wedge::after) {
                let other = if back.is_diagonal() { wedge.straight } else { wedge.diagonal };
                let other_distance =
                    graph.neighbour(next, other).map_or(f64::INFINITY, |it| self.distance(it));
                if cost + other_distance == f64::INFINITY || (is_causal && other_distance >= best) {
                    continue;
                }
                let mut distances = [distance, other_distance];
                let mut costs = [cost, self.stepper.cost_into(next, other, orientation)];
                if back.is_diagonal() {
                    distances.reverse();
                    costs.reverse();
                }
                let line = self.stepper.cross_wedge((next, wedge), orientation, distances, costs);
                let least_gain = if is_causal { best.abs() * LEAST_GAIN } else { 0.0 };
                best = line.map(|it| it.0).filter(|&it| it < best - least_gain).unwrap_or(best);
            }
            if best < old && best <= limit {
                self.reached += usize::from(old == f64::INFINITY);
                self.field[graph.shape.index(next)] = D::from_f64(best);
                self.heap.push(Reverse(HeapEntry::new(best, next)));
            }
        }
    }
}
