//! Has `wayfield._gdal` read the formats that only GDAL knows.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wayfield_io::bindings::{Conversion, Converted};
use wayfield_io::{Error, Result};

use crate::{allocate, interrupt};

pub(crate) fn convert(job: &Conversion) -> Result<Option<Converted>> {
    let in_python = |py: Python<'_>| {
        let &Conversion { path, layer, is_raster, is_named, max_cells } = job;
        let arguments = (path, layer, is_raster, is_named, max_cells);
        let found = py.import("wayfield._gdal")?.call_method1("convert", arguments)?;
        let Some((bytes, files)) = found.extract::<Option<(Bound<PyBytes>, _)>>()? else {
            return Ok(None);
        };
        Ok(Some(Converted { bytes: allocate::collect(bytes.as_bytes().iter().copied())?, files }))
    };
    let converted = Python::try_attach(|py| {
        in_python(py).map_err(|raised: PyErr| {
            if raised.is_instance_of::<PyValueError>(py) {
                Error::invalid(raised.value(py).to_string())
            } else if raised.is_instance_of::<PyMemoryError>(py) {
                wayfield::Error::out_of_memory(1 << 20).into()
            } else {
                interrupt::cancel_with(raised).into()
            }
        })
    });
    converted.unwrap_or(Ok(None))
}
