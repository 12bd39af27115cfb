//! The hook for progress and cancelling in the steps before and after a search.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use wayfield_gis::Work;

use crate::{Result, parallel};

type Listener = dyn Fn(&'static str, f64) -> ControlFlow<()> + Send + Sync;

/// Hears how a slow step such as aligning or outlining is going, and may stop it. The default
/// hears nothing.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Listener>>);

impl Progress {
    /// `listener` gets the name of the step, such as `aligning`, and the share of it that is done.
    /// It is called on the thread that asked for the work. If it breaks, the work ends with
    /// [`wayfield::Error::Cancelled`].
    pub fn new(
        listener: impl Fn(&'static str, f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Some(Arc::new(listener)))
    }

    /// Tells that so many of the `total` parts of a file are written, and fails if told to stop.
    pub(crate) fn written(&self, parts: usize, total: usize) -> Result<()> {
        match &self.0 {
            Some(listener) if listener("writing", parts as f64 / total as f64).is_break() => {
                Err(wayfield::Error::Cancelled.into())
            }
            _ => Ok(()),
        }
    }

    /// Tells that this share of the step called `name` is done.
    pub(crate) fn tell(&self, name: &'static str, done: f64) -> ControlFlow<()> {
        self.0.as_ref().map_or(ControlFlow::Continue(()), |listener| listener(name, done))
    }

    /// Runs one step, on at most so many threads, or on all cores.
    pub(crate) fn step<T>(
        &self,
        name: &'static str,
        threads: Option<usize>,
        run: impl FnOnce(Work) -> T,
    ) -> T {
        let monitor = |done| self.tell(name, done);
        run(Work { monitor: Some(&monitor), threads: parallel::threads(threads, usize::MAX) })
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
