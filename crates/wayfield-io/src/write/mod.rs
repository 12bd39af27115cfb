//! Writes fields, routes and matrices. This module picks the writer, and each format has its own.

mod asc;
mod atomic;
mod coverage;
#[cfg(feature = "gis")]
mod deflate;
mod destination;
#[cfg(feature = "vectors")]
mod features;
mod format;
mod geojson;
#[cfg(feature = "vectors")]
mod geopackage;
#[cfg(feature = "gis")]
mod geotiff;
mod json;
mod layer_name;
mod matrix;
mod network;
mod npy;
mod paths;
mod plain;
mod plan;
mod routes;
mod sidecars;
mod staged;

use std::io::{BufWriter, Write};
use std::path::Path;

use self::destination::Destination;
pub use self::format::{Format, Kind};
use self::layer_name::LayerName;
pub(crate) use self::matrix::write as write_matrix;
pub(crate) use self::npy::npy_header;
pub(crate) use self::paths::is_same_file;
pub use self::staged::Staged;
use crate::input::missing_feature;
use crate::message::message;
use crate::product::OutputRaster;
use crate::study::{Positions, polygons};
use crate::{Coordinates, Map, Place, Product, Result, Trip};

impl Map<'_> {
    /// Writes a file, in the format that its extension names. If this fails or is interrupted, any
    /// file that was there stays as it was.
    ///
    /// A GeoPackage keeps its other layers, and `FILE.gpkg:LAYER` names ours. A raster's old sidecars
    /// are removed. A file or a layer that this map has read is refused.
    pub fn save(&self, path: impl AsRef<Path>, product: Product) -> Result<()> {
        let path = path.as_ref();
        self.options.progress.written(0, 1)?;
        let staged = self.stage(path, Kind::of(product).format(path, None)?, product)?;
        staged.commit_with(&self.options.progress)
    }

    /// Writes all of a file, but leaves putting it in place to [`Staged::commit`].
    pub fn stage(&self, path: &Path, format: Format, product: Product) -> Result<Staged> {
        let destination = Destination::new(self, path, Kind::of(product), format)?;
        let mut staged = Staged::default();
        #[cfg(feature = "vectors")]
        if let Some(name) = destination.layer {
            staged.add_layers(destination.file, vec![layer(self, name, product)?]);
            return Ok(staged);
        }
        staged.add(path, |file| {
            #[cfg(feature = "gis")]
            if format == Format::Tif
                && file.metadata()?.is_file()
                && let Some((raster, _)) = OutputRaster::of(self, product)?
            {
                return geotiff::write(&raster, file);
            }
            self.write(format, product, file)
        })?;
        for (path, text) in destination.sidecars.written {
            staged.add(&path, |mut file| Ok(file.write_all(text.as_bytes())?))?;
        }
        staged.stale = destination.sidecars.stale;
        Ok(staged)
    }

    /// Returns what the user should know before a file is written: that it cannot keep the map's
    /// reference system.
    pub fn output_notes(&self, path: &Path, format: Format) -> Vec<String> {
        let crs = self.coordinates().and_then(Coordinates::reference_system);
        let lost = crs.filter(|crs| format == Format::Asc && crs.wkt().is_none());
        Vec::from_iter(lost.map(|crs| {
            format!(
                "{} cannot keep the reference system {}; a .tif does",
                path.display(),
                crs.name()
            )
        }))
    }

    /// Writes to any stream, such as standard output or a `Vec<u8>`.
    pub fn write(&self, format: Format, product: Product, out: impl Write) -> Result<()> {
        self.check_format(Kind::of(product), format)?;
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        match product {
            #[cfg(feature = "vectors")]
            _ if format == Format::Gpkg => {
                let layer = layer(self, LayerName::new(None, Kind::of(product))?, product)?;
                geopackage::write(&[layer], &self.options.progress, &mut *out)
            }
            Product::Network(links, places) => network::write(self, links, places, format, out),
            Product::Density(trips) => write_density(self, trips, format, out),
            Product::Coverage(table) => coverage::csv(table, out),
            Product::Plan(plan, names) => plan::write(self, plan, names, format, out),
            Product::Route(trip) => write_routes(self, &[trip], false, format, out),
            Product::Routes(trips) => write_routes(self, trips, true, format, out),
            Product::Matrix(costs, from, to) => {
                matrix::write(costs, self.output_unit_size(), [from, to], format, out)
            }
            Product::Field(..) | Product::Corridor(..) | Product::Mosaic(..) => {
                match OutputRaster::of(self, product)? {
                    Some((raster, places)) => write_raster(&raster, places, format, out),
                    None => Err(Kind::of(product).unsuited(format!(".{format}"))),
                }
            }
        }?;
        Ok(out.flush()?)
    }

    /// Refuses a format that cannot hold this kind of product, or this map's coordinates.
    pub fn check_format(&self, kind: Kind, format: Format) -> Result<()> {
        match (format, self.coordinates()) {
            _ if !kind.formats().contains(&format) => Err(kind.unsuited(format!(".{format}"))),
            (Format::Png, _) if cfg!(not(feature = "pictures")) => Err(missing_feature("pictures")),
            (Format::Tif, _) if cfg!(not(feature = "gis")) => Err(missing_feature("gis")),
            (Format::Gpkg, _) if cfg!(not(feature = "vectors")) => Err(missing_feature("vectors")),
            (Format::Gpkg | Format::GeoJson, _) if self.presentation.bands.is_empty() => match kind
            {
                Kind::Field => {
                    Err(kind.unsuited(format!(".{format} without bands")).help(message!(
                        "for polygons, add ",
                        [bands],
                        "; for distances, write a raster such as .tif"
                    )))
                }
                Kind::Corridor if self.output().within.is_none() => Err(kind
                    .unsuited(format!(".{format} without a margin"))
                    .help(message!("add ", [within], ", the longest detour to outline"))),
                _ => Ok(()),
            },
            (Format::Asc, Some(coordinates)) => asc::check(coordinates, kind),
            #[cfg(feature = "gis")]
            (Format::Tif, Some(placed)) => crate::coordinates::geokeys::tags(placed).map(drop),
            _ => Ok(()),
        }
    }
}

