//! Opens a vector file of any format, which may be named as `FILE:LAYER`.

use std::path::Path;

use super::features::Features;
use super::{geojson, wkt_table};
use crate::coordinates::Coordinates;
use crate::error::{Error, Result};
use crate::input::{Files, Input, extension};
use crate::message::message;
use crate::options::Options;
use crate::read::is_json;
use crate::text::Text;

/// The first bytes of an SQLite database, which a GeoPackage is.
const GEOPACKAGE: &[u8] = b"SQLite format 3\0";
/// The first bytes of a `.shp` file.
const SHAPEFILE: &[u8] = &[0, 0, 0x27, 0x0a];

/// Splits `FILE:LAYER`, unless all of it is the name of a file.
pub(crate) fn split_layer<'s>(source: &'s str, files: &Files) -> (&'s str, Option<&'s str>) {
    let is_file = |path: &str| files.exists(Path::new(path));
    let colons = source.rmatch_indices(':').map(|(at, _)| (&source[..at], Some(&source[at + 1..])));
    [(source, None)]
        .into_iter()
        .chain(colons)
        .find(|(path, _)| is_file(path))
        .unwrap_or((source, None))
}

/// Whether a file is a GeoPackage or a Shapefile, or is named like one.
pub(crate) fn is_binary(input: &Input) -> bool {
    [GEOPACKAGE, SHAPEFILE].iter().any(|signature| input.head.starts_with(signature))
        || input.path.as_deref().is_some_and(|path| matches!(&*extension(path), "gpkg" | "shp"))
}

/// Whether a file holds features, as far as its first bytes and its name tell.
pub(crate) fn is_vector(input: &Input) -> bool {
    let start = Text::decode(String::new(), input.head.clone());
    is_binary(input)
        || start.is_ok_and(|start| is_json(&start) || wkt_table::recognises(&start))
        || input.path.as_deref().is_some_and(|path| extension(path).ends_with("json"))
}

/// Reads `FILE` or `FILE:LAYER`, for a map with these coordinates.
pub(crate) fn read(source: &str, map: Option<&Coordinates>, options: &Options) -> Result<Features> {
    let (path, layer) = split_layer(source, &options.files);
    from_input(options.files.open(Path::new(path))?, layer, map, options)
}

pub(crate) fn from_input(
    input: Input,
    layer: Option<&str>,
    map: Option<&Coordinates>,
    options: &Options,
) -> Result<Features> {
    let name = input.name.clone();
    let mut features = match layer {
        #[cfg(feature = "vectors")]
        _ if input.head.starts_with(GEOPACKAGE) => {
            super::geopackage::read(input, layer, &options.name_fields)
        }
        Some(_) if !input.head.starts_with(GEOPACKAGE) => {
            Err(Error::invalid("only a GeoPackage has layers to choose from"))
        }
        #[cfg(feature = "vectors")]
        _ if input.head.starts_with(SHAPEFILE) => super::shapefile::read(input, &options.files),
        _ if is_binary(&input) && cfg!(not(feature = "vectors")) => {
            Err(crate::input::missing_feature("vectors"))
        }
        _ if is_binary(&input) || crate::read::binary_format(&input.head).is_some() => {
            Err(Error::invalid(
                "this is not a GeoPackage, a Shapefile or GeoJSON: its first bytes are wrong",
            ))
        }
        _ => match input.into_text()? {
            text if !is_json(&text) && wkt_table::recognises(&text) => {
                wkt_table::read(&text, options)
            }
            text => geojson::read(&text),
        },
    }
    .map_err(|error| error.in_file(&name))?;
    features.name = layer.map_or(name.clone(), |layer| format!("{name}:{layer}"));
    if features.crs.is_none() && !features.is_geojson && !features.is_bare_wkt {
        features.crs.clone_from(&options.vector_crs);
        if let (None, Some(system)) = (&features.crs, map.and_then(Coordinates::crs)) {
            let system = if system.starts_with("EPSG:") { system } else { "WKT" };
            let help = message! {
                "if its positions are longitudes and latitudes, add ", [vector_crs = "EPSG:4326"],
                "; if they are in the map's system, add ", [vector_crs = system], "; or give any other system"
            };
            return Err(
                Error::invalid(format!("{} has no reference system", features.name)).help(help)
            );
        }
    }
    Ok(features)
}
