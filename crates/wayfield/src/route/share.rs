//! Sharing the queries of a batch between threads, one query to a thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::find::Finder;
use super::query::Options;
use crate::grid::Map;
use crate::monitor::report;
use crate::tuning::thread_count;
use crate::{Error, Monitor, Result};

/// The time between two calls to the monitor.
const PAUSE: Duration = Duration::from_millis(2);

/// Calls `solve` on each of `items`. If any fails, the rest are given up.
pub(super) fn for_each<I: ExactSizeIterator + Send>(
    map: &Map,
    options: &Options,
    items: I,
    solve: impl Fn(&mut Finder, I::Item) -> Result<()> + Sync,
) -> Result<()> {
    let (total, threads) = (items.len(), thread_count(options.threads));
    let workers = threads.min(total).max(1);
    let (items, failure) = (Mutex::new(items), Mutex::new(None));
    let (done, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    let fail = |error: Error| {
        failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        is_over.store(true, Relaxed);
    };
    let work = |monitor: &dyn Monitor| {
        let grid = map.stepper();
        let draw = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        map.routing.with_searcher(|searcher| {
            let (scratch, monitor) = (&mut searcher.0.scratch, Some(monitor));
            let mut finder = Finder { grid: &grid, scratch, threads: threads / workers, monitor };
            let outcome = std::iter::from_fn(draw).try_for_each(|item| {
                report(monitor, 0.0)?;
                solve(&mut finder, item)?;
                done.fetch_add(1, Relaxed);
                Ok(())
            });
            outcome.unwrap_or_else(fail);
        });
    };

    // Helpers only hear that it is over. The calling thread alone talks to the caller's monitor.
    let heed = |_| match is_over.load(Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let last_call = Mutex::new(None::<Instant>);
    let relay = |_| {
        if let Some(monitor) = options.monitor.as_deref().filter(|_| !is_over.load(Relaxed)) {
            let mut last_call = last_call.lock().unwrap_or_else(PoisonError::into_inner);
            if last_call.is_none_or(|then| then.elapsed() >= PAUSE) {
                report(Some(monitor), done.load(Relaxed) as f64 / total as f64)
                    .unwrap_or_else(fail);
                *last_call = Some(Instant::now());
            }
        }
        heed(0.0)
    };
    thread::scope(|scope| {
        // The channel closes when the last helper ends.
        let (busy, all_idle) = mpsc::channel::<()>();
        for _ in 1..workers {
            let busy = busy.clone();
            // Where no thread can be had, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                work(&heed);
                drop(busy);
            });
        }
        drop(busy);
        work(&relay);
        while workers > 1 && all_idle.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
            let _ = relay(0.0);
        }
    });
    failure.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)
}
