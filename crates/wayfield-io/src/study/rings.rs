//! Places the rings round some cells on the map, or on the globe.

use std::collections::HashSet;

use geo_types::{Coord, LineString, Polygon};
use wayfield::Shape;
use wayfield_gis::{Point, Ring};

use super::antimeridian;
use crate::coordinates::{Coordinates, wrapped};
use crate::error::Result;
use crate::map::Map;
use crate::memory;

/// How far a side in longitude and latitude may stray from its cells' edges, in cells.
const TOLERANCE: f64 = 0.01;
/// The most degrees of longitude that one straight side spans, so that it passes a pole on its own side.
const WIDEST: f64 = 10.0;
/// A pole within this many cells of an edge is on it.
const ON_EDGE: f64 = 1e-6;
/// How far rings that touch at a corner are moved apart, in cells, if they may be cut.
const GAP: f64 = 1e-4;

/// Makes polygons of rings.
pub(super) struct Placer<'m> {
    coordinates: Option<&'m Coordinates>,
    /// The map's centre and its longitude, if positions are longitudes and latitudes.
    centre: Option<(Point, f64)>,
    /// The poles that are points of the map, each with its latitude.
    poles: Vec<(Point, f64)>,
}

impl<'m> Placer<'m> {
    /// Positions are the map's own, unless `in_degrees` and the map can give those.
    pub fn new(map: &'m Map, in_degrees: bool) -> Self {
        let (coordinates, shape) = (map.coordinates(), map.grid().shape());
        let mut placer = Self { coordinates, centre: None, poles: Vec::new() };
        if let Some(coordinates) = coordinates.filter(|it| in_degrees && it.has_lonlat()) {
            let centre = (shape.rows as f64 / 2.0, shape.cols as f64 / 2.0);
            placer.centre = Some((centre, lonlat(coordinates, centre).map_or(0.0, |it| it.x)));
            placer.poles.extend(
                [-90.0, 90.0]
                    .into_iter()
                    .filter_map(|lat| Some((pole(coordinates, shape, lat)?, lat))),
            );
        }
        placer
    }

    /// One polygon of an outer ring and its holes, or its pieces if it is cut at the antimeridian.
    pub fn polygons(&self, rings: &[Ring]) -> Result<Vec<Polygon>> {
        let mut seen = HashSet::new();
        if !self.poles.is_empty() {
            memory::check(32 * rings.iter().map(Vec::len).sum::<usize>())?;
        }
        let placed = rings.iter().map(|ring| {
            let corner = |index: usize| {
                let (row, col) = ring[index % ring.len()];
                (f64::from(row), f64::from(col))
            };
            let corners = (0..ring.len()).map(|index| {
                let [before, here, after] = [index + ring.len() - 1, index, index + 1].map(corner);
                // Cutting would make one ring of two that touch, and a ring may not touch itself.
                let touches = !self.poles.is_empty() && !seen.insert(ring[index]);
                match touches && self.poles.iter().all(|pole| pole.0 != here) {
                    true => inward(before, here, after),
                    false => here,
                }
            });
            self.ring(&memory::collect(corners)?)
        });
        let placed = memory::try_collect(placed)?;
        if !self.poles.is_empty() {
            return antimeridian::cut(placed);
        }
        let mut rings = placed.into_iter().map(LineString);
        let Some(outer) = rings.next() else { return Ok(Vec::new()) };
        Ok(vec![Polygon::new(outer, memory::collect(rings)?)])
    }

