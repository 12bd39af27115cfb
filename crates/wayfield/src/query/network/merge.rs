//! Merging the corridors of all links, with only a few searches in memory at a time.
//!
//! The ends are searched in order along the grid. Each one's [`Patch`] is held until those of all its
//! links' other ends have come. If too many wait, later ones are not held, and get another round.

use std::sync::Arc;

use super::patch::{Patch, SharedMosaic};
use crate::base::{Lock, Result, collect, filled, push, sort_by_key};
use crate::graph::{Orientation, Seed, with_slack};
use crate::grid::Grid;
use crate::query::options::Options;
use crate::solve::{Blocks, Ceiling, Router};

/// Patches may hold so many times the grid's cells, and on a small grid this many cells. That is 10
/// bytes a cell. With 500 places on 4096², more room changed neither time nor memory.
const HELD_GRIDS: f64 = 1.25;
const HELD_CELLS: f64 = (16 << 20) as f64;

/// The search from one place, or to it.
pub(super) struct End<'e> {
    pub seeds: &'e [Seed],
    pub orientation: Orientation,
    pub ceiling: Ceiling<'e>,
    /// The greatest base of that ceiling in each block.
    pub bases_by_block: &'e [f64],
}

/// The corridors of a network's links.
pub(super) struct Corridors<'c> {
    pub grid: &'c Grid<'c>,
    pub ends: &'c [End<'c>],
    /// The numbers of each link's two ends, and its cost.
    pub links: &'c [([usize; 2], f64)],
    /// No ceiling's base is higher.
    pub highest_base: f64,
    /// See [`SharedMosaic::lower`].
    pub excess: f64,
}

/// The work that is left.
struct Waiting {
    /// For each end, the other end and the cost of each link that is not merged yet.
    links: Vec<Vec<(usize, f64)>>,
    held: Vec<Option<Arc<Patch>>>,
    /// How many more cells may be held.
    room: f64,
}

impl Corridors<'_> {
    pub fn merge_into(&self, mosaic: &mut [f64], options: &Options) -> Result<()> {
        let (graph, shape) = (&self.grid.0.graph, self.grid.shape());
        let mosaic = SharedMosaic::new(mosaic, Blocks::of(shape))?;
        let mut links = filled(Vec::new(), self.ends.len())?;
        for &([from, to], cost) in self.links {
            push(&mut links[from], (to, cost))?;
            push(&mut links[to], (from, cost))?;
        }
        let room = (HELD_GRIDS * shape.cells() as f64).max(HELD_CELLS);
        // Tests lower the budget, to make many rounds.
        let room = if graph.tuning.budget_scale < 1.0 { 0.0 } else { room };
        loop {
            let mut order = collect((0..links.len()).filter(|&end| !links[end].is_empty()))?;
            if order.is_empty() {
                return Ok(());
            }
            sort_by_key(&mut order, |&end| {
                let cell = self.ends[end].seeds[0].cell;
                (if shape.cols > shape.rows { cell.col } else { cell.row }, end)
            });
            let done = 1.0
                - links.iter().map(Vec::len).sum::<usize>() as f64 / (2 * self.links.len()) as f64;
            let waiting = Lock::new(Waiting { held: filled(None, links.len())?, links, room });
            options.for_stage(done..1.0, shape).for_each(
                self.grid,
                order.into_iter(),
                |router, end| self.visit(router, end, &waiting, &mosaic),
            )?;
            links = std::mem::take(&mut waiting.lock().links);
        }
    }

    /// Searches from one end, and merges its links to the ends that are held.
    fn visit(
        &self,
        router: &mut Router,
        end: usize,
        waiting: &Lock<Waiting>,
        mosaic: &SharedMosaic,
    ) -> Result<()> {
        if !waiting.lock().has_use_for(end) {
            return Ok(());
        }
        let End { seeds, orientation, ceiling, bases_by_block } = self.ends[end];
        router.limit = with_slack(ceiling.margin + self.highest_base);
        router.settle_under(orientation, seeds, ceiling)?;
        let patch = Arc::new(Patch::take(router, bases_by_block, ceiling.margin)?);
        let ready = waiting.lock().meet(end, &patch)?;
        let mut ready = ready.into_iter();
        ready
            .try_for_each(|(other, cost)| mosaic.lower(router, [&patch, &other], cost, self.excess))
    }
}

impl Waiting {
    /// Whether the patch of `end` could be held, or merged with one that is.
    fn has_use_for(&self, end: usize) -> bool {
        self.room >= 0.0 || self.links[end].iter().any(|link| self.held[link.0].is_some())
    }

    /// Takes the links of `end` to the ends that are held, as each one's patch and the link's cost.
    /// It holds `patch` for the other links, if there is room.
    fn meet(&mut self, end: usize, patch: &Arc<Patch>) -> Result<Vec<(Arc<Patch>, f64)>> {
        let (mut ready, mut left) = (Vec::new(), Vec::new());
        for (other, cost) in std::mem::take(&mut self.links[end]) {
            let Some(held) = self.held[other].clone() else {
                push(&mut left, (other, cost))?;
                continue;
            };
            self.links[other].retain(|link| link.0 != end);
            if self.links[other].is_empty() {
                (self.held[other], self.room) = (None, self.room + held.cells() as f64);
            }
            push(&mut ready, (held, cost))?;
        }
        if !left.is_empty() && self.room >= 0.0 {
            (self.held[end], self.room) = (Some(patch.clone()), self.room - patch.cells() as f64);
        }
        self.links[end] = left;
        Ok(ready)
    }
}
