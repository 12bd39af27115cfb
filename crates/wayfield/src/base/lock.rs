//! A mutex for locks that are held for microseconds, one for long builds, and a fallible `OnceLock`.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::error::Result;
use super::monitor::{Monitor, report};

/// How often a thread tries the lock before it sleeps. Waking takes longer than any holder does.
const TRIES: usize = 100;
/// The spins between two tries.
const PAUSES: usize = 16;

/// A mutex that spins before it sleeps, and shares no cache line with another.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// Locks it. Poison is ignored: a panic on another thread is passed on when that thread is
    /// joined.
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.try_lock().unwrap_or_else(|_| self.wait())
    }

    #[cold]
    fn wait(&self) -> MutexGuard<'_, T> {
        for _ in 0..TRIES {
            (0..PAUSES).for_each(|_| std::hint::spin_loop());
            if let Ok(guard) = self.0.try_lock() {
                return guard;
            }
        }
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A lock that is held while something is built, so that threads do not each build their own.
///
/// It holds the number of its holder's process, or 0. A forked child has none of its parent's other
/// threads, so it takes over a lock that one of them held.
#[derive(Default)]
pub(crate) struct BuildLock(AtomicU32);

impl BuildLock {
    /// The value in `slot`, which `build` provides if there is none yet. While another thread is
    /// building, `monitor` may cancel the wait.
    pub fn get_or_build<'s, T>(
        &self,
        slot: &'s OnceLock<T>,
        monitor: Option<&dyn Monitor>,
        build: impl FnOnce() -> Result<T>,
    ) -> Result<&'s T> {
        loop {
            if let Some(value) = slot.get() {
                return Ok(value);
            }
            let process = if cfg!(unix) { std::process::id() } else { 1 };
            if self.0.swap(process, Ordering::Acquire) != process {
                let _held = Held(self);
                return get_or_try_init(slot, build);
            }
            report(monitor, 0.0)?;
            std::thread::sleep(Duration::from_micros(50));
        }
    }
}

/// Releases a [`BuildLock`] when it is dropped.
struct Held<'l>(&'l BuildLock);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.0.0.store(0, Ordering::Release);
    }
}

/// The value in `slot`, which `make` provides if there is none yet. A failure is not kept.
pub(crate) fn get_or_try_init<T, E>(
    slot: &OnceLock<T>,
    make: impl FnOnce() -> Result<T, E>,
) -> Result<&T, E> {
    slot.get().map_or_else(|| make().map(|value| slot.get_or_init(|| value)), Ok)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_forked_child_takes_over_a_lock_that_its_parent_held() {
        let lock = BuildLock(AtomicU32::new(std::os::unix::process::parent_id().max(1)));
        let never_wait = |_| std::ops::ControlFlow::Break(());
        assert_eq!(lock.get_or_build(&OnceLock::new(), Some(&never_wait), || Ok(7)), Ok(&7));
    }
}
