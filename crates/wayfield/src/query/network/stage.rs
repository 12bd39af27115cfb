//! The options for one stage of a network's work.

use std::ops::Range;

use crate::base::{Shape, thread_count};
use crate::query::options::Options;

/// Each thread has a scratch field. Beyond two threads, those may take so many bytes in all.
const MOST_SCRATCH_BYTES: usize = 512 << 20;

impl Options {
    /// The options of a stage that makes this `share` of the progress, on a grid of this `shape`.
    pub(super) fn for_stage(&self, share: Range<f64>, shape: Shape) -> Self {
        let affordable = (MOST_SCRATCH_BYTES / size_of::<f64>() / shape.cells()).max(2);
        let threads = thread_count(self.threads).min(affordable);
        Self { threads, monitor: self.monitor_of(share), ..Self::default() }
    }
}
