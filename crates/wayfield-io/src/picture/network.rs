//! Draws a network's places and links over their map's costs or heights.

use std::io::Write;

use super::ground::{BLUE, RED};
use super::key::Symbol;
use super::marks;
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
    figure.areas(places, BLUE);
    figure.routes(&memory::try_collect(links.iter().map(|link| map.line_parts(link)))?, RED);
    links.iter().flat_map(Trip::jumps).for_each(|ends| figure.jump(ends, RED));
    figure.marks(&marks::of_places(places, BLUE, true)?)?;
    figure.canvas.write_png(out)
}
