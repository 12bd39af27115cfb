//! The hook for progress and cancelling.

use std::ops::ControlFlow;

use super::error::{Error, Result};

/// How many nodes or steps a route search handles between two calls to its monitor. They take a
/// few milliseconds.
pub(crate) const REPORT_EVERY: usize = 1 << 15;

/// Receives the progress of a long search, and may cancel it.
///
/// It is called every few milliseconds, always on the thread that asked for the search. A short
/// search may never call it. Any `Fn(f64) -> ControlFlow<()>` is a monitor.
pub trait Monitor: Send + Sync {
    /// `done` estimates the share of the work that is finished, from 0 to 1. On
    /// [`ControlFlow::Break`] the search ends with [`Error::Cancelled`].
    fn progress(&self, done: f64) -> ControlFlow<()>;
}

impl<F: Fn(f64) -> ControlFlow<()> + Send + Sync> Monitor for F {
    fn progress(&self, done: f64) -> ControlFlow<()> {
        self(done)
    }
}

/// Tells a monitor how much is done, and fails if it says stop.
pub fn report(monitor: Option<&dyn Monitor>, done: f64) -> Result<()> {
    let stop = monitor.is_some_and(|monitor| monitor.progress(done.min(1.0)).is_break());
    if stop { Err(Error::Cancelled) } else { Ok(()) }
}
