//! Brings geometries from their own reference system onto a grid's rows and columns.
//!
//! An edge is straight in its own system and a curve in any other, and a projection tears the world
//! along one meridian. So a line goes through three steps:
//!
//! 1. It is converted to longitude and latitude, with points added wherever it bends.
//! 2. It is clipped to a window around the map. The window ends at the projection's cut, and leaves
//!    out the far side of the world, where many projections fail.
//! 3. Each piece is projected, again with points added wherever it bends.

use geo_types::{Coord, LineString};
use wayfield::Shape;
use wayfield_gis::Point;

use super::clip::{self, Bounds};
use super::curve::Curve;
use super::features::{Features, Part};
use super::window::window;
use crate::coordinates::{Coordinates, Crs, Located, Transformer, Unit, cell_at, wrapped};
use crate::error::{Error, ErrorKind, Result};
use crate::memory::{self, push};
use crate::number::exact;

/// How far a projected line may stray from the true curve, in cells.
const TOLERANCE: f64 = 1e-3;
/// What may be added to a longitude, in turns round the globe, for a shape to meet the map.
const TURNS: [f64; 5] = [0.0, 1.0, -1.0, 2.0, -2.0];

/// Converts the geometries of one layer.
pub(crate) struct Projector<'a> {
    /// Without coordinates, a position is `[col, row]` of a cell's centre.
    coordinates: Option<&'a Coordinates>,
    shape: Shape,
    /// The layer's system, unless it is the map's.
    source: Option<Crs>,
    /// Whether positions are longitudes and latitudes only because GeoJSON says that they are.
    assumes_lonlat: bool,
    /// The longitudes and latitudes around the map, on its own datum.
    window: Bounds,
}

impl<'a> Projector<'a> {
    /// Fails if the layer's system cannot be converted to the map's.
    pub fn new(
        coordinates: Option<&'a Coordinates>,
        shape: Shape,
        layer: &Features,
    ) -> Result<Self> {
        let mut projector =
            Self { coordinates, shape, source: None, assumes_lonlat: false, window: [0.0; 4] };
        let Some((coordinates, target)) =
            coordinates.and_then(|it| Some((it, it.reference_system()?)))
        else {
            return Ok(projector);
        };
        let is_lonlat =
            layer.is_geojson || layer.taken_as_lonlat(Some(coordinates), shape).is_some();
        projector.assumes_lonlat = is_lonlat && layer.crs.is_none();
        let text = layer.crs.as_deref().or(is_lonlat.then_some("EPSG:4326"));
        let Some(source) = text.map(Crs::parse) else { return Ok(projector) };
        if projector.assumes_lonlat {
            coordinates.usable_crs()?;
        }
        if !Transformer::new(&source, target)?.is_identity() {
            Transformer::new(target, &source)?.check(coordinates.middle(shape))?;
            (projector.source, projector.window) =
                (Some(source), window(coordinates, target, shape));
        }
        Ok(projector)
    }

    /// The cell that holds a point. The error is of the kind `Outside` if the point is off the map.
    pub fn locate(&self, point @ Coord { x, y }: Coord) -> Result<Located> {
        let Some(coordinates) = self.coordinates else {
            return cell_at(self.shape, (y + 0.5, x + 0.5), false).ok_or_else(|| {
                let (Shape { rows, cols }, x, y) = (self.shape, exact(x), exact(y));
                let why = format!(
                    "[{x}, {y}] is outside the grid, which has {cols} columns and {rows} rows"
                );
                Error::new(ErrorKind::Outside, why)
            });
        };
        let located = self.converted(point)?.and_then(|xy| coordinates.locate(self.shape, xy));
        if let Some((source, target)) = self.systems().filter(|_| located.is_some()) {
            Transformer::new(source, target)?.check((x, y))?;
        }
        located.ok_or_else(|| {
            let source = self
                .source
                .as_ref()
                .or(coordinates.reference_system().filter(|_| self.assumes_lonlat));
            match source.and_then(|source| source.unproject(point.into()).ok()) {
                Some(lonlat) => coordinates.lonlat_outside(self.shape, lonlat),
                None => coordinates.xy_outside(self.shape, (x, y)),
            }
        })
    }

