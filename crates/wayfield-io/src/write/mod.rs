//! Fields, routes and matrices into files, one format to a module.

mod asc;
mod atomic;
mod deflate;
mod geojson;
mod geotiff;
mod matrix;
mod npy;
mod plain;
mod routes;
mod values;

use std::fmt;
use std::io::{BufWriter, Cursor, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use wayfield::Route;

pub use atomic::Staged;
pub(crate) use values::Plane;
pub use values::Values;

use crate::error::quoted;
use crate::{Error, Map, Place, Result, picture};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Aligned numbers, or a route drawn on its map.
    Txt,
    /// Comma-separated values.
    Csv,
    /// JSON.
    Json,
    /// A GeoJSON FeatureCollection.
    GeoJson,
    /// A NumPy array.
    Npy,
    /// A tiled, compressed GeoTIFF.
    Tif,
    /// An ESRI ASCII grid.
    Asc,
    /// A picture.
    Png,
}

const EXTENSIONS: [(&str, Format); 9] = [
    ("txt", Format::Txt),
    ("csv", Format::Csv),
    ("json", Format::Json),
    ("geojson", Format::GeoJson),
    ("npy", Format::Npy),
    ("tif", Format::Tif),
    ("tiff", Format::Tif),
    ("asc", Format::Asc),
    ("png", Format::Png),
];

impl Format {
    /// The format that a path's extension names, in any letter case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        crate::input::extension(path.as_ref()).parse().ok()
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Self> {
        let known = EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension));
        known.map(|known| known.1).ok_or_else(|| {
            Error::invalid(format!("{} is not a format that can be written", quoted(extension)))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            EXTENSIONS.iter().find(|(_, format)| format == self).map_or("", |known| known.0),
        )
    }
}

/// Something to write.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Product<'a> {
    /// A value for each cell, and the places that a picture marks.
    Field(Values<'a>, &'a [Place]),
    /// One route.
    Route(Trip<'a>),
    /// Several routes, which JSON writes as a list even if there is only one.
    Routes(&'a [Trip<'a>]),
    /// Row-major costs from each of the first places to each of the second.
    Matrix(&'a [f64], &'a [Place], &'a [Place]),
}

/// What sort of [`Product`] an output will hold, for checking it before the work is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Distances, or nearest sources.
    Field,
    /// Directions, whose meaning depends on the order of the rows.
    Directions,
    /// One route or several.
    Route,
    /// A matrix.
    Matrix,
}

/// A route, or the lack of one, and the names of its ends.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Trip<'a> {
    /// None if there is no route.
    pub route: Option<&'a Route>,
    /// The name of its start.
    pub from: Option<&'a str>,
    /// The name of its goal.
    pub to: Option<&'a str>,
}

impl<'a> From<&'a Route> for Trip<'a> {
    fn from(route: &'a Route) -> Self {
        Self { route: Some(route), ..Self::default() }
    }
}

impl Product<'_> {
    fn kind(&self) -> Kind {
        match self {
            Self::Field(Values::Direction(_), _) => Kind::Directions,
            Self::Field(..) => Kind::Field,
            Self::Route(_) | Self::Routes(_) => Kind::Route,
            Self::Matrix(..) => Kind::Matrix,
        }
    }
}

impl Kind {
    /// The formats that can hold it.
    pub fn formats(self) -> &'static [Format] {
        use Format::*;
        match self {
            Self::Field | Self::Directions => &[Tif, Asc, Npy, Csv, Json, Txt, Png],
            Self::Route => &[GeoJson, Json, Csv, Txt, Png],
            Self::Matrix => &[Csv, Json, Npy, Txt],
        }
    }

    /// The format for a path: the one that its extension names, or else `fallback`.
    pub fn format(self, path: &Path, fallback: Option<Format>) -> Result<Format> {
        let format =
            Format::of_path(path).or(fallback).filter(|format| self.formats().contains(format));
        format.ok_or_else(|| self.unsuited(&path.display().to_string()))
    }

    fn unsuited(self, output: &str) -> Error {
        let what = match self {
            Self::Field | Self::Directions => "a field",
            Self::Route => "a route",
            Self::Matrix => "a matrix",
        };
        let formats: Vec<String> =
            self.formats().iter().map(|format| format!(".{format}")).collect();
        Error::invalid(format!("cannot write {what} as {output}"))
            .help(format!("use one of {}", formats.join(" ")))
    }
}

