//! Allocations that grow with the input. They raise `MemoryError` where Rust would abort.

use std::io;

use pyo3::prelude::*;
use wayfield::{Buffer, Error};

use crate::errors;

/// `Vec::with_capacity`, or a `MemoryError`.
pub(crate) fn with_capacity<T>(len: usize) -> PyResult<Vec<T>> {
    let (mut values, bytes) = (Vec::new(), len.saturating_mul(size_of::<T>()));
    values.try_reserve_exact(len).map_err(|_| errors::engine(Error::out_of_memory(bytes)))?;
    Ok(values)
}

/// Collects an iterator whose length is known.
pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut values = with_capacity(items.len())?;
    values.extend(items);
    Ok(values)
}

/// Checks that there is memory for `count` small objects of `bytes` each. Call it before code that
/// cannot fail cleanly, such as PyO3's conversions of lists.
pub(crate) fn check(count: usize, bytes: usize) -> PyResult<()> {
    // Smaller needs are not worth a system call. The buffer is mapped and never touched.
    const LEAST: usize = 64 << 10;
    const MARGIN: usize = 2 << 20;
    let total = count.saturating_mul(bytes);
    if total >= LEAST {
        Buffer::<u8>::zeroed(total.saturating_add(MARGIN)).map_err(errors::engine)?;
    }
    Ok(())
}

/// A writer to memory.
#[derive(Default)]
pub(crate) struct Bytes(pub Vec<u8>);

impl io::Write for Bytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
