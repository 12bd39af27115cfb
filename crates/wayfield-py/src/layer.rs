//! Lends NumPy arrays to the engine as layers, each in its own type.

use bytemuck::Pod;
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyFloat;
use wayfield::{Layer, PerCell, Sample};
use wayfield_request::layers;

use crate::errors;
use crate::memory::Lent;

/// `wayfield._layers.Layer`: the samples, their nodata value, their scale and their offset.
#[derive(FromPyObject)]
pub(crate) struct LayerArray<'py>(Bound<'py, PyUntypedArray>, Option<f64>, f64, f64);

impl LayerArray<'_> {
    /// The layer that borrows these samples.
    pub fn layer(&self) -> PyResult<Layer<'static>> {
        let Self(samples, nodata, scale, offset) = self;
        let dtype = samples.dtype();
        let layer = match (dtype.kind(), dtype.itemsize()) {
            (b'u', 1) => borrow::<u8>(samples),
            (b'u', 2) => borrow::<u16>(samples),
            (b'u', 4) => borrow::<u32>(samples),
            (b'u', 8) => borrow::<u64>(samples),
            (b'i', 1) => borrow::<i8>(samples),
            (b'i', 2) => borrow::<i16>(samples),
            (b'i', 4) => borrow::<i32>(samples),
            (b'i', 8) => borrow::<i64>(samples),
            (b'f', 4) => borrow::<f32>(samples),
            (b'f', 8) => borrow::<f64>(samples),
            _ => Err(PyValueError::new_err(format!("a layer cannot hold {dtype}"))),
        }?
        .scaled(*scale, *offset);
        Ok(match nodata {
            Some(nodata) => layer.nodata(*nodata),
            None => layer,
        })
    }
}

/// A float for all cells, or a [`LayerArray`].
pub(crate) fn per_cell(given: &Bound<'_, PyAny>) -> PyResult<PerCell<'static>> {
    match given.cast::<PyFloat>() {
        Ok(number) => Ok(number.value().into()),
        Err(_) => Ok(given.extract::<LayerArray>()?.layer()?.into()),
    }
}

/// Refuses a step's layer of integers that may be meant as a mask. `parts` gives a list of values
/// for each part of the layer, and is read only as far as is needed.
#[pyfunction]
pub(crate) fn check_integer_layer(name: &str, parts: &Bound<'_, PyAny>) -> PyResult<()> {
    let mut failure = Ok(());
    let lists = parts.try_iter()?.map(|part| part?.extract::<Vec<f64>>());
    let values = lists.map_while(|list| list.map_err(|error| failure = Err(error)).ok()).flatten();
    let checked = layers::check_integer_layer(name, values, "booleans");
    failure.and(checked.map_err(errors::files))
}

fn borrow<T: Sample + Element + Pod>(
    samples: &Bound<'_, PyUntypedArray>,
) -> PyResult<Layer<'static>> {
    let samples = samples.cast::<PyArray2<T>>()?;
    Ok(Layer::new(samples.shape()[0], samples.shape()[1], Lent::new(samples)?))
}
