//! Inputs in memory, the options for outputs, and the table of coverage.

use std::collections::HashMap;
use std::path::PathBuf;

use numpy::{PyArray2, PyUntypedArray};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use wayfield_io::bindings::{self, Supplied};
use wayfield_io::{CoverageRow, Files, Map, OutputOptions, Product, Reach, Values};

use crate::coordinates::Coordinates;
use crate::grid::Grid;
use crate::layer::LayerArray;
use crate::memory::Lent;
use crate::places::Places;
use crate::{allocate, errors, interrupt};

/// What `wayfield._inputs.Inputs` holds under one name.
#[derive(FromPyObject)]
pub(crate) enum Input<'py> {
    GeoJson(Bound<'py, PyBytes>),
    /// A layer, its coordinates, whether it is a mask, and whether it is known to be in metres.
    Raster(LayerArray<'py>, Option<PyRef<'py, Coordinates>>, bool, bool),
}

pub(crate) type Inputs<'py> = HashMap<String, Input<'py>>;

/// The file system, with these inputs besides.
pub(crate) fn files(inputs: Inputs<'_>) -> PyResult<Files> {
    let supplied = |(name, input): (String, Input)| {
        let supplied = match input {
            Input::GeoJson(bytes) => {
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
            "unit" => output.unit = Some(parsed(value.extract()?)?),
            "float32" => output.float32 = value.is_truthy()?,
            "waypoints" => output.waypoints = value.is_truthy()?,
            "bands" => {
                output.bands = value
                    .extract::<Vec<String>>()?
                    .into_iter()
                    .map(parsed)
                    .collect::<PyResult<_>>()?
            }
            "within" => output.within = Some(parsed(value.extract()?)?),
            "title" => output.title = Some(value.extract()?),
            "overlay" => output.overlays = value.extract()?,
            name => return Err(PyValueError::new_err(format!("there is no option named {name}"))),
        }
    }
    Ok(())
}

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Coverage {
    map: Map<'static>,
    table: wayfield_io::Coverage,
}

#[pymethods]
impl Coverage {
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (columns, rows) = (PyDict::new(py), || self.table.rows.iter());
        let up_to = |row: &CoverageRow| match row.up_to {
            Reach::UpTo(end) => end.into_py_any(py),
            word => word.to_string().into_py_any(py),
        };
        columns.set_item("source", Vec::from_iter(rows().map(|row| row.source.as_deref())))?;
        columns.set_item("zone", Vec::from_iter(rows().map(|row| row.zone.as_deref())))?;
        columns.set_item("up_to", rows().map(up_to).collect::<PyResult<Vec<_>>>()?)?;
        columns.set_item("area", Vec::from_iter(rows().map(|row| row.area)))?;
        columns.set_item("population", Vec::from_iter(rows().map(|row| row.population)))?;
        Ok(columns)
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.map.save(path, Product::Coverage(&self.table)).map_err(errors::files)
    }
}

/// Sums a population and zones, which `grid` can find by these names, over a field. Returns the
/// table and the notes.
#[pyfunction]
pub(crate) fn coverage(
    grid: &Grid,
    distance: &Bound<'_, PyUntypedArray>,
    nearest: &Bound<'_, PyArray2<i32>>,
    sources: Places<'_>,
    population: Option<PathBuf>,
    zones: Option<&str>,
) -> PyResult<(Coverage, Vec<String>)> {
    let (py, map) = (distance.py(), &grid.0);
    let (sources, nearest) = (sources.marks(map.grid().shape())?, Lent::new(nearest)?);
    let sum = |distances: Values| {
        interrupt::run_on_files(py, || {
            let mut census = map.census(population.as_deref(), zones)?;
            let notes = std::mem::take(&mut census.notes);
            let table = map.coverage(census, distances, nearest.as_ref(), &sources)?;
            let notes = [notes, table.notes.clone()].concat();
            Ok((
                Coverage { map: bindings::with_files(map.clone(), Files::default()), table },
                notes,
            ))
        })
    };
    match distance.cast::<PyArray2<u32>>() {
        Ok(whole) => sum(Values::WholeDistance(Lent::new(whole)?.as_ref())),
        Err(_) => sum(Values::Distance(Lent::new(distance.cast::<PyArray2<f64>>()?)?.as_ref())),
    }
}
