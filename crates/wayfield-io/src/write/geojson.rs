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
    let points = memory::try_collect(cells.iter().map(|&cell| match map.coordinates() {
        Some(coordinates) if in_degrees => Ok((cell, round(coordinates.lonlat(cell)?))),
        Some(coordinates) => Ok((cell, coordinates.xy(cell))),
        None => Ok((cell, (cell.col as f64, cell.row as f64))),
    }))?;
    let joined = |(a, p): &(Cell, Position), (b, q): &(Cell, Position)| match in_degrees {
        true => a.row.abs_diff(b.row) <= 2 && (p.0 - q.0).abs() < 180.0,
        false => a.row.abs_diff(b.row) <= 2 && a.col.abs_diff(b.col) <= 2,
    };
    // A line needs two positions, so a lone one is repeated.
    let mut parts = memory::try_collect(points.chunk_by(joined).map(|part| {
        memory::collect(part.iter().cycle().take(part.len().max(2)).map(|point| point.1))
    }))?;
    Ok(match parts.len() {
        0 | 1 => parts.pop().map(Geometry::LineString),
        _ => Some(Geometry::MultiLineString(parts)),
    })
}

/// Rounds to a billionth of a degree, which is a tenth of a millimetre.
fn round((lon, lat): Position) -> Position {
    [lon, lat].map(|degrees| format!("{degrees:.9}").parse().unwrap_or(degrees)).into()
}
