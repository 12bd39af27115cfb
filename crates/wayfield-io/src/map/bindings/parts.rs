//! Reads and replaces the private parts of a map.

use std::collections::HashMap;
use std::path::PathBuf;

use wayfield::{Grid, Layer};

use crate::input::{Files, Supplied};
use crate::map::Map;
use crate::map::opening::MissingCosts;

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

/// Has `converter` read the formats that only GDAL knows.
pub fn set_converter(options: &mut crate::Options, converter: crate::converter::Converter) {
    options.converter = Some(converter);
}

/// The same map, which from here on has `converter` read them.
#[inline]
pub fn with_converter(mut map: Map, converter: crate::converter::Converter) -> Map {
    set_converter(&mut map.options, converter);
    map
}

/// The same map, whose slow steps report to `progress`.
#[inline]
pub fn with_progress(mut map: Map, progress: crate::progress::Progress) -> Map {
    map.options.progress = progress;
    map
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
