//! Lends NumPy arrays to the engine as layers, each in its own type.

use bytemuck::Pod;
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wayfield::{Layer, Sample};

use crate::memory::Lent;

/// `wayfield._layers.Layer`: the samples, their nodata value, their scale and their offset.
#[derive(FromPyObject)]
pub(crate) struct LayerArray<'py>(Bound<'py, PyUntypedArray>, Option<f64>, f64, f64);

impl LayerArray<'_> {
    pub fn cells(&self) -> usize {
        self.0.len()
    }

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

fn borrow<T: Sample + Element + Pod>(
    samples: &Bound<'_, PyUntypedArray>,
) -> PyResult<Layer<'static>> {
    let samples = samples.cast::<PyArray2<T>>()?;
    Ok(Layer::new(samples.shape()[0], samples.shape()[1], Lent::new(samples)?))
}
