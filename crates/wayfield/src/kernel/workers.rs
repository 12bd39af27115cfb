//! The threads that visit tiles until the queue is empty.
//!
//! More threads start only once enough tiles are waiting. They end with the search, because a pool
//! that outlived it would hang a forked child.

use std::thread::{self, Scope};
use std::time::Duration;

use super::queue::{PendingTile, Tile, TileQueue};
use super::scheduler::{Batch, Budget, Scheduler, VisitResults};
use crate::base::{HAS_OS, Lock, Result};

/// Waiting tiles for each thread, below which more threads would only repeat each other's work.
const TILES_PER_THREAD: usize = 12;
/// The most tiles taken under one lock, when threads compete for it.
const MOST_BATCH: usize = 8;
/// How long a thread with too little to do sleeps.
const IDLE_SLEEP: Duration = Duration::from_micros(200);

/// One thread's means of visiting tiles.
pub(crate) trait Visit {
    /// Visits a tile, leaving out distances past `limit`. The second tile is likely to be the next.
    fn visit(&mut self, tiles: (PendingTile, Option<Tile>), limit: f64, out: &mut VisitResults);
}

/// The threads of a search.
#[derive(Clone, Copy)]
pub(crate) struct Threads<'a> {
    /// At least 1.
    pub most: usize,
    /// Whether they start even with too few tiles for them, as tests need.
    pub are_eager: bool,
    pub new_visitor: &'a (dyn Fn() -> Box<dyn Visit + 'a> + Sync),
}

struct Workers<'a, 'q> {
    threads: Threads<'a>,
    scheduler: Lock<Scheduler<'q>>,
    tiles_per_thread: usize,
}

/// Hears how many rows were swept and how many cells were reached, and gives the limit from then on.
type Progress<'p> = &'p mut dyn FnMut(usize, usize) -> Result<f64>;

/// Visits tiles until none within the limit is waiting, or the budget is spent.
pub(crate) fn visit_tiles(
    threads: Threads,
    queue: &mut TileQueue,
    budget: Budget,
    (limit, progress): (f64, Progress),
) -> Result<()> {
    let scheduler = Lock::new(Scheduler::new(queue, budget, limit));
    let tiles_per_thread = if threads.are_eager { 0 } else { TILES_PER_THREAD };
    let workers = Workers { threads, scheduler, tiles_per_thread };
    if HAS_OS {
        thread::scope(|scope| workers.lead(Some(scope), limit, progress));
    } else {
        workers.lead(None, limit, progress);
    }
    workers.scheduler.lock().failure.take().map_or(Ok(()), Err)
}

impl Workers<'_, '_> {
    /// The calling thread's loop. It visits tiles too, and it alone reports progress and starts the
    /// other threads, if it has a `scope` for them.
    fn lead<'s>(&'s self, scope: Option<&'s Scope<'s, '_>>, mut limit: f64, progress: Progress) {
        let mut worker = Worker::new(self, 0);
        let mut helpers = Vec::new();
        let mut most_helpers = self.threads.most - 1;
        loop {
            let mut scheduler = self.scheduler.lock();
            scheduler.collect(&mut worker.batch);
            if scheduler.is_over {
                break;
            }
            scheduler.limit = limit;
            let waiting = scheduler.tile_queue.len();
            let size = if helpers.is_empty() { 1 } else { self.batch_size(waiting).max(1) };
            scheduler.assign(&mut worker.batch, size);
            if scheduler.is_idle() {
                break;
            }
            let (rows, reached) = std::mem::take(&mut scheduler.unreported);
            let has_work = waiting >= self.tiles_per_thread * (helpers.len() + 2);
            let scope = scope.filter(|_| has_work && helpers.len() < most_helpers);
            let helper = scope.map(|scope| (scope, scheduler.add_worker()));
            drop(scheduler);
            if let Some((scope, worker_id)) = helper {
                match thread::Builder::new().spawn_scoped(scope, move || self.help(worker_id)) {
                    Ok(helper) => helpers.push(helper),
                    Err(_) => most_helpers = helpers.len(),
                }
            }
            if worker.batch.tiles.is_empty() {
                thread::yield_now();
            }
            worker.visit();
            match progress(rows, reached) {
                Ok(new) => limit = new,
                Err(error) => self.scheduler.lock().fail(error),
            }
        }
        drop(worker);
        helpers.iter().for_each(|helper| helper.thread().unpark());
    }

    /// The loop of every other thread.
    fn help(&self, worker_id: usize) {
        let mut worker = Worker::new(self, worker_id);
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
struct Worker<'c, 'a, 'q> {
    workers: &'c Workers<'a, 'q>,
    visitor: Box<dyn Visit + 'a>,
    batch: Batch,
}

impl<'c, 'a, 'q> Worker<'c, 'a, 'q> {
    fn new(workers: &'c Workers<'a, 'q>, worker_id: usize) -> Self {
        let visitor = (workers.threads.new_visitor)();
        Self { workers, visitor, batch: Batch { worker_id, ..Batch::default() } }
    }

    fn visit(&mut self) {
        let Batch { tiles, likely_next, limit, outcome, .. } = &mut self.batch;
        for (at, &pending) in tiles.iter().enumerate() {
            let next = tiles.get(at + 1).map(|pending| pending.tile).or(*likely_next);
            self.visitor.visit((pending, next), *limit, outcome);
        }
    }
}

impl Drop for Worker<'_, '_, '_> {
    fn drop(&mut self) {
        self.workers.scheduler.lock().is_over = true;
    }
}
