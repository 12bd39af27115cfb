//! Opens a raster or features that are named as `FILE` or `FILE:LAYER`. It takes them out of an
//! archive, and has a format that is not ours converted, or else names it.

use std::borrow::Cow;
use std::path::Path;

use crate::converter::Conversion;
use crate::error::{Error, Result};
use crate::input::{HAS_FILES, Input};
use crate::options::{MAX_CELLS, Options};
use crate::other_formats::{Holds, OtherFormat};
use crate::read::raster_format;
use crate::vector;

/// The files that are looked for in an archive.
const VECTORS: [&str; 5] = ["shp", "gpkg", "geojson", "kml", "gpx"];
const RASTERS: [&str; 4] = ["hgt", "tif", "tiff", "asc"];

impl Options {
    /// Returns the file, and the layer or the sheet that is left to choose in it.
    pub(crate) fn open<'s>(
        &self,
        source: &'s Path,
        wanted: Holds,
    ) -> Result<(Input, Option<&'s str>)> {
        if !HAS_FILES {
            return Ok((self.files.open(source)?, None));
        }
        let (path, layer) = self.files.split(source);
        let name = path.display().to_string();
        let (input, format) = match self.files.open(path) {
            Ok(input) if input.is_zip() => {
                return unzipped(input, layer, wanted).map_err(|error| error.in_file(&name));
            }
            Ok(input) if is_ours(&input, wanted) => return Ok((input, layer)),
            Ok(input) => {
                let format = OtherFormat::of(&input);
                (Ok(input), format)
            }
            Err(error) => {
                (Err(error), path.is_dir().then(|| OtherFormat::of_folder(path)).flatten())
            }
        };
        let is_unknown = input.as_ref().is_ok_and(Input::is_binary);
        let converted =
            (format.is_some() || is_unknown).then(|| self.converted(path, layer, format, wanted));
        match converted.transpose().map_err(|error| error.in_file(&name))?.flatten() {
            Some(converted) => Ok((converted, None)),
            None => Ok((input?, layer)),
        }
    }

    /// The options under which the files that go with `input` are found.
    pub(crate) fn beside(&self, input: &Input) -> Cow<'_, Self> {
        match input.unpacked.clone().filter(|_| cfg!(feature = "archives")) {
            Some(files) => Cow::Owned(Self { files, ..self.clone() }),
            None => Cow::Borrowed(self),
        }
    }

    /// Has the binding convert a file. If it cannot, a `format` that is known is refused by name.
    fn converted(
        &self,
        path: &Path,
        layer: Option<&str>,
        format: Option<&OtherFormat>,
        wanted: Holds,
    ) -> Result<Option<Input>> {
        let holds = format.map_or(Holds::Either, |format| format.holds);
        let are_rasters: &[bool] = match (holds, wanted) {
            (Holds::Raster, Holds::Vector) => {
                return Err(Error::invalid("this is a raster, but features are needed"));
            }
            (Holds::Vector, Holds::Raster) => {
                return Err(Error::invalid("this holds features, but a raster is needed"));
            }
            (Holds::Raster, _) | (_, Holds::Raster) => &[true],
            (Holds::Vector, _) | (_, Holds::Vector) => &[false],
            _ => &[false, true],
        };
        // A pipe cannot be read again.
        let converter = self.converter.filter(|_| path.is_file() || path.is_dir());
        let (is_named, max_cells) = (format.is_some(), self.max_cells.unwrap_or(MAX_CELLS));
        for &is_raster in are_rasters {
            let conversion = Conversion { path, layer, is_raster, is_named, max_cells };
            if let Some(Some(converted)) = converter.map(|it| it(&conversion)).transpose()? {
                for (file, layer) in &converted.files {
                    self.files.log.add(file, layer.as_deref());
                }
                let layer = layer.map_or(String::new(), |layer| format!(":{layer}"));
                return Ok(Some(Input::of_bytes(
                    format!("{}{layer}", path.display()),
                    converted.bytes,
                )));
            }
        }
        format.map_or(Ok(None), |it| {
            Err(it.refusal(path, layer, are_rasters[0], converter.is_some()))
        })
    }
}

/// Tells whether a file is surely of a binary format that is read here. Rasters in GeoPackages are not.
fn is_ours(input: &Input, wanted: Holds) -> bool {
    raster_format(input).is_some() || (wanted != Holds::Raster && vector::has_signature(input))
}

/// Takes a file out of an archive. A workbook stays whole.
#[cfg(feature = "archives")]
fn unzipped(input: Input, layer: Option<&str>, wanted: Holds) -> Result<(Input, Option<&str>)> {
    let (name, path) = (input.name.clone(), input.path.clone());
    let bytes = input.into_bytes()?;
    let mut archive = crate::archive::Archive::new(&bytes)?;
    if archive.is_office_document() {
        return Ok((Input { path, ..Input::of_bytes(name, bytes) }, layer));
    }
    let extensions = match wanted {
        Holds::Raster => RASTERS.to_vec(),
        Holds::Vector => VECTORS.to_vec(),
        Holds::Either => [&VECTORS[..], &RASTERS].concat(),
    };
    archive.open(&name, &extensions, layer)
}

#[cfg(not(feature = "archives"))]
fn unzipped(_: Input, _: Option<&str>, _: Holds) -> Result<(Input, Option<&str>)> {
    Err(crate::input::missing_feature("archives"))
}