    /// A position in the map's system, if it has one there.
    fn converted(&self, Coord { x, y }: Coord) -> Result<Option<(f64, f64)>> {
        let Some((source, target)) = self.systems() else { return Ok(Some((x, y))) };
        Ok(Transformer::new(source, target)?.apply((x, y)))
    }

    /// The same as a point of the grid, which may lie beyond it.
    pub fn point(&self, position: Coord) -> Result<Option<wayfield::Point>> {
        let on_grid = self.converted(position)?.map(|(x, y)| self.position(x, y));
        Ok(on_grid.map(|Coord { x, y }| wayfield::Point::new(y - 0.5, x - 0.5)))
    }

    /// Refuses a point, line or polygon whose positions cannot be what they are taken for.
    pub fn check(&self, part: Part) -> Result<()> {
        let is_lonlat = |point: &&Coord| point.x.abs() <= 360.0 && point.y.abs() <= 90.001;
        let stray =
            self.assumes_lonlat.then(|| part.outline().iter().find(|point| !is_lonlat(point)));
        let Some(&Coord { x, y }) = stray.flatten() else { return Ok(()) };
        let why =
            format!("the position [{}, {}] is not a longitude and a latitude", exact(x), exact(y));
        Err(Error::new(ErrorKind::Outside, why).help(match x.abs() <= 90.0 && y.abs() <= 360.0 {
            true => "are the axes swapped? Longitude comes first",
            false => r#"reproject the file to EPSG:4326, or name its system in a member "crs": {"type": "name", "properties": {"name": "EPSG:n"}}"#,
        }))
    }

    fn systems(&self) -> Option<(&Crs, &Crs)> {
        self.source.as_ref().zip(self.coordinates?.reference_system())
    }

    /// The pieces of one line, or of a polygon's rings, that meet the map. They are in fractions of
    /// a cell from the outer corner of the first, and may run beyond the map.
    pub fn in_cells(
        &self,
        lines: &[&LineString],
        is_polygon: bool,
    ) -> Result<Vec<Vec<Vec<Point>>>> {
        let pieces = match self.systems() {
            Some((source, target)) => {
                let lonlat = self.unprojected(lines, is_polygon, source, target)?;
                let pieces = self.clipped(lonlat, is_polygon, target)?.into_iter();
                memory::try_collect(pieces.map(|piece| self.forward(piece, target)))?
            }
            None => vec![mapped(lines.iter().map(|line| &line.0), |point| point)?],
        };
        // A map in degrees or Web Mercator repeats in x, so a piece may meet it a turn away.
        let period = self.coordinates.and_then(Coordinates::period);
        let turns = &TURNS[..if period.is_some() { TURNS.len() } else { 1 }];
        let mut copies = Vec::new();
        for (piece, turn) in
            pieces.iter().flat_map(|piece| turns.iter().map(move |turn| (piece, turn)))
        {
            let position =
                |point: Coord| self.position(point.x + turn * period.unwrap_or(0.0), point.y);
            let outer = piece.iter().take(1).flatten().copied();
            let [left, top, right, bottom] = clip::bounds(outer.map(position));
            // A line on the map's edge is on the map, but a polygon that only borders it is not.
            let margin = if is_polygon { -1e-9 } else { 1e-9 };
            if right.min(bottom) > -margin
                && left < self.shape.cols as f64 + margin
                && top < self.shape.rows as f64 + margin
            {
                push(
                    &mut copies,
                    mapped(piece, |point| {
                        let Coord { x: col, y: row } = position(point);
                        (row, col)
                    })?,
                )?;
            }
        }
        Ok(copies)
    }

    /// The column and row of the map's x and y.
    fn position(&self, x: f64, y: f64) -> Coord {
        let (row, col) = self.coordinates.map_or((y + 0.5, x + 0.5), |it| it.position((x, y)));
        // Rounding closes the hair's gap between two pieces where the projection has no real cut.
        let round =
            |at: f64| if self.source.is_some() { (at * 1048576.0).round() / 1048576.0 } else { at };
        Coord { x: round(col), y: round(row) }
    }

