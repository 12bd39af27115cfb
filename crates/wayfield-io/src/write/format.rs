//! The formats that can be written, and which of them suit each kind of result.

use std::fmt;
use std::path::Path;

use strum::{Display, EnumString};

use super::paths::split_layer;
use crate::error::quoted;
use crate::{Error, Product, Result, Values, input};

/// A format that can be written. It is parsed from its extension, and displayed as that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = unknown_format)]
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
    /// A tiled, compressed GeoTIFF. It needs the cargo feature `gis`.
    #[strum(to_string = "tif", serialize = "tiff")]
    Tif,
    /// An ESRI ASCII grid.
    Asc,
    /// A picture. It needs the cargo feature `pictures`.
    Png,
    /// A layer of a GeoPackage. It needs the cargo feature `vectors`.
    Gpkg,
}

impl Format {
    /// Returns the format that a path's extension names, in any letter case. A GeoPackage may be
    /// `FILE.gpkg:LAYER`.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        input::extension(split_layer(path.as_ref()).0).parse().ok()
    }
}

fn unknown_format(extension: &str) -> Error {
    Error::invalid(format!("{} is not a format that can be written", quoted(extension)))
}

/// The kind of [`Product`] that an output will hold. It lets an output be checked before the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Distances. As polygons, they are the map's bands.
    Field,
    /// Directions, whose meaning depends on the order of the rows.
    Directions,
    /// One route or several.
    Route,
    /// A matrix.
    Matrix,
    /// Nearest sources. As polygons, they are the sources' catchments.
    Nearest,
    /// A corridor, or the mosaic of a network.
    Corridor,
    /// How many routes pass each cell.
    Density,
    /// A table of coverage.
    Coverage,
    /// A plan for many units.
    Plan,
    /// The links of a network.
    Network,
}

impl Kind {
    pub(super) fn of(product: Product) -> Self {
        match product {
            Product::Field(Values::Direction(_), _) => Self::Directions,
            Product::Field(Values::Nearest(_), _) => Self::Nearest,
            Product::Field(..) => Self::Field,
            Product::Corridor(..) | Product::Mosaic(..) => Self::Corridor,
            Product::Network(..) => Self::Network,
            Product::Density(_) => Self::Density,
            Product::Coverage(_) => Self::Coverage,
            Product::Route(_) | Product::Routes(_) => Self::Route,
            Product::Matrix(..) => Self::Matrix,
            Product::Plan(..) => Self::Plan,
        }
    }

    /// Returns the formats that can hold this kind of result.
    pub fn formats(self) -> &'static [Format] {
        use Format::*;
        match self {
            Self::Field | Self::Nearest | Self::Corridor => {
                &[Tif, Asc, Npy, Csv, Json, Txt, Png, Gpkg, GeoJson]
            }
            Self::Directions | Self::Density => &[Tif, Asc, Npy, Csv, Json, Txt, Png],
            Self::Coverage => &[Csv],
            Self::Plan => &[Csv, Json, Txt, Png],
            Self::Route => &[GeoJson, Json, Csv, Txt, Png, Gpkg, Tif],
            Self::Network => &[Gpkg, GeoJson, Json, Csv, Txt, Png],
            Self::Matrix => &[Csv, Json, Npy, Txt],
        }
    }

    /// Returns the format that a path's extension names, or else `fallback`, if it suits this kind.
    pub fn format(self, path: &Path, fallback: Option<Format>) -> Result<Format> {
        let format = Format::of_path(path).or(fallback).filter(|it| self.formats().contains(it));
        format.ok_or_else(|| self.unsuited(path.display()))
    }

    /// Returns the error for an output that cannot hold this kind of result.
    pub(super) fn unsuited(self, output: impl fmt::Display) -> Error {
        let what = match self {
            Self::Field | Self::Nearest | Self::Directions => "a field",
            Self::Corridor => "a corridor",
            Self::Density => "a density",
            Self::Coverage => "a table",
            Self::Plan => "a plan",
            Self::Network => "a network",
            Self::Route => "a route",
            Self::Matrix => "a matrix",
        };
        let formats: String = self.formats().iter().map(|format| format!(" .{format}")).collect();
        Error::invalid(format!("cannot write {what} as {output}"))
            .help(format!("use one of{formats}"))
    }
}
