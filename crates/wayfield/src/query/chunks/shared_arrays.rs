//! A field's arrays in a form that outlives its next update, for the Python package.

use std::sync::Arc;

use crate::base::Result;
use crate::kernel::Distance;
use crate::query::field::Field;

/// Values that never change, for as long as anything holds them.
pub type SharedArray<T> = Arc<dyn AsRef<[T]> + Send + Sync>;

/// [`Field::direction`], as it is now.
pub fn shared_direction<D: Distance>(field: &Field<D, impl AsRef<[D]>>) -> Result<SharedArray<u8>> {
    Ok(field.directions()?.clone())
}

/// [`Field::nearest`], as it is now.
pub fn shared_nearest<D: Distance>(field: &Field<D, impl AsRef<[D]>>) -> Result<SharedArray<i32>> {
    Ok(field.labels()?.clone())
}
