//! What wayfield's own language bindings need beyond the public interface.
//!
//! It is built only with the `bindings` feature, and may change in any release.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::{Value, json};
use wayfield::{Cell, Grid, Layer, Rules, Shape};

pub use super::movement::current_flips;
pub use super::named_layers::{layers, more_layers, with_layers};
pub use super::opening::MissingCosts;
use super::outside::Gaps;
pub use super::step_mask::check_integer_layer;
pub use super::text_map::TextMap;
pub use super::unit_bindings::{StartColumn, start_column, stated_distance, with_start_fields};
use super::{Map, defaults, notes, slopes};
use crate::coordinates::{Coordinates, Seam, Unit};
use crate::error::{Error, ErrorKind, Result};
use crate::input::Files;
pub use crate::input::Supplied;
use crate::memory;
use crate::options::Options;
use crate::output_options::OutputOptions;
pub use crate::places::lonlat_columns::lonlat_columns;
use crate::places::points::{self, COLUMNS};
use crate::read::{InputFormat, TextGrid};

/// The names that a column of places' names goes by.
pub const NAME_COLUMNS: [&str; 3] = points::NAME_COLUMNS;

/// The memory that turning a text layer into JSON may take, which is copied a few times.
const TEXT_BYTES_PER_CELL: usize = 16;

/// The cell at a row and a column that a user gave, if it lies on a grid of `shape`.
#[inline]
pub fn cell((row, col): (i64, i64), shape: Shape) -> Result<Cell> {
    let cell = usize::try_from(row).ok().zip(usize::try_from(col).ok()).map(Cell::from);
    cell.filter(|&cell| shape.contains(cell)).ok_or_else(|| {
        let Shape { rows, cols } = shape;
        let hint = match cell {
            _ if row < 0 || col < 0 => "; negative indices do not count from the end",
            Some(cell) if shape.contains(Cell::new(cell.col, cell.row)) => "; a cell is (row, col)",
            _ => "",
        };
        let size = format!("which has {rows} rows and {cols} columns");
        Error::new(ErrorKind::Outside, format!("({row}, {col}) is outside the grid, {size}{hint}"))
    })
}

/// The rules and the notes that a GeoTIFF of this shape would get.
pub fn raster_rules(
    shape: Shape,
    coordinates: Option<&Coordinates>,
    heights_lack_unit: bool,
    options: &Options,
) -> Result<(Rules, Vec<String>)> {
    let notes = |it| notes::georeferencing(it, shape, false, heights_lack_unit, options);
    let notes = coordinates.into_iter().flat_map(notes).map(|note| note.worded(options.wording));
    let rules = defaults::rules(&[InputFormat::GeoTiff], shape, coordinates, options)?;
    if let Some(coordinates) = coordinates.filter(|_| slopes::matter_to(&rules)) {
        slopes::check(coordinates, shape, heights_lack_unit, options)?;
    }
    Ok((rules, notes.collect()))
}

/// The names of the columns that give places, each pair with what it means, such as `x and y`.
pub fn place_columns() -> [(String, &'static [&'static str], &'static [&'static str]); 5] {
    COLUMNS.map(|(axes, first, second)| {
        let usual = COLUMNS.iter().find(|usual| usual.0 == axes).unwrap_or(&COLUMNS[0]);
        (format!("{} and {}", usual.1[0], usual.2[0]), first, second)
    })
}

/// The size of a map's unit of length, which is 1 if it is not known. Degrees have none.
pub fn metres_per_unit(coordinates: &Coordinates) -> Option<f64> {
    match coordinates.unit() {
        Unit::Angle(_) => None,
        Unit::Length(metres) => Some(metres),
        _ => Some(1.0),
    }
}

/// The size in metres of the unit of heights that a compound reference system states.
pub fn height_unit(crs: &str) -> Option<f64> {
    Coordinates::new([1.0, 0.0, 0.0, 0.0, 1.0, 0.0], Some(crs)).ok()?.height_unit()
}

/// Whether two rasters of one shape lie on the same ground.
pub fn are_aligned(shape: Shape, first: &Coordinates, second: &Coordinates) -> bool {
    first.agrees_with(second, shape)
}

/// The file system, with these objects besides, which go by names as files do.
pub fn files_with(supplied: HashMap<PathBuf, Supplied>) -> Files {
    let mut files = Files::default();
    files.supplied = supplied.into();
    files
}

/// The same map, which from here on reads places, zones and overlays from `files`. What it reads
/// from here on is no input of the map that it was cloned from.
pub fn with_files(mut map: Map, mut files: Files) -> Map {
    files.log = map.options.files.log.detached();
    map.options.files = files;
    map
}

/// The same map, which may not be saved over anything that `origin` has read.
pub fn with_inputs_of<'a>(mut map: Map<'a>, origin: &Map) -> Map<'a> {
    map.options.files.log = origin.options.files.log.detached();
    map
}

