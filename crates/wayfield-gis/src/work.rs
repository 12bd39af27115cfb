//! What every long operation needs: progress, cancelling, threads, and memory that may run out.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use wayfield::{Error, Monitor, Result};

/// About how many cells are worked on between two reports to the monitor.
const CELLS_PER_REPORT: usize = 1 << 16;

/// How an operation is run.
#[derive(Clone, Copy, Default)]
pub struct Work<'m> {
    /// Hears how far the operation has come, and may cancel it.
    pub monitor: Option<&'m dyn Monitor>,
    /// The most threads to use. 0 counts as 1.
    pub threads: usize,
}

impl Work<'_> {
    /// Tells the monitor the share that is done, and fails if it cancels.
    pub fn report(&self, done: f64) -> Result<()> {
        match self.monitor {
            Some(monitor) if monitor.progress(done.min(1.0)).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// Reports at every so many items of a loop, where each item is about `cells` cells' work.
    pub fn report_item(&self, index: usize, count: usize, cells: usize) -> Result<()> {
        match (index + 1).is_multiple_of(CELLS_PER_REPORT.div_ceil(cells.max(1))) {
            true => self.report(index as f64 / count as f64),
            false => Ok(()),
        }
    }

    /// Calls `fill(first_row, rows)` on blocks of whole rows of `out`, on several threads.
    pub(crate) fn fill_rows<T: Send>(
        &self,
        out: &mut [T],
        cols: usize,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<()> {
        let rows_per_block = CELLS_PER_REPORT.div_ceil(cols);
        let blocks = out.chunks_mut(rows_per_block * cols).enumerate();
        let (count, blocks, cancelled) = (blocks.len(), Mutex::new(blocks), AtomicBool::new(false));
        let fill_next = || {
            let next = blocks.lock().unwrap_or_else(PoisonError::into_inner).next();
            let (index, block) = next.filter(|_| !cancelled.load(Relaxed))?;
            fill(index * rows_per_block, block);
            Some(index)
        };
        thread::scope(|scope| {
            for _ in 1..self.threads.min(count) {
                // If a thread cannot be started, the others do its share.
                let _ =
                    thread::Builder::new().spawn_scoped(scope, || while fill_next().is_some() {});
            }
            while let Some(index) = fill_next() {
                self.report(index as f64 / count as f64)
                    .inspect_err(|_| cancelled.store(true, Relaxed))?;
            }
            Ok(())
        })
    }
}

/// The error for a collection of `len` values of `T` that could not grow.
pub(crate) fn no_memory_for<T>(len: usize) -> Error {
    Error::out_of_memory(len.saturating_mul(size_of::<T>()))
}

/// Appends a value, or fails if there is no memory for it.
#[inline]
pub(crate) fn push<T>(values: &mut Vec<T>, value: T) -> Result<()> {
    values.try_reserve(1).map_err(|_| no_memory_for::<T>(values.len()))?;
    values.push(value);
    Ok(())
}

/// Makes `len` copies of a value, or fails if there is no memory for them.
pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| no_memory_for::<T>(len))?;
    values.resize(len, value);
    Ok(values)
}
