//! Points in a CSV file, with an optional name and start value.

use super::{Axes, Place, Places};
use crate::read::table::Table;
use crate::text::Text;
use crate::{Error, Map, Result};

/// The names that each pair of columns goes by, from the most telling pair to the least.
pub(crate) const COLUMNS: [(Axes, &[&str], &[&str]); 3] = [
    (Axes::LonLat, &["lon", "longitude", "lng", "long"], &["lat", "latitude"]),
    (Axes::Xy, &["x", "easting"], &["y", "northing"]),
    (Axes::RowCol, &["row"], &["col", "column"]),
];

/// The points, or None if the text has no header that names their columns.
pub(super) fn places(map: &Map, text: &Text) -> Result<Option<Places>> {
    let is_header = |names: &[String]| {
        let has = |aliases: &[&str]| names.iter().any(|name| aliases.contains(&name.as_str()));
        COLUMNS.iter().any(|(_, first, second)| has(first) && has(second))
    };
    let Some(table) = Table::find(text, is_header)? else { return Ok(None) };
    let mut pairs = Vec::new();
    for (axes, first, second) in COLUMNS {
        if let Some(columns) = table.column(first)?.zip(table.column(second)?) {
            pairs.push((axes, columns, format!("{} and {}", first[0], second[0])));
        }
    }
    let is_usable = |axes| match axes {
        Axes::LonLat => map.coordinates().is_some_and(|coordinates| coordinates.has_lonlat()),
        Axes::Xy => map.coordinates().is_some(),
        Axes::RowCol => true,
    };
    let &(axes, (first, second), ref used) =
        pairs.iter().find(|pair| is_usable(pair.0)).unwrap_or(&pairs[0]);
    let (name, start) = (table.column(&["name", "label", "id"])?, table.column(&["start"])?);
    let decimal = table.decimal(&[first, second].into_iter().chain(start).collect::<Vec<_>>())?;

    let mut places = Places::default();
    if pairs.len() > 1 {
        places.notes.push(format!("{}: took places from the columns {used}", text.name));
    }
    for row in &table.rows {
        let pair = (table.number(row, first, decimal)?, table.number(row, second, decimal)?);
        let mut place =
            Place::at(map.locate(axes, pair).map_err(|error| table.locate(row, first, error))?);
        place.name =
            name.map(|name| row.get(name)).filter(|name| !name.is_empty()).map(str::to_owned);
        if let Some(start) = start.filter(|&start| !row.get(start).is_empty()) {
            place.start = table.number(row, start, decimal)?;
        }
        if place.name.as_deref().is_some_and(|name| name.eq_ignore_ascii_case("total")) {
            return Err(table
                .error(row, 0, "this looks like a row of totals, not a place")
                .help("delete the row, or rename the place"));
        }
        places.found.push(place);
    }
    Ok(Some(places))
}

pub(super) fn no_header(text: &Text) -> Error {
    let error = text.error_at(
        text.lines().next().unwrap_or(text.as_str()),
        "no header names the columns of the places",
    );
    error.help("start the file with row,col or x,y or lon,lat; a mask must have the map's shape")
}
