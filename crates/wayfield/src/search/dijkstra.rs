//! Dijkstra's algorithm, for strips too thin for tiles and for ground where sweeps do not pay.
//!
//! It can take over a field that tiles have begun, and hand it back, because it only ever lowers
//! a distance and queues the cell that it lowered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::agenda::{Agenda, Entry};
use super::watch::Watch;
use super::{Distance, Job};
use crate::grid::Stepper;
use crate::rules::Heading;
use crate::{Cell, Error, Result};

/// How many cells are taken between two notes to the watch.
const STINT: usize = 256;
/// Room for all that one cell can queue.
const MOST_STEPS: usize = 16;

pub(super) struct Dijkstra<'j, D> {
    grid: Stepper<'j>,
    heading: Heading,
    field: &'j mut [D],
    heap: BinaryHeap<Reverse<Entry>>,
    reached: usize,
}

impl<'j, D: Distance> Dijkstra<'j, D> {
    pub fn new(job: &Job<'j>, field: &'j mut [D]) -> Self {
        let (grid, heading) = (job.map.stepper(), job.heading);
        Self { grid, heading, field, heap: BinaryHeap::new(), reached: 0 }
    }

    /// Queues a cell whose distance has fallen.
    pub fn queue(&mut self, cell: Cell, distance: f64) -> Result<()> {
        self.reserve(1)?;
        self.heap.push(Reverse(Entry::new(distance, cell)));
        Ok(())
    }

    /// Takes the waiting tiles' work upon itself, and tells how many cells that looked at.
    pub fn take_over(&mut self, agenda: &mut Agenda, watch: &mut Watch) -> Result<usize> {
        let mut cells = 0;
        while let Some(wake) = agenda.pop_least(watch.limit) {
            let window = agenda.tiling.window(self.grid.map, wake.tile);
            let size = window.rows.len() * window.cols.len();
            self.reserve(size * MOST_STEPS)?;
            for cell in window.cells() {
                let distance = self.distance(cell);
                if (wake.key..=watch.limit).contains(&distance) {
                    self.relax_from(cell, distance, watch.limit);
                }
            }
            cells += size;
            watch.note(size, 0, |cell| self.distance(cell))?;
        }
        Ok(cells)
    }

    /// Takes about `most` cells from the queue, or fewer if it runs out.
    pub fn run(&mut self, most: usize, watch: &mut Watch) -> Result<()> {
        for _ in 0..most.div_ceil(STINT) {
            self.reserve(STINT * MOST_STEPS)?;
            for _ in 0..STINT {
                let Some(Reverse(entry)) = self.heap.pop() else { return Ok(()) };
                if entry.key() > watch.limit {
                    self.heap.clear();
                } else if entry.key() == self.distance(entry.cell()) {
                    self.relax_from(entry.cell(), entry.key(), watch.limit);
                }
            }
            let reached = std::mem::take(&mut self.reached);
            watch.note(STINT, reached, |cell| self.distance(cell))?;
        }
        Ok(())
    }

    /// Wakes the tiles of the cells that are still queued.
    pub fn hand_back(self, agenda: &mut Agenda) -> Result<()> {
        let entries = self.heap.iter().map(|entry| entry.0);
        let mut fresh = entries.filter(|entry| entry.key() == self.distance(entry.cell()));
        fresh.try_for_each(|entry| agenda.wake_cell(entry.cell(), entry.key()))
    }

    #[inline(always)]
    fn distance(&self, cell: Cell) -> f64 {
        self.field[self.grid.map.shape.index(cell)].to_f64()
    }

    fn reserve(&mut self, more: usize) -> Result<()> {
        self.heap.try_reserve(more).map_err(|_| Error::no_memory_for::<Entry>(self.heap.len()))
    }

    #[inline(always)]
    fn relax_from(&mut self, cell: Cell, distance: f64, limit: f64) {
        let Self { grid, heap, reached, .. } = self;
        let (shape, stored) = (grid.map.shape, D::from_f64(distance));
        let is_further = |field: &[D], next| field[shape.index(next)] > stored;
        grid.expand(cell, self.heading, self.field, is_further, |field, _, next, cost| {
            let (old, new) = (&mut field[shape.index(next)], distance + cost);
            if new < old.to_f64() && new <= limit {
                *reached += usize::from(*old == D::UNREACHED);
                *old = D::from_f64(new);
                heap.push(Reverse(Entry::new(new, next)));
            }
        });
    }
}
