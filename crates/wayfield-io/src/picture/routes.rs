//! Draws routes over their map's costs or heights.

use std::io::Write;

use wayfield::Layer;

use super::figure::{Figure, NamedPoint};
use super::ground::{self, AMBER, BLUE, GROUND, RED};
use super::key::{Key, Symbol};
use super::scale::Scale;
use super::view::View;
use crate::error::Result;
use crate::map::Map;
use crate::memory;
use crate::number::{rounded, with_unit};
use crate::product::Trip;
use crate::read::cells;

pub(crate) fn routes(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    map.check_up_to_date(trips)?;
    let view = View::new(map);
    let mut figure = terrain(map, &view, None, symbols(trips, &map.output_unit()))?;
    figure.routes(&memory::try_collect(trips.iter().map(|trip| map.line_parts(trip)))?, RED);
    trips.iter().flat_map(Trip::jumps).for_each(|ends| figure.jump(ends, RED));
    figure.points(trips.iter().flat_map(marks))?;
    figure.canvas.write_png(out)
}

/// Draws the map's costs or heights, over a key with this `heading` and these `symbols`.
pub(super) fn terrain<'a>(
    map: &Map,
    view: &'a View<'a>,
    heading: Option<&str>,
    symbols: Vec<(Symbol, String)>,
) -> Result<Figure<'a>> {
    let grid = map.grid();
    let height_unit = if map.length_unit() == "metres" { "m" } else { "" };
    let (browns, greens) =
        ((colorous::YELLOW_ORANGE_BROWN, 0.0, 0.7), (colorous::YELLOW_GREEN, 0.6, 0.0));
    let ground = match (grid.cost(), grid.height()) {
        (Some(cost), _) if map.costs_are_paces => Some((cost, "pace", "seconds per metre", browns)),
        (Some(cost), _) => Some((cost, "cost", "", browns)),
        (_, height) => height.map(|it| (it, "height", height_unit, greens)),
    };
    let ground =
        ground.map(|(it, what, unit, ramp)| (it, Scale::new(what, unit, false, range(it), ramp)));
    let colour = |cell| {
        let open = ground.as_ref().map_or(GROUND, |(layer, scale)| scale.colour(layer.value(cell)));
        ground::blocked_colour(map, cell).unwrap_or_else(|| view.lit(cell, open))
    };
    let scale = ground.as_ref().map(|(_, scale)| scale);
    let key = Key { scale, heading, symbols, ..Key::default() };
    Figure::new(map, view, key, |x, y| view.sample(x, y, colour))
}

/// Returns the entries of the key. That of a lone route gives its cost.
fn symbols(trips: &[Trip], unit: &str) -> Vec<(Symbol, String)> {
    let cost = trips.first().and_then(Trip::cost).filter(|_| trips.len() == 1);
    let caption = match cost.map(|it| if it < 1.0 { it } else { (it * 100.0).round() / 100.0 }) {
        Some(cost) if unit == "cost" => format!("route: cost {}", rounded(cost)),
        Some(cost) => format!("route: {}", with_unit(cost, unit)),
        None => "route".into(),
    };
    let ends: &[_] = match trips.iter().any(Trip::falls_short) {
        true => &[(BLUE, "start"), (RED, "goal"), (AMBER, "not arrived")],
        false => &[(BLUE, "start"), (RED, "end")],
    };
    let dots = ends.iter().map(|&(colour, words)| (Symbol::Dot(colour), words.into()));
    [(Symbol::Line(RED), caption)].into_iter().chain(dots).collect()
}

/// Returns the dots of a route: its start, its goal, and its end if that falls short of the goal.
fn marks<'a>(trip: &Trip<'a>) -> impl Iterator<Item = NamedPoint<'a>> + use<'a> {
    let (start, end) = (trip.cells().first().copied(), trip.cells().last().copied());
    let short_end = end.filter(|_| trip.falls_short());
    let dots =
        [(start, trip.from, BLUE), (short_end, None, AMBER), (trip.goal_cell(), trip.to, RED)];
    dots.into_iter().filter_map(|(cell, name, colour)| Some((cell?, name, colour)))
}

/// Returns the least and the greatest finite value of a layer, or zeros if it has none.
fn range(layer: &Layer) -> (f64, f64) {
    let values = cells(layer.shape()).map(|cell| layer.value(cell)).filter(|it| it.is_finite());
    values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
