//! Summarises a file of any kind: a raster, features, or a workbook.

use std::path::Path;

use crate::error::Result;
use crate::options::Options;
use crate::other_formats::Holds;
use crate::read::{Info, Raster, Role};
use crate::vector::{self, VectorInfo};

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Contents {
    /// A grid.
    Raster(Box<Info>),
    /// One layer of features.
    Vector(VectorInfo),
    /// Sheets, layers or files, of which `FILE:NAME` picks one.
    Parts {
        /// `xlsx`, `ods`, `zip`, `geopackage` or `gpx`.
        format: &'static str,
        /// `sheets`, `layers` or `files`.
        kind: &'static str,
        /// Their names.
        names: Vec<String>,
    },
}

impl Contents {
    /// Reads `FILE` or `FILE:NAME`, with the options that [`Info::read`] takes.
    pub fn read(source: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let parts = |format, kind, error: crate::Error| match error.choices() {
            [] => Err(error),
            names => Ok(Self::Parts { format, kind, names: names.to_vec() }),
        };
        let (input, layer) = match options.open(source.as_ref(), Holds::Either) {
            Ok(opened) => opened,
            Err(error) => return parts("zip", "files", error),
        };
        #[cfg(feature = "workbooks")]
        if input.is_zip() {
            let book = crate::workbook::Workbook::read(input, layer)?;
            let names = book.sheets.into_iter().map(|sheet| sheet.0).collect();
            return Ok(Self::Parts { format: book.format, kind: "sheets", names });
        }
        if layer.is_none() && !vector::is_vector(&input) {
            let raster = Raster::from_input(input, Role::Open, options)?;
            return Ok(Self::Raster(Box::new(Info::of(raster, options)?)));
        }
        let format = vector::format_name(&input);
        match vector::from_input(input, layer, None, options) {
            Ok(features) => Ok(Self::Vector(VectorInfo::of(format, features)?)),
            Err(error) => parts(format, "layers", error),
        }
    }
}
