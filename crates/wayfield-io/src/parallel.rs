//! Decodes and encodes on all cores. The threads are scoped, since a pool would hang after a `fork`.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use crate::{Result, memory};

/// Below this many cells, starting threads takes longer than the work.
const SMALL: usize = 1 << 16;

/// Returns how many threads to use on so many cells. The caller wants `wanted`, or else all.
pub(crate) fn threads(wanted: Option<usize>, cells: usize) -> usize {
    if cells < SMALL {
        return 1;
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    wanted.filter(|&wanted| wanted > 0).map_or(cores, |wanted| wanted.min(cores))
}

/// Returns how many of `threads` there is memory for, if each needs so many bytes. It is an error
/// if there is not enough for one.
pub(crate) fn affordable(threads: usize, bytes: usize) -> Result<usize> {
    // A new thread reserves address space for its stack and for an arena of the allocator.
    const OVERHEAD: usize = 136 << 20;
    let fits = |&count: &usize| {
        memory::check(bytes.saturating_add(OVERHEAD).saturating_mul(count)).is_ok()
    };
    (2..=threads).rev().find(fits).map_or_else(|| memory::check(bytes).map(|()| 1), Ok)
}

/// Does `work` on every job. The error returned is that of the earliest job that fails.
pub(crate) fn for_each<J>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> Result<()> + Sync,
) -> Result<()> {
    let jobs = Mutex::new(jobs.enumerate());
    let errors = Mutex::new(Vec::new());
    let next = || errors.lock().ok()?.is_empty().then(|| jobs.lock().ok()?.next())?;
    let worker = || {
        while let Some((index, job)) = next() {
            if let Err(error) = work(job) {
                errors.lock().unwrap_or_else(PoisonError::into_inner).push((index, error));
            }
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others take its share.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, worker)));
        worker();
    });
    let errors = errors.into_inner().unwrap_or_else(PoisonError::into_inner);
    errors.into_iter().min_by_key(|(index, _)| *index).map_or(Ok(()), |(_, error)| Err(error))
}

/// Makes `count` parts in parallel and hands them to `take` in order, holding only a few at a time.
pub(crate) fn in_order<P: Send>(
    threads: usize,
    count: usize,
    make: impl Fn(usize) -> P + Sync,
    mut take: impl FnMut(usize, P) -> Result<()>,
) -> Result<()> {
    thread::scope(|scope| {
        let make = &make;
        let spawn = |lane: usize| {
            let (sender, receiver) = mpsc::sync_channel(4);
            let run =
                move || (lane..count).step_by(threads).try_for_each(|i| sender.send(make(i)).ok());
            (threads > 1).then(|| thread::Builder::new().spawn_scoped(scope, run));
            receiver
        };
        let lanes: Vec<_> = (0..threads).map(spawn).collect();
        // If a thread did not start, its channel is closed, and its parts are made here.
        (0..count).try_for_each(|i| take(i, lanes[i % threads].recv().unwrap_or_else(|_| make(i))))
    })
}
