//! Converts between a grid's cells and the coordinates of its map.

use std::sync::Arc;

use wayfield::{Cell, Point, Shape};

use super::crs::Crs;
use super::transformer::Transformer;
use super::units::{Pair, Unit, WGS84};
use crate::error::{Error, ErrorKind, Result};
use crate::number::{exact, with_decimals};

/// A point within this fraction of a cell from an edge is on it. Without the margin, rounding
/// would decide: 0.15 / 0.05 comes out just under 3.
const ON_EDGE: f64 = 1e-9;
/// The share of a coordinate that may be rounding. Files often keep only 15 digits.
const ROUNDING: f64 = 1e-14;

/// An affine transform and, if it is known, a coordinate reference system.
///
/// [`Coordinates::new`] rebuilds one from its [`transform`](Self::transform) and [`crs`](Self::crs).
#[derive(Clone, Debug)]
pub struct Coordinates {
    transform: [f64; 6],
    crs: Option<Arc<Crs>>,
    /// Whether a point on the edge between two rows is in the upper one, as ROS has it.
    edges_upward: bool,
}

/// A point of a grid: its cell, and how far it is from that cell's centre in rows and columns.
#[derive(Clone, Copy)]
pub(crate) struct Located {
    pub cell: Cell,
    pub offset: Pair,
}

impl Located {
    /// Its row and column, with cells' centres at whole numbers.
    pub fn point(self) -> Point {
        Point {
            row: self.cell.row as f64 + self.offset.0,
            col: self.cell.col as f64 + self.offset.1,
        }
    }
}

impl From<Cell> for Located {
    fn from(cell: Cell) -> Self {
        Self { cell, offset: (0.0, 0.0) }
    }
}

impl Coordinates {
    /// `transform` is `[a, b, c, d, e, f]`, as rasterio gives it: `x = a * col + b * row + c` and
    /// `y = d * col + e * row + f`, from the outer corner of the first cell.
    ///
    /// `crs` is `EPSG:n`, WKT or PROJ text. One that is not understood is kept for output, and only
    /// longitudes and latitudes are then refused.
    pub fn new(transform: [f64; 6], crs: Option<&str>) -> Result<Self> {
        Self::with_crs(transform, crs.map(Crs::parse))
    }

    pub(crate) fn with_crs(transform: [f64; 6], crs: Option<Crs>) -> Result<Self> {
        let [a, b, _, d, e, _] = transform;
        if !transform.iter().all(|term| term.is_finite()) || !(a * e - b * d).is_normal() {
            return Err(Error::invalid(format!("the transform {transform:?} gives cells no size")));
        }
        if crs.is_some() && cfg!(not(feature = "gis")) {
            return Err(crate::input::missing_feature("gis"));
        }
        Ok(Self { transform, crs: crs.map(Arc::new), edges_upward: false })
    }

    /// Sets whether a point on the edge between two rows is in the upper one.
    pub(crate) fn with_edges_upward(self, edges_upward: bool) -> Self {
        Self { edges_upward, ..self }
    }

    #[cfg(feature = "bindings")]
    pub(crate) fn has_edges_upward(&self) -> bool {
        self.edges_upward
    }

    /// The affine transform, as [`Self::new`] takes it.
    pub fn transform(&self) -> [f64; 6] {
        self.transform
    }

    /// The reference system: `EPSG:n` if it has a code, and otherwise WKT or PROJ text.
    pub fn crs(&self) -> Option<&str> {
        self.crs.as_ref().map(|crs| crs.definition.as_str())
    }

    /// Whether longitudes and latitudes can be converted.
    pub fn has_lonlat(&self) -> bool {
        self.crs.as_ref().is_some_and(|crs| crs.is_usable())
    }

    /// The centre of a cell, in the map's coordinates.
    pub fn xy(&self, cell: Cell) -> (f64, f64) {
        self.xy_at(cell.into())
    }

    /// A point of the grid, in the map's coordinates.
    pub fn xy_at(&self, point: Point) -> (f64, f64) {
        self.point(point.row + 0.5, point.col + 0.5)
    }

    /// A point of the grid as the text `x,y`, to a billionth of a cell, so that 1.475 is not
    /// written as 1.4749999999999996.
    pub(crate) fn xy_text(&self, point: impl Into<Point>) -> String {
        let [a, b, _, d, e, _] = self.transform;
        let decimals = (9.0 - a.hypot(d).min(b.hypot(e)).log10().floor()).clamp(1.0, 30.0) as usize;
        let shortest =
            |value| std::cmp::min_by_key(exact(value), with_decimals(value, decimals), String::len);
        let (x, y) = self.xy_at(point.into());
        format!("{},{}", shortest(x), shortest(y))
    }

    /// The centre of a cell, in degrees on WGS 84.
    pub fn lonlat(&self, cell: Cell) -> Result<(f64, f64)> {
        self.lonlat_at(cell.into())
    }

    /// A point of the grid, in degrees on WGS 84.
    pub fn lonlat_at(&self, point: Point) -> Result<(f64, f64)> {
        self.usable_crs()?.unproject(self.xy_at(point))
    }

