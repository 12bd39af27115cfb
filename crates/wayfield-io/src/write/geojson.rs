//! Writes a GeoJSON FeatureCollection: routes as lines, or bands, catchments and corridors as polygons.
//!
//! Positions are longitude and latitude where the map has a reference system, its own x and y
//! where it has only a transform, and otherwise `[col, row]`.

use std::io::Write;

use geo_types::{LineString, Polygon};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use wayfield::Point;

use super::json::{self, Properties};
use crate::vector::{Features, rings_of};
use crate::{Coordinates, Map, Result, Trip, memory};

type Position = (f64, f64);

/// How many cells a line in degrees may stray from a leg that is straight on the grid.
const MOST_STRAY: f64 = 0.01;
/// A step that spans fewer degrees of longitude than this strays less. Only near a pole is any wider.
const STRAIGHT_STEP: f64 = 4.0;

#[derive(Serialize)]
#[serde(tag = "type")]
struct FeatureCollection<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    crs: Option<NamedCrs>,
    features: Vec<Feature<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "name")]
struct NamedCrs {
    properties: Value,
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature<'a> {
    properties: Properties,
    geometry: Option<Geometry<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry<'a> {
    LineString(Vec<Position>),
    MultiLineString(Vec<Vec<Position>>),
    MultiPolygon(Vec<Rings<'a>>),
}

struct Rings<'a>(&'a Polygon);
struct Positions<'a>(&'a LineString);

impl Serialize for Rings<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(rings_of(self.0).map(Positions))
    }
}

impl Serialize for Positions<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.coords().map(|position| position.x_y()))
    }
}

/// Writes features whose geometries are multipolygons.
pub(super) fn polygons(map: &Map, layer: &Features, out: &mut dyn Write) -> Result<()> {
    let features = layer.rows.iter().map(|row| {
        let values = (0..layer.columns.len()).map(|column| row.value(column).clone());
        let properties = Properties(layer.columns.iter().cloned().zip(values).collect());
        let polygons = match &row.geometry {
            Some(geo_types::Geometry::MultiPolygon(all)) => memory::collect(all.iter().map(Rings))?,
            _ => Vec::new(),
        };
        Ok(Feature { properties, geometry: Some(Geometry::MultiPolygon(polygons)) })
    });
    collection(map, memory::try_collect(features)?, out)
}

pub(super) fn routes(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    let features = memory::try_collect(trips.iter().enumerate().map(|(index, trip)| {
        map.options.progress.written(index, trips.len())?;
        Ok(Feature { properties: Properties(trip.facts()), geometry: line(map, trip)? })
    }))?;
    collection(map, features, out)
}

fn collection(map: &Map, features: Vec<Feature>, out: &mut dyn Write) -> Result<()> {
    // Readers assume longitude and latitude, so a system that we cannot convert must be named.
    let unconverted = map.coordinates().filter(|it| !it.has_lonlat()).and_then(|it| it.crs());
    let crs = unconverted.map(|name| NamedCrs { properties: json!({ "name": name }) });
    json::write(&FeatureCollection { crs, features }, out)?;
    Ok(writeln!(out)?)
}

/// Returns the route's line, in several parts if it takes a link, or crosses a seam or the
/// antimeridian.
fn line(map: &Map, trip: &Trip) -> Result<Option<Geometry<'static>>> {
    let degrees = map.coordinates().filter(|coordinates| coordinates.has_lonlat());
    let mut parts: Vec<Vec<Position>> = Vec::new();
    let mut last: Option<(Point, Position)> = None;
    let walks = map.walks(trip)?.into_iter().flat_map(|walk| walk.into_iter().enumerate());
    for (piece, part) in walks {
        // A link leaves a gap.
        last = last.filter(|_| piece > 0);
        let part = match degrees.filter(|it| trip.line.is_some() || it.period().is_none()) {
            Some(coordinates) => with_bends(coordinates, &part, trip.line.is_none())?,
            None => part,
        };
        for (index, point) in part.into_iter().enumerate() {
            let mut here = match map.coordinates() {
                Some(coordinates) if degrees.is_some() => round(coordinates.lonlat_at(point)?),
                Some(coordinates) => coordinates.xy_at(point),
                None => (point.col, point.row),
            };
            match last {
                // The left and right edges of a map in degrees are the same ground.
                Some((from, there))
                    if degrees.is_some() && (index > 0 || (from.row - point.row).abs() <= 2.0) =>
                {
                    cross_antimeridian(&mut parts, there, &mut here)?
                }
                _ if index > 0 => {}
                _ => memory::push(&mut parts, Vec::new())?,
            }
            let part = parts.last_mut().filter(|part| part.last() != Some(&here));
            part.map_or(Ok(()), |part| memory::push(part, here))?;
            last = Some((point, here));
        }
    }
    // A line needs two positions, so a lone one is repeated.
    for part in parts.iter_mut().filter(|part| part.len() == 1) {
        memory::push(part, part[0])?;
    }
    Ok(match parts.len() {
        0 | 1 => parts.pop().map(Geometry::LineString),
        _ => Some(Geometry::MultiLineString(parts)),
    })
}