    /// Closes a ring, and turns it so that outer rings run anticlockwise on the ground.
    fn ring(&self, corners: &[Point]) -> Result<Vec<Coord>> {
        let mut line = vec![self.position(corners[0])?];
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let poles = self.poles.iter().map(|pole| pole.0);
            let mut start = from;
            for end in poles.filter(|&pole| is_between(from, pole, to)).chain([to]) {
                self.side(start, end, self.position(end)?, &mut line)?;
                start = end;
            }
        }
        let transform = self.coordinates.map(Coordinates::transform);
        if transform.is_none_or(|[a, b, _, d, e, _]| a * e > b * d) {
            line.reverse();
        }
        Ok(line)
    }

    /// Adds a side's end. A side that curves in longitude and latitude is halved until it is
    /// straight enough.
    fn side(&self, from: Point, to: Point, end: Coord, line: &mut Vec<Coord>) -> Result<()> {
        let cells = |to: Point| (to.0 - from.0).hypot(to.1 - from.1);
        // Where meridians are straight and parallel, so is the edge of every cell.
        let has_period = self.coordinates.is_some_and(|it| it.period().is_some());
        if self.centre.is_some() && cells(to) > if has_period { 1.0 } else { ON_EDGE } {
            let halfway = (from.0.midpoint(to.0), from.1.midpoint(to.1));
            // Sides that share cells' edges then share their points, as far as they can.
            let corner = (halfway.0.floor(), halfway.1.floor());
            let halfway = if is_between(from, corner, to) { corner } else { halfway };
            let (middle, start) = (self.position(halfway)?, line[line.len() - 1]);
            let east = |it: Coord| match it.x - middle.x {
                east if has_period => east,
                east if east.is_nan() => 0.0,
                east => wrapped(east),
            };
            let from_middle = |it| Coord { x: east(it), y: it.y - middle.y };
            let (start, span) = (from_middle(start), from_middle(end) - from_middle(start));
            let on_ground = |it: Coord| (it.x * middle.y.to_radians().cos()).hypot(it.y);
            let error = on_ground(start + span * (cells(halfway) / cells(to)));
            if error * cells(to) > TOLERANCE * on_ground(span)
                || !has_period && span.x.abs() > WIDEST
            {
                self.side(from, halfway, middle, line)?;
                return self.side(halfway, to, end, line);
            }
        }
        memory::push(line, end)
    }

    /// A point's x and y. In degrees, a pole has NaN for its longitude.
    fn position(&self, point @ (row, col): Point) -> Result<Coord> {
        let Some(coordinates) = self.coordinates else { return Ok((col - 0.5, row - 0.5).into()) };
        let (x, y) = coordinates.point(row, col);
        let Some((centre, central_lon)) = self.centre else { return Ok((x, y).into()) };
        if let Some(&(_, lat)) = self.poles.iter().find(|pole| pole.0 == point) {
            return Ok((f64::NAN, lat).into());
        }
        let Coord { x: lon, y: lat } = lonlat(coordinates, point)?;
        // Longitudes run on past 180 where the map does, so that no ring is torn.
        let near = match coordinates.period() {
            _ if !self.poles.is_empty() => lon,
            Some(turn) => x / turn * 360.0,
            // The two edges of a map of the world are one meridian. A point further in tells which.
            None if wrapped(lon - central_lon).abs() > 179.0 => {
                let inner = (row.midpoint(centre.0), col.midpoint(centre.1));
                central_lon + wrapped(lonlat(coordinates, inner)?.x - central_lon)
            }
            None => central_lon,
        };
        Ok((lon + 360.0 * ((near - lon) / 360.0).round(), lat).into())
    }
}

fn lonlat(coordinates: &Coordinates, (row, col): Point) -> Result<Coord> {
    let (crs, (x, y)) = (coordinates.usable_crs()?, coordinates.point(row, col));
    // The outer edge of a row whose centre is a pole lies beyond that pole.
    let pole = coordinates.period().filter(|_| crs.is_geographic()).map(|turn| turn / 4.0);
    Ok(crs.unproject((x, pole.map_or(y, |pole| y.clamp(-pole, pole))))?.into())
}

/// Where a pole is on a map, unless it is off the map, or the projection draws it as a line.
fn pole(coordinates: &Coordinates, shape: Shape, lat: f64) -> Option<Point> {
    let crs = coordinates.usable_crs().ok().filter(|_| coordinates.period().is_none())?;
    let at = |lon| crs.project((lon, lat)).ok().map(|xy| coordinates.position(xy));
    let (one, other) = (at(crs.central_meridian())?, at(wrapped(crs.central_meridian() + 45.0))?);
    let snapped = |at: f64| if (at - at.round()).abs() < ON_EDGE { at.round() } else { at };
    let (row, col) = (snapped(one.0), snapped(one.1));
    let is_on_map =
        (0.0..=shape.rows as f64).contains(&row) && (0.0..=shape.cols as f64).contains(&col);
    (is_on_map && (one.0 - other.0).hypot(one.1 - other.1) < TOLERANCE).then_some((row, col))
}

/// Whether a point lies on a side, between its ends.
fn is_between(from: Point, point: Point, to: Point) -> bool {
    let (back, on) = ((from.0 - point.0, from.1 - point.1), (to.0 - point.0, to.1 - point.1));
    back.0 * on.1 == back.1 * on.0 && back.0 * on.0 + back.1 * on.1 < 0.0
}

/// A corner, moved by [`GAP`] into the angle between its sides.
fn inward(before: Point, (row, col): Point, after: Point) -> Point {
    let toward = |at: f64, ends: f64| at + GAP.copysign(ends - 2.0 * at);
    (toward(row, before.0 + after.0), toward(col, before.1 + after.1))
}
