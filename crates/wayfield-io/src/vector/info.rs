//! Summarises a layer of features.

use super::clip;
use super::features::{Features, Part, parts};
use crate::error::Result;

/// A summary of one layer of features.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VectorInfo {
    /// `geopackage`, `shapefile`, `geojson`, `kml`, `gpx` or `csv`.
    pub format: &'static str,
    /// How many features it has.
    pub features: usize,
    /// How many single points, lines and polygons they are made of.
    pub parts: [usize; 3],
    /// The reference system that it states.
    pub crs: Option<String>,
    /// The least x and y, and the greatest, unless it has no position.
    pub bounds: Option<[f64; 4]>,
    /// The names of its attributes.
    pub columns: Vec<String>,
    /// The folders of a KML file, of which `FILE:NAME` picks one.
    pub folders: Vec<String>,
    /// What was assumed in reading it.
    pub notes: Vec<String>,
}

impl VectorInfo {
    pub(crate) fn of(format: &'static str, features: Features) -> Result<Self> {
        let Features { crs, columns, rows, notes, folders, .. } = features;
        let (mut counts, mut bounds) = ([0; 3], clip::bounds([]));
        for geometry in rows.iter().flat_map(|row| &row.geometry) {
            parts(geometry, &mut |part| {
                counts[match part {
                    Part::Point(_) => 0,
                    Part::Line(_) => 1,
                    Part::Polygon(_) => 2,
                }] += 1;
                bounds = clip::widened(bounds, part.outline().iter().copied());
                Ok(())
            })?;
        }
        let (features, bounds) = (rows.len(), Some(bounds).filter(|it| it[0] <= it[2]));
        Ok(Self { format, features, parts: counts, crs, bounds, columns, folders, notes })
    }
}
