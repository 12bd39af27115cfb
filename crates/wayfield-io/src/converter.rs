//! The hook by which a language binding has GDAL read the formats that this crate does not.

use std::path::{Path, PathBuf};

use crate::error::Result;

/// Returns `None` if GDAL is not installed, or if it cannot read a file that is not `is_named`.
pub type Converter = fn(&Conversion) -> Result<Option<Converted>>;

/// A file to convert.
#[cfg_attr(not(feature = "bindings"), allow(dead_code))]
pub struct Conversion<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// The layer or the subdataset that the user chose.
    pub layer: Option<&'a str>,
    /// Whether a raster is wanted, and not features.
    pub is_raster: bool,
    /// Whether it is known to be of a format of GDAL's.
    pub is_named: bool,
    /// The most cells that a raster may have.
    pub max_cells: u64,
}

/// The same data, in a format that this crate reads.
pub struct Converted {
    /// A GeoTIFF or a GeoPackage.
    pub bytes: Vec<u8>,
    /// The files and the layers of GeoPackages that were read, which no output may replace.
    pub files: Vec<(PathBuf, Option<String>)>,
}
