//! Reads places from a CSV file with a column of geometries in well-known text (WKT).

use geo_types::Geometry;
use wkt::TryFromWkt;

use super::place::Places;
use crate::error::{ErrorKind, Result, quoted};
use crate::map::Map;
use crate::memory::{self, Allowance};
use crate::read::table::Table;
use crate::vector::{Attribute, Feature, Features};

/// What GDAL, QGIS, GeoPandas and PostGIS call such a column.
pub(super) const COLUMNS: [&str; 5] = ["wkt", "wkt_geom", "geometry", "geom", "the_geom"];

/// The parser recurses once for each collection, so their number is bounded.
const MAX_COLLECTIONS: usize = 32;

/// The places in a table, which has its geometries in `column`.
///
/// WKT does not say what its numbers are. They are the map's own x and y, unless every feature is
/// then beyond the map, and some are on it as longitudes and latitudes.
pub(super) fn places(
    map: &Map,
    table: &Table,
    name: &str,
    column: usize,
    [label, start]: [Option<usize>; 2],
) -> Result<Places> {
    let decimal = table.decimal(start.as_slice())?;
    let columns = vec!["name".into(), "start".into()];
    let rows = memory::with_capacity(table.rows.len())?;
    let mut layer = Features { name: name.into(), columns, rows, ..Features::default() };
    let mut allowance = Allowance::default();
    for row in &table.rows {
        let label = label.map(|label| (0, Attribute::Text(row.get(label).into())));
        let start = start.filter(|&start| !row.get(start).is_empty());
        let start = start.map(|start| table.number(row, start, decimal)).transpose()?;
        allowance.spend(512 + 32 * row.get(column).len())?;
        let text = row.get(column).to_ascii_uppercase();
        // PostGIS puts the code of the reference system first.
        let prefixed = text.strip_prefix("SRID=").and_then(|rest| rest.split_once(';'));
        if let Some(crs) = prefixed.map(|(code, _)| format!("EPSG:{code}"))
            && *layer.crs.get_or_insert_with(|| crs.clone()) != crs
        {
            return Err(table.error(row, column, "this row's SRID differs from those above"));
        }
        let geometry = geometry(prefixed.map_or(&text, |(_, rest)| rest)).map_err(|why| {
            table.error(
                row,
                column,
                format!("{} is not a geometry in WKT: {why}", quoted(row.get(column))),
            )
        })?;
        let values = label.into_iter().chain(start.map(|start| (1, Attribute::Real(start))));
        layer.rows.push(Feature::new(geometry, values));
    }
    map.places_of(&layer).or_else(|error| {
        if error.kind() != ErrorKind::Outside || layer.crs.is_some() {
            return Err(error);
        }
        layer.is_geojson = true;
        layer.notes.push(format!("{name}: took the geometries as longitudes and latitudes"));
        map.places_of(&layer).map_err(|_| error)
    })
}

fn geometry(text: &str) -> Result<Option<Geometry>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    if text.matches("COLLECTION").count() > MAX_COLLECTIONS {
        return Err("it has too many collections".into());
    }
    // The parser stops at the end of the first geometry, and would pass over any other.
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c == ')'
    });
    if end.is_some_and(|end| end + 1 < text.len()) {
        return Err("there is text after its end".into());
    }
    Geometry::try_from_wkt_str(text).map(Some).map_err(|why| why.to_string())
}
