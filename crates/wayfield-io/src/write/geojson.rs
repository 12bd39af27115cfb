//! Writes routes as a GeoJSON FeatureCollection of lines through the centres of their cells.
//!
//! Positions are longitude and latitude where the map has a reference system, its own x and y
//! where it has only a transform, and otherwise `[col, row]`.

use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};
use wayfield::Cell;

use super::json::{self, RouteProperties};
use crate::{Map, Result, Trip, memory};

type Position = (f64, f64);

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
    properties: RouteProperties<'a>,
    geometry: Option<Geometry>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    LineString(Vec<Position>),
    MultiLineString(Vec<Vec<Position>>),
}

pub(super) fn write(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    let features = memory::try_collect(trips.iter().map(|trip| {
        Ok(Feature { properties: RouteProperties::of(trip), geometry: line(map, trip.cells())? })
    }))?;
    // Readers assume longitude and latitude, so a system that we cannot convert must be named.
    let unconverted = map.coordinates().filter(|it| !it.has_lonlat()).and_then(|it| it.crs());
    let crs = unconverted.map(|name| NamedCrs { properties: json!({ "name": name }) });
    json::write(&FeatureCollection { crs, features }, out)?;
    Ok(writeln!(out)?)
}

/// Returns the line through the cells, in several parts if it crosses a seam or the antimeridian.
fn line(map: &Map, cells: &[Cell]) -> Result<Option<Geometry>> {
    let in_degrees = map.coordinates().is_some_and(|coordinates| coordinates.has_lonlat());
    let mut parts: Vec<Vec<Position>> = Vec::new();
    let mut last: Option<(Cell, Position)> = None;
    for &cell in cells {
        let mut here = match map.coordinates() {
            Some(coordinates) if in_degrees => round(coordinates.lonlat(cell)?),
            Some(coordinates) => coordinates.xy(cell),
            None => (cell.col as f64, cell.row as f64),
        };
        match last {
            Some((from, there)) if in_degrees && from.row.abs_diff(cell.row) <= 2 => {
                cross_antimeridian(&mut parts, there, &mut here)?
            }
            Some((from, _))
                if from.row.abs_diff(cell.row).max(from.col.abs_diff(cell.col)) <= 2 => {}
            _ => memory::push(&mut parts, Vec::new())?,
        }
        parts.last_mut().map_or(Ok(()), |part| memory::push(part, here))?;
        last = Some((cell, here));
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
