//! Reads a grid from files.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfield_io::Map;

use crate::errors;
use crate::grid::Grid;
use crate::rules::{self, number};

/// The grid, and the notes on it. `files` holds the options that are not rules, and a rule that
/// `rules` leaves out takes its default from the files.
#[pyfunction]
pub(crate) fn read(
    files: &Bound<'_, PyDict>,
    rules: &Bound<'_, PyDict>,
) -> PyResult<(Grid, Vec<String>)> {
    let mut options = rules::options(rules)?;
    for (name, value) in files.iter().filter(|(_, value)| !value.is_none()) {
        match name.extract()? {
            "map" => options.map = Some(value.extract()?),
            "cost" => options.cost = Some(value.extract()?),
            "height" => options.height = Some(value.extract()?),
            "walls" => options.walls = Some(value.extract()?),
            "legend" => options.legend = Some(value.extract()?),
            "nodata" => options.nodata = Some(number("nodata", &value)?),
            "band" => options.band = Some(value.extract()?),
            "z_scale" => options.z_scale = Some(number("z_scale", &value)?),
            "unknown_open" => options.unknown_open = value.extract()?,
            "max_cells" => options.max_cells = Some(value.extract()?),
            "threads" => options.threads = Some(value.extract()?),
            name => return Err(PyValueError::new_err(format!("there is no option named {name}"))),
        }
    }
    let map = files.py().detach(|| Map::read(&options)).map_err(errors::files)?;
    let notes = map.notes().to_vec();
    Ok((Grid(map), notes))
}
