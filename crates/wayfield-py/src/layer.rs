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

/// Calls `$function` for the type that `$dtype` stands for, or gives `$other` if a layer has none such.
macro_rules! with_sample_type {
    ($dtype:expr, $function:ident($array:expr), $other:expr) => {{
        let dtype = $dtype;
        match (dtype.kind(), dtype.itemsize()) {
            (b'u', 1) => $function::<u8>($array),
            (b'u', 2) => $function::<u16>($array),
            (b'u', 4) => $function::<u32>($array),
            (b'u', 8) => $function::<u64>($array),
            (b'i', 1) => $function::<i8>($array),
            (b'i', 2) => $function::<i16>($array),
            (b'i', 4) => $function::<i32>($array),
            (b'i', 8) => $function::<i64>($array),
            (b'f', 4) => $function::<f32>($array),
            (b'f', 8) => $function::<f64>($array),
            _ => $other,
        }
    }};
}
pub(crate) use with_sample_type;

/// `wayfield._layers.Layer`: the samples, their nodata value, their scale and their offset.
#[derive(FromPyObject)]
pub(crate) struct LayerArray<'py>(Bound<'py, PyUntypedArray>, Option<f64>, f64, f64);

impl LayerArray<'_> {
    /// The layer that borrows these samples.
    pub fn layer(&self) -> PyResult<Layer<'static>> {
        let Self(samples, nodata, scale, offset) = self;
        let dtype = samples.dtype();
        let unknown = || Err(PyValueError::new_err(format!("a layer cannot hold {dtype}")));
        let layer = with_sample_type!(&dtype, borrow(samples), unknown())?.scaled(*scale, *offset);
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
