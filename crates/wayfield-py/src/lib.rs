//! `wayfield._native`, the private half of the Python package.
//!
//! `python/wayfield` turns whatever users pass into plain C-order arrays, and holds the public
//! classes. This crate lends those arrays to the engine, and runs it without the GIL.
//! `python/wayfield/_native.pyi` lists what it offers.

mod allocate;
mod amounts;
mod attributes;
mod cells;
mod chunk;
mod coordinates;
mod coverage;
mod edit;
mod errors;
mod field;
mod gdal;
mod grid;
mod interrupt;
mod layer;
mod memory;
mod network;
mod output;
mod places;
mod points;
mod raster;
mod read;
mod request;
mod route;
mod rules;
mod small;
mod solved;
mod study;
mod units;
mod volume;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `wayfield` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| wayfield_cli::run(args))
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;
    use wayfield_request::{GivenRules, Request, layers};

    #[pymodule_export]
    use crate::{
        amounts::{speed_factor, start_column, stated_distance, with_limit, with_start_fields},
        chunk::{Chunk, line_starts, search_limit, solve_chunk},
        coordinates::Coordinates,
        coverage::{Coverage, coverage},
        edit::{Editor, prepare},
        field::{Field, blocked_sources, solve_field},
        grid::{Grid, floor_tops},
        layer::check_integer_layer,
        network::Network,
        output::{density, write_corridor, write_routes, write_values},
        places::{find_places, labelled_areas},
        raster::{
            current_flips, lonlat_columns, metres_per, metres_per_height, nodata_ranges,
            raster_rules,
        },
        read::{choose_layer, read, read_links, read_walk},
        request::corner_notes,
        route::{
            Route, all_routes, best_route, check_corridor, corridor, explain, matrix,
            route_between, routes,
        },
        rules::length,
        run_command,
        small::{small_field, small_grid},
        units::{Crowd, Plan, plan},
        volume::{Volume, VolumeField, VolumeRoute, is_volume, read_volume},
    };

    #[pymodule_init]
    fn add_constants(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("STEPS", pyo3::types::PyTuple::new(module.py(), wayfield::STEPS)?)?;
        module.add("AT_SOURCE", wayfield::AT_SOURCE)?;
        module.add("BY_LINK", wayfield::BY_LINK)?;
        module.add("UNREACHED", wayfield::UNREACHED)?;
        module.add("PLAN_TIMEOUT", wayfield::PlanQuery::DEFAULT_TIMEOUT)?;
        module.add("LINE_REACH", wayfield::chunks::LINE_REACH)?;
        module.add("PLACE_COLUMNS", wayfield_io::bindings::place_columns())?;
        module.add("NAME_COLUMNS", wayfield_io::bindings::NAME_COLUMNS)?;
        module.add("RULES", GivenRules::NAMES)?;
        module.add(
            "DEFAULT_RULES",
            crate::rules::to_dict(module.py(), &wayfield::Rules::new(), 0)?,
        )?;
        module.add("OPTIONS", Request::OPTIONS)?;
        module.add("LAYERS", layers::PLAIN.map(|it| it.name))?;
        let masks = layers::PLAIN.iter().filter(|it| it.is_mask);
        module.add("MASKS", masks.map(|it| it.name).collect::<Vec<_>>())?;
        module.add("CURRENT", layers::CURRENT)
    }
}
