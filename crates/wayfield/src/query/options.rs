//! The options that queries have in common, and running route searches under them.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Cell, Error, Monitor, Result, collect, for_each_parallel, push, thread_count};
use crate::graph::{Compass, Endpoints, Snap, Source, Stepper, TurnCost};
use crate::grid::Grid;
use crate::solve::{Router, Scratch};

#[derive(Clone, Default)]
pub(super) struct Options {
    pub via: Vec<Source>,
    pub avoid: Vec<Cell>,
    pub stop_at: Vec<Cell>,
    pub closest: bool,
    pub turn_cost: Option<Arc<TurnCost>>,
    pub facing: Option<Compass>,
    pub arrive_facing: Option<Compass>,
    pub fewest_turns: bool,
    pub blocked_ends: bool,
    pub limit: Option<f64>,
    /// A limit that refuses only the places that even a straight line over the cheapest ground
    /// would not join within it.
    pub line_limit: Option<f64>,
    pub snap: f64,
    pub threads: usize,
    pub monitor: Option<Arc<dyn Monitor>>,
    /// Why the query's places could not be gathered. Solving it reports that.
    pub failure: Option<Error>,
}

/// The setters of a query that has `options`.
macro_rules! setters {
    () => {
        /// Blocks these cells for this query alone, but for its own start. A field's sources are its
        /// start, and each route of a batch has its own. They count for corners and footprints, and
        /// not for clearance.
        pub fn avoid(
            mut self,
            cells: impl IntoIterator<Item = impl Into<crate::base::Cell>>,
        ) -> Self {
            let (earlier, more) =
                (std::mem::take(&mut self.options.avoid), self.options.gather(cells));
            self.options.avoid = self.options.joined(earlier, more);
            self
        }

        /// Lets travel begin or end at these cells, but not pass them, by a step or a link: zones of
        /// control. It does not go with any-angle moves.
        pub fn stop_at(
            mut self,
            cells: impl IntoIterator<Item = impl Into<crate::base::Cell>>,
        ) -> Self {
            let (earlier, more) =
                (std::mem::take(&mut self.options.stop_at), self.options.gather(cells));
            self.options.stop_at = self.options.joined(earlier, more);
            self
        }

        setters!(snap);
    };
    (snap) => {
        /// Moves a place on a blocked cell to the nearest open cell within this length, as
        /// [`Grid::snap`](crate::Grid::snap) does. Areas are never moved.
        pub fn snap(mut self, within: f64) -> Self {
            self.options.snap = within;
            self
        }

        setters!(work);
    };
    (work) => {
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
    ($(#[$doc:meta])+ limit) => {
        $(#[$doc])+
        pub fn limit(mut self, limit: f64) -> Self {
            self.options.limit = Some(limit).filter(|&limit| limit != f64::INFINITY);
            self
        }
    };
    (turns) => {
        /// Adds this cost for each change of direction: one number, or a cost
        /// [for each angle](crate::TurnCost::by_angle). Taking a link is no turn. It does not go with
        /// any-angle moves.
        pub fn turn_cost(mut self, cost: impl Into<crate::graph::TurnCost>) -> Self {
            let cost = Some(cost.into()).filter(|&cost| cost != crate::graph::TurnCost::default());
            self.options.turn_cost = cost.map(std::sync::Arc::new);
            self
        }

        setters!();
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

        /// The heading before the first step, which then counts as a turn unless it goes that way.
        pub fn facing(mut self, heading: impl Into<Option<crate::graph::Compass>>) -> Self {
            self.options.facing = heading.into();
            self
        }

        /// The heading after the last step. Turning to it costs as any other turn does.
        pub fn arrive_facing(mut self, heading: impl Into<Option<crate::graph::Compass>>) -> Self {
            self.options.arrive_facing = heading.into();
            self
        }

        /// Which of several equally cheap routes to give. Only the default goes with any-angle moves.
        pub fn ties(mut self, ties: crate::graph::Ties) -> Self {
            self.options.fewest_turns = ties == crate::graph::Ties::FewestTurns;
            self
        }

        /// Lets the start and the goal be blocked. Such a cell costs 1 in the one step that leaves or
        /// enters it, and stays blocked to all other steps. A footprint enters a wall as soon as it
        /// covers it.
        pub fn blocked_ends(mut self, blocked_ends: bool) -> Self {
            self.options.blocked_ends = blocked_ends;
            self
        }

        setters!(
            /// Gives no route that costs more than this, and searches no further. With `closest`, the
            /// route ends as near to the goal as it can get within the limit.
            limit
        );
        setters!(turns);
    };
}
pub(super) use setters;

impl Options {
    /// Two lists as one. If memory runs out, [`Self::check`] fails.
    pub fn joined(&mut self, earlier: Vec<Cell>, more: Vec<Cell>) -> Vec<Cell> {
        if earlier.is_empty() { more } else { self.gather(earlier.into_iter().chain(more)) }
    }

    /// Lists `places`. If memory runs out, [`Self::check`] fails.
    pub fn gather<T>(&mut self, places: impl IntoIterator<Item = impl Into<T>>) -> Vec<T> {
        collect(places.into_iter().map(Into::into)).unwrap_or_else(|error| {
            self.failure = Some(error);
            Vec::new()
        })
    }

    /// Fails if the query cannot be solved as it was given.
    pub fn check(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Whether a route is just its cheapest legs, one after another.
    pub fn is_plain(&self) -> bool {
        let has_turns = self.turn_cost.is_some() || self.fewest_turns;
        let has_facing = self.facing.is_some() || self.arrive_facing.is_some();
        !(has_turns || has_facing || self.limit.is_some() || self.blocked_ends)
    }

    /// The monitor for a stage that makes this `share` of the progress.
    pub fn monitor_of(&self, share: Range<f64>) -> Option<Arc<dyn Monitor>> {
        let (whole, size) = (self.monitor.clone()?, share.end - share.start);
        Some(Arc::new(move |done| whole.progress(share.start + done * size)))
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
        Router {
            stepper,
            indexes: &grid.0.indexes,
            scratch,
            threads,
            limit: f64::INFINITY,
            monitor,
        }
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
                let mut router =
                    Router { stepper, indexes, scratch, threads, limit: f64::INFINITY, monitor };
                std::iter::from_fn(|| items.next()).try_for_each(|item| solve(&mut router, item))
            })
        })
    }
}
