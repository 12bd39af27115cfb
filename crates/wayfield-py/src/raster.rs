//! Gives `wayfield.xarray` the rules and the notes that its rasters would get as GeoTIFFs.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfield::Shape;
use wayfield_io::{Seam, bindings};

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
