//! The engine's allocations that fail where `Vec` would abort, with this crate's error type.

use wayfield::support;
pub(crate) use wayfield::support::{check_memory as check, filled, with_capacity};

use crate::Result;

/// Appends a value to a vector.
#[inline]
pub(crate) fn push<T>(values: &mut Vec<T>, value: T) -> Result<()> {
    Ok(support::push(values, value)?)
}

/// Appends several values.
pub(crate) fn extend<T>(values: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Result<()> {
    more.into_iter().try_for_each(|value| push(values, value))
}

/// Collects values into a vector.
pub(crate) fn collect<T>(values: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    Ok(support::collect(values)?)
}

/// Collects values into a vector, and stops at the first error.
pub(crate) fn try_collect<T>(values: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    support::try_collect(values)
}

/// Guards a loop that makes many small allocations, by checking for memory some megabytes ahead.
#[derive(Default)]
pub(crate) struct Allowance {
    /// The bytes that the last check found, less those spent since.
    left: usize,
}

impl Allowance {
    /// Checks that `bytes` more can be had. Call it before allocating them.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.left {
            self.left = bytes.max(2 << 20);
            check(self.left)?;
        }
        self.left -= bytes;
        Ok(())
    }
}
