//! Decoding and encoding on all cores, on scoped threads: a pool would hang after a `fork`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::Result;

/// Below this many cells, starting threads takes longer than the work.
const SMALL: usize = 1 << 16;

/// The threads to use on so many cells, when the caller asks for `wanted` or for all.
pub(crate) fn threads(wanted: Option<usize>, cells: usize) -> usize {
    if cells < SMALL {
        return 1;
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    wanted.filter(|&wanted| wanted > 0).map_or(cores, |wanted| wanted.min(cores))
}

/// Does `work` on every job. The error returned is that of the earliest job that fails.
pub(crate) fn for_each<J>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> Result<()> + Sync,
) -> Result<()> {
    let jobs = Mutex::new(jobs.enumerate());
    let failed = AtomicBool::new(false);
    let next = || jobs.lock().ok()?.next();
    let worker = || {
        while !failed.load(Ordering::Relaxed) {
            let (index, job) = next()?;
            if let Err(error) = work(job) {
                failed.store(true, Ordering::Relaxed);
                return Some((index, error));
            }
        }
        None
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others take its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let own = worker();
        let joined =
            helpers.into_iter().map(|h| h.join().unwrap_or_else(|p| std::panic::resume_unwind(p)));
        let first = joined.chain([own]).flatten().min_by_key(|(index, _)| *index);
        first.map_or(Ok(()), |(_, error)| Err(error))
    })
}

/// Makes `count` parts at once and hands them to `take` in order, holding only a few at a time.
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
        // A lane with no thread has lost its sender, so its parts are made here.
        (0..count).try_for_each(|i| take(i, lanes[i % threads].recv().unwrap_or_else(|_| make(i))))
    })
}
