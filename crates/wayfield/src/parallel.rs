//! Sharing independent pieces of work between scoped threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::monitor::report;
use crate::{Monitor, Result};

/// Runs `worker` on up to `threads` threads, each drawing from the same `items`.
///
/// Between items, the calling thread tells `monitor` the `progress` of the share of items taken.
/// If that cancels, the items end early and the result is an error.
pub(crate) fn for_each<I: ExactSizeIterator + Send>(
    items: I,
    threads: usize,
    monitor: Option<&dyn Monitor>,
    progress: impl Fn(f64) -> f64,
    worker: impl Fn(&mut dyn Iterator<Item = I::Item>) + Sync,
) -> Result<()> {
    let total = items.len();
    let (items, cancelled) = (Mutex::new(items.enumerate()), AtomicBool::new(false));
    let draw = || match cancelled.load(Relaxed) {
        true => None,
        false => items.lock().unwrap_or_else(PoisonError::into_inner).next(),
    };
    let mut outcome = Ok(());
    thread::scope(|scope| {
        for _ in 1..threads.min(total) {
            let help = || worker(&mut std::iter::from_fn(&draw).map(|(_, item)| item));
            // Where no thread can be had, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        worker(&mut std::iter::from_fn(|| {
            let (taken, item) = draw()?;
            if taken > 0 {
                outcome = report(monitor, progress(taken as f64 / total as f64));
                cancelled.store(outcome.is_err(), Relaxed);
            }
            outcome.is_ok().then_some(item)
        }));
    });
    outcome
}
