//! Takes a raster that a language binding has decoded, such as a DataArray, in place of a file.

use std::path::Path;

use super::numbers::{Numbers, open_cells};
use super::raster::{Content, InputFormat, Raster};
use crate::error::Result;
use crate::input::Supplied;
use crate::options::Options;

/// Copies the raster that goes by this name, if there is one. With coordinates it gets the default
/// rules of a GeoTIFF, and otherwise those of an array.
pub(super) fn read(name: &Path, options: &Options) -> Option<Result<Raster>> {
    let Supplied::Raster { layer, coordinates, is_mask, in_metres } =
        options.files.supplied.get(name)?
    else {
        return None;
    };
    let shape = layer.shape();
    let values = layer.values();
    let content = if *is_mask {
        open_cells(shape, values.map(|value| value == 1.0)).map(Content::Open)
    } else if values.clone().all(|value| value.is_nan() || f64::from(value as f32) == value) {
        Numbers::collect(shape, None, options, values.map(|value| value as f32))
            .map(Content::Numbers)
    } else {
        Numbers::collect(shape, None, options, values).map(Content::Numbers)
    };
    let format = if coordinates.is_some() { InputFormat::GeoTiff } else { InputFormat::Npy };
    Some(content.map(|content| {
        let mut raster =
            Raster { coordinates: coordinates.clone(), ..Raster::new(format, content) };
        raster.encoding.unit = in_metres.then(|| "m".into());
        raster
    }))
}
