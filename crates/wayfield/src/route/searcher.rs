//! Memory that outlives a query.

use std::fmt;

use super::find::Scratch;
use super::stop::Stop;
use crate::search::Seed;

/// Scratch space for [`RouteQuery::solve_with`](crate::RouteQuery::solve_with). It grows with the
/// ground that searches cover, and serves any grid.
///
/// A grid keeps searchers of its own, up to 128 MiB. Hold one to reuse more than that, or to keep
/// its memory while grids come and go.
#[derive(Default)]
pub struct Searcher(pub(super) Box<Memory>);

#[derive(Default)]
pub(super) struct Memory {
    pub scratch: Scratch,
    pub starts: Stop,
    pub goals: Stop,
}

impl Searcher {
    /// A searcher that holds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn bytes(&self) -> usize {
        let Memory { scratch, starts, goals } = &*self.0;
        let seeds = |stop: &Stop| stop.open.capacity() + stop.blocked.capacity();
        scratch.bytes() + (seeds(starts) + seeds(goals)) * size_of::<Seed>()
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher").field("bytes", &self.bytes()).finish()
    }
}
