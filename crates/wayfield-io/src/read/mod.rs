//! Reads files into rasters, with one module for each format.

mod asc;
mod csv_grid;
mod csv_headings;
mod csv_line;
mod detect;
#[cfg(feature = "gis")]
mod geotiff;
#[cfg(feature = "gis")]
mod hgt;
#[cfg(feature = "images")]
mod image;
mod info;
mod lists;
mod movingai;
mod npy;
mod numbers;
mod quotes;
mod raster;
#[cfg(feature = "images")]
mod ros;
mod scenario;
mod sidecars;
mod supplied;
pub(crate) mod table;
mod table_file;
mod text_grid;
#[cfg(feature = "gis")]
mod tiff;
mod xyz;

pub(crate) use detect::{binary_format, is_json, raster_format};
pub use info::Info;
pub(crate) use npy::{NpyDict, not_real};
pub(crate) use numbers::{Number, Numbers, cells, open_cells, with_number_type};
pub(crate) use raster::{Content, InputFormat, Raster, Role, check_band, check_claim};
pub use scenario::{Patch, Query, Scenario};
pub use text_grid::TextGrid;