impl Map<'_> {
    /// Writes a file, in the format that its extension names. If this fails or is interrupted, any
    /// file that was there stays as it was.
    pub fn save(&self, path: impl AsRef<Path>, product: Product) -> Result<()> {
        let path = path.as_ref();
        self.stage(path, product.kind().format(path, None)?, product)?.commit()
    }

    /// Writes all of a file, but leaves putting it in place to [`Staged::commit`].
    pub fn stage(&self, path: &Path, format: Format, product: Product) -> Result<Staged> {
        self.check_format(product.kind(), format)?;
        let prj = self.prj(path, format)?;
        let mut staged = Staged::default();
        staged.add(path, |file| match (product, format) {
            (Product::Field(values, _), Format::Tif) if file.metadata()?.is_file() => {
                geotiff::write(&Plane::new(self, values)?, file)
            }
            _ => self.write(format, product, file),
        })?;
        if let Some((path, wkt)) = prj {
            staged.add(&path, |mut file| Ok(writeln!(file, "{wkt}")?))?;
        }
        Ok(staged)
    }

    /// Every file that [`Self::stage`] would write for `path`: an `.asc` grid may have a `.prj`.
    pub fn output_files(&self, path: &Path, format: Format) -> Result<Vec<PathBuf>> {
        let prj = self.prj(path, format)?.map(|(path, _)| path);
        Ok([path.into()].into_iter().chain(prj).collect())
    }

    fn prj(&self, path: &Path, format: Format) -> Result<Option<(PathBuf, String)>> {
        let is_asc = format == Format::Asc && Format::of_path(path) == Some(format);
        if is_asc { asc::prj(self, path) } else { Ok(None) }
    }

    /// Writes to anything, such as standard output or a `Vec<u8>`.
    pub fn write(&self, format: Format, product: Product, out: impl Write) -> Result<()> {
        self.check_format(product.kind(), format)?;
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match product {
            Product::Field(values, places) => {
                field(&Plane::new(self, values)?, places, format, &mut out)
            }
            Product::Route(trip) => routes::write(self, &[trip], false, format, &mut out),
            Product::Routes(trips) => routes::write(self, trips, true, format, &mut out),
            Product::Matrix(costs, from, to) => matrix::write(costs, from, to, format, &mut out),
        }?;
        Ok(out.flush()?)
    }

    /// Refuses a format that cannot hold this kind of product, or this map's coordinates.
    pub fn check_format(&self, kind: Kind, format: Format) -> Result<()> {
        match (format, self.coordinates()) {
            _ if !kind.formats().contains(&format) => Err(kind.unsuited(&format!(".{format}"))),
            (Format::Asc, Some(coordinates)) => asc::check(coordinates, kind),
            (Format::Tif, Some(coordinates)) => {
                crate::coordinates::geokeys::tags(coordinates).map(drop)
            }
            _ => Ok(()),
        }
    }
}

fn field(plane: &Plane, places: &[Place], format: Format, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Txt => plain::aligned(plane, out),
        Format::Csv => plain::csv(plane, out),
        Format::Json | Format::GeoJson => plain::json(plane, out),
        Format::Npy => npy::field(plane, out),
        Format::Asc => asc::write(plane, out),
        Format::Png => picture::field(plane, places, out),
        Format::Tif => {
            // A TIFF's header is written last, and a stream cannot go back to it.
            let mut file = Cursor::new(Vec::new());
            geotiff::write(plane, &mut file)?;
            Ok(out.write_all(file.get_ref())?)
        }
    }
}

/// A user's text as one CSV field, which no spreadsheet will run as a formula.
fn csv_text(text: &str) -> String {
    let text = crate::printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && crate::number::finite(&text).is_none();
    let text = if is_formula { format!("'{text}") } else { text };
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// A user's text as a JSON string, with every control character escaped.
fn json_text(text: Option<&str>) -> String {
    let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.into() };
    serde_json::Value::from(text).to_string().chars().map(escaped).collect()
}

/// A number for JSON, which has no infinity.
fn json_number(value: f64) -> String {
    if value.is_finite() { crate::number::exact(value) } else { "null".into() }
}

fn json_list(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(separator))
}
