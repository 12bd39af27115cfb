//! Writes fields, routes and matrices. This module picks the writer, and each format has its own.

mod asc;
mod atomic;
#[cfg(feature = "gis")]
mod deflate;
mod format;
mod geojson;
#[cfg(feature = "gis")]
mod geotiff;
mod json;
mod matrix;
mod npy;
mod plain;
mod routes;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub use self::atomic::Staged;
pub use self::format::{Format, Kind};
use crate::input::missing_feature;
use crate::product::OutputRaster;
use crate::{Coordinates, Error, Map, Place, Product, Result, Trip, Values};

impl Map<'_> {
    /// Writes a file, in the format that its extension names. If this fails or is interrupted, any
    /// file that was there stays as it was.
    pub fn save(&self, path: impl AsRef<Path>, product: Product) -> Result<()> {
        let path = path.as_ref();
        self.stage(path, Kind::of(product).format(path, None)?, product)?.commit()
    }

    /// Writes all of a file, but leaves putting it in place to [`Staged::commit`].
    pub fn stage(&self, path: &Path, format: Format, product: Product) -> Result<Staged> {
        self.check_format(Kind::of(product), format)?;
        let prj = asc::prj(self, path, format)?;
        let mut staged = Staged::default();
        staged.add(path, |file| match (product, format) {
            #[cfg(feature = "gis")]
            (Product::Field(values, _), Format::Tif) if file.metadata()?.is_file() => {
                geotiff::write(&OutputRaster::new(self, values)?, file)
            }
            _ => self.write(format, product, file),
        })?;
        if let Some((path, wkt)) = prj {
            staged.add(&path, |mut file| Ok(writeln!(file, "{wkt}")?))?;
        }
        Ok(staged)
    }

    /// Lists the files that [`Self::stage`] would write for `path`. An `.asc` grid may have a `.prj`.
    pub fn output_files(&self, path: &Path, format: Format) -> Result<Vec<PathBuf>> {
        let prj = asc::prj(self, path, format)?.map(|(path, _)| path);
        Ok([path.into()].into_iter().chain(prj).collect())
    }

    /// Returns what the user should know before a file is written: that it cannot keep the map's
    /// reference system, or that a file beside it will change how it is read.
    pub fn output_notes(&self, path: &Path, format: Format) -> Vec<String> {
        let (name, mut notes) = (path.display(), Vec::new());
        let crs = self.coordinates().and_then(Coordinates::reference_system);
        if let Some(crs) = crs.filter(|crs| format == Format::Asc && crs.wkt().is_none()) {
            notes.push(format!(
                "{name} cannot keep the reference system {}; a .tif does",
                crs.name()
            ));
        }
        let beside = ["aux.xml", "msk"].map(|suffix| path.with_added_extension(suffix));
        for old in
            beside.iter().filter(|old| matches!(format, Format::Asc | Format::Tif) && old.exists())
        {
            notes.push(format!(
                "{} is left from before, and will be read with {name}",
                old.display()
            ));
        }
        notes
    }

    /// Writes to any stream, such as standard output or a `Vec<u8>`.
    pub fn write(&self, format: Format, product: Product, out: impl Write) -> Result<()> {
        self.check_format(Kind::of(product), format)?;
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        match product {
            Product::Field(values, places) => write_field(self, values, places, format, out),
            Product::Route(trip) => write_routes(self, &[trip], false, format, out),
            Product::Routes(trips) => write_routes(self, trips, true, format, out),
            Product::Matrix(costs, from, to) => matrix::write(costs, from, to, format, out),
        }?;
        Ok(out.flush()?)
    }

    /// Refuses a format that cannot hold this kind of product, or this map's coordinates.
    pub fn check_format(&self, kind: Kind, format: Format) -> Result<()> {
        match (format, self.coordinates()) {
            _ if !kind.formats().contains(&format) => Err(kind.unsuited(format!(".{format}"))),
            (Format::Png, _) if cfg!(not(feature = "pictures")) => Err(missing_feature("pictures")),
            (Format::Tif, _) if cfg!(not(feature = "gis")) => Err(missing_feature("gis")),
            (Format::Asc, Some(coordinates)) => asc::check(coordinates, kind),
            #[cfg(feature = "gis")]
            (Format::Tif, Some(placed)) => crate::coordinates::geokeys::tags(placed).map(drop),
            _ => Ok(()),
        }
    }
}

fn write_field(
    map: &Map,
    values: Values,
    places: &[Place],
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let raster = &OutputRaster::new(map, values)?;
    match format {
        Format::Csv => plain::csv(raster, out),
        Format::Json => plain::json(raster, out),
        Format::Npy => npy::field(raster, out),
        Format::Asc => asc::write(raster, out),
        #[cfg(feature = "pictures")]
        Format::Png => crate::picture::field(raster, places, out),
        #[cfg(feature = "gis")]
        Format::Tif => geotiff::write_to_stream(raster, out),
        _ => plain::aligned(raster, out),
    }
}

/// Writes routes. With `as_list`, JSON and text have the form for several, even if there is one.
fn write_routes(
    map: &Map,
    trips: &[Trip],
    as_list: bool,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let shape = map.grid().shape();
    let mut cells = trips.iter().flat_map(Trip::cells);
    if cells.any(|cell| cell.row >= shape.rows || cell.col >= shape.cols) {
        return Err(Error::invalid("the route is not on this map"));
    }
    match format {
        Format::GeoJson => geojson::write(map, trips, out),
        #[cfg(feature = "pictures")]
        Format::Png => crate::picture::routes(map, trips, out),
        Format::Csv => routes::csv(map, trips, out),
        Format::Json => routes::json(map, trips, as_list, out),
        _ => routes::text(map, trips, as_list, out),
    }
}
