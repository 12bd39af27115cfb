//! Scratch space that is reused from one route query to the next.

use std::sync::Mutex;

use super::scratch::{MOST_IDLE_BYTES, Scratch};
use crate::base::brief_debug;
use crate::graph::{Endpoints, Seed};

/// Scratch space for [`RouteQuery::solve_with`](crate::RouteQuery::solve_with). It grows with the
/// ground that searches cover, and serves any grid.
///
/// A grid keeps searchers of its own, up to 128 MiB. Hold one to reuse more than that, or to keep
/// its memory while grids come and go.
#[derive(Default)]
pub struct Searcher(pub(crate) Box<SearcherMemory>);

#[derive(Default)]
pub(crate) struct SearcherMemory {
    pub scratch: Scratch,
    pub starts: Endpoints,
    pub goals: Endpoints,
}

impl Searcher {
    /// A searcher that holds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn bytes(&self) -> usize {
        let SearcherMemory { scratch, starts, goals } = &*self.0;
        let seeds = |ends: &Endpoints| ends.open.capacity() + ends.blocked.capacity();
        scratch.bytes() + (seeds(starts) + seeds(goals)) * size_of::<Seed>()
    }
}

/// The searchers that a grid keeps for queries that bring none.
#[derive(Default)]
pub(crate) struct SearcherPool(Mutex<Vec<Searcher>>);

impl SearcherPool {
    /// Lends `work` an idle searcher or a new one. It never waits for another thread.
    pub fn lend<R>(&self, work: impl FnOnce(&mut Searcher) -> R) -> R {
        let mut searcher = self.take();
        let outcome = work(&mut searcher);
        self.give_back(searcher);
        outcome
    }

    fn take(&self) -> Searcher {
        self.0.try_lock().ok().and_then(|mut idle| idle.pop()).unwrap_or_default()
    }

    fn give_back(&self, searcher: Searcher) {
        if let Ok(mut idle) = self.0.try_lock()
            && idle.iter().chain([&searcher]).map(Searcher::bytes).sum::<usize>() <= MOST_IDLE_BYTES
        {
            idle.push(searcher);
        }
    }
}

brief_debug!(Searcher, |it| bytes: it.bytes());
