//! The layers beyond passable, cost and height, which cross to and from Python by name.

use pyo3::prelude::*;
use wayfield::{GridBuilder, PerCell};
use wayfield_io::bindings;
pub(crate) use wayfield_io::bindings::more_layers as of;

use crate::errors;
use crate::layer::LayerArray;

/// A number for all cells, or a layer.
#[derive(FromPyObject)]
pub(crate) enum Quantity<'py> {
    Uniform(f64),
    Layer(LayerArray<'py>),
}

/// Gives `builder` each of the `named` layers.
pub(crate) fn add(
    builder: GridBuilder<'static>,
    named: Vec<(String, Quantity<'_>)>,
) -> PyResult<GridBuilder<'static>> {
    let converted = |(name, quantity)| match quantity {
        Quantity::Uniform(value) => Ok((name, PerCell::Uniform(value))),
        Quantity::Layer(array) => Ok((name, PerCell::Layer(array.layer()?))),
    };
    let named = named.into_iter().map(converted).collect::<PyResult<_>>()?;
    bindings::with_layers(builder, named).map_err(errors::files)
}

/// Refuses a step's layer of integers that may be meant as a mask. `parts` gives a list of values
/// for each part of the layer, and is read only as far as is needed.
#[pyfunction]
pub(crate) fn check_integer_layer(name: &str, parts: &Bound<'_, PyAny>) -> PyResult<()> {
    let mut failure = Ok(());
    let lists = parts.try_iter()?.map(|part| part?.extract::<Vec<f64>>());
    let values = lists.map_while(|list| list.map_err(|error| failure = Err(error)).ok()).flatten();
    let checked = bindings::check_integer_layer(name, values, "booleans");
    failure.and(checked.map_err(errors::files))
}
