//! Draws a network's places and links over their map's costs or heights.

use std::io::Write;

use super::ground::{BLUE, RED};
use super::key::Symbol;
use super::routes::terrain;
use super::view::View;
use crate::{Map, Place, Result, Trip, memory};

pub(crate) fn network(
    map: &Map,
    links: &[Trip],
    places: &[Place],
    out: &mut dyn Write,
) -> Result<()> {
    map.check_up_to_date(links)?;
    let symbols = vec![(Symbol::Line(RED), "link".into()), (Symbol::Dot(BLUE), "place".into())];
    let view = View::new(map);
    let mut figure = terrain(map, &view, None, symbols)?;
    places.iter().filter(|place| place.is_area).for_each(|place| figure.area(&place.cells, BLUE));
    figure.routes(&memory::try_collect(links.iter().map(|link| map.line_parts(link)))?, RED);
    links.iter().flat_map(Trip::jumps).for_each(|ends| figure.jump(ends, RED));
    let points = places.iter().filter(|place| !place.is_area);
    figure.points(points.filter_map(|it| Some((*it.cells.first()?, it.name.as_deref(), BLUE))))?;
    figure.canvas.write_png(out)
}
