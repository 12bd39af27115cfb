//! Reads a grid from files.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfield_io::{Amount, Files, Map, NumberOrFile, Options, bindings};
use wayfield_request::KMH;

use crate::grid::Grid;
use crate::rules::{self, number};
use crate::{errors, gdal, interrupt, study};

fn number_or_file(value: &Bound<'_, PyAny>) -> PyResult<NumberOrFile> {
    value.extract().map(NumberOrFile::Number).or_else(|_| value.extract().map(NumberOrFile::File))
}

/// The grid, and the notes on it. `files` holds the options that are not rules, and a rule that
/// `rules` leaves out takes its default from the files.
#[pyfunction]
pub(crate) fn read(
    files: &Bound<'_, PyDict>,
    rules: &Bound<'_, PyDict>,
) -> PyResult<(Grid, Vec<String>)> {
    let mut options = rules::options_by(rules, Options::set_or_name_file)?;
    for (name, value) in files.iter().filter(|(_, value)| !value.is_none()) {
        match name.extract()? {
            "map" => options.map = Some(value.extract()?),
            "cost" => options.cost = Some(value.extract()?),
            "height" => options.height = Some(value.extract()?),
            "walls" => options.walls = Some(value.extract()?),
            "legend" => {
                // A dict of many classes comes as one long text.
                crate::allocate::check(value.len()?, 4)?;
                options.legend = Some(value.extract()?);
            }
            "nodata" => options.nodata = Some(number("nodata", &value)?),
            "header" => options.header = Some(value.extract()?),
            "band" => options.band = Some(value.extract()?),
            "z_scale" => options.z_scale = Some(number("z_scale", &value)?),
            "unknown" => options.unknown = value.to_string().parse().map_err(errors::files)?,
            "arrows" => options.arrows = value.extract()?,
            "steps" => {
                for (step, factor) in value.cast::<PyDict>()? {
                    let step = step.extract::<&str>()?.parse().map_err(errors::engine)?;
                    options.steps.push((step, number_or_file(&factor)?));
                }
            }
            "current" => {
                let [east, north] = value.extract()?;
                options.current = Some([number_or_file(&east)?, number_or_file(&north)?]);
            }
            "max_cells" => options.max_cells = Some(value.extract()?),
            "threads" => options.threads = Some(value.extract()?),
            "align" => options.align = Some(value.extract()?),
            "barrier" => options.barriers = value.extract()?,
            "closed" => options.closed = value.extract()?,
            "snap_links" => {
                let within = Amount::parse_length("snap_links", &value.to_string());
                options.snap_links = Some(within.map_err(errors::files)?);
            }
            "links" => options.links = value.extract()?,
            "road" => options.roads = value.extract()?,
            "name_field" => options.name_fields = value.extract()?,
            "vector_crs" => options.vector_crs = Some(value.extract()?),
            "output" => study::set_output(&mut options.output, value.cast()?)?,
            "supplied" => options.files = study::files(value.extract()?)?,
            name => return Err(PyValueError::new_err(format!("there is no option named {name}"))),
        }
    }
    bindings::set_converter(&mut options, gdal::convert);
    options.progress = interrupt::progress();
    let map =
        interrupt::run_apart(files.py(), move || Map::read(&options))?.map_err(errors::files)?;
    let notes = map.notes().to_vec();
    Ok((Grid(bindings::with_files(map, Files::default())), notes))
}

/// The rows of slope and speed in km/h in the table called `name`, which is among `inputs`.
#[pyfunction]
pub(crate) fn read_walk(name: &str, inputs: study::Inputs<'_>) -> PyResult<Vec<(f64, f64)>> {
    let table =
        bindings::walk_table(name.as_ref(), &study::files(inputs)?).map_err(errors::files)?;
    Ok(table.rows().map(|(slope, speed)| (slope, speed * KMH)).collect())
}

/// The same grid with the links in such a table, and the notes on them.
#[pyfunction]
pub(crate) fn read_links(
    py: Python<'_>,
    grid: &Grid,
    name: String,
    inputs: study::Inputs<'_>,
    snap: Option<f64>,
) -> PyResult<(Grid, Vec<String>)> {
    let map = bindings::with_files(grid.0.clone(), study::files(inputs)?);
    let map = interrupt::run_apart(py, move || bindings::with_links_from(map, name, snap))?;
    let map = map.map_err(errors::files)?;
    let notes = map.notes()[grid.0.notes().len()..].to_vec();
    Ok((Grid(bindings::with_files(map, Files::default())), notes))
}

/// See [`bindings::choose_layer`].
#[pyfunction]
pub(crate) fn choose_layer(
    file: &str,
    names: Vec<String>,
    wanted: Option<&str>,
) -> PyResult<String> {
    bindings::choose_layer(file, &names, wanted).map(Into::into).map_err(errors::files)
}
