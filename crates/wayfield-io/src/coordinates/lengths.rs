//! How long a step is on the ground, and whether a grid goes round the globe.

use wayfield::{Cell, Shape, Spacing};

use super::crs::Crs;
use super::georeference::Coordinates;
use super::units::{Pair, Unit, WGS84};
use crate::error::{Error, Result};
use crate::message::message;

/// How far a step on a projected map may be from its true length. UTM stays under 0.1%.
const TOLERANCE: f64 = 0.02;
/// The metres of the map over which a projection's scale is measured.
const BASELINE: f64 = 20.0;

/// The true lengths of the steps at a point: to the next row, to the next column, and both diagonals.
type Steps = [f64; 4];

impl Coordinates {
    /// The cell size of a grid: in metres if [`Self::in_metres`], and otherwise in the transform's
    /// units. Degrees and Web Mercator give each row its true lengths. Other projections give
    /// lengths within 2% of true, or an error.
    pub fn spacing(&self, shape: Shape) -> Result<Spacing> {
        let ([a, b, _, d, e, _], rows) = (self.transform(), shape.rows);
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
            Unit::Length(metres) => self.corrected(plain(metres), shape)?,
            Unit::Unknown => plain(1.0),
        })
    }

    /// The metres between two points of a grid, by the shortest way over the map's ellipsoid.
    #[cfg(feature = "gis")]
    pub(crate) fn geodesic(&self, ends: [wayfield::Point; 2]) -> Option<f64> {
        use geographiclib_rs::{Geodesic, InverseGeodesic};
        let crs = self.reference_system()?;
        let ([from, to], (major, minor)) = (ends.map(|it| crs.inverse(self.xy_at(it))), crs.axes());
        let (from, to) = from.zip(to)?;
        let metres: f64 =
            Geodesic::new(major, 1.0 - minor / major).inverse(from.1, from.0, to.1, to.0);
        Some(metres).filter(|metres| metres.is_finite())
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

    /// The first spacing that is true enough everywhere: the map's own, one other size, or a size
    /// for each row.
    fn corrected(&self, on_map: Spacing, shape: Shape) -> Result<Spacing> {
        let Some(crs) = self.reference_system() else { return Ok(on_map) };
        let (sphere, size) = (crs.on_sphere(), on_map.at(0));
        let ground = |row, col| {
            let lonlat =
                sphere.as_ref().unwrap_or(crs).inverse(self.point(row + 0.5, col + 0.5))?;
            Some(geocentric(crs.axes(), lonlat))
        };
        let steps = |row, col| {
            let (rows, cols) = (BASELINE / size.0, BASELINE / size.1);
            let (at, below, beside) =
                (ground(row, col)?, ground(row + rows, col)?, ground(row, col + cols)?);
            let steps = [(1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(down, across)| {
                let along = |i: usize| {
                    down * (below[i] - at[i]) / rows + across * (beside[i] - at[i]) / cols
                };
                along(0).hypot(along(1)).hypot(along(2))
            });
            // Beyond the world's rim, a projection may put many points on one.
            steps.iter().all(|&step| step > 0.0).then_some(steps)
        };
        let in_row = |row| Vec::from_iter(samples(shape.cols).filter_map(|col| steps(row, col)));
        let all = Vec::from_iter(samples(shape.rows).flat_map(in_row));
        let distortion = worst_error(size, &all);
        if distortion <= TOLERANCE {
            return Ok(on_map);
        }
        if let Some((height, width)) = fitted(&all) {
            return Ok(Spacing::new(height, width));
        }
        let sizes: Option<Vec<_>> =
            (0..shape.rows).map(|row| fitted(&in_row(row as f64))).collect();
        sizes.map(Spacing::by_row).ok_or_else(|| {
            let (name, percent) = (crs.name(), 100.0 * distortion);
            let cause = format!(
                "{name} changes lengths on this map by up to {percent:.1}%, too unevenly to correct"
            );
            Error::invalid(cause).help(message! {
                "reproject it to degrees or to a system that suits the area; or, to measure on the \
                map, give the cell size in metres with ", [spacing]
            })
        })
    }
}

/// Even positions from the first of so many cells to the last, at least half a cell apart.
fn samples(cells: usize) -> impl Iterator<Item = f64> {
    let last = cells.saturating_sub(1);
    let gaps = last.min(8) * 2;
    (0..=gaps).map(move |at| last as f64 * at as f64 / gaps.max(1) as f64)
}

/// The most that cells of a size are off from any of the steps, as a fraction.
fn worst_error((height, width): Pair, all: &[Steps]) -> f64 {
    let used = [height, width, height.hypot(width), height.hypot(width)];
    let pairs = all.iter().flat_map(|steps| used.iter().zip(steps));
    pairs.map(|(used, step)| (used / step - 1.0).abs()).fold(0.0, f64::max)
}

/// The size of cell that is least off from the steps, if it is true enough.
fn fitted(all: &[Steps]) -> Option<Pair> {
    let middle = |axis: usize| {
        let lengths = || all.iter().map(|steps| steps[axis]);
        Some(2.0 / (lengths().reduce(f64::min)?.recip() + lengths().reduce(f64::max)?.recip()))
    };
    let (height, width) = (middle(0)?, middle(1)?);
    // A conformal projection keeps square cells square, but for the error of measuring them.
    let size = (if (height / width - 1.0).abs() < 1e-4 { width } else { height }, width);
    (worst_error(size, all) <= TOLERANCE).then_some(size)
}

/// A point of an ellipsoid in metres from its centre, where poles and the antimeridian are no cuts.
fn geocentric((major, minor): Pair, (lon, lat): Pair) -> [f64; 3] {
    let (lon, lat) = (lon.to_radians(), lat.to_radians());
    let (sin, cos) = (minor * lat.sin()).atan2(major * lat.cos()).sin_cos();
    [major * cos * lon.cos(), major * cos * lon.sin(), minor * sin]
}

/// Metres per radian of latitude and of longitude, at a latitude on an ellipsoid.
fn radii((major, minor): (f64, f64), latitude: f64) -> (f64, f64) {
    let eccentricity_squared = 1.0 - (minor / major).powi(2);
    let w = (1.0 - eccentricity_squared * latitude.sin().powi(2)).sqrt();
    (major * (1.0 - eccentricity_squared) / w.powi(3), major / w * latitude.cos())
}
