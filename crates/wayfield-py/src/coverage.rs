//! The table of coverage.

use std::path::PathBuf;

use numpy::{PyArray2, PyUntypedArray};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfield_io::{CoverageRow, Files, Map, Product, Reach, Values, bindings};

use crate::grid::Grid;
use crate::interrupt;
use crate::memory::Lent;
use crate::places::Places;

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

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        interrupt::run_on_files(py, || self.map.save(path, Product::Coverage(&self.table)))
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
    if let Ok(whole) = distance.cast::<PyArray2<u32>>() {
        sum(Values::WholeDistance(Lent::new(whole)?.as_ref()))
    } else if let Ok(single) = distance.cast::<PyArray2<f32>>() {
        sum(Values::SingleDistance(Lent::new(single)?.as_ref()))
    } else {
        sum(Values::Distance(Lent::new(distance.cast::<PyArray2<f64>>()?)?.as_ref()))
    }
}
