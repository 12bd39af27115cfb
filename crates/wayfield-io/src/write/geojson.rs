//! Routes as a GeoJSON FeatureCollection, through the centres of their cells.
//!
//! Positions are longitude and latitude where the map has a reference system, its own x and y
//! where it has only a transform, and otherwise `[col, row]`.

use std::io::Write;

use wayfield::Cell;

use super::{Trip, json_list};
use crate::number::{exact, with_decimals};
use crate::{Map, Result};

/// A billionth of a degree is a tenth of a millimetre.
const DECIMALS: usize = 9;

pub(super) fn write(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    let feature = |trip: &Trip| {
        let geometry = geometry(map, trip.cells())?;
        Ok(format!(
            r#"{{"type": "Feature", "properties": {{{}}}, "geometry": {geometry}}}"#,
            trip.json_members()
        ))
    };
    let features = trips.iter().map(feature).collect::<Result<Vec<_>>>()?;
    // Readers assume longitude and latitude, so a system that we cannot convert must be named.
    let unconverted = map
        .coordinates()
        .filter(|coordinates| !coordinates.has_lonlat())
        .and_then(|coordinates| coordinates.crs());
    let crs = unconverted.map(|crs| {
        format!(
            r#""crs": {{"type": "name", "properties": {{"name": {}}}}}, "#,
            super::json_text(Some(crs))
        )
    });
    Ok(writeln!(
        out,
        "{{\"type\": \"FeatureCollection\", {}\"features\": {}}}",
        crs.unwrap_or_default(),
        json_list(features, ",\n ")
    )?)
}

/// A line, in several parts if it crosses a seam or the antimeridian.
fn geometry(map: &Map, cells: &[Cell]) -> Result<String> {
    let in_degrees = map.coordinates().is_some_and(|coordinates| coordinates.has_lonlat());
    let position = |&cell: &Cell| match map.coordinates() {
        Some(coordinates) if in_degrees => Ok((cell, coordinates.lonlat(cell)?)),
        Some(coordinates) => Ok((cell, coordinates.xy(cell))),
        None => Ok((cell, (cell.col as f64, cell.row as f64))),
    };
    let points = cells.iter().map(position).collect::<Result<Vec<_>>>()?;
    let joined = |(a, p): &(Cell, (f64, f64)), (b, q): &(Cell, (f64, f64))| match in_degrees {
        true => a.row.abs_diff(b.row) <= 2 && (p.0 - q.0).abs() < 180.0,
        false => a.row.abs_diff(b.row) <= 2 && a.col.abs_diff(b.col) <= 2,
    };
    let number = |value| if in_degrees { with_decimals(value, DECIMALS) } else { exact(value) };
    let line = |part: &[(Cell, (f64, f64))]| {
        // A line needs two positions, so a lone one is repeated.
        let positions = part.iter().cycle().take(part.len().max(2));
        json_list(positions.map(|&(_, (x, y))| format!("[{},{}]", number(x), number(y))), ",")
    };
    let parts: Vec<String> = points.chunk_by(joined).map(line).collect();
    Ok(match &parts[..] {
        [] => "null".into(),
        [line] => format!(r#"{{"type": "LineString", "coordinates": {line}}}"#),
        _ => format!(r#"{{"type": "MultiLineString", "coordinates": {}}}"#, json_list(parts, ",")),
    })
}
