//! How long a step is on the ground, and whether a grid goes round the globe.

use wayfield::{Cell, Shape, Spacing};

use super::crs::Crs;
use super::georeference::Coordinates;
use super::units::{Unit, WGS84};
use crate::error::{Error, Result};
use crate::message::message;

impl Coordinates {
    /// The cell size of a grid with so many rows: in metres if [`Self::in_metres`], and otherwise
    /// in the transform's units. Degrees and Web Mercator give each row its true lengths.
    pub fn spacing(&self, rows: usize) -> Result<Spacing> {
        let [a, b, _, d, e, _] = self.transform();
        let (height, width) = (b.hypot(e), a.hypot(d));
        let unit = self.unit();
        let is_aligned = match unit {
            Unit::Angle(_) | Unit::WebMercator => b == 0.0 && d == 0.0,
            _ => (a * b + d * e).abs() <= 1e-9 * height * width,
        };
        if !is_aligned {
            let error =
                Error::invalid("the raster is sheared or turned, so its cells have no one size");
            return Err(
                error.help(message!("warp it north-up, or give the cell size with ", [spacing]))
            );
        }
        let y = |row| self.xy(Cell::new(row, 0)).1;
        let axes = self.reference_system().map_or(WGS84, Crs::axes);
        let angles = |row, degrees: f64| {
            let (latitude, height, width) = (y(row) * degrees, height * degrees, width * degrees);
            // A transform's rounding can put a row that lies on the pole just beside it.
            let beyond_pole = latitude.abs() - 90.0;
            if beyond_pole > 1e-3 * height {
                let error = Error::invalid(format!(
                    "the raster is in degrees, but row {row} lies at latitude {latitude}"
                ));
                return Err(error.help(message!(
                    "correct its reference system, or give the cell size with ",
                    [spacing]
                )));
            }
            let (north, east) = radii(axes, latitude.to_radians());
            Ok((
                north * height.to_radians(),
                if beyond_pole > -1e-3 * height { 0.0 } else { east * width.to_radians() },
            ))
        };
        let mercator = |row| {
            let latitude = (y(row) / WGS84.0).sinh().atan();
            let (north, east) = radii(WGS84, latitude);
            (north * latitude.cos() * height / WGS84.0, east * width / WGS84.0)
        };
        // Sizes that differ only by rounding are square, which lets routes take the fastest search.
        let plain = |metres: f64| match (height / width - 1.0).abs() < 1e-12 {
            true => Spacing::square(width * metres),
            false => Spacing::new(height * metres, width * metres),
        };
        Ok(match unit {
            Unit::Angle(degrees) => Spacing::by_row(
                (0..rows).map(|row| angles(row, degrees)).collect::<Result<Vec<_>>>()?,
            ),
            Unit::WebMercator => Spacing::by_row((0..rows).map(mercator).collect::<Vec<_>>()),
            Unit::Length(metres) => plain(metres),
            Unit::Unknown => plain(1.0),
        })
    }

    /// Whether the reference system tells how long its unit is.
    pub fn in_metres(&self) -> bool {
        self.unit() != Unit::Unknown
    }

    /// Whether so many columns go exactly once round the globe, so that the grid wraps in x.
    ///
    /// If this holds for one column fewer than a raster has, its last column repeats its first.
    pub fn spans_globe(&self, cols: usize) -> bool {
        let width = self.transform()[0].abs();
        self.period().is_some_and(|circle| (width * cols as f64 - circle).abs() < 0.05 * width)
    }

    /// The unit of heights in metres, if the reference system has a vertical part.
    pub fn height_unit(&self) -> Option<f64> {
        self.reference_system()?.height_unit
    }

    /// Whether the datum has no known shift to WGS 84 at the grid's corners, edges or centre.
    pub(crate) fn lacks_datum_shift(&self, shape: Shape) -> bool {
        let thirds = |count: usize| [0, count / 2, count.saturating_sub(1)];
        let row = |row| thirds(shape.cols).map(|col| self.xy(Cell::new(row, col)));
        let mut samples = thirds(shape.rows).into_iter().flat_map(row);
        self.reference_system().is_some_and(|crs| samples.any(|xy| crs.lacks_datum_shift(xy)))
    }

    pub(crate) fn unit(&self) -> Unit {
        self.reference_system().map_or(Unit::Unknown, Crs::unit)
    }

    /// The most that a projection stretches or shrinks a step at the grid's centre, as a fraction.
    pub(crate) fn distortion(&self, shape: Shape) -> Option<f64> {
        let Unit::Length(metres) = self.unit() else { return None };
        let (crs, (x, y)) = (self.reference_system()?, self.middle(shape));
        let (lon, lat) = crs.inverse((x, y))?;
        let (north, east) = radii(WGS84, lat.to_radians());
        let error = |to| {
            let (next_lon, next_lat) = crs.inverse(to)?;
            let ground =
                (north * (next_lat - lat).to_radians()).hypot(east * (next_lon - lon).to_radians());
            (lat.abs() < 89.9 && (next_lon - lon).abs() < 180.0)
                .then(|| (10.0 * metres / ground - 1.0).abs())
        };
        Some(error((x + 10.0, y))?.max(error((x, y + 10.0))?))
    }
}

/// Metres per radian of latitude and of longitude, at a latitude on an ellipsoid.
fn radii((major, minor): (f64, f64), latitude: f64) -> (f64, f64) {
    let eccentricity_squared = 1.0 - (minor / major).powi(2);
    let w = (1.0 - eccentricity_squared * latitude.sin().powi(2)).sqrt();
    (major * (1.0 - eccentricity_squared) / w.powi(3), major / w * latitude.cos())
}
