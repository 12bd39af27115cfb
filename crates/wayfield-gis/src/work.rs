//! What every long operation needs: progress, cancelling and threads.

use wayfield::support::{for_each_parallel, report};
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
        report(self.monitor, done)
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
        for_each_parallel(blocks, self.threads, (self.monitor, 1.0), |blocks, _| {
            blocks.for_each(|(index, block)| fill(index * rows_per_block, block));
            Ok(())
        })
    }
}

/// The error for a collection of `len` values of `T` that could not grow.
pub(crate) fn no_memory_for<T>(len: usize) -> Error {
    Error::out_of_memory(len.saturating_mul(size_of::<T>()))
}
