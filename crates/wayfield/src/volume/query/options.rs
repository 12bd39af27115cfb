//! The options that all queries on a volume have.

use std::sync::Arc;

use crate::base::{Error, Monitor, Result};
use crate::graph::with_slack;

#[derive(Clone, Default)]
pub(super) struct Options {
    pub limit: Option<f64>,
    pub threads: usize,
    pub monitor: Option<Arc<dyn Monitor>>,
}

impl Options {
    /// The greatest distance that counts as within the limit.
    pub fn limit(&self) -> Result<f64> {
        match self.limit {
            Some(limit) if limit.is_nan() => {
                Err(Error::bad_rule("limit", "must be a number, not NaN"))
            }
            limit => Ok(limit.map_or(f64::INFINITY, with_slack)),
        }
    }
}

/// The setters of a query that has `options`.
macro_rules! setters {
    () => {
        /// Reaches nothing that costs more than this, and searches no further.
        pub fn limit(mut self, limit: f64) -> Self {
            self.options.limit = Some(limit);
            self
        }

        /// The most threads to use; 0, the default, is one for each core. The result is the same.
        pub fn threads(mut self, threads: usize) -> Self {
            self.options.threads = threads;
            self
        }

        /// Reports progress to `monitor`, which may cancel.
        pub fn monitor(mut self, monitor: std::sync::Arc<dyn crate::base::Monitor>) -> Self {
            self.options.monitor = Some(monitor);
            self
        }
    };
}
pub(super) use setters;
