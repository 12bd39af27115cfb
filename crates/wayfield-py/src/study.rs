//! Inputs in memory, and the options for outputs.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use wayfield_io::bindings::{self, Supplied};
use wayfield_io::{Files, OutputOptions};

use crate::coordinates::Coordinates;
use crate::layer::LayerArray;
use crate::{allocate, errors};

/// What `wayfield._inputs.Inputs` holds under one name.
#[derive(FromPyObject)]
pub(crate) enum Input<'py> {
    /// GeoJSON or CSV.
    Bytes(Bound<'py, PyBytes>),
    /// A layer, its coordinates, whether it is a mask, and whether it is known to be in metres.
    Raster(LayerArray<'py>, Option<PyRef<'py, Coordinates>>, bool, bool),
}

pub(crate) type Inputs<'py> = HashMap<String, Input<'py>>;

/// The file system, with these inputs besides.
pub(crate) fn files(inputs: Inputs<'_>) -> PyResult<Files> {
    let supplied = |(name, input): (String, Input)| {
        let supplied = match input {
            Input::Bytes(bytes) => {
                Supplied::Bytes(allocate::collect(bytes.as_bytes().iter().copied())?)
            }
            Input::Raster(layer, coordinates, is_mask, in_metres) => {
                let coordinates = coordinates.map(|it| it.0.clone());
                Supplied::Raster { layer: layer.layer()?, coordinates, is_mask, in_metres }
            }
        };
        Ok((PathBuf::from(name), supplied))
    };
    Ok(bindings::files_with(inputs.into_iter().map(supplied).collect::<PyResult<_>>()?))
}

/// Sets the options that `wayfield._outputs.native_options` gives.
pub(crate) fn set_output(output: &mut OutputOptions, given: &Bound<'_, PyDict>) -> PyResult<()> {
    fn parsed<T: std::str::FromStr<Err = wayfield_io::Error>>(text: String) -> PyResult<T> {
        text.parse().map_err(errors::files)
    }
    for (name, value) in given {
        match name.extract()? {
            "unit" => output.set_unit(value.extract()?).map_err(errors::files)?,
            "float32" => output.float32 = value.is_truthy()?,
            "waypoints" => output.waypoints = value.is_truthy()?,
            "bands" => {
                let ends: Vec<String> = value.extract()?;
                output.bands = ends.into_iter().map(parsed).collect::<PyResult<_>>()?;
            }
            "within" => output.within = Some(parsed(value.extract()?)?),
            "title" => output.title = Some(value.extract()?),
            "overlay" => output.overlays = value.extract()?,
            name => return Err(PyValueError::new_err(format!("there is no option named {name}"))),
        }
    }
    Ok(())
}
