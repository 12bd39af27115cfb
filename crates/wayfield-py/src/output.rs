//! Fields and routes into files or bytes, through the command's own writers.

use std::io::Read;
use std::path::PathBuf;

use numpy::{PyArray2, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wayfield_io::{Product, Trip, Values};

use crate::grid::Grid;
use crate::memory::Lent;
use crate::places::Places;
use crate::route::Route;
use crate::{allocate, errors};

/// Where output goes: to a file, or with no path into bytes, in the format of that extension.
#[derive(FromPyObject)]
pub(crate) struct Target(Option<PathBuf>, String);

/// Writes distances, nearest sources or directions, which their type tells apart.
#[pyfunction]
pub(crate) fn write_values(
    grid: &Grid,
    target: Target,
    values: &Bound<'_, PyUntypedArray>,
    places: Vec<Places<'_>>,
) -> PyResult<Py<PyBytes>> {
    let (py, mut marks) = (values.py(), Vec::new());
    for places in places {
        let mut own = places.marks(grid.engine().shape())?;
        marks.try_reserve_exact(own.len()).map_err(std::io::Error::from)?;
        marks.append(&mut own);
    }
    let write = |values: Values| write(py, grid, target, Product::Field(values, &marks));
    if let Ok(values) = values.cast::<PyArray2<u8>>() {
        write(Values::Direction(Lent::new(values)?.as_ref()))
    } else if let Ok(values) = values.cast::<PyArray2<i32>>() {
        write(Values::Nearest(Lent::new(values)?.as_ref()))
    } else if let Ok(values) = values.cast::<PyArray2<u32>>() {
        write(Values::WholeDistance(Lent::new(values)?.as_ref()))
    } else {
        write(Values::Distance(Lent::new(values.cast::<PyArray2<f64>>()?)?.as_ref()))
    }
}

#[pyfunction]
pub(crate) fn write_route(
    py: Python<'_>,
    grid: &Grid,
    target: Target,
    route: &Route,
    names: (Option<String>, Option<String>),
) -> PyResult<Py<PyBytes>> {
    let mut trip = Trip::from(&route.0);
    (trip.from, trip.to) = (names.0.as_deref(), names.1.as_deref());
    write(py, grid, target, Product::Route(trip))
}

fn write(py: Python<'_>, grid: &Grid, target: Target, product: Product) -> PyResult<Py<PyBytes>> {
    let mut bytes = allocate::Bytes::default();
    py.detach(|| match target {
        Target(Some(path), _) => grid.0.save(path, product),
        Target(None, extension) => grid.0.write(extension.parse()?, product, &mut bytes),
    })
    .map_err(errors::files)?;
    let copy = |into: &mut [u8]| Ok(bytes.0.as_slice().read_exact(into)?);
    Ok(PyBytes::new_with(py, bytes.0.len(), copy)?.unbind())
}
