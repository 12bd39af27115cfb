//! Opens a vector file of any format, which may be named as `FILE:LAYER`.

use std::path::Path;

use super::features::Features;
use super::{geojson, wkt_table};
use crate::coordinates::Coordinates;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer_choice::no_layers;
use crate::message::message;
use crate::options::Options;
use crate::other_formats::Holds;
use crate::read::{is_json, raster_format};
use crate::text::Text;

/// The first bytes of an SQLite database, which a GeoPackage is.
const GEOPACKAGE: &[u8] = b"SQLite format 3\0";
/// The first bytes of a `.shp` file.
const SHAPEFILE: &[u8] = &[0, 0, 0x27, 0x0a];

/// Whether a file starts as a GeoPackage or a Shapefile does. Other databases lack the mark `GP`.
pub(crate) fn has_signature(input: &Input) -> bool {
    input.head.starts_with(SHAPEFILE)
        || (input.head.starts_with(GEOPACKAGE) && input.head.get(68..70) == Some(b"GP"))
}

/// Whether a file is a GeoPackage or a Shapefile, or is named like one.
fn is_binary(input: &Input) -> bool {
    [GEOPACKAGE, SHAPEFILE].iter().any(|signature| input.head.starts_with(signature))
        || matches!(&*input.extension(), "gpkg" | "shp")
}

/// `kml` or `gpx`, if a file is one of those, or is named like one and is not JSON.
fn xml_format(input: &Input) -> Option<&'static str> {
    let named = Some(input.extension()).filter(|_| !input.ascii_start().starts_with('{'));
    let mut signs = [input.xml_root(), named].into_iter().flatten();
    signs.find_map(|sign| ["kml", "gpx"].into_iter().find(|format| *format == sign))
}

/// Whether a file is of a format that can hold nothing but features.
pub(crate) fn is_only_vector(input: &Input) -> bool {
    is_binary(input) || xml_format(input).is_some()
}

/// Whether a file holds features, as far as its first bytes and its name tell.
pub(crate) fn is_vector(input: &Input) -> bool {
    let start = Text::decode(String::new(), input.head.clone());
    is_only_vector(input)
        || input.is_zip()
        || start.is_ok_and(|start| is_json(&start) || wkt_table::recognises(&start))
        || input.extension().ends_with("json")
}

/// What `wayfield info` calls the format of a file that holds features.
pub(crate) fn format_name(input: &Input) -> &'static str {
    match xml_format(input) {
        _ if input.head.starts_with(GEOPACKAGE) => "geopackage",
        _ if input.head.starts_with(SHAPEFILE) => "shapefile",
        Some(format) => format,
        None if input.ascii_start().starts_with('{') => "geojson",
        None => "csv",
    }
}

/// Reads `FILE` or `FILE:LAYER`, for a map with these coordinates.
pub(crate) fn read(source: &str, map: Option<&Coordinates>, options: &Options) -> Result<Features> {
    let (input, layer) = options.open(Path::new(source), Holds::Vector)?;
    from_input(input, layer, map, options)
}

pub(crate) fn from_input(
    input: Input,
    layer: Option<&str>,
    map: Option<&Coordinates>,
    options: &Options,
) -> Result<Features> {
    let (name, options) = (input.name.clone(), &*options.beside(&input));
    let mut features = match xml_format(&input) {
        _ if input.is_zip() || input.is_old_workbook() => {
            wkt_table::read(&input.into_table(layer, &wkt_table::is_header)?, options)
        }
        #[cfg(feature = "vectors")]
        _ if input.head.starts_with(GEOPACKAGE) => {
            super::geopackage::read(input, layer, &options.name_fields)
        }
        #[cfg(feature = "kml-gpx")]
        Some("kml") => super::kml::read(input, layer),
        #[cfg(feature = "kml-gpx")]
        Some(_) => super::gpx::read(&Text::decode_xml(name.clone(), input.into_bytes()?)?, layer),
        #[cfg(not(feature = "kml-gpx"))]
        Some(_) => Err(crate::input::missing_feature("kml-gpx")),
        _ if layer.is_some() && !input.head.starts_with(GEOPACKAGE) => Err(no_layers()),
        #[cfg(feature = "vectors")]
        _ if input.head.starts_with(SHAPEFILE) => super::shapefile::read(input, &options.files),
        _ if is_binary(&input) && cfg!(not(feature = "vectors")) => {
            Err(crate::input::missing_feature("vectors"))
        }
        _ if is_binary(&input) || raster_format(&input).is_some() => Err(Error::invalid(
            "this is not a GeoPackage, a Shapefile or GeoJSON: its first bytes are wrong",
        )),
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