/// Makes a product into a layer of a GeoPackage.
#[cfg(feature = "vectors")]
fn layer(map: &Map, name: LayerName, product: Product) -> Result<geopackage::Layer> {
    let of_routes = |trips: &[Trip]| map.with_lines(trips, |it| features::of_routes(map, it));
    let features = match product {
        _ if let Some((raster, places)) = OutputRaster::of(map, product)? => {
            polygons(&raster, places, Positions::Own)
        }
        Product::Network(network, places) => {
            map.with_links_of(network, places, |links| features::of_routes(map, links))
        }
        Product::Route(trip) => of_routes(&[trip]),
        Product::Routes(trips) => of_routes(trips),
        _ => Err(Kind::of(product).unsuited(".gpkg")),
    };
    geopackage::Layer::new(map, name, features?)
}

fn write_raster(
    raster: &OutputRaster,
    places: &[Place],
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    match format {
        Format::Csv => plain::csv(raster, out),
        Format::Json => plain::json(raster, out),
        Format::Npy => npy::field(raster, out),
        Format::Asc => asc::write(raster, out),
        Format::GeoJson => {
            geojson::polygons(raster.map, &polygons(raster, places, Positions::LonLat)?, out)
        }
        #[cfg(feature = "pictures")]
        Format::Png => crate::picture::field(raster, places, out),
        #[cfg(feature = "gis")]
        Format::Tif => geotiff::write_to_stream(raster, out),
        _ => plain::aligned(raster, out),
    }
}

/// Writes how many routes pass each cell. A picture marks their ends.
fn write_density(map: &Map, trips: &[Trip], format: Format, out: &mut dyn Write) -> Result<()> {
    let counts = map.density(trips)?;
    let places = match format {
        #[cfg(feature = "pictures")]
        Format::Png => crate::picture::ends_of_routes(trips)?,
        _ => Vec::new(),
    };
    write_raster(&OutputRaster::of_density(map, &counts)?, &places, format, out)
}

/// Writes routes. With `as_list`, JSON and text have the form for several, even if there is one.
fn write_routes(
    map: &Map,
    trips: &[Trip],
    as_list: bool,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    map.with_lines(trips, |trips| match format {
        Format::GeoJson => geojson::routes(map, trips, out),
        #[cfg(feature = "pictures")]
        Format::Png => crate::picture::routes(map, trips, out),
        Format::Tif => write_density(map, trips, format, out),
        Format::Csv => routes::csv(map, trips, out),
        Format::Json => routes::json(map, trips, as_list, out),
        _ => routes::text(map, trips, as_list, out),
    })
}
