//! Allocations that grow with the input. They return an error where `Vec` would abort the process.

use wayfield::Buffer;

use crate::Result;

/// Appends a value to a vector.
#[inline]
pub(crate) fn push<T>(values: &mut Vec<T>, value: T) -> Result<()> {
    let bytes = 2 * size_of_val(&values[..]);
    values.try_reserve(1).map_err(|_| wayfield::Error::out_of_memory(bytes))?;
    values.push(value);
    Ok(())
}

/// Collects values into a vector.
pub(crate) fn collect<T>(values: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    try_collect(values.into_iter().map(Ok))
}

/// Collects values into a vector, and stops at the first error.
pub(crate) fn try_collect<T>(values: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    values.into_iter().try_for_each(|value| push(&mut all, value?))?;
    Ok(all)
}

/// Checks that `bytes` of memory can be had. Call it before a library that aborts when it runs out.
pub(crate) fn check(bytes: usize) -> Result<()> {
    // A buffer of this size is mapped and never touched, so the check takes only microseconds.
    const MARGIN: usize = 2 << 20;
    Ok(Buffer::<u8>::zeroed(bytes.saturating_add(MARGIN)).map(drop)?)
}

/// Makes an empty vector with room for exactly `len` values.
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let (mut values, bytes) = (Vec::new(), len.saturating_mul(size_of::<T>()));
    values.try_reserve_exact(len).map_err(|_| wayfield::Error::out_of_memory(bytes))?;
    Ok(values)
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
