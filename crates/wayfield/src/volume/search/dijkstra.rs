//! Dijkstra's algorithm on a field, for thin tubes and mazes, where bricks are nearly empty.
//!
//! It takes over from the bricks and hands back to them. Both keep one invariant: each step that
//! would lower a cell starts at a cell that is queued.

use super::radix_heap::RadixHeap;
use crate::base::Result;
use crate::kernel::{Distance, TileQueue, sortable};
use crate::volume::brick::Bricks;
use crate::volume::graph::{Position, Stepper};

pub(super) struct Dijkstra<'s, T> {
    stepper: &'s Stepper<'s>,
    pub field: &'s mut [T],
    /// An entry is stale if its distance is no longer its cell's.
    heap: RadixHeap<(Position, T)>,
    /// The least distance, and the keys for each unit of distance above it. Cells less than one step
    /// apart cannot lower each other, so they may share a key (Dial, 1969).
    coarse_keys: Option<(f64, f64)>,
}

impl<'s, T: Distance> Dijkstra<'s, T> {
    /// No distance will lie outside `range`.
    pub fn new(stepper: &'s Stepper<'s>, field: &'s mut [T], [least, most]: [f64; 2]) -> Self {
        let scale = 1.0 / stepper.graph.cheapest_step();
        let coarse_keys = ((most - least) * scale < (1_u64 << 62) as f64).then_some((least, scale));
        Self { stepper, field, heap: RadixHeap::default(), coarse_keys }
    }

    #[inline(always)]
    fn push(&mut self, position: Position, distance: T) -> Result<()> {
        let key = match self.coarse_keys {
            Some((least, scale)) => ((distance.to_f64() - least) * scale) as i64 as u64,
            None => sortable(distance.to_f64()),
        };
        self.heap.push(key, (position, distance))
    }

    /// Empties the `queue` of bricks into its own, and returns how many cells it looked at.
    pub fn take_over(
        &mut self,
        bricks: &Bricks,
        queue: &mut TileQueue,
        limit: f64,
        mut check: impl FnMut() -> Result<()>,
    ) -> Result<usize> {
        let mut looked_at = 0;
        while let Some(pending) = queue.pop_least(limit) {
            bricks.for_fallen_cells(&pending, |position| {
                looked_at += 1;
                if !self.stepper.open.has(position) {
                    return Ok(());
                }
                let distance = self.field[self.stepper.graph.lattice.index(position)];
                match (pending.key..=limit).contains(&distance.to_f64()) {
                    true => self.push(position, distance),
                    false => Ok(()),
                }
            })?;
            check()?;
        }
        Ok(looked_at)
    }

    /// Takes up to `quota` cells, and returns how many cells got their first distance.
    pub fn run(&mut self, quota: usize, limit: f64) -> Result<usize> {
        let (stepper, mut reached) = (self.stepper, 0);
        for _ in 0..quota {
            let Some((position, distance)) = self.heap.pop()? else { break };
            let around = stepper.graph.lattice.around(position);
            if self.field[around.index] != distance {
                continue;
            }
            for step in stepper.steps(position) {
                let (end, index) = around.end(step);
                let further = stepper.after(distance.to_f64(), step, around.index, index);
                if further < self.field[index].to_f64() && further <= limit {
                    reached += usize::from(self.field[index] == T::UNREACHED);
                    self.field[index] = T::from_f64(further);
                    self.push(end, T::from_f64(further))?;
                }
            }
        }
        Ok(reached)
    }

    /// How many cells are queued.
    pub fn len(&self) -> usize {
        self.heap.len()
    }

    /// Queues the bricks of all the cells that are still queued here.
    pub fn hand_back(self, bricks: &Bricks, queue: &mut TileQueue) -> Result<()> {
        self.heap.values().try_for_each(|(position, distance)| {
            bricks.wake_cell(queue, position, distance.to_f64())
        })
    }
}