    /// The cell that holds a point in the map's coordinates.
    pub fn cell_at_xy(&self, shape: Shape, x: f64, y: f64) -> Result<Cell> {
        Ok(self.locate_xy(shape, (x, y))?.cell)
    }

    /// The cell that holds a point in degrees on WGS 84.
    pub fn cell_at_lonlat(&self, shape: Shape, lon: f64, lat: f64) -> Result<Cell> {
        Ok(self.locate_lonlat(shape, (lon, lat))?.cell)
    }

    /// The row and column of a point in the map's coordinates, with cells' centres at whole numbers.
    /// They round to the cell of [`Self::cell_at_xy`].
    pub fn point_at_xy(&self, shape: Shape, x: f64, y: f64) -> Result<Point> {
        Ok(self.locate_xy(shape, (x, y))?.point())
    }

    /// The same for a point in degrees on WGS 84.
    pub fn point_at_lonlat(&self, shape: Shape, lon: f64, lat: f64) -> Result<Point> {
        Ok(self.locate_lonlat(shape, (lon, lat))?.point())
    }

    pub(crate) fn locate_xy(&self, shape: Shape, xy: Pair) -> Result<Located> {
        self.locate(shape, xy).ok_or_else(|| self.xy_outside(shape, xy))
    }

    pub(crate) fn locate_lonlat(&self, shape: Shape, lonlat: Pair) -> Result<Located> {
        let crs = self.usable_crs()?;
        // A place that is far off the map is better told so.
        let is_near = || {
            crs.forward(lonlat).and_then(|xy| self.locate(shape, xy)).is_some()
                || crs.unproject(self.middle(shape)).is_err()
        };
        crs.check_shift(lonlat).or_else(|error| if is_near() { Err(error) } else { Ok(()) })?;
        self.lonlat_cell(shape, lonlat).ok_or_else(|| self.lonlat_outside(shape, lonlat))
    }

    /// The error for an x and y that are off the map.
    pub(crate) fn xy_outside(&self, shape: Shape, (x, y): Pair) -> Error {
        let [left, bottom, right, top] = self.bounds(shape).map(|edge| with_decimals(edge, 6));
        let span = format!("x from {left} to {right} and y from {bottom} to {top}");
        let error = outside(&format!("x {}, y {}", exact(x), exact(y)), &span);
        if self.locate(shape, (y, x)).is_some() {
            error.help("are the axes swapped? x comes first")
        } else if self.lonlat_cell(shape, (x, y)).is_some() {
            error.help("is it a longitude and a latitude? Give those as lonlat:LON,LAT, or in columns lon and lat")
        } else {
            error
        }
    }

    /// The error for a longitude and latitude that are off the map.
    pub(crate) fn lonlat_outside(&self, shape: Shape, (lon, lat): Pair) -> Error {
        let corners =
            self.corners(shape).into_iter().filter_map(|xy| self.crs.as_ref()?.inverse(xy));
        let [west, south, east, north] = envelope(corners).map(|edge| with_decimals(edge, 5));
        let span = format!("longitude {west} to {east} and latitude {south} to {north}");
        let error = outside(&format!("longitude {}, latitude {}", exact(lon), exact(lat)), &span);
        match self.lonlat_cell(shape, (lat, lon)) {
            Some(_) => error.help("are the axes swapped? Longitude comes first"),
            None => error,
        }
    }

    /// The least x and y, then the greatest, of a grid's outer edges.
    pub fn bounds(&self, shape: Shape) -> [f64; 4] {
        envelope(self.corners(shape))
    }

    pub(crate) fn reference_system(&self) -> Option<&Crs> {
        self.crs.as_deref()
    }

    pub(crate) fn usable_crs(&self) -> Result<&Crs> {
        let why = match self.crs.as_deref().map(|crs| (crs, crs.refusal())) {
            Some((crs, None)) => return Ok(crs),
            Some((crs, Some(why))) => format!(
                "the map's reference system, {}, is not one that wayfield knows: {why}",
                crs.name()
            ),
            None => "the map has no coordinate reference system".into(),
        };
        let error = Error::invalid(format!("cannot use longitude and latitude: {why}"));
        Err(error.help("give places in the map's own x and y"))
    }

    /// A point's row and column, in fractions of a cell from the first cell's outer corner.
    ///
    /// One that misses an edge or a centre by no more than the rounding of its x and y is put on it.
    pub(crate) fn position(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let [a, b, c, d, e, f] = self.transform;
        let rounding = ROUNDING * x.abs().max(y.abs()).max(c.abs()).max(f.abs());
        let (x, y, area) = (x - c, y - f, a * e - b * d);
        let snapped = |at: f64, side: f64| {
            let (half, margin) = ((2.0 * at).round() / 2.0, rounding * side / area.abs());
            if (at - half).abs() <= margin.max(ON_EDGE) { half } else { at }
        };
        (
            snapped((a * y - d * x) / area, a.abs() + d.abs()),
            snapped((e * x - b * y) / area, e.abs() + b.abs()),
        )
    }

