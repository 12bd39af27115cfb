//! The part of a field that lies under a ceiling, kept apart from the scratch space.

use crate::base::{Cell, Lock, Result, push, sort_by_key, with_capacity};
use crate::graph::with_slack;
use crate::solve::{Blocks, Ceiling, Router};
use crate::trace::is_tight;

/// Some blocks of a field, sorted.
pub(super) struct Patch(Vec<Part>);

struct Part {
    block: Cell,
    /// The least by which a distance here is above the base of its ceiling.
    above_base: f64,
    /// Row after row.
    distances: Vec<f64>,
}

/// A mosaic that threads may lower. Each row of blocks has a lock.
pub(super) struct SharedMosaic<'m> {
    blocks: Blocks,
    bands: Vec<Lock<&'m mut [f64]>>,
}

impl Patch {
    /// Takes from the router's last field the blocks that have a distance under `ceiling`.
    pub fn take(router: &mut Router, ceiling: Ceiling) -> Result<Self> {
        let (blocks, mut parts) = (Blocks::of(router.stepper.graph.shape), Vec::new());
        router.drain_field(&mut |block, field| {
            let (rows, cols) = blocks.span(block);
            let lines =
                rows.map(|row| row * blocks.grid.cols).map(|at| at + cols.start..at + cols.end);
            let mut least = [f64::INFINITY; 2 * Blocks::SIDE];
            for line in lines.clone() {
                let pairs = field[line.clone()].iter().zip(&ceiling.base[line]);
                for (least, (&distance, &base)) in least.iter_mut().zip(pairs) {
                    // It is NaN if both are infinite, and then no less than anything.
                    let above = distance - with_slack(base);
                    *least = if above < *least { above } else { *least };
                }
            }
            let above_base = least.into_iter().fold(f64::INFINITY, f64::min);
            if above_base == f64::INFINITY || above_base > with_slack(ceiling.margin) {
                return Ok(());
            }
            let mut distances = with_capacity(lines.len() * cols.len())?;
            lines.for_each(|line| distances.extend_from_slice(&field[line]));
            push(&mut parts, Part { block, above_base, distances })
        })?;
        sort_by_key(&mut parts, |part| part.block);
        Ok(Self(parts))
    }

    pub fn cells(&self) -> usize {
        self.0.iter().map(|part| part.distances.len()).sum()
    }
}

impl<'m> SharedMosaic<'m> {
    pub fn new(mut rest: &'m mut [f64], blocks: Blocks) -> Result<Self> {
        let mut bands = with_capacity(blocks.count.rows)?;
        for row in 0..blocks.count.rows {
            let rows = blocks.span(Cell::new(row, 0)).0.len();
            bands.extend(rest.split_off_mut(..rows * blocks.grid.cols).map(Lock::new));
        }
        Ok(Self { blocks, bands })
    }

    /// Lowers cells to their detours from a link of this `cost`, given the patches of its two ends.
    /// It may pass over a detour that is more than `excess` above both ceilings' bases together.
    pub fn lower(
        &self,
        router: &mut Router,
        ends: [&Patch; 2],
        cost: f64,
        excess: f64,
    ) -> Result<()> {
        let mut others = ends[1].0.iter().peekable();
        for one in &ends[0].0 {
            while others.next_if(|other| other.block < one.block).is_some() {}
            let Some(other) = others.next_if(|other| other.block == one.block) else { continue };
            if one.above_base + other.above_base > with_slack(cost + excess) {
                continue;
            }
            router.count_work(one.distances.len() / 32)?;
            let (cols, mut band) =
                (self.blocks.span(one.block).1, self.bands[one.block.row].lock());
            let lines = one.distances.chunks(cols.len()).zip(other.distances.chunks(cols.len()));
            for (row, (from, to)) in band.chunks_mut(self.blocks.grid.cols).zip(lines) {
                for (least, (from, to)) in row[cols.clone()].iter_mut().zip(from.iter().zip(to)) {
                    let detour = if is_tight(from + to, cost) { 0.0 } else { from + to - cost };
                    *least = if detour < *least { detour } else { *least };
                }
            }
        }
        Ok(())
    }
}
