//! Writes bands, catchments and corridors as a GeoJSON FeatureCollection, and makes routes into
//! features for a GeoPackage.

use std::io::Write;

use geo_types::{Geometry, LineString, MultiLineString, Polygon};
use serde::{Serialize, Serializer};
use serde_json::json;
use wayfield::Point;

use super::json::{self, Properties};
use crate::error::Result;
use crate::map::Map;
use crate::memory;
use crate::product::Trip;
use crate::vector::{Attribute, Features, FeaturesBuilder};

/// Writes features whose geometries are multipolygons.
pub(super) fn geojson(map: &Map, features: &Features, out: &mut dyn Write) -> Result<()> {
    write!(out, r#"{{"type": "FeatureCollection", "#)?;
    // Readers assume longitude and latitude, so a system that we cannot convert must be named.
    if let Some(name) = map.coordinates().filter(|it| !it.has_lonlat()).and_then(|it| it.crs()) {
        write!(out, r#""crs": {}, "#, json!({ "type": "name", "properties": { "name": name } }))?;
    }
    write!(out, r#""features": ["#)?;
    for (index, row) in features.rows.iter().enumerate() {
        write!(
            out,
            r#"{}{{"type": "Feature", "properties": "#,
            if index == 0 { "" } else { ",\n " }
        )?;
        let values = features
            .columns
            .iter()
            .enumerate()
            .map(|(column, name)| (name.clone(), row.value(column)));
        json::write(&Properties(values.collect()), out)?;
        write!(out, r#", "geometry": {{"type": "MultiPolygon", "coordinates": "#)?;
        let polygons =
            if let Some(Geometry::MultiPolygon(all)) = &row.geometry { &all.0[..] } else { &[] };
        json::write(&memory::collect(polygons.iter().map(Rings))?, out)?;
        write!(out, "}}}}")?;
    }
    Ok(writeln!(out, "]}}")?)
}

struct Rings<'a>(&'a Polygon);
struct Positions<'a>(&'a LineString);

impl Serialize for Rings<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq([self.0.exterior()].into_iter().chain(self.0.interiors()).map(Positions))
    }
}

impl Serialize for Positions<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.coords().map(|position| position.x_y()))
    }
}

/// Makes each route a line in the map's own coordinates. If any route
/// crosses a seam, all become lines of several parts, since a layer has one type.
pub(super) fn of_routes(map: &Map, trips: &[Trip]) -> Result<Features> {
    let lines = memory::try_collect(trips.iter().map(|trip| map.line_parts(trip)))?;
    let has_parts = lines.iter().any(|parts| parts.len() > 1);
    let position = |&point: &Point| {
        map.coordinates().map_or((point.col, point.row), |it| it.xy_at(point)).into()
    };
    // A line needs two positions, so a lone one is repeated.
    let line = |part: &Vec<Point>| {
        memory::collect(part.iter().cycle().take(part.len().max(2)).map(position)).map(LineString)
    };
    let mut features = FeaturesBuilder::default();
    for (trip, parts) in trips.iter().zip(&lines) {
        let mut parts = memory::try_collect(parts.iter().map(line))?;
        let geometry = match has_parts && !parts.is_empty() {
            true => Some(MultiLineString(parts).into()),
            false => parts.pop().map(Geometry::from),
        };
        let text =
            |name: Option<&str>| name.map_or(Attribute::Null, |name| Attribute::Text(name.into()));
        let facts = [
            ("from", text(trip.from)),
            ("to", text(trip.to)),
            ("cost", trip.cost().map_or(Attribute::Null, Attribute::Real)),
            ("length", trip.length().map_or(Attribute::Null, Attribute::Real)),
            ("arrived", Attribute::Bool(trip.route.is_some_and(|route| route.arrived()))),
        ];
        let facts = facts.into_iter().map(|(name, value)| (name.to_owned(), value));
        features.push(
            geometry,
            facts.chain(trip.attributes().map(|(name, value)| (name, value.clone()))),
        )?;
    }
    Ok(features.finish())
}
