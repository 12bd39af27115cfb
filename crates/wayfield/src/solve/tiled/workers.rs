//! The threads that visit tiles until the queue is empty.
//!
//! More threads start only once enough tiles are waiting. They end with the search, because a pool
//! that outlived it would hang a forked child.

use std::thread::{self, Scope};
use std::time::Duration;

use super::queue::TileQueue;
use super::scheduler::{Batch, Budget, Scheduler};
use super::shared_field::SharedField;
use super::visit::Visitor;
use crate::base::{Lock, Result};
use crate::solve::distance::Distance;
use crate::solve::search::FieldSearch;
use crate::solve::stop_condition::StopCondition;
use crate::tile::Lane;

/// Waiting tiles for each thread, below which more threads would only repeat each other's work.
const TILES_PER_THREAD: usize = 12;
/// The most tiles taken under one lock, when threads compete for it.
const MOST_BATCH: usize = 8;
/// How long a thread with too little to do sleeps.
const IDLE_SLEEP: Duration = Duration::from_micros(200);

struct Workers<'a, D> {
    search: &'a FieldSearch<'a>,
    field: SharedField<'a, D>,
    scheduler: Lock<Scheduler<'a>>,
    tiles_per_thread: usize,
}

/// Visits tiles until none within the limit is waiting, or the budget is spent.
pub(crate) fn visit_tiles<D: Distance, T: Lane, const N: usize>(
    search: &FieldSearch,
    field: &mut [D],
    tile_queue: &mut TileQueue,
    budget: Budget,
    stop: &mut StopCondition,
) -> Result<()> {
    let field = SharedField::new(field, tile_queue.tiling.down, search.graph.shape.cols)?;
    let scheduler = Lock::new(Scheduler::new(tile_queue, budget, stop.limit));
    let tiles_per_thread = if search.graph.tuning.eager_threads { 0 } else { TILES_PER_THREAD };
    let workers = Workers { search, field, scheduler, tiles_per_thread };
    thread::scope(|scope| workers.lead::<T, N>(scope, stop));
    workers.scheduler.lock().failure.take().map_or(Ok(()), Err)
}

impl<D: Distance> Workers<'_, D> {
    /// The calling thread's loop. It visits tiles too, and it alone checks the stop condition and
    /// starts the other threads.
    fn lead<'s, T: Lane, const N: usize>(
        &'s self,
        scope: &'s Scope<'s, '_>,
        stop: &mut StopCondition,
    ) {
        let mut worker = Worker::<D, T, N>::new(self, 0);
        let mut helpers = Vec::new();
        let mut most_helpers = self.search.threads - 1;
        loop {
            let mut scheduler = self.scheduler.lock();
            scheduler.collect(&mut worker.batch);
            if scheduler.is_over {
                break;
            }
            scheduler.limit = stop.limit;
            let waiting = scheduler.tile_queue.len();
            let size = if helpers.is_empty() { 1 } else { self.batch_size(waiting).max(1) };
            scheduler.assign(&mut worker.batch, size);
            if scheduler.is_idle() {
                break;
            }
            let (rows, reached) = std::mem::take(&mut scheduler.unreported);
            let has_work = waiting >= self.tiles_per_thread * (helpers.len() + 2);
            let worker_id =
                (has_work && helpers.len() < most_helpers).then(|| scheduler.add_worker());
            drop(scheduler);
            if let Some(worker_id) = worker_id {
                match thread::Builder::new()
                    .spawn_scoped(scope, move || self.help::<T, N>(worker_id))
                {
                    Ok(helper) => helpers.push(helper),
                    Err(_) => most_helpers = helpers.len(),
                }
            }
            if worker.batch.tiles.is_empty() {
                thread::yield_now();
            }
            worker.visit();
            // Sweeping a row takes about as long as a queue takes for a quarter of a cell.
            if let Err(error) = stop.note(rows / 4, reached, |cell| self.field.get(cell).to_f64()) {
                self.scheduler.lock().fail(error);
            }
        }
        drop(worker);
        helpers.iter().for_each(|helper| helper.thread().unpark());
    }

    /// The loop of every other thread.
    fn help<T: Lane, const N: usize>(&self, worker_id: usize) {
        let mut worker = Worker::<D, T, N>::new(self, worker_id);
        loop {
            let mut scheduler = self.scheduler.lock();
            scheduler.collect(&mut worker.batch);
            if scheduler.is_over {
                return;
            }
            // Work for one thread only is left to the calling thread, which never sleeps.
            let size =
                if scheduler.is_idle() { 0 } else { self.batch_size(scheduler.tile_queue.len()) };
            scheduler.assign(&mut worker.batch, size);
            drop(scheduler);
            if worker.batch.tiles.is_empty() {
                thread::park_timeout(IDLE_SLEEP);
            }
            worker.visit();
        }
    }

    fn batch_size(&self, waiting: usize) -> usize {
        (waiting / self.tiles_per_thread.max(1)).min(MOST_BATCH)
    }
}

/// One thread's state. When any worker is dropped, even by a panic, the others end too.
struct Worker<'c, 'a, D, T, const N: usize> {
    workers: &'c Workers<'a, D>,
    visitor: Visitor<'a, T, N>,
    batch: Batch,
}

impl<'c, 'a, D: Distance, T: Lane, const N: usize> Worker<'c, 'a, D, T, N> {
    fn new(workers: &'c Workers<'a, D>, worker_id: usize) -> Self {
        let tiling = workers.scheduler.lock().tile_queue.tiling;
        let visitor = Visitor::new(workers.search, tiling);
        Self { workers, visitor, batch: Batch { worker_id, ..Batch::default() } }
    }

    fn visit(&mut self) {
        let Batch { tiles, likely_next, limit, outcome, .. } = &mut self.batch;
        for (at, &pending) in tiles.iter().enumerate() {
            let next = tiles.get(at + 1).map(|pending| pending.tile).or(*likely_next);
            self.visitor.visit(&self.workers.field, (pending, next), *limit, outcome);
        }
    }
}

impl<D, T, const N: usize> Drop for Worker<'_, '_, D, T, N> {
    fn drop(&mut self) {
        self.workers.scheduler.lock().is_over = true;
    }
}
