//! Growing vectors, with an error where `Vec` would abort.

use super::error::{Error, Result};

/// `Vec::with_capacity(len)`, or an error.
pub fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| Error::no_memory_for::<T>(len))?;
    Ok(values)
}

/// `vec![value; len]`, or an error.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut values = with_capacity(len)?;
    values.resize(len, value);
    Ok(values)
}

/// `values.reserve(more)`, or an error.
#[inline]
pub fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| Error::no_memory_for::<T>(more.max(values.len())))
}

/// `values.push(value)`, or an error.
#[inline]
pub fn push<T>(values: &mut Vec<T>, value: T) -> Result<()> {
    reserve(values, 1)?;
    values.push(value);
    Ok(())
}

/// `items.collect()`, or an error.
pub fn collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    try_collect(items.into_iter().map(Ok))
}

/// The same for items that may fail. It stops at the first that does.
pub fn try_collect<T, E: From<Error>>(
    items: impl IntoIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    let mut items = items.into_iter();
    let mut values = with_capacity(items.size_hint().0)?;
    items.try_for_each(|item| Ok::<_, E>(push(&mut values, item?)?))?;
    Ok(values)
}
