//! The units of starts, of links' costs and of currents. `wayfield._amounts` finds them.

use pyo3::prelude::*;
use wayfield_io::{Encoding, bindings};

use crate::errors;
use crate::grid::Grid;

/// See [`bindings::stated_distance`].
#[pyfunction]
pub(crate) fn stated_distance(
    grid: &Grid,
    name: &str,
    text: &str,
    unit: Option<&str>,
    row: Vec<String>,
) -> PyResult<f64> {
    bindings::stated_distance(&grid.0, name, text, unit, &row).map_err(errors::files)
}

/// The fields of [`bindings::StartColumn`].
type StartColumn = (Option<(usize, Option<&'static str>, Vec<usize>)>, Option<String>);

#[pyfunction]
pub(crate) fn start_column(
    grid: &Grid,
    table: &str,
    keys: Vec<String>,
    values: Option<Vec<Vec<String>>>,
) -> PyResult<StartColumn> {
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    let column = bindings::start_column(&grid.0, table, &keys, values).map_err(errors::files)?;
    Ok((column.found, column.missing))
}

#[pyfunction]
pub(crate) fn with_start_fields(
    grid: &Grid,
    fields: Option<Vec<String>>,
    needed: bool,
) -> Option<Grid> {
    bindings::with_start_fields(&grid.0, fields, needed).map(Grid)
}

/// The same grid, for the results of a field that was searched up to `limit`.
#[pyfunction]
pub(crate) fn with_limit(grid: &Grid, limit: f64) -> PyResult<Grid> {
    grid.0.clone().with_limit(limit).map(Grid).map_err(errors::files)
}

/// The metres a second in the unit of the layer called `name`.
#[pyfunction]
pub(crate) fn speed_factor(name: &str, unit: Option<String>) -> PyResult<f64> {
    let mut encoding = Encoding::default();
    encoding.unit = unit;
    encoding.speed_factor().map_err(|error| errors::files(error.in_file(name)))
}
