//! Running the engine without the GIL, and stopping it at Ctrl-C.
//!
//! The engine calls its monitor only on the thread that asked, so the state lives in that thread.
//! That lets a field keep its monitor, and serve any thread later.

use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use wayfield::{Error, Monitor};

use crate::{allocate, errors};

/// Taking the GIL from a busy thread takes 5 ms, so this loses an eighth of the time at worst.
const CHECK_EVERY: Duration = Duration::from_millis(40);
/// Any pass over fewer cells than this ends before a check is due.
const FEW_CELLS: usize = 1 << 18;
/// The stack that a main thread usually has.
const STACK_BYTES: usize = 8 << 20;
/// A new thread's allocator takes address space in large blocks. Where less than this is left, even
/// a small allocation may fail there, which would abort the process.
const THREAD_ROOM_BYTES: usize = 1 << 30;

thread_local! {
    static LAST_CHECK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What a signal handler raised.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
    /// On a thread that [`run_apart`] started: what the caller holds as long as it waits.
    static CALLER: OnceCell<Weak<()>> = const { OnceCell::new() };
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

/// Runs `work` that takes no monitor, or has long stretches without one, on a thread of its own.
/// At Ctrl-C the caller leaves at once, and the work ends unseen, so it must change nothing.
pub(crate) fn run_apart<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    if allocate::check(1, THREAD_ROOM_BYTES).is_err() {
        return run(py, || Ok(work()));
    }
    let (work, waiting) = (Arc::new(Mutex::new(Some(work))), Arc::new(()));
    let perform = move || work.lock().ok().and_then(|mut it| it.take()).expect("it runs once")();
    let (caller, perform_apart) = (Arc::downgrade(&waiting), perform.clone());
    run(py, move || {
        let (running, ended) = mpsc::channel::<()>();
        let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let _running = running;
            CALLER.with(|it| drop(it.set(caller)));
            perform_apart()
        });
        // If the system refuses a thread, Ctrl-C has to wait.
        let Ok(thread) = started else { return Ok(perform()) };
        while ended.recv_timeout(CHECK_EVERY / 8) == Err(RecvTimeoutError::Timeout) {
            check()?;
        }
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Runs passes over so many `cells`: [apart](run_apart), if they may take long.
pub(crate) fn run_over<T: Send + 'static>(
    py: Python<'_>,
    cells: usize,
    work: impl FnOnce() -> wayfield::Result<T> + Send + 'static,
) -> PyResult<T> {
    if cells < FEW_CELLS { run(py, work) } else { run_apart(py, work)?.map_err(errors::engine) }
}

/// Ends the work with an exception that Python code raised inside it, such as `KeyboardInterrupt`.
pub(crate) fn cancel_with(raised: PyErr) -> Error {
    RAISED.set(Some(raised));
    Error::Cancelled
}

/// For a loop of this crate's own, inside [`run`].
pub(crate) fn check() -> wayfield::Result<()> {
    if check_signals().is_break() { Err(Error::Cancelled) } else { Ok(()) }
}

fn check_signals() -> ControlFlow<()> {
    if let Some(has_left) = CALLER.with(|it| it.get().map(|caller| caller.strong_count() == 0)) {
        return if has_left { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    }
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