    /// Step 1: the lines in degrees on the map's datum, with no jump at the antimeridian.
    fn unprojected(
        &self,
        lines: &[&LineString],
        is_polygon: bool,
        source: &Crs,
        target: &Crs,
    ) -> Result<Lines> {
        let convert = |point: Coord, previous: Option<Coord>| {
            let (lon, lat) = source.inverse(point.into())?;
            let (lon, lat) = source.shift_to(target, (lon, lat.clamp(-90.0, 90.0)))?;
            let previous = previous.filter(|_| !source.is_geographic());
            Some(Coord { x: previous.map_or(lon, |it| it.x + wrapped(lon - it.x)), y: lat })
        };
        let degree = match source.unit() {
            Unit::Angle(degrees) => 1.0 / degrees,
            Unit::Length(metres) => 1e5 / metres,
            _ => 1e5,
        };
        let cell = (self.window[3] - self.window[1]) / (self.shape.rows + self.shape.cols) as f64;
        let curve = Curve { convert, longest: degree, tolerance: (TOLERANCE * cell).max(1e-8) };
        let mut all: Lines = Vec::new();
        for line in lines {
            let mut points = curve.follow(&line.0)?.ok_or_else(|| no_place(source))?;
            if !is_polygon || source.is_geographic() || points.is_empty() {
                push(&mut all, points)?;
                continue;
            }
            // A ring round a pole ends a turn from where it began, and is closed by way of the pole.
            let (first, last) = (points[0], points[points.len() - 1]);
            if (last.x - first.x).abs() > 180.0 {
                let y = 90f64.copysign(points.iter().map(|point| point.y).sum());
                memory::extend(&mut points, [Coord { y, ..last }, Coord { y, ..first }, first])?;
            }
            // A hole may have come out a turn away from the outer ring, in whole or in part.
            let Some(outer) = all.first().map(|outer| clip::bounds(outer.iter().copied())) else {
                all.push(points);
                continue;
            };
            for turn in TURNS {
                push(&mut all, clip::ring(turned(&points, turn)?, outer)?)?;
            }
        }
        Ok(all)
    }

    /// Step 2: the pieces that are inside the window.
    fn clipped(&self, lines: Lines, is_polygon: bool, target: &Crs) -> Result<Vec<Lines>> {
        let [west, south, east, north] = clip::bounds(lines.iter().take(1).flatten().copied());
        let (window, mut pieces) = (self.window, Vec::new());
        if target.is_geographic() {
            return Ok(vec![lines]);
        }
        for turn in TURNS {
            let (west, east) = (west + 360.0 * turn, east + 360.0 * turn);
            if east < window[0] || north < window[1] || west > window[2] || south > window[3] {
                continue;
            }
            if is_polygon {
                let rings = lines.iter().map(|ring| clip::ring(turned(ring, turn)?, window));
                pieces.push(memory::try_collect(rings)?);
            } else {
                let inside = clip::line(turned(&lines[0], turn)?, window)?;
                memory::extend(&mut pieces, inside.into_iter().map(|piece| vec![piece]))?;
            }
        }
        Ok(pieces)
    }

    /// Step 3: a piece in the map's x and y.
    fn forward(&self, piece: Lines, target: &Crs) -> Result<Lines> {
        let convert = |point: Coord, _| target.forward(point.into()).map(Coord::from);
        if !piece.iter().flatten().any(|&point| convert(point, None).is_some()) {
            return Ok(Vec::new());
        }
        let [a, b, _, d, e, _] = self.coordinates.map_or([1.0; 6], Coordinates::transform);
        let curve =
            Curve { convert, longest: 2.0, tolerance: TOLERANCE * a.hypot(d).min(b.hypot(e)) };
        memory::try_collect(
            piece.iter().map(|line| curve.follow(line)?.ok_or_else(|| no_place(target))),
        )
    }
}

/// One line, or the rings of one polygon with the outer ring first.
type Lines = Vec<Vec<Coord>>;

fn mapped<'a, T>(
    lines: impl IntoIterator<Item = &'a Vec<Coord>>,
    map: impl Fn(Coord) -> T,
) -> Result<Vec<Vec<T>>> {
    memory::try_collect(
        lines.into_iter().map(|line| memory::collect(line.iter().copied().map(&map))),
    )
}

fn turned(line: &[Coord], turns: f64) -> Result<Vec<Coord>> {
    memory::collect(line.iter().map(|&point| Coord { x: point.x + 360.0 * turns, ..point }))
}

fn no_place(crs: &Crs) -> Error {
    Error::invalid(format!("part of the shape has no place in {}", crs.name()))
        .help("clip it to the map")
}
