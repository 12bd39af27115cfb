//! Running the engine without the GIL, and stopping it at Ctrl-C.
//!
//! The engine calls its monitor only on the thread that asked, so the state lives in that thread.
//! That lets a field keep its monitor, and serve any thread later.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use wayfield::{Error, Monitor};

use crate::errors;

/// Taking the GIL from a busy thread takes 5 ms, so this loses a twentieth of the time at worst.
const CHECK_EVERY: Duration = Duration::from_millis(100);

thread_local! {
    static LAST_CHECK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What a signal handler raised.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// The monitor for every query that [`run`] runs.
pub(crate) fn monitor() -> Arc<dyn Monitor> {
    Arc::new(|_done| check_signals())
}

/// Runs `work` without the GIL, and turns its failure into an exception.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> wayfield::Result<T> + Send,
) -> PyResult<T> {
    LAST_CHECK.set(None);
    py.detach(work).map_err(|error| {
        let raised = matches!(error, Error::Cancelled).then(|| RAISED.take()).flatten();
        raised.unwrap_or_else(|| errors::engine(error))
    })
}

/// The hook for the slow steps of every map, which [`run_on_files`] runs.
pub(crate) fn progress() -> wayfield_io::Progress {
    wayfield_io::Progress::new(|_step, _done| check_signals())
}

/// Does the same as [`run`], for work in wayfield-io.
pub(crate) fn run_on_files<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> wayfield_io::Result<T> + Send,
) -> PyResult<T> {
    LAST_CHECK.set(None);
    py.detach(work).map_err(|error| {
        let raised =
            matches!(error.engine(), Some(Error::Cancelled)).then(|| RAISED.take()).flatten();
        raised.unwrap_or_else(|| errors::files(error))
    })
}

/// For a loop of this crate's own, inside [`run`].
pub(crate) fn check() -> wayfield::Result<()> {
    if check_signals().is_break() { Err(Error::Cancelled) } else { Ok(()) }
}

fn check_signals() -> ControlFlow<()> {
    match LAST_CHECK.get() {
        Some(last) if last.elapsed() < CHECK_EVERY => return ControlFlow::Continue(()),
        Some(_) => {
            if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                RAISED.set(Some(raised));
                return ControlFlow::Break(());
            }
        }
        None => {}
    }
    LAST_CHECK.set(Some(Instant::now()));
    ControlFlow::Continue(())
}
