//! The options that queries have in common, and running route searches under them.

use std::sync::Arc;

use crate::base::{Error, Monitor, Result, collect, for_each_parallel, push, thread_count};
use crate::graph::{Endpoints, Snap, Source, Stepper};
use crate::grid::Grid;
use crate::solve::{Router, Scratch};

#[derive(Clone, Default)]
pub(super) struct Options {
    pub via: Vec<Source>,
    pub closest: bool,
    pub snap: f64,
    pub threads: usize,
    pub monitor: Option<Arc<dyn Monitor>>,
    /// Why the query's places could not be gathered. Solving it reports that.
    pub failure: Option<Error>,
}

/// The setters of a query that has `options`.
macro_rules! setters {
    () => {
        /// Moves a place on a blocked cell to the nearest open cell within this length, as
        /// [`Grid::snap`](crate::Grid::snap) does. Areas are never moved.
        pub fn snap(mut self, within: f64) -> Self {
            self.options.snap = within;
            self
        }

        /// The most threads to use; 0, the default, is one for each core. The result is the same.
        pub fn threads(mut self, threads: usize) -> Self {
            self.options.threads = threads;
            self
        }

        /// Reports progress to `monitor`, which may cancel.
        pub fn monitor(mut self, monitor: std::sync::Arc<dyn crate::base::Monitor>) -> Self {
            self.options.monitor = Some(monitor);
            self
        }
    };
    (routes) => {
        /// Passes these places on the way, in order. An area is passed at the cell that makes the
        /// whole route cheapest.
        pub fn via(mut self, places: impl IntoIterator<Item = impl Into<Source>>) -> Self {
            let earlier = std::mem::take(&mut self.options.via).into_iter();
            self.options.via =
                self.options.gather(earlier.chain(places.into_iter().map(Into::into)));
            self
        }

        /// If no goal can be reached, ends at the reachable cell nearest to one in a straight
        /// line, and marks the route as not [arrived](crate::Route::arrived). A tie goes to the
        /// cheaper route.
        pub fn closest(mut self, closest: bool) -> Self {
            self.options.closest = closest;
            self
        }

        setters!();
    };
}
pub(super) use setters;

impl Options {
    /// Lists `places`. If memory runs out, [`Self::check`] fails.
    pub fn gather(&mut self, places: impl IntoIterator<Item = impl Into<Source>>) -> Vec<Source> {
        collect(places.into_iter().map(Into::into)).unwrap_or_else(|error| {
            self.failure = Some(error);
            Vec::new()
        })
    }

    /// Fails if the query cannot be solved as it was given.
    pub fn check(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    pub fn snap(&self) -> Snap<'_> {
        Snap { within: self.snap, monitor: self.monitor.as_deref() }
    }

    /// The endpoints of `places`, numbered from `first`, ready for a route search.
    pub fn endpoints(
        &self,
        stepper: &Stepper,
        places: &[Source],
        first: usize,
    ) -> Result<Endpoints> {
        let mut endpoints = Endpoints::new(stepper, places, first, self.snap())?;
        endpoints.normalise();
        Ok(endpoints)
    }

    /// The endpoints of each of `places` by itself.
    pub fn each_endpoints(&self, stepper: &Stepper, places: &[Source]) -> Result<Vec<Endpoints>> {
        let mut each = Vec::new();
        for (index, place) in places.chunks(1).enumerate() {
            push(&mut each, self.endpoints(stepper, place, index)?)?;
        }
        Ok(each)
    }

    /// A router that may use all the threads.
    pub fn router<'r>(
        &'r self,
        grid: &'r Grid,
        stepper: &'r Stepper,
        scratch: &'r mut Scratch,
    ) -> Router<'r> {
        let (threads, monitor) = (thread_count(self.threads), self.monitor.as_deref());
        Router { stepper, indexes: &grid.0.indexes, scratch, threads, monitor }
    }

    /// Calls `solve` on each of `items`, with a router for each thread. The first error ends all.
    pub fn for_each<I: ExactSizeIterator + Send>(
        &self,
        grid: &Grid,
        items: I,
        solve: impl Fn(&mut Router, I::Item) -> Result<()> + Sync,
    ) -> Result<()> {
        let all_threads = thread_count(self.threads);
        let threads = all_threads / all_threads.min(items.len()).max(1);
        for_each_parallel(items, all_threads, (self.monitor.as_deref(), 1.0), |items, monitor| {
            grid.0.searchers.lend(|searcher| {
                let (stepper, scratch) = (&grid.stepper(), &mut searcher.0.scratch);
                let (indexes, monitor) = (&grid.0.indexes, Some(monitor));
                let mut router = Router { stepper, indexes, scratch, threads, monitor };
                std::iter::from_fn(|| items.next()).try_for_each(|item| solve(&mut router, item))
            })
        })
    }
}
