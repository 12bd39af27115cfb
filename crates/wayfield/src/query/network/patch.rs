//! The part of a field that lies under a ceiling, kept apart from the scratch space.

use crate::base::{Cell, Lock, Result, push, reserve, sort_by_key, vectorized, with_capacity};
use crate::graph::with_slack;
use crate::solve::{Blocks, Router};
use crate::trace::is_tight;

/// Some blocks of a field, sorted.
pub(super) struct Patch(Vec<Part>);

struct Part {
    block: Cell,
    /// Every distance here is at least this far above the base of its ceiling.
    above_base: f64,
    /// Row after row.
    distances: Vec<f64>,
}

/// A mosaic that threads may lower. Each row of blocks has a lock.
pub(super) struct SharedMosaic<'m> {
    blocks: Blocks,
    bands: Vec<Lock<&'m mut [f64]>>,
}

/// The least of `distances`. None is below 0, so their bits sort as they do. Unlike that of floats, the
/// least of integers is found with vectors.
#[inline(always)]
fn least(distances: &[f64]) -> f64 {
    let bits = |distance: &f64| distance.to_bits().cast_signed();
    f64::from_bits(distances.iter().map(bits).fold(bits(&f64::INFINITY), i64::min).cast_unsigned())
}

impl Patch {
    /// Takes from the router's last field the blocks that may have a distance under its ceiling,
    /// which has this `margin`, and these greatest `bases` in each block.
    pub fn take(router: &mut Router, bases: &[f64], margin: f64) -> Result<Self> {
        let graph = router.stepper.graph;
        let blocks = Blocks::of(graph.shape);
        let (mut parts, mut distances) = (Vec::new(), Vec::new());
        router.drain_field(&mut |block, field| {
            let (rows, cols) = blocks.span(block);
            distances.clear();
            reserve(&mut distances, rows.len() * cols.len())?;
            for row in rows {
                distances.extend_from_slice(&field[row * blocks.grid.cols..][cols.clone()]);
            }
            let copied = &distances[..];
            let least = vectorized!(graph.tuning.level, least(copied));
            let above_base = least - with_slack(bases[blocks.count.index(block)]);
            if least == f64::INFINITY || above_base > with_slack(margin) {
                return Ok(());
            }
            push(&mut parts, Part { block, above_base, distances: std::mem::take(&mut distances) })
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
            let (lines, stride) =
                ([one, other].map(|it| it.distances.chunks(cols.len())), self.blocks.grid.cols);
            let ([from, to], rows) = (lines, band.chunks_mut(stride));
            vectorized!(router.stepper.graph.tuning.level, {
                for ((row, from), to) in rows.zip(from).zip(to) {
                    lower_line(&mut row[cols.clone()], [from, to], cost);
                }
            });
        }
        Ok(())
    }
}

/// Lowers some cells to their detours from a link of this `cost`.
#[inline(always)]
fn lower_line(cells: &mut [f64], [from, to]: [&[f64]; 2], cost: f64) {
    for ((least, from), to) in cells.iter_mut().zip(from).zip(to) {
        let detour = if is_tight(from + to, cost) { 0.0 } else { from + to - cost };
        *least = if detour < *least { detour } else { *least };
    }
}