    /// Whether two layers of this shape lie on the same ground, to a hundredth of a cell.
    pub(crate) fn agrees_with(&self, other: &Self, shape: Shape) -> bool {
        let same = |p: (f64, f64), q: (f64, f64), cells: f64| {
            let (p, q) = (self.position(p), self.position(q));
            (p.0 - q.0).hypot(p.1 - q.1) < cells
        };
        let corners = self.corners(shape);
        corners.into_iter().zip(other.corners(shape)).all(|(p, q)| same(p, q, 0.01))
            && match (&self.crs, &other.crs) {
                // One system has many spellings, so they are compared by what they do.
                (Some(own), Some(theirs))
                    if own.definition != theirs.definition
                        && own.is_usable()
                        && theirs.is_usable() =>
                {
                    let centre = self.middle(shape);
                    let moved = Transformer::new(theirs, own).ok().and_then(|it| it.apply(centre));
                    moved.is_some_and(|xy| same(xy, centre, 0.5))
                }
                _ => true,
            }
    }

    /// The extent and reference system, for a message.
    pub(crate) fn describe(&self, shape: Shape) -> String {
        let [(x0, y0), .., (x1, y1)] =
            self.corners(shape).map(|(x, y)| (with_decimals(x, 6), with_decimals(y, 6)));
        let crs = self.crs.as_ref().map_or("no CRS".into(), |crs| crs.name());
        format!("runs from ({x0}, {y0}) to ({x1}, {y1}) in {crs}")
    }

    /// The x and y at a row and column, in fractions of a cell from the first cell's outer corner.
    pub(crate) fn point(&self, row: f64, col: f64) -> (f64, f64) {
        let [a, b, c, d, e, f] = self.transform;
        (a * col + b * row + c, d * col + e * row + f)
    }

    /// The centre of the middle cell.
    pub(crate) fn middle(&self, shape: Shape) -> Pair {
        self.xy(Cell::new(shape.rows / 2, shape.cols / 2))
    }

    fn corners(&self, shape: Shape) -> [(f64, f64); 4] {
        let (rows, cols) = (shape.rows as f64, shape.cols as f64);
        [(0.0, 0.0), (0.0, cols), (rows, 0.0), (rows, cols)].map(|(row, col)| self.point(row, col))
    }

    fn lonlat_cell(&self, shape: Shape, lonlat: Pair) -> Option<Located> {
        self.locate(shape, self.crs.as_ref()?.project(lonlat).ok()?)
    }

    /// How far x goes once round the globe, in a system whose meridians are evenly spaced lines.
    pub(crate) fn period(&self) -> Option<f64> {
        match self.reference_system()?.unit() {
            Unit::Angle(degrees) => Some(360.0 / degrees),
            Unit::WebMercator => Some(std::f64::consts::TAU * WGS84.0),
            _ => None,
        }
    }

    /// Where an x and y are on the grid. A map that runs from 0° to 360° also holds an x of -10°.
    pub(crate) fn locate(&self, shape: Shape, (x, y): Pair) -> Option<Located> {
        let turns = self.period().into_iter().flat_map(|period| [period, -period]);
        let at = |turn: f64| cell_at(shape, self.position((x + turn, y)), self.edges_upward);
        [0.0].into_iter().chain(turns).find_map(at)
    }
}

/// The cell at a row and column, in fractions of a cell from the first cell's outer corner.
///
/// A point on an edge is in the later row or column, or in the earlier row if `edges_upward`. The
/// grid's outer edges all belong to it.
pub(crate) fn cell_at(shape: Shape, (row, col): Pair, edges_upward: bool) -> Option<Located> {
    /// An offset stays below a half by enough that rounding the point gives its cell.
    const MAX_OFFSET: f64 = 0.5 - 1e-6;
    let along = |at: f64, count: usize, nudge: f64| {
        let index = ((at + nudge) as usize).min(count.saturating_sub(1));
        let offset = (at - index as f64 - 0.5).clamp(-MAX_OFFSET, MAX_OFFSET);
        (-ON_EDGE..=count as f64 + ON_EDGE).contains(&at).then_some((index, offset))
    };
    let (row, down) = along(row, shape.rows, if edges_upward { -ON_EDGE } else { ON_EDGE })?;
    let (col, across) = along(col, shape.cols, ON_EDGE)?;
    Some(Located { cell: Cell::new(row, col), offset: (down, across) })
}

fn outside(place: &str, span: &str) -> Error {
    Error::new(ErrorKind::Outside, format!("{place} is outside the map, which spans {span}"))
}

/// The least x and y of some points, then the greatest. They are NaN if there are no points.
pub(crate) fn envelope(points: impl IntoIterator<Item = Pair>) -> [f64; 4] {
    points.into_iter().fold([f64::NAN; 4], |[left, bottom, right, top], (x, y)| {
        [left.min(x), bottom.min(y), right.max(x), top.max(y)]
    })
}
