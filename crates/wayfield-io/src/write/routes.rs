//! Routes as JSON, CSV, or a drawing in text.

use std::collections::HashMap;
use std::io::Write;

use wayfield::{Cell, Route};

use super::{Format, Trip, geojson, json_list, json_number, json_text};
use crate::number::exact;
use crate::{Error, Map, Result, picture, printable, rounded};

pub(super) fn write(
    map: &Map,
    trips: &[Trip],
    as_list: bool,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let shape = map.grid().shape();
    if trips
        .iter()
        .flat_map(Trip::cells)
        .any(|cell| cell.row >= shape.rows || cell.col >= shape.cols)
    {
        return Err(Error::invalid("the route is not on this map"));
    }
    match format {
        Format::GeoJson => geojson::write(map, trips, out),
        Format::Png => picture::routes(map, trips, out),
        Format::Csv => csv(map, trips, out),
        Format::Json => {
            let objects = trips.iter().map(|trip| json(map, trip));
            Ok(writeln!(
                out,
                "{}",
                if as_list { json_list(objects, ",\n ") } else { objects.collect() }
            )?)
        }
        _ => {
            trips.iter().try_for_each(|trip| writeln!(out, "{}", trip.summary(as_list)))?;
            draw(map, trips, out)
        }
    }
}

impl Trip<'_> {
    /// The names of its ends, safe for a terminal.
    pub fn ends(&self) -> String {
        printable(&[self.from, self.to].into_iter().flatten().collect::<Vec<_>>().join(" to "))
    }

    /// Its cost, length and steps in one line, after its ends if it is to be `named`.
    pub fn summary(&self, named: bool) -> String {
        if named && self.from.is_some() {
            return format!("{}: {}", self.ends(), self.summary(false));
        }
        let Some(route) = self.route else { return "no route".into() };
        let steps = route.cells().len() - 1;
        let (plural, short) =
            (if steps == 1 { "" } else { "s" }, if route.arrived() { "" } else { ", not arrived" });
        format!(
            "cost {}, length {}, {steps} step{plural}{short}",
            rounded(route.cost()),
            rounded(route.length())
        )
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        self.route.map_or(&[], |route| route.cells())
    }

    /// The members that JSON and GeoJSON share.
    pub(super) fn json_members(&self) -> String {
        let number = |read: fn(&Route) -> f64| json_number(self.route.map_or(f64::INFINITY, read));
        let (from, to, arrived) =
            (json_text(self.from), json_text(self.to), self.route.is_some_and(Route::arrived));
        let (cost, length) = (number(Route::cost), number(Route::length));
        format!(
            r#""from": {from}, "to": {to}, "cost": {cost}, "length": {length}, "arrived": {arrived}"#
        )
    }
}

fn json(map: &Map, trip: &Trip) -> String {
    let cells =
        json_list(trip.cells().iter().map(|Cell { row, col }| format!("[{row},{col}]")), ",");
    let xy = map.coordinates().map(|coordinates| {
        let points = trip.cells().iter().map(|&cell| format!("[{}]", coordinates.xy_text(cell)));
        format!(", \"xy\": {}", json_list(points, ","))
    });
    format!("{{{}, \"cells\": {cells}{}}}", trip.json_members(), xy.unwrap_or_default())
}

fn csv(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "route,row,col,x,y,cost")?;
    for (index, trip) in trips.iter().enumerate() {
        let Some(route) = trip.route else { continue };
        for (&cell, &cost) in route.cells().iter().zip(route.costs()) {
            let xy = map.coordinates().map_or(",".into(), |coordinates| coordinates.xy_text(cell));
            writeln!(out, "{index},{},{},{xy},{}", cell.row, cell.col, exact(cost))?;
        }
    }
    Ok(())
}

/// The map's own text, or `#` and `.`, with `*` along each route. An end keeps the character
/// that named it, or a capital letter, and is otherwise `S` or `E`.
fn draw(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    let ground = |cell| match map.texts.first() {
        Some(text) => text.character(cell),
        None if map.grid().is_open(cell) => '.',
        None => '#',
    };
    let mut marks: HashMap<usize, Vec<(usize, char)>> = HashMap::new();
    let along = trips.iter().flat_map(Trip::cells).map(|&cell| (cell, '*'));
    let ends = trips.iter().flat_map(|trip| {
        [(trip.cells().last(), trip.to, 'E'), (trip.cells().first(), trip.from, 'S')]
    });
    let ends = ends.filter_map(|(cell, name, mark)| {
        let own = ground(*cell?);
        let is_kept = own.is_ascii_uppercase() || name.is_some_and(|name| name.chars().eq([own]));
        Some((*cell?, if is_kept { own } else { mark }))
    });
    for (cell, mark) in along.chain(ends) {
        marks.entry(cell.row).or_default().push((cell.col, mark));
    }
    let shape = map.grid().shape();
    for row in 0..shape.rows {
        let mut line: Vec<char> = (0..shape.cols).map(|col| ground(Cell::new(row, col))).collect();
        marks.get(&row).into_iter().flatten().for_each(|&(col, mark)| line[col] = mark);
        writeln!(out, "{}", String::from_iter(line))?;
    }
    Ok(())
}
