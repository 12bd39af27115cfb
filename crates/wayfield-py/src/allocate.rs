//! Allocations that grow with the input. They raise `MemoryError` where Rust would abort.

use std::io;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2};
use pyo3::prelude::*;
use wayfield::support;

use crate::errors;

/// `Vec::with_capacity`, or a `MemoryError`.
pub(crate) fn with_capacity<T>(len: usize) -> PyResult<Vec<T>> {
    support::with_capacity(len).map_err(errors::engine)
}

/// `Iterator::collect`, or a `MemoryError`.
pub(crate) fn collect<T>(items: impl Iterator<Item = T>) -> PyResult<Vec<T>> {
    support::collect(items).map_err(errors::engine)
}

/// Pairs as an `(n, 2)` array, with no copy.
pub(crate) fn pairs<T: Element>(
    py: Python<'_>,
    pairs: Vec<[T; 2]>,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    let count = pairs.len();
    PyArray1::from_vec(py, pairs.into_flattened()).reshape([count, 2])
}

/// Checks that there is memory for `count` small objects of `bytes` each. Call it before code that
/// cannot fail cleanly, such as PyO3's conversions of lists.
pub(crate) fn check(count: usize, bytes: usize) -> PyResult<()> {
    // Smaller needs are not worth a system call.
    const LEAST: usize = 64 << 10;
    let total = count.saturating_mul(bytes);
    if total < LEAST { Ok(()) } else { support::check_memory(total).map_err(errors::engine) }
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
