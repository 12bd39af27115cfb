//! Reads places from a CSV file: one to a row, with an optional name and start value.

use super::locate::Axes;
use super::lonlat_columns::lonlat_columns;
use super::place::{Place, Places, left_out};
use super::wkt_column;
use crate::error::{Error, Result, quoted};
use crate::map::Map;
use crate::memory::{self, Allowance};

use crate::read::table::{Row, Table, plain_name};
use crate::text::Text;
use crate::vector::{choose_names, wkt_table};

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

fn has_pair(names: &[String]) -> bool {
    let has = |aliases: &[&str]| names.iter().any(|name| aliases.contains(&name.as_str()));
    COLUMNS.iter().any(|(_, first, second)| has(first) && has(second))
}

/// Whether a header gives one place to a row. That of links, with two, does not.
pub(super) fn is_header(names: &[String]) -> bool {
    has_pair(names) || wkt_table::is_header(names) || matches!(lonlat_columns(names), Ok(Some(_)))
}

/// The places, or None if the text has no header that names their columns.
pub(super) fn places(map: &Map, text: &Text) -> Result<Option<Places>> {
    let has_other = |names: &[String]| is_header(names) || lonlat_columns(names).is_err();
    let table = match Table::find(text, has_pair)? {
        None => Table::find(text, has_other)?,
        found => found,
    };
    let Some(table) = table else { return Ok(None) };
    let has_column = |name: &str| table.names.contains(&plain_name(name));
    let choice = choose_names(&text.name, &table.names, has_column, &map.options);
    let name = match choice.column() {
        Some(chosen) => table.column(&[plain_name(chosen)])?,
        None => table.column(&NAME_COLUMNS)?,
    };
    let found = in_table(map, text, &table, name)?;
    Ok(found.map(|mut places| Places { name_field: choice.report(&mut places.notes), ..places }))
}

/// The pairs of [`COLUMNS`] that a table has, with `prefix` before their names.
pub(super) fn axis_columns(table: &Table, prefix: &str) -> Result<Vec<(Axes, [usize; 2])>> {
    let column = |names: &[&str]| {
        table.column(&Vec::from_iter(names.iter().map(|name| [prefix, name].concat())))
    };
    let mut pairs = Vec::new();
    for (axes, first, second) in COLUMNS {
        pairs.extend(column(first)?.zip(column(second)?).map(|pair| (axes, pair.into())));
    }
    Ok(pairs)
}

/// The places of a table, with their names in the column `name`.
fn in_table(map: &Map, text: &Text, table: &Table, name: Option<usize>) -> Result<Option<Places>> {
    let starts = map.starts_in_table(&text.name, &table.headings())?;
    let start = starts.columns.first();
    start.map(|start| table.check_title(start)).transpose()?;
    let start_of = |row: &Row, decimal| match start {
        Some(start) if !row.get(start.index).is_empty() => {
            table.amount(row, start, decimal, |amount| map.stated_distance(&start.name, amount))
        }
        _ => Ok(0.0),
    };
    let start = start.map(|start| start.index);
    let mut pairs = axis_columns(table, "")?;
    let wkt = table.column(&wkt_table::COLUMNS);
    if pairs.is_empty() && matches!(wkt, Ok(None)) {
        let pair = lonlat_columns(&table.names).map_err(|error| error.in_file(&text.name))?;
        pairs.extend(pair.map(|pair| (Axes::LonLat, pair.into())));
    }
    let Some(&(axes, [first, second])) =
        pairs.iter().find(|pair| map.can_locate(pair.0)).or(pairs.first())
    else {
        let Some(column) = wkt? else { return Ok(None) };
        let decimal = table.decimal(start.as_slice())?;
        let start = |row: &Row| start_of(row, decimal);
        let places = wkt_column::places(map, table, &text.name, (column, name), start)?;
        return Ok(Some(starts.reported(places)));
    };
    map.check_axis_units(table, axes, [first, second])?;
    let decimal = table.decimal(&[first, second].into_iter().chain(start).collect::<Vec<_>>())?;

    let mut places =
        Places { found: memory::with_capacity(table.rows.len())?, ..Places::default() };
    if pairs.len() > 1 {
        let used = format!("{} and {}", table.names[first], table.names[second]);
        places.notes.push(format!("{}: took places from the columns {used}", text.name));
    }
    let (mut allowance, mut sums) = (Allowance::default(), (0.0, 0.0));
    let mut blank = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        let name = name.map(|name| row.get(name)).filter(|name| !name.is_empty());
        if row.is_blank(first) && row.is_blank(second) {
            memory::push(&mut blank, (index, name))?;
            continue;
        }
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
        place.start = start_of(row, decimal)?;
        places.found.push(place);
    }
    let labels = blank.into_iter().map(|(index, name)| name.map_or(format!("row {index}"), quoted));
    places.notes.extend(left_out(
        &text.name,
        labels,
        table.rows.len(),
        "rows, with no coordinates",
    ));
    Ok(Some(starts.reported(places)))
}

/// The error for text that is neither a table of places nor a mask.
pub(super) fn no_header(text: &Text) -> Error {
    let first_line = text.lines().next().unwrap_or(text.as_str());
    text.error_at(first_line, "no header names the columns of the places").help(
        "start the file with row,col or x,y or lon,lat or WKT; a mask must have the map's shape",
    )
}
