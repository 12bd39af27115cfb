//! Reads places from a CSV file: one to a row, with an optional name and start value.

use super::locate::Axes;
use super::place::{Place, Places};
use super::wkt_column;
use crate::error::{Error, Result};
use crate::map::Map;
use crate::memory::{self, Allowance};
use crate::read::table::{Table, plain_name};
use crate::text::Text;
use crate::vector::choose_names;

/// The names that each pair of columns goes by, from the most telling pair to the least. The last
/// two have the names that other programs export.
#[rustfmt::skip]
pub(crate) const COLUMNS: [(Axes, &[&str], &[&str]); 5] = [
    (Axes::LonLat, &["lon", "longitude", "lng", "long"], &["lat", "latitude"]),
    (Axes::Xy, &["x", "easting"], &["y", "northing"]),
    (Axes::RowCol, &["row"], &["col", "column"]),
    (
        Axes::LonLat,
        &["lon_dd", "long_dd", "decimallongitude", "stop_lon"],
        &["lat_dd", "decimallatitude", "stop_lat"],
    ),
    (
        Axes::Xy,
        &["point_x", "xcoord", "x_coord", "coord_x", "coords.x1", "x_coordinate"],
        &["point_y", "ycoord", "y_coord", "coord_y", "coords.x2", "y_coordinate"],
    ),
];

/// The columns that may give a place its name, from the most telling to the least.
pub(crate) const NAME_COLUMNS: [&str; 3] = ["name", "label", "id"];

/// The places, or None if the text has no header that names their columns.
pub(super) fn places(map: &Map, text: &Text) -> Result<Option<Places>> {
    let has = |names: &[String], aliases: &[&str]| {
        names.iter().any(|name| aliases.contains(&name.as_str()))
    };
    let has_pair = |names: &[String]| {
        COLUMNS.iter().any(|(_, first, second)| has(names, first) && has(names, second))
    };
    let table = match Table::find(text, has_pair)? {
        None => Table::find(text, |names| has(names, &wkt_column::COLUMNS))?,
        found => found,
    };
    let Some(table) = table else { return Ok(None) };
    let choice = choose_names(
        &text.name,
        &table.names,
        |name| table.names.contains(&plain_name(name)),
        &map.options,
    );
    let chosen = choice.column().map(plain_name);
    let name = chosen
        .as_deref()
        .map_or_else(|| table.column(&NAME_COLUMNS), |name| table.column(&[name]))?;
    let found = in_table(map, text, &table, name)?;
    Ok(found.map(|mut places| Places { name_field: choice.report(&mut places.notes), ..places }))
}

/// The places of a table, with their names in the column `name`.
fn in_table(map: &Map, text: &Text, table: &Table, name: Option<usize>) -> Result<Option<Places>> {
    let start = table.column(&["start"])?;
    let mut pairs = Vec::new();
    for (axes, first, second) in COLUMNS {
        if let Some(columns) = table.column(first)?.zip(table.column(second)?) {
            pairs.push((
                axes,
                columns,
                format!("{} and {}", table.name(columns.0), table.name(columns.1)),
            ));
        }
    }
    let Some(&(axes, (first, second), ref used)) =
        pairs.iter().find(|pair| map.can_locate(pair.0)).or(pairs.first())
    else {
        let read = |column| wkt_column::places(map, table, &text.name, column, [name, start]);
        return table.column(&wkt_column::COLUMNS)?.map(read).transpose();
    };
    let decimal = table.decimal(&[first, second].into_iter().chain(start).collect::<Vec<_>>())?;

    let mut places =
        Places { found: memory::with_capacity(table.rows.len())?, ..Places::default() };
    if pairs.len() > 1 {
        places.notes.push(format!("{}: took places from the columns {used}", text.name));
    }
    let (mut allowance, mut sums) = (Allowance::default(), (0.0, 0.0));
    for row in &table.rows {
        let name = name.map(|name| row.get(name)).filter(|name| !name.is_empty());
        let pair = (table.number(row, first, decimal)?, table.number(row, second, decimal)?);
        // A filling station may be called Total, but it does not lie at the sum of the other places.
        let is_sum = |own: f64, sum: f64| (own - sum).abs() <= 1e-6 * sum.abs() + 0.01;
        if name.is_some_and(|name| name.eq_ignore_ascii_case("total"))
            && !places.found.is_empty()
            && is_sum(pair.0, sums.0)
            && is_sum(pair.1, sums.1)
        {
            let error = table.error(row, 0, "this looks like a row of totals, not a place");
            return Err(error.help("delete the row, or rename the place"));
        }
        sums = (sums.0 + pair.0, sums.1 + pair.1);
        allowance.spend(64 + name.map_or(0, str::len))?;
        let found = map.locate(axes, pair).map_err(|error| table.locate(row, first, error))?;
        let mut place = Place::located(found);
        place.name = name.map(str::to_owned);
        if let Some(start) = start.filter(|&start| !row.get(start).is_empty()) {
            place.start = table.number(row, start, decimal)?;
        }
        places.found.push(place);
    }
    Ok(Some(places))
}

/// The error for text that is neither a table of places nor a mask.
pub(super) fn no_header(text: &Text) -> Error {
    let first_line = text.lines().next().unwrap_or(text.as_str());
    text.error_at(first_line, "no header names the columns of the places").help(
        "start the file with row,col or x,y or lon,lat or WKT; a mask must have the map's shape",
    )
}
