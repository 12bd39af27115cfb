//! `wayfield._native`, the private half of the Python package.
//!
//! `python/wayfield` turns whatever users pass into plain C-order arrays, and holds the public
//! classes. This crate lends those arrays to the engine, and runs it without the GIL.
//! `python/wayfield/_native.pyi` lists what it offers.

mod allocate;
mod amounts;
mod attributes;
mod cells;
mod coordinates;
mod coverage;
mod edit;
mod errors;
mod field;
mod grid;
mod interrupt;
mod layer;
mod memory;
mod movement;
mod output;
mod piece;
mod places;
mod points;
mod raster;
mod read;
mod route;
mod rules;
mod study;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `wayfield` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| wayfield_cli::run(args))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("STEPS", pyo3::types::PyTuple::new(module.py(), wayfield::STEPS)?)?;
    module.add("AT_SOURCE", wayfield::AT_SOURCE)?;
    module.add("BY_LINK", wayfield::BY_LINK)?;
    module.add("UNREACHED", wayfield::UNREACHED)?;
    module.add("LINE_REACH", wayfield::chunks::LINE_REACH)?;
    module.add("PLACE_COLUMNS", wayfield_io::bindings::place_columns())?;
    module.add("NAME_COLUMNS", wayfield_io::bindings::NAME_COLUMNS)?;
    module.add("RULES", wayfield_io::Options::RULES)?;
    module.add("DEFAULT_RULES", rules::to_dict(module.py(), &wayfield::Rules::new(), 0)?)?;
    module.add_class::<coordinates::Coordinates>()?;
    module.add_class::<edit::Editor>()?;
    module.add_class::<field::Field>()?;
    module.add_class::<grid::Grid>()?;
    module.add_class::<piece::Piece>()?;
    module.add_class::<route::Route>()?;
    module.add_class::<coverage::Coverage>()?;
    module.add_function(wrap_pyfunction!(amounts::speed_factor, module)?)?;
    module.add_function(wrap_pyfunction!(amounts::start_column, module)?)?;
    module.add_function(wrap_pyfunction!(amounts::stated_distance, module)?)?;
    module.add_function(wrap_pyfunction!(amounts::with_limit, module)?)?;
    module.add_function(wrap_pyfunction!(amounts::with_start_fields, module)?)?;
    module.add_function(wrap_pyfunction!(edit::prepare, module)?)?;
    module.add_function(wrap_pyfunction!(field::solve_field, module)?)?;
    module.add_function(wrap_pyfunction!(movement::check_integer_layer, module)?)?;
    module.add_function(wrap_pyfunction!(output::density, module)?)?;
    module.add_function(wrap_pyfunction!(output::write_corridor, module)?)?;
    module.add_function(wrap_pyfunction!(output::write_routes, module)?)?;

    module.add_function(wrap_pyfunction!(output::write_values, module)?)?;
    module.add_function(wrap_pyfunction!(piece::line_starts, module)?)?;
    module.add_function(wrap_pyfunction!(piece::search_limit, module)?)?;
    module.add_function(wrap_pyfunction!(piece::solve_chunk, module)?)?;
    module.add_function(wrap_pyfunction!(places::find_places, module)?)?;
    module.add_function(wrap_pyfunction!(raster::current_flips, module)?)?;
    module.add_function(wrap_pyfunction!(raster::metres_per, module)?)?;
    module.add_function(wrap_pyfunction!(raster::metres_per_height, module)?)?;
    module.add_function(wrap_pyfunction!(raster::lonlat_columns, module)?)?;
    module.add_function(wrap_pyfunction!(raster::nodata_ranges, module)?)?;
    module.add_function(wrap_pyfunction!(raster::raster_rules, module)?)?;
    module.add_function(wrap_pyfunction!(read::read, module)?)?;
    module.add_function(wrap_pyfunction!(route::all_routes, module)?)?;
    module.add_function(wrap_pyfunction!(route::best_route, module)?)?;
    module.add_function(wrap_pyfunction!(study::check_corridor, module)?)?;
    module.add_function(wrap_pyfunction!(route::corridor, module)?)?;
    module.add_function(wrap_pyfunction!(route::matrix, module)?)?;
    module.add_function(wrap_pyfunction!(route::routes, module)?)?;
    module.add_function(wrap_pyfunction!(coverage::coverage, module)?)?;
    module.add_function(wrap_pyfunction!(route::why_no_route, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    Ok(())
}
