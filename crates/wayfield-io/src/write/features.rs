//! Makes routes into features, for a GeoPackage.

use geo_types::{Geometry, LineString, MultiLineString};
use wayfield::Point;

use crate::vector::{Features, FeaturesBuilder};
use crate::{Map, Result, Trip, memory};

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
        features.push(geometry, trip.facts())?;
    }
    Ok(features.finish())
}
