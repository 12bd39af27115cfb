//! Fields and routes into files or bytes, through the command's own writers.

use std::io::Read;
use std::path::PathBuf;

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wayfield_io::{Place, Product, Trip, Values};

use crate::attributes::{self, Attributes};
use crate::cells::{self, Cells};
use crate::grid::Grid;
use crate::memory::Lent;
use crate::places::Places;
use crate::route::Route;
use crate::{allocate, interrupt};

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
    let (py, marks) = (values.py(), marks(grid, places)?);
    let write = |values: Values| write(py, grid, target, Product::Field(values, &marks));
    if let Ok(values) = values.cast::<PyArray2<u8>>() {
        write(Values::Direction(Lent::new(values)?.as_ref()))
    } else if let Ok(values) = values.cast::<PyArray2<i32>>() {
        write(Values::Nearest(Lent::new(values)?.as_ref()))
    } else if let Ok(values) = values.cast::<PyArray2<u32>>() {
        write(Values::WholeDistance(Lent::new(values)?.as_ref()))
    } else if let Ok(values) = values.cast::<PyArray2<f32>>() {
        write(Values::SingleDistance(Lent::new(values)?.as_ref()))
    } else {
        write(Values::Distance(Lent::new(values.cast::<PyArray2<f64>>()?)?.as_ref()))
    }
}

#[pyfunction]
pub(crate) fn write_corridor(
    grid: &Grid,
    target: Target,
    costs: &Bound<'_, PyArray2<f64>>,
    places: Vec<Places<'_>>,
    mosaic_within: Option<f64>,
) -> PyResult<Py<PyBytes>> {
    let (py, costs, marks) = (costs.py(), Lent::new(costs)?, marks(grid, places)?);
    let product = match mosaic_within {
        Some(within) => Product::Mosaic(costs.as_ref(), &marks, within),
        None => Product::Corridor(costs.as_ref(), &marks),
    };
    write(py, grid, target, product)
}

fn marks(grid: &Grid, places: Vec<Places<'_>>) -> PyResult<Vec<Place>> {
    let mut marks = Vec::new();
    for places in places {
        let mut own = places.marks(grid.engine().shape())?;
        marks.try_reserve_exact(own.len()).map_err(std::io::Error::from)?;
        marks.append(&mut own);
    }
    Ok(marks)
}

/// A route, its own grid, the name and the attributes of its start and of its goal, and the cells of
/// a goal that it falls short of.
type NamedRoute<'py> =
    (PyRef<'py, Route>, PyRef<'py, Grid>, [(String, Attributes); 2], Option<Cells<'py>>);

/// Writes routes in the form for several, or else the only one in the form for one.
#[pyfunction]
pub(crate) fn write_routes(
    py: Python<'_>,
    grid: &Grid,
    target: Target,
    routes: Vec<NamedRoute<'_>>,
    as_list: bool,
) -> PyResult<Py<PyBytes>> {
    let own =
        |(_, _, ends, _): &NamedRoute| ends.each_ref().map(|end| attributes::from_python(&end.1));
    let own = allocate::collect(routes.iter().map(own))?;
    let mut goals = allocate::with_capacity(routes.len())?;
    for (.., goal) in &routes {
        goals.push(goal.as_ref().map(|it| cells::many(it, grid.engine().shape())).transpose()?);
    }
    let trips = allocate::collect(routes.iter().zip(&own).zip(&goals).map(
        |(((route, found_on, [from, to], _), [of_start, of_goal]), goal)| {
            let mut trip = Trip::from(&route.0);
            trip.grid = Some(found_on.engine());
            trip.goal = goal.as_deref().unwrap_or_default();
            (trip.from, trip.to) = (Some(from.0.as_str()), Some(to.0.as_str()));
            (trip.from_attributes, trip.to_attributes) = (of_start, of_goal);
            trip
        },
    ))?;
    match trips[..] {
        [trip] if !as_list => write(py, grid, target, Product::Route(trip)),
        _ => write(py, grid, target, Product::Routes(&trips)),
    }
}

/// How many of the routes pass each cell.
#[pyfunction]
pub(crate) fn density<'py>(
    py: Python<'py>,
    grid: &Grid,
    routes: Vec<PyRef<'py, Route>>,
) -> PyResult<Bound<'py, PyArray2<u32>>> {
    let trips = allocate::collect(routes.iter().map(|route| Trip::from(&route.0)))?;
    let (counts, shape) =
        (interrupt::run_on_files(py, || grid.0.density(&trips))?, grid.engine().shape());
    PyArray1::from_vec(py, allocate::collect(counts.iter().copied())?)
        .reshape([shape.rows, shape.cols])
}

pub(crate) fn write(
    py: Python<'_>,
    grid: &Grid,
    target: Target,
    product: Product,
) -> PyResult<Py<PyBytes>> {
    let mut bytes = allocate::Bytes::default();
    interrupt::run_on_files(py, || match target {
        Target(Some(path), _) => grid.0.save(path, product),
        Target(None, extension) => grid.0.write(extension.parse()?, product, &mut bytes),
    })?;
    let copy = |into: &mut [u8]| Ok(bytes.0.as_slice().read_exact(into)?);
    Ok(PyBytes::new_with(py, bytes.0.len(), copy)?.unbind())
}
