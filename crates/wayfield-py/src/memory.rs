//! Memory shared with NumPy, in both directions. This is the crate's only unsafe code: copying in
//! its place would double the memory of a large grid, and cost about as much as a search.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use bytemuck::Pod;
use numpy::ndarray::ArrayView2;
use numpy::prelude::*;
use numpy::{Element, PyArray2};
use pyo3::PyClass;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::True;
use wayfield::Shape;

use crate::interrupt;

/// The values of a NumPy array, usable without the GIL.
///
/// It holds a reference to the array, so NumPy neither frees nor resizes the memory. Python code
/// can still write to an array that it lent us, as it can under any NumPy routine that releases
/// the GIL. The docs forbid that; if it happens, every bit pattern is a valid `T`, and the engine
/// checks each index that it derives from a value, so the outcome is a wrong field or an error.
pub(crate) struct Lent<T> {
    _array: Py<PyAny>,
    values: NonNull<[T]>,
}

// SAFETY: it stands for a slice of plain numbers, and a `Py` may cross threads.
unsafe impl<T: Send> Send for Lent<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Lent<T> {}

impl<T: Element + Pod> Lent<T> {
    pub fn new(array: &Bound<'_, PyArray2<T>>) -> PyResult<Self> {
        let data =
            if array.is_empty() { Some(NonNull::dangling()) } else { NonNull::new(array.data()) };
        let data = data
            .filter(|data| data.is_aligned() && array.is_c_contiguous())
            .ok_or_else(|| PyValueError::new_err("the array must be aligned, and in C order"))?;
        let values = NonNull::slice_from_raw_parts(data, array.len());
        Ok(Self { _array: array.clone().into_any().unbind(), values })
    }
}

impl Lent<u8> {
    /// The bytes of booleans, which in NumPy may have any value.
    pub fn bytes_of(array: &Bound<'_, PyArray2<bool>>) -> PyResult<Self> {
        // SAFETY: a boolean of NumPy is one byte, and `new` reads only the array's layout.
        Self::new(unsafe { array.cast_unchecked() })
    }
}

impl<T> AsRef<[T]> for Lent<T> {
    fn as_ref(&self) -> &[T] {
        // SAFETY: `new` checked the layout, and `_array` keeps the memory.
        unsafe { self.values.as_ref() }
    }
}

/// A [`Lent`] array that may be written to.
pub(crate) struct LentMut<T>(Lent<T>);

impl<T: Element + Pod> LentMut<T> {
    /// `array` must not overlap a layer, which the Python side checks.
    pub fn new(array: &Bound<'_, PyArray2<T>>) -> PyResult<Self> {
        array.try_readwrite()?;
        Lent::new(array).map(Self)
    }
}

impl<T> AsRef<[T]> for LentMut<T> {
    fn as_ref(&self) -> &[T] {
        self.0.as_ref()
    }
}

impl<T> AsMut<[T]> for LentMut<T> {
    fn as_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `as_ref`, and `new` checked that the array is writable.
        unsafe { self.0.values.as_mut() }
    }
}

/// A read-only array over values that `owner` holds. `values` runs without the GIL.
pub(crate) fn view<'py, O, T>(
    owner: &Bound<'py, O>,
    shape: Shape,
    values: impl for<'o> FnOnce(&'o O) -> wayfield::Result<&'o [T]> + Send,
) -> PyResult<Bound<'py, PyArray2<T>>>
where
    O: PyClass<Frozen = True> + Sync,
    T: Element,
{
    let held = owner.get();
    let values = interrupt::run(owner.py(), || values(held))?;
    let values = ArrayView2::from_shape((shape.rows, shape.cols), values)
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
    // SAFETY: a frozen class is never borrowed mutably, so what `&O` lends stays valid as long as
    // `owner` lives, and the array keeps it alive.
    let array = unsafe { PyArray2::borrow_from_array(&values, owner.clone().into_any()) };
    // NumPy refuses to undo this, because `owner` offers no writable buffer.
    array.try_readwrite()?.make_nonwriteable();
    Ok(array)
}

/// Keeps the memory of an array of floats.
#[pyclass(frozen, module = "wayfield._native")]
struct Floats(wayfield::Buffer<f64>);

/// A read-only array that takes over `values`.
pub(crate) fn owning_view(
    py: Python<'_>,
    values: wayfield::Buffer<f64>,
    shape: Shape,
) -> PyResult<Bound<'_, PyArray2<f64>>> {
    view(&Bound::new(py, Floats(values))?, shape, |owner| Ok(&*owner.0))
}
