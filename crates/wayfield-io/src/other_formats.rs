//! Names the formats that GDAL reads and this crate does not, with the line that converts each.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::input::{Input, extension};

/// What a format holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Raster,
    Vector,
    Either,
}

/// What tells a format.
enum Sign {
    /// Its first bytes.
    Start(&'static [u8]),
    /// The name of the outermost XML element.
    Root(&'static str),
    /// Some text near the start of JSON that is not GeoJSON.
    Json(&'static str),
    /// Extensions that no format of ours is given.
    Named(&'static str),
    /// Extensions that tell only if the content is not text. A text grid may well be a `.dem`.
    Binary(&'static str),
    /// Extensions that tell only if the content is text in fixed records, with no line ends.
    Records(&'static str),
}

pub(crate) struct OtherFormat {
    pub name: &'static str,
    pub holds: Holds,
    signs: &'static [Sign],
}

const fn format(name: &'static str, holds: Holds, signs: &'static [Sign]) -> OtherFormat {
    OtherFormat { name, holds, signs }
}

#[rustfmt::skip]
const FORMATS: &[OtherFormat] = {
    use Holds::*;
    use Sign::*;
    &[
        format("NetCDF", Raster, &[Start(b"CDF\x01"), Start(b"CDF\x02"), Start(b"CDF\x05"), Binary("nc nc4")]),
        format("HDF", Raster, &[Start(b"\x89HDF"), Start(b"\x0e\x03\x13\x01")]),
        format("Erdas Imagine", Raster, &[Start(b"EHFA_HEADER_TAG")]),
        format("JPEG 2000", Raster, &[Start(b"\0\0\0\x0cjP  "), Start(b"\xff\x4f\xff\x51")]),
        format("GRIB", Raster, &[Binary("grb grb2 grib grib2")]),
        format("DTED", Raster, &[Binary("dt0 dt1 dt2")]),
        format("a USGS DEM", Raster, &[Records("dem")]),
        format("a virtual raster", Raster, &[Root("VRTDataset")]),
        format("an Arc/Info grid", Raster, &[Named("adf")]),
        format("a raw raster", Raster, &[Named("bil bip bsq flt"), Binary("dem img dat envi raw")]),
        format("a Surfer grid", Raster, &[Start(b"DSAA\n"), Start(b"DSAA\r")]),
        format("a GRASS grid", Raster, &[Start(b"north:")]),
        format("a SAGA grid", Raster, &[Named("sdat")]),
        format("an Idrisi raster", Raster, &[Binary("rst")]),
        format("a PCRaster map", Raster, &[Start(b"RUU CROSS SYSTEM")]),
        format("a raster", Raster, &[Named("gxf mrf zarr zmap"), Binary("bt ecw gif grd gri kea ntf pix rsw sid ter webp")]),
        format("a File Geodatabase", Either, &[Named("gdb")]),
        format("a set of map tiles", Either, &[Named("mbtiles pmtiles")]),
        format("FlatGeobuf", Vector, &[Start(b"fgb\x03")]),
        format("Parquet or Arrow", Vector, &[Start(b"PAR1\x15"), Start(b"ARROW1\0")]),
        format("OpenStreetMap", Vector, &[Root("osm"), Named("pbf")]),
        format("GML", Vector, &[Root("FeatureCollection"), Named("gml")]),
        format("a virtual layer", Vector, &[Root("OGRVRTDataSource")]),
        format("MapInfo", Vector, &[Start(b"!table"), Named("mif")]),
        format("CAD", Vector, &[Named("dgn dwg dxf")]),
        format("TopoJSON", Vector, &[Json("\"Topology\""), Named("topojson")]),
        format("Esri JSON", Vector, &[Json("\"esriGeometry")]),
        format("a GeoJSON sequence", Vector, &[Start(b"\x1e{"), Named("geojsonl geojsons")]),
        format("a database", Vector, &[Named("accdb mdb spatialite sqlite")]),
        format("vector data", Vector, &[Named("e00 gmt jml sxf")]),
    ]
};

impl OtherFormat {
    /// Tells the format of a file that has none of our signatures.
    pub fn of(input: &Input) -> Option<&'static Self> {
        let (start, root) = (input.ascii_start(), input.xml_root());
        let is_json = start.starts_with('{') && !start.contains("\"Feature");
        let is_named = |names| input.path.as_deref().is_some_and(|path| has_extension(path, names));
        let tells = |sign: &Sign| match *sign {
            Sign::Start(bytes) => input.head.starts_with(bytes),
            Sign::Root(name) => root.as_deref() == Some(name),
            Sign::Json(text) => is_json && start.contains(text),
            Sign::Named(names) => is_named(names),
            Sign::Binary(names) => is_named(names) && input.is_binary(),
            Sign::Records(names) => {
                let first = start.get(..800).filter(|_| !input.is_binary());
                is_named(names) && first.is_some_and(|it| !it.contains(['\n', '\r']))
            }
        };
        FORMATS.iter().find(|format| format.signs.iter().any(tells))
    }

    /// Tells the format of a data set that is a folder.
    pub fn of_folder(path: &Path) -> Option<&'static Self> {
        let path = Some(path.join("hdr.adf")).filter(|it| it.is_file()).unwrap_or(path.into());
        let tells = |sign: &Sign| matches!(sign, Sign::Named(names) if has_extension(&path, names));
        FORMATS.iter().find(|format| format.signs.iter().any(tells))
    }

    /// The refusal of a file of this format. `has_hook` says that a Python package would read it.
    pub fn refusal(
        &self,
        path: &Path,
        layer: Option<&str>,
        is_raster: bool,
        has_hook: bool,
    ) -> Error {
        let (program, package) =
            if is_raster { ("gdal_translate", "rasterio") } else { ("ogr2ogr", "pyogrio") };
        let output = argument(&unused_name(path, if is_raster { "tif" } else { "gpkg" }));
        let input = argument(path);
        let words = match layer {
            Some(layer) if self.name == "NetCDF" => {
                vec![format!("NETCDF:\"{input}\":{layer}"), output]
            }
            _ if is_raster => vec![input, output],
            _ => [output, input].into_iter().chain(layer.map(Into::into)).collect(),
        };
        let words = Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ");
        let install = if has_hook { format!("install {package}, or ") } else { String::new() };
        Error::invalid(format!("this is {}, which only GDAL reads", self.name))
            .help(format!("{install}convert it with: {program} {words}"))
    }
}

fn has_extension(path: &Path, names: &str) -> bool {
    let own = extension(path);
    names.split(' ').any(|name| name == own)
}

/// A path beside `path` that no file has, since GDAL would replace that file.
fn unused_name(path: &Path, extension: &str) -> PathBuf {
    let numbered = (2..).map(|number| path.with_extension(format!("{number}.{extension}")));
    let mut names = [path.with_extension(extension)].into_iter().chain(numbered);
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// A path that GDAL takes for neither an option nor a connection, such as `PG:roads`.
fn argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_ambiguous = path.is_relative() && (text.starts_with('-') || text.contains(':'));
    if is_ambiguous { format!("./{text}") } else { text.into() }
}

/// Quotes a word for the shells of this system, unless it needs no quotes.
fn shell_word(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\\\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
