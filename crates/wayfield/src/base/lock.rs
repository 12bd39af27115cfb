//! A mutex for locks that are held for microseconds, and a fallible `OnceLock`.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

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

/// The value in `slot`, which `make` provides if there is none yet. A failure is not kept.
pub(crate) fn get_or_try_init<T, E>(
    slot: &OnceLock<T>,
    make: impl FnOnce() -> Result<T, E>,
) -> Result<&T, E> {
    slot.get().map_or_else(|| make().map(|value| slot.get_or_init(|| value)), Ok)
}
