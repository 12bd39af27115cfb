//! Reads places from a CSV file with a column of geometries in well-known text (WKT).

use super::place::Places;
use crate::error::Result;
use crate::map::Map;
use crate::read::table::{Row, Table};
use crate::vector::{Attribute, wkt_table};

/// The places in a table, which has its geometries in `column` and any names in `label`.
pub(super) fn places(
    map: &Map,
    table: &Table,
    name: &str,
    (column, label): (usize, Option<usize>),
    start: impl Fn(&Row) -> Result<f64>,
) -> Result<Places> {
    let values = |row: &Row| {
        let label = label.map(|label| Attribute::Text(row.get(label).into()));
        Ok(vec![label.unwrap_or_default(), Attribute::Real(start(row)?)])
    };
    let mut layer = wkt_table::layer(name, table, column, &map.options, values)?;
    layer.columns = vec!["name".into(), "start".into()];
    layer.notes.extend(layer.taken_as_lonlat(map.coordinates(), map.grid().shape()));
    map.places_starting_at(&layer, &[1], |feature| Ok(feature.value(1).number()))
}
