//! Reads files into [`wayfield`] grids, and writes fields and routes to files.
//!
//! A [`Map`] is a grid with its [`Coordinates`]. It finds the cells of a [`Place`], and saves a
//! [`Product`] in the format that a file's extension names.
//!
//! ```
//! use wayfield_io::{Map, Options, Product, Values};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (dungeon, picture) = (folder.path().join("dungeon.txt"), folder.path().join("field.png"));
//! # std::fs::write(&dungeon, "S.#\n...\n")?;
//! let mut options = Options::default();
//! options.map = Some(dungeon);
//! let map = Map::read(&options)?;
//! let places = map.places("S")?.found;
//! let field = map.grid().field_from(places.iter().map(|place| place.source())).solve()?;
//! assert_eq!(field.distances()[5], 3.0);
//! map.save(picture, Product::Field(Values::Distance(field.distances()), &places))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cargo features
//!
//! All are on by default. Text maps, Moving AI, CSV, `.npy`, `.asc` and GeoJSON need none of them.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `archives` | files inside a `.zip` |
//! | `gis` | GeoTIFF, SRTM, and reference systems: longitudes, latitudes and true lengths |
//! | `images` | reading PNG, PGM, BMP and JPEG, and ROS maps |
//! | `kml-gpx` | KML, KMZ and GPX |
//! | `pictures` | writing PNG pictures |
//! | `vectors` | GeoPackage and Shapefile; it builds SQLite, and so needs a C compiler |
//! | `volumes` | files of three dimensions: `.npy`, `.3dmap` and NIfTI |
//! | `workbooks` | tables in `.xlsx` and `.ods` |

// Some helpers serve only the optional formats.
#![cfg_attr(
    not(all(
        feature = "gis",
        feature = "images",
        feature = "kml-gpx",
        feature = "pictures",
        feature = "vectors",
        feature = "volumes",
        feature = "workbooks"
    )),
    allow(unused)
)]

#[cfg(feature = "archives")]
mod archive;
mod contents;
mod converter;
mod coordinates;
mod encoding;
mod error;
mod heading;
mod input;
mod input_log;
mod layer_choice;
mod map;
mod memory;
mod message;
mod number;
mod number_or_file;
mod options;
mod other_formats;
mod output_options;
mod parallel;
#[cfg(feature = "pictures")]
mod picture;
mod places;
mod product;
mod progress;
mod read;
mod sheet_cells;
mod source;
mod study;
mod system;
mod text;
mod unit;
mod vector;
#[cfg(feature = "volumes")]
mod volume;
#[cfg(feature = "workbooks")]
mod workbook;
mod write;
#[cfg(any(feature = "kml-gpx", feature = "workbooks"))]
mod xml;

pub use contents::Contents;
pub use coordinates::{Coordinates, Seam};
pub use encoding::Encoding;
pub use error::{Error, ErrorKind, Result, printable};
pub use input::Files;
pub use map::Map;
#[cfg(feature = "bindings")]
pub use map::bindings;
pub use number::{rounded, with_unit};
pub use number_or_file::NumberOrFile;
pub use options::{Options, Unknown};
pub use output_options::{Margin, OutputOptions};
pub use places::{Place, Places, Units};
pub use product::{Product, Trip, Values};
pub use progress::Progress;
pub use read::{Info, Patch, Query, Scenario, TextGrid};
pub use study::{Census, Coverage, CoverageRow, Reach};
pub use unit::{Amount, Unit};
pub use vector::{Attribute, VectorInfo};
#[cfg(feature = "volumes")]
pub use volume::{
    VolumeFormat, VolumeInfo, VolumeMap, VolumeOptions, VolumePlace, VolumeProduct, VolumeQuery,
    VolumeScenario, is_volume,
};
pub use wayfield_request::{GivenRules, Hint, Message, RuleValue, Walking, Wording, first_few};
pub use write::{Format, Kind, Staged};