/// Adds points to a line wherever a leg that is straight on the grid is not so in degrees.
fn with_bends(coordinates: &Coordinates, line: &[Point], has_steps: bool) -> Result<Vec<Point>> {
    let is_straight = |from: Point, to: Point| -> Result<bool> {
        let (span, start) = (to - from, coordinates.lonlat_at(from)?);
        let offset = |share: f64| -> Result<Position> {
            let (lon, lat) = coordinates.lonlat_at(from + span * share)?;
            Ok(((lon - start.0 + 180.0).rem_euclid(360.0) - 180.0, lat - start.1))
        };
        let (whole, cells) = (offset(1.0)?, span.row.hypot(span.col));
        if has_steps && whole.0.abs() < STRAIGHT_STEP {
            return Ok(true);
        }
        let width = (start.1 + whole.1 / 2.0).to_radians().cos();
        let on_ground = |lon: f64, lat: f64| (lon * width).hypot(lat);
        // A leg may bend one way and then back, so two points of it are tried.
        let mut strays = [1.0 / 3.0, 2.0 / 3.0].into_iter().map(|share| {
            offset(share).map(|it| on_ground(it.0 - share * whole.0, it.1 - share * whole.1))
        });
        let stray = strays.try_fold(0.0, |most, stray| stray.map(|it| it.max(most)))?;
        Ok(cells <= MOST_STRAY
            || (whole.0.abs() < 90.0 && stray * cells <= MOST_STRAY * on_ground(whole.0, whole.1)))
    };
    let (mut points, mut ahead) = (Vec::new(), memory::collect(line.iter().rev().copied())?);
    while let Some(&to) = ahead.last() {
        match points.last() {
            Some(&from) if !is_straight(from, to)? => memory::push(&mut ahead, (from + to) * 0.5)?,
            _ => {
                ahead.pop();
                memory::push(&mut points, to)?;
            }
        }
    }
    Ok(points)
}

/// If the step from `from` to `to` crosses the antimeridian, ends the last part where it does, and
/// starts a new part at the same point on the other side.
fn cross_antimeridian(
    parts: &mut Vec<Vec<Position>>,
    from: Position,
    to: &mut Position,
) -> Result<()> {
    let edge = 180f64.copysign(from.0);
    if (to.0 - from.0).abs() <= 180.0 {
        return Ok(());
    }
    // A point on the antimeridian itself stays on the side that the line comes from.
    if to.0 == -edge {
        to.0 = edge;
        return Ok(());
    }
    let share = (edge - from.0) / (to.0 + 2.0 * edge - from.0);
    let (_, lat) = round((edge, from.1 + share * (to.1 - from.1)));
    let Some(part) = parts.last_mut() else { return Ok(()) };
    // A part that has only run along the antimeridian moves to the side that the line goes on to.
    if part.iter().all(|point| point.0 == edge) {
        part.iter_mut().for_each(|point| point.0 = -edge);
        return Ok(());
    }
    if from.0 != edge {
        memory::push(part, (edge, lat))?;
    }
    memory::push(parts, vec![(-edge, lat)])
}

/// Rounds to a billionth of a degree, which is a tenth of a millimetre.
fn round((lon, lat): Position) -> Position {
    [lon, lat].map(|degrees| format!("{degrees:.9}").parse().unwrap_or(degrees)).into()
}
