//! Tells a file's format, by its content first and its extension second, and calls its reader.

use std::path::Path;

use super::raster::{Content, InputFormat, Raster, Role};
use super::text_grid::{self, TextGrid};
use super::{asc, csv_grid, lists, movingai, npy, supplied};
use crate::input::{HAS_FILES, Input, extension, missing_feature};
use crate::layer_choice::no_layers;
use crate::other_formats::Holds;
use crate::text::Text;
use crate::{Error, Options, Result};

/// The extensions of the formats that are not text.
const BINARY: [&str; 10] = ["npy", "tif", "tiff", "png", "pgm", "pbm", "ppm", "bmp", "jpg", "jpeg"];

impl Raster {
    pub fn read(path: &Path, role: Role, options: &Options) -> Result<Self> {
        match supplied::read(path, options) {
            Some(raster) => named(raster, path.display().to_string()),
            None => match options.open(path, Holds::Raster)? {
                (input, None) => Self::from_input(input, role, options),
                (input, Some(_)) => {
                    Err(not_a_grid(&input).unwrap_or_else(no_layers).in_file(&input.name))
                }
            },
        }
    }

    pub fn from_input(input: Input, role: Role, options: &Options) -> Result<Self> {
        let (name, path) = (input.name.clone(), input.path.clone());
        let (extension, options) = (input.extension(), &*options.beside(&input));
        let raster = match raster_format(&input) {
            Some(InputFormat::Npy) => npy::read(input, role, options),
            #[cfg(feature = "gis")]
            Some(InputFormat::GeoTiff) => super::geotiff::read(input, role, options),
            #[cfg(feature = "gis")]
            Some(InputFormat::Hgt) => super::hgt::read(input, options),
            #[cfg(feature = "images")]
            Some(InputFormat::Image) => super::image::read(input, role, options),
            #[cfg(not(feature = "images"))]
            Some(InputFormat::Image) => Err(missing_feature("images")),
            Some(_) => Err(missing_feature("gis")),
            None if BINARY.contains(&&*extension) => Err(wrong_signature(&extension)),
            None if let Some(refusal) = not_a_grid(&input) => Err(refusal),
            None => {
                let text = Text::decode_grid(name, input.into_bytes()?)?;
                return Self::from_text(&text, path.as_deref(), role, options);
            }
        };
        named(raster, name)
    }

    /// Reads text as the content of a file called `name`.
    #[cfg(feature = "bindings")]
    pub fn from_string(name: &str, content: String, role: Role, options: &Options) -> Result<Self> {
        let extension = extension(name.as_ref());
        let text = Text::new(name.into(), content)?;
        if BINARY.contains(&&*extension) {
            return Err(wrong_signature(&extension).in_file(name));
        }
        Self::from_text(&text, None, role, options)
    }

    pub fn from_text(
        text: &Text,
        path: Option<&Path>,
        role: Role,
        options: &Options,
    ) -> Result<Self> {
        // A ROS map holds a file's name, which must stay as it is.
        let cleaned = text.only_visible()?.filter(|_| !is_ros(text));
        let text = cleaned.as_ref().unwrap_or(text);
        let is_map = role != Role::Values;
        let drawn = |grid| Self::new(InputFormat::Text, Content::Text(grid));
        let raster = match text_grid::separator(text, is_map) {
            Some(gap) => {
                TextGrid::new(text, &text_grid::drawn_rows(text)?, Some(gap)).map(|grid| {
                    let note = format!("took {gap:?} as the gap between cells, not as a cell");
                    Self { notes: vec![note], ..drawn(grid) }
                })
            }
            None if !is_json(text) && lists::recognises(text) => lists::read(text, options),
            None => text_format(text, path).and_then(|format| match format {
                InputFormat::MovingAi => movingai::read(text, options),
                InputFormat::Asc => asc::read(text, path, options),
                InputFormat::Csv => csv_grid::read(text, path, options),
                InputFormat::Text => TextGrid::parse(text, is_map).map(drawn),
                #[cfg(feature = "images")]
                InputFormat::Ros => super::ros::read(text, path, role, options),
                _ => Err(missing_feature("images")),
            }),
        };
        named(raster, text.name.clone())
    }
}

fn wrong_signature(extension: &str) -> Error {
    Error::invalid(format!("this is not a .{extension} file: its first bytes are wrong"))
}

/// The refusal of a file that holds a table or features.
fn not_a_grid(input: &Input) -> Option<Error> {
    match HAS_FILES.then(|| input.xml_root())?.as_deref() {
        Some("kml" | "gpx") => Some(Error::invalid("this file holds features, not a grid")),
        _ if input.is_zip() => Some(
            Error::invalid("a workbook holds tables, not a grid").help("save the sheet as CSV"),
        ),
        _ => None,
    }
}

/// Adds the file's name to a raster and its notes, or to the error.
fn named(raster: Result<Raster>, name: String) -> Result<Raster> {
    let mut raster = raster.map_err(|error| error.in_file(&name))?;
    raster.notes.iter_mut().for_each(|note| *note = format!("{name}: {note}"));
    Ok(Raster { name, ..raster })
}

/// Tells the format of a raster that is not text. An SRTM tile may start with any bytes.
pub(crate) fn raster_format(input: &Input) -> Option<InputFormat> {
    if input.extension() == "hgt" { Some(InputFormat::Hgt) } else { binary_format(&input.head) }
}

/// Tells a binary format from a file's first bytes.
///
/// The tests for images are stricter than usual, since a text map may start with `BM` or `P1`.
pub(crate) fn binary_format(head: &[u8]) -> Option<InputFormat> {
    match head {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(InputFormat::Npy),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(InputFormat::GeoTiff),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => Some(InputFormat::Image),
        [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, 0, ..] => Some(InputFormat::Image),
        [b'P', b'1'..=b'6', space, rest @ ..] if space.is_ascii_whitespace() => {
            matches!(rest.trim_ascii_start(), [b'#' | b'0'..=b'9', ..])
                .then_some(InputFormat::Image)
        }
        _ => None,
    }
}

fn text_format(text: &Text, path: Option<&Path>) -> Result<InputFormat> {
    let first = text.lines().next().unwrap_or_default().trim();
    let key = first.split_once(char::is_whitespace).map_or("", |(key, _)| key);
    let refused = |why, help| Err(text.error(why).help(help));
    Ok(match &*path.map(extension).unwrap_or_default() {
        _ if is_json(text) => {
            let help = "give GeoJSON as the places to travel from or to";
            return refused("this is JSON, which holds places, not a grid", help);
        }
        _ if key.eq_ignore_ascii_case("version") => {
            let help = "run it with `wayfield scen`";
            return refused("this is a Moving AI scenario, not a grid", help);
        }
        _ if movingai::is_key(key) => InputFormat::MovingAi,
        _ if asc::is_key(key) => InputFormat::Asc,
        _ if is_ros(text) => InputFormat::Ros,
        _ if csv_grid::recognises(text) => InputFormat::Csv,
        "csv" | "tsv" | "xyz" => InputFormat::Csv,
        "asc" => InputFormat::Asc,
        "yaml" | "yml" => InputFormat::Ros,
        _ => InputFormat::Text,
    })
}

fn is_ros(text: &Text) -> bool {
    text.lines().take(64).any(|line| line.trim_start().starts_with("image:"))
}

pub(crate) fn is_json(text: &Text) -> bool {
    let rest = text.as_str().trim_start().strip_prefix('{');
    rest.is_some_and(|rest| rest.trim_start().starts_with('"') && rest.contains(':'))
}
