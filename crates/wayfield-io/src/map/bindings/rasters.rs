//! Gives arrays what they would get as files.

use wayfield::{Layer, Rules, Shape};

use crate::coordinates::{Coordinates, Unit};
use crate::error::Result;
use crate::map::{Map, defaults, notes, slopes};
use crate::options::Options;
use crate::places::{Places, mask};
use crate::read::InputFormat;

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

/// The areas in the array called `name`, as a mask raster gives them. It has the shape of the map or
/// of its file.
pub fn labelled_areas(map: &Map, name: &str, labels: &Layer) -> Result<Places> {
    Ok(Places {
        found: mask::areas(map, name, labels.shape(), labels.values())?,
        ..Places::default()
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

/// A reference system as WKT, if it can be written so.
pub fn wkt(coordinates: &Coordinates) -> Option<String> {
    coordinates.reference_system()?.wkt()
}
