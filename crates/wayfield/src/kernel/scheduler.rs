//! Handing out tiles to workers, and counting the work that they do.
//!
//! Any order of visits ends at the same field, but a tile that is visited long before its turn must
//! be visited again. So workers may only run a little ahead of the least key: as far as that key
//! has risen over the last few dozen visits. Within that, each prefers the tiles of its own
//! stripes, whose cells are in its own cache.

use super::queue::{PendingTile, Tile, TileQueue};
use crate::base::Error;

/// Workers may run ahead by as much as the least key rose over this many visits for each worker.
const LOOK_AHEAD: f64 = 48.0;

/// The work that sweeps may spend before a queue takes over, in rows swept.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub credit: f64,
    /// What each newly reached cell adds to the credit.
    pub per_cell: f64,
}

/// What came of some visits.
#[derive(Default)]
pub(crate) struct VisitResults {
    /// The tiles that now need a visit.
    pub woken: Vec<PendingTile>,
    /// The work done, in rows swept or copied.
    pub rows: usize,
    /// How many cells got their first distance.
    pub reached: usize,
    pub failure: Option<Error>,
}

/// The state that the workers share, under one lock. Workers are numbered from 0.
pub(crate) struct Scheduler<'a> {
    pub tile_queue: &'a mut TileQueue,
    budget: Budget,
    pub limit: f64,
    /// The least key that each worker holds, or infinity.
    held: Vec<f64>,
    /// The least key, queued or held, when tiles were last assigned.
    floor: f64,
    /// How far that has risen recently.
    pace: f64,
    /// The work done, and the cells reached, since the stop condition was last checked.
    pub unreported: (usize, usize),
    pub is_over: bool,
    pub failure: Option<Error>,
}

/// The tiles that one worker has taken, and what came of visiting them.
#[derive(Default)]
pub(crate) struct Batch {
    pub worker_id: usize,
    pub tiles: Vec<PendingTile>,
    pub likely_next: Option<Tile>,
    pub limit: f64,
    pub outcome: VisitResults,
}

impl<'a> Scheduler<'a> {
    pub fn new(tile_queue: &'a mut TileQueue, budget: Budget, limit: f64) -> Self {
        let (held, floor, pace) = (vec![f64::INFINITY], f64::INFINITY, 0.0);
        let (unreported, is_over, failure) = Default::default();
        Self { tile_queue, budget, limit, held, floor, pace, unreported, is_over, failure }
    }

    /// Makes room for another worker, and returns its number.
    pub fn add_worker(&mut self) -> usize {
        self.held.push(f64::INFINITY);
        self.held.len() - 1
    }

    /// Whether no worker holds a tile.
    pub fn is_idle(&self) -> bool {
        self.held.iter().all(|key| key.is_infinite())
    }

    /// Puts up to `most` tiles in an empty batch.
    pub fn assign(&mut self, batch: &mut Batch, most: usize) {
        let Some((least, least_shard)) = self.tile_queue.least() else { return };
        let floor = self.held.iter().copied().fold(least, f64::min);
        self.pace += (floor - self.floor).max(0.0);
        self.floor = floor;
        let ahead = if self.held.len() > 1 { self.pace } else { 0.0 };
        let horizon = self.limit.min(floor + ahead);
        let has_own =
            self.tile_queue.peek(batch.worker_id).is_some_and(|first| first.key() <= horizon);
        let shard = if has_own { batch.worker_id } else { least_shard };

        batch.tiles.extend(std::iter::from_fn(|| self.tile_queue.pop(shard, horizon)).take(most));
        batch.likely_next = self.tile_queue.peek(shard).map(|next| next.cell());
        batch.limit = self.limit;
        let rank = batch.tiles.first().map(|first| first.rank);
        self.held[batch.worker_id] = rank.unwrap_or(f64::INFINITY);
        self.pace *= 1.0 - batch.tiles.len() as f64 / (LOOK_AHEAD * self.held.len() as f64);
    }

    /// Queues the tiles that a batch woke, charges its work to the budget, and empties it.
    pub fn collect(&mut self, batch: &mut Batch) {
        batch.tiles.clear();
        self.held[batch.worker_id] = f64::INFINITY;
        let VisitResults { woken, rows, reached, failure } = &mut batch.outcome;
        let woke = woken.drain(..).try_for_each(|wake| self.tile_queue.wake(wake));
        if let Some(error) = failure.take().or(woke.err()) {
            self.fail(error);
        }
        let (rows, reached) = (std::mem::take(rows), std::mem::take(reached));
        self.unreported = (self.unreported.0 + rows, self.unreported.1 + reached);
        self.budget.credit += reached as f64 * self.budget.per_cell - rows as f64;
        self.is_over |= self.budget.credit < 0.0;
    }

    pub fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
        self.is_over = true;
    }
}
