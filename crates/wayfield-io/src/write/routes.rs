//! Writes routes as JSON, as CSV, or as a drawing in text.

use std::io::Write;

use serde::Serialize;
use wayfield::{Cell, Moves, Point, Shape};

use super::json::{self, Properties};
use crate::number::{exact, rounded};
use crate::{Coordinates, Map, Result, Trip, memory};

#[derive(Serialize)]
struct JsonRoute {
    #[serde(flatten)]
    properties: Properties,
    cells: Vec<[usize; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    jumps: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Vec<[f64; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoints: Option<Vec<[f64; 2]>>,
    /// The positions of the last of these three lists that is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    xy: Option<Vec<[f64; 2]>>,
}

pub(super) fn json(map: &Map, trips: &[Trip], as_list: bool, out: &mut dyn Write) -> Result<()> {
    let routes = memory::try_collect(trips.iter().enumerate().map(|(index, trip)| {
        map.options.progress.written(index, trips.len())?;
        let (cells, line) = (trip.cells().iter(), trip.points()?);
        let xy = map.coordinates().map(|it| line.iter().map(|&point| xy(it, point)));
        let pairs = |line: &[Point]| memory::collect(line.iter().map(|it| [it.row, it.col]));
        let polyline = || pairs(&trip.route.map_or(Vec::new(), |route| route.points()));
        Ok(JsonRoute {
            properties: Properties(trip.facts()),
            points: (map.grid_of(trip).rules().moves == Moves::Any).then(polyline).transpose()?,
            waypoints: map.output().waypoints.then(|| pairs(&line)).transpose()?,
            jumps: memory::collect(trip.route.into_iter().flat_map(|route| route.jumps()))?,
            xy: xy.map(memory::collect).transpose()?,
            cells: memory::collect(cells.map(|cell| [cell.row, cell.col]))?,
        })
    }))?;
    if as_list { json::write(&routes, out) } else { json::write(&routes[0], out) }?;
    Ok(writeln!(out)?)
}

/// Returns the position of a point, with the same digits as CSV has.
pub(super) fn xy(coordinates: &Coordinates, point: Point) -> [f64; 2] {
    serde_json::from_str(&format!("[{}]", coordinates.xy_text(point))).unwrap_or([f64::NAN; 2])
}

pub(super) fn csv(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "route,row,col,x,y,cost")?;
    for (index, trip) in trips.iter().enumerate() {
        map.options.progress.written(index, trips.len())?;
        let Some(route) = trip.route else { continue };
        let along = trip.line.map(|line| route.costs_along(map.grid_of(trip), line)).transpose()?;
        for (point, &cost) in
            trip.points()?.into_iter().zip(along.as_deref().unwrap_or(route.costs()))
        {
            let xy = map.coordinates().map_or(",".into(), |coordinates| coordinates.xy_text(point));
            let [row, col, cost] = [point.row, point.col, cost / map.output_unit_size()].map(exact);
            writeln!(out, "{index},{row},{col},{xy},{cost}")?;
        }
    }
    Ok(())
}

/// Writes a summary of each route with the points of any line, and then the map with `*` along the
/// routes.
///
/// The map is its own text, or else `#` and `.`. The end of a route keeps its character if that is
/// a capital letter or the name of the place. Otherwise it is drawn as `S` or `E`.
pub(super) fn text(map: &Map, trips: &[Trip], named: bool, out: &mut dyn Write) -> Result<()> {
    map.check_up_to_date(trips)?;
    for trip in trips {
        writeln!(out, "{}", trip.summary(named))?;
        if let Some(line) = trip.line {
            write!(out, "{}:", if map.output().waypoints { "waypoints" } else { "points" })?;
            line.iter()
                .try_for_each(|it| write!(out, " {},{}", rounded(it.row), rounded(it.col)))?;
            writeln!(out)?;
        }
    }
    let ground = |cell| match map.texts.first() {
        Some(text) => text.character(cell),
        None if map.grid().is_open(cell) => '.',
        None => '#',
    };
    let end = |cell: Option<&Cell>, name: Option<&str>, mark| {
        let own = ground(*cell?);
        let is_kept = own.is_ascii_uppercase() || name.is_some_and(|name| name.chars().eq([own]));
        Some((*cell?, if is_kept { own } else { mark }))
    };
    let along = trips.iter().flat_map(Trip::cells).map(|&cell| (cell, '*'));
    let ends = trips.iter().flat_map(|trip| {
        [end(trip.cells().last(), trip.to, 'E'), end(trip.cells().first(), trip.from, 'S')]
    });
    // A later mark covers an earlier one.
    let mut marks = memory::collect(along.chain(ends.flatten()).enumerate())?;
    marks.sort_unstable_by_key(|&(order, (cell, _))| (cell.row, order));
    let mut marks = marks.into_iter().map(|(_, mark)| mark).peekable();
    let Shape { rows, cols } = map.grid().shape();
    memory::check(16 * cols)?;
    for row in 0..rows {
        let mut line: Vec<char> = (0..cols).map(|col| ground(Cell::new(row, col))).collect();
        while let Some((cell, mark)) = marks.next_if(|(cell, _)| cell.row == row) {
            line[cell.col] = mark;
        }
        writeln!(out, "{}", String::from_iter(line))?;
    }
    Ok(())
}
