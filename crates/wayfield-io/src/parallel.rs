//! Decodes and encodes on all cores. The threads are scoped, since a pool would hang after a `fork`.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use wayfield::support::{for_each_parallel, thread_count};

use crate::{Result, memory};

/// Below this many cells, starting threads takes longer than the work.
const SMALL: usize = 1 << 16;

/// Returns how many threads to use on so many cells. The caller wants `wanted`, or else all.
pub(crate) fn threads(wanted: Option<usize>, cells: usize) -> usize {
    if cells < SMALL { 1 } else { thread_count(wanted.unwrap_or(0)).min(thread_count(0)) }
}

/// Returns how many of `threads` there is memory for, if each needs so many bytes. It is an error
/// if there is not enough for one.
pub(crate) fn affordable(threads: usize, bytes: usize) -> Result<usize> {
    // A new thread reserves address space for its stack and for an arena of the allocator.
    const OVERHEAD: usize = 136 << 20;
    let fits = |&count: &usize| {
        memory::check(bytes.saturating_add(OVERHEAD).saturating_mul(count)).is_ok()
    };
    let most = (2..=threads).rev().find(fits);
    Ok(most.map_or_else(|| memory::check(bytes).map(|()| 1), Ok)?)
}

/// Does `work` on every job. The error returned is that of the earliest job that fails.
pub(crate) fn for_each<J>(
    threads: usize,
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(J) -> Result<()> + Sync,
) -> Result<()> {
    let errors = Mutex::new(Vec::new());
    let errors = || errors.lock().unwrap_or_else(PoisonError::into_inner);
    // Every job that is drawn is done, so that no earlier error is missed.
    for_each_parallel(jobs.enumerate(), threads, (None, 0.0), |jobs, _| {
        while errors().is_empty()
            && let Some((index, job)) = jobs.next()
        {
            work(job).unwrap_or_else(|error| errors().push((index, error)));
        }
        Ok(())
    })?;
    errors().drain(..).min_by_key(|(index, _)| *index).map_or(Ok(()), |(_, error)| Err(error))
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
