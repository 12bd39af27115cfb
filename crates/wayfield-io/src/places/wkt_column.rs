//! Reads places from a CSV file with a column of geometries in well-known text (WKT).

use super::place::Places;
use crate::error::Result;
use crate::map::Map;
use crate::read::table::{Row, Table};
use crate::vector::{Attribute, wkt_table};

/// The places in a table, which has its geometries in `column`.
pub(super) fn places(
    map: &Map,
    table: &Table,
    name: &str,
    column: usize,
    [label, start]: [Option<usize>; 2],
) -> Result<Places> {
    let decimal = table.decimal(start.as_slice())?;
    let values = |row: &Row| {
        let label = label.map(|label| Attribute::Text(row.get(label).into()));
        let start = start.filter(|&start| !row.get(start).is_empty());
        let start = start.map(|start| table.number(row, start, decimal)).transpose()?;
        Ok(vec![label.unwrap_or_default(), start.map_or(Attribute::Null, Attribute::Real)])
    };
    let mut layer = wkt_table::layer(name, table, column, &map.options, values)?;
    layer.columns = vec!["name".into(), "start".into()];
    layer.notes.extend(layer.taken_as_lonlat(map.coordinates(), map.grid().shape()));
    map.places_of(&layer)
}
