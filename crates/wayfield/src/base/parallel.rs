//! Sharing independent items of work between scoped threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::error::{Error, Result};
use super::lock::Lock;
use super::monitor::{Monitor, report};

/// The least time between two calls to the caller's monitor.
const PAUSE: Duration = Duration::from_millis(2);
/// Bare WebAssembly has neither threads nor a clock, and asking for the time would panic.
pub(crate) const HAS_OS: bool = cfg!(not(target_os = "unknown"));

/// Runs `worker` on up to `threads` threads, which all draw from `items`.
///
/// Each worker gets a monitor to pass to long searches. When any worker fails, or `monitor`
/// cancels, those monitors cancel too and the items end early. Only the calling thread calls
/// `monitor`, with the share of the items that were drawn times `weight`.
pub fn for_each_parallel<I: ExactSizeIterator + Send>(
    items: I,
    threads: usize,
    (monitor, weight): (Option<&dyn Monitor>, f64),
    worker: impl Fn(&mut dyn Iterator<Item = I::Item>, &dyn Monitor) -> Result<()> + Sync,
) -> Result<()> {
    let total = items.len();
    let (items, failure) = (Lock::new(items), Lock::new(None));
    let (drawn, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let fail = |error: Error| {
        failure.lock().get_or_insert(error);
        has_failed.store(true, Relaxed);
    };
    let work = |monitor: &dyn Monitor| {
        let draw = || {
            let item = items.lock().next()?;
            let is_first = drawn.fetch_add(1, Relaxed) == 0;
            (is_first || monitor.progress(0.0).is_continue()).then_some(item)
        };
        worker(&mut std::iter::from_fn(draw), monitor).unwrap_or_else(fail);
    };
    let helper_monitor = |_| match has_failed.load(Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let last_call = Lock::new(None::<Instant>);
    let caller_monitor = |_| {
        let is_due = || last_call.lock().is_none_or(|then| then.elapsed() >= PAUSE);
        if monitor.is_some() && !has_failed.load(Relaxed) && is_due() {
            let done = drawn.load(Relaxed).saturating_sub(1) as f64 / total as f64;
            report(monitor, weight * done).unwrap_or_else(fail);
            *last_call.lock() = HAS_OS.then(Instant::now);
        }
        helper_monitor(0.0)
    };
    if !HAS_OS || threads.min(total) <= 1 {
        work(&caller_monitor);
    } else {
        thread::scope(|scope| {
            // The channel closes when the last helper ends.
            let (busy, all_idle) = mpsc::channel::<()>();
            for busy in std::iter::repeat_n(busy, threads.min(total) - 1) {
                // If a thread cannot be started, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || {
                    work(&helper_monitor);
                    drop(busy);
                });
            }
            work(&caller_monitor);
            while all_idle.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                let _ = caller_monitor(0.0);
            }
        });
    }
    failure.lock().take().map_or(Ok(()), Err)
}