/// The same map, whose slow steps report to `progress`.
pub fn with_progress(mut map: Map, progress: crate::progress::Progress) -> Map {
    map.options.progress = progress;
    map
}

/// A reference system as WKT, if it can be written so.
pub fn wkt(coordinates: &Coordinates) -> Option<String> {
    coordinates.reference_system()?.wkt()
}

/// All of a map but its grid, as JSON. Pickles hold this, so a key may be added but never changed.
pub fn metadata(map: &Map) -> Result<String> {
    memory::check(map.texts.len() * map.grid.shape().cells() * TEXT_BYTES_PER_CELL)?;
    let metadata = json!({
        "transform": map.coordinates().map(Coordinates::transform),
        "crs": map.coordinates().and_then(Coordinates::crs),
        "edges_upward": map.coordinates().is_some_and(Coordinates::has_edges_upward),
        "texts": map.texts.iter().map(TextGrid::to_plain).collect::<Vec<_>>(),
        "in_metres": map.in_metres,
        "costs_are_paces": map.costs_are_paces,
        "repeats_first_column": map.seam.is_repeated(),
        "has_own_spacing": map.options.spacing.is_some(),
        "gaps_in_costs": matches!(map.gaps, Gaps::InCosts),
        "walls_in_costs": map.missing_costs != MissingCosts::Given,
        "name_fields": map.options.name_fields,
        "start_fields": map.options.start_fields,
        "vector_crs": map.options.vector_crs,
        "unit": map.output().unit.map(|unit| unit.to_string()),
        "float32": map.output().float32,
        "bands": map.presentation.bands,
        "within": map.output().within.map(|margin| margin.to_string()),
        "title": map.output().title,
        "waypoints": map.output().waypoints,
    });
    Ok(metadata.to_string())
}

/// What the cells of a map that have no cost stand for.
pub fn missing_costs(map: &Map) -> MissingCosts {
    map.missing_costs
}

/// The same map with a grid that has the same shape and rules.
pub fn with_grid<'a>(map: &Map<'a>, grid: Grid<'a>) -> Map<'a> {
    Map { grid, ..map.clone() }
}

/// The same map with these cells marked as unknown, which changes no rule.
pub fn with_unknown<'a>(map: Map<'a>, unknown: Option<Layer<'a>>) -> Map<'a> {
    Map { unknown, ..map }
}

/// Rebuilds a map from its grid and its [`metadata`].
pub fn with_metadata<'a>(grid: Grid<'a>, metadata: &str) -> Result<Map<'a>> {
    memory::check(metadata.len() * TEXT_BYTES_PER_CELL / 2)?;
    let broken = |_| Error::invalid("the saved map is damaged");
    let saved: Value = serde_json::from_str(metadata).map_err(broken)?;
    let transform: Option<[f64; 6]> =
        serde_json::from_value(saved["transform"].clone()).map_err(broken)?;
    let coordinates =
        transform.map(|it| Coordinates::new(it, saved["crs"].as_str())).transpose()?;
    let coordinates = coordinates.map(|it| it.with_edges_upward(saved["edges_upward"] == true));
    let mut map = Map::new(grid, coordinates);
    for text in saved["texts"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let text = TextGrid::from_plain(text)?;
        map.texts.extend((text.shape() == map.grid.shape()).then_some(text));
    }
    map.in_metres = saved["in_metres"] == true;
    map.costs_are_paces = saved["costs_are_paces"] == true;
    map.seam = Seam::new(map.grid.shape(), saved["repeats_first_column"] == true);
    map.options.spacing =
        (saved["has_own_spacing"] == true).then(|| map.grid.rules().spacing.clone());
    map.gaps = if saved["gaps_in_costs"] == true { Gaps::InCosts } else { Gaps::Unknown };
    map.missing_costs = match (saved["walls_in_costs"] == true, map.costs_are_paces) {
        (false, _) => MissingCosts::Given,
        (true, false) => MissingCosts::Walls,
        (true, true) => MissingCosts::WallsAmongSpeeds,
    };
    let list = |key: &str| saved[key].as_array().into_iter().flatten();
    let words = |key: &str| list(key).filter_map(Value::as_str).map(Into::into).collect();
    map.options.name_fields = words("name_fields");
    map.options.start_fields = words("start_fields");
    map.options.vector_crs = saved["vector_crs"].as_str().map(Into::into);
    map.with_output(OutputOptions {
        unit: saved["unit"].as_str().map(str::parse).transpose()?,
        float32: saved["float32"] == true,
        bands: list("bands").filter_map(Value::as_f64).map(Into::into).collect(),
        within: saved["within"].as_str().map(str::parse).transpose()?,
        title: saved["title"].as_str().map(Into::into),
        overlays: Vec::new(),
        waypoints: saved["waypoints"] == true,
    })
}
