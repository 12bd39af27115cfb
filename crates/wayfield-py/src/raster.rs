//! Gives labelled arrays the rules, nodata, units and notes that they would get as GeoTIFFs.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfield::Shape;
use wayfield_io::{Encoding, Seam, bindings};

use crate::cells::Pair;
use crate::coordinates::Coordinates;
use crate::{errors, rules};

/// The rules with those in `given` set, whether the last column repeats the first, and the notes.
#[pyfunction]
pub(crate) fn raster_rules<'py>(
    shape: Pair,
    coordinates: Option<&Coordinates>,
    heights_lack_unit: bool,
    given: &Bound<'py, PyDict>,
) -> PyResult<(Bound<'py, PyDict>, bool, Vec<String>)> {
    let (shape, coordinates) = (Shape::new(shape.0, shape.1), coordinates.map(|it| &it.0));
    let mut options = rules::options(given)?;
    options.wording = errors::XARRAY;
    let found = bindings::raster_rules(shape, coordinates, heights_lack_unit, &options);
    let (rules, notes) = found.map_err(errors::files)?;
    let repeats = Seam::detect(coordinates, shape, rules.wrap).is_repeated();
    Ok((rules::to_dict(given.py(), &rules, shape.rows)?, repeats, notes))
}

/// Whether the map's east is toward column 0, and whether its north is away from row 0.
#[pyfunction]
pub(crate) fn current_flips(coordinates: Option<&Coordinates>) -> PyResult<[bool; 2]> {
    bindings::current_flips(coordinates.map(|it| &it.0)).map_err(errors::files)
}

/// Which two of a table's columns hold longitudes and latitudes under longer names, if any do.
#[pyfunction]
pub(crate) fn lonlat_columns(names: Vec<String>) -> PyResult<Option<(usize, usize)>> {
    wayfield_io::bindings::lonlat_columns(&names).map_err(crate::errors::files)
}

/// The inclusive ranges of the samples of a NumPy type that these nodata values block.
#[pyfunction]
pub(crate) fn nodata_ranges(nodata: Vec<f64>, dtype: &str) -> Vec<(f64, f64)> {
    let mut encoding = Encoding::default();
    encoding.nodata = nodata;
    encoding.nodata_ranges(dtype)
}

/// The size of a unit of length, if it is known.
#[pyfunction]
pub(crate) fn metres_per(unit: &str) -> Option<f64> {
    Encoding::metres_per(unit)
}

/// The size of the unit of heights, if `unit` or `crs` tells it.
#[pyfunction]
pub(crate) fn metres_per_height(unit: Option<&str>, crs: Option<&str>) -> PyResult<Option<f64>> {
    let mut encoding = Encoding::default();
    (encoding.unit, encoding.vertical_unit) =
        (unit.map(Into::into), crs.and_then(bindings::height_unit));
    encoding.height_factor().map_err(|error| PyValueError::new_err(error.worded(errors::XARRAY)))
}
