//! Draws routes over their map's costs or heights.

use std::io::Write;

use wayfield::Layer;

use super::canvas::{WHITE, mix};
use super::figure::Figure;
use super::ground::{self, GROUND, PURPLE, RED};
use super::key::{Key, Symbol};
use super::marks;
use super::scale::{self, Scale};
use super::view::View;
use crate::error::Result;
use crate::map::Map;
use crate::memory;
use crate::number::{rounded, with_unit};
use crate::product::Trip;

pub(crate) fn routes(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    map.check_up_to_date(trips)?;
    let view = View::new(map);
    let marks = marks::of_routes(trips)?;
    let mut symbols = vec![(Symbol::Line(RED), caption(trips, &map.output_unit()))];
    symbols.extend(marks::key_of_routes(&marks));
    let mut figure = terrain(map, &view, None, symbols)?;
    marks::shared_areas(trips).iter().for_each(|cells| figure.area(cells, mix(PURPLE, WHITE, 0.5)));
    figure.routes(&memory::try_collect(trips.iter().map(|trip| map.line_parts(trip)))?, RED);
    trips.iter().flat_map(Trip::jumps).for_each(|ends| figure.jump(ends, RED));
    figure.marks(&marks)?;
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
    let of_costs = |costs: &Layer, what, unit| {
        let values = scale::sample(costs.shape()).map(|cell| costs.value(cell));
        Scale::new(what, unit, false, range(costs), browns).fitted_to(values)
    };
    let ground = match (grid.cost(), grid.height()) {
        (Some(it), _) if map.costs_are_paces => {
            Some((it, of_costs(it, "pace", "seconds per metre")))
        }
        (Some(it), _) => Some((it, of_costs(it, "cost", ""))),
        (_, it) => it.map(|it| (it, Scale::new("height", height_unit, false, range(it), greens))),
    };
    let colour = |cell| {
        let open = ground.as_ref().map_or(GROUND, |(layer, scale)| scale.colour(layer.value(cell)));
        ground::blocked_colour(map, cell).unwrap_or_else(|| view.lit(cell, open))
    };
    let scale = ground.as_ref().map(|(_, scale)| scale);
    let key = Key { scale, heading, symbols, ..Key::default() };
    Figure::new(map, view, key, ground::COOL_OVERLAYS, |x, y| view.sample(x, y, colour))
}

/// Returns what the key calls the routes. For a lone one, it gives the cost.
fn caption(trips: &[Trip], unit: &str) -> String {
    let cost = trips.first().and_then(Trip::cost).filter(|_| trips.len() == 1);
    match cost.map(|it| if it < 1.0 { it } else { (it * 100.0).round() / 100.0 }) {
        Some(cost) if unit == "cost" => format!("route: cost {}", rounded(cost)),
        Some(cost) => format!("route: {}", with_unit(cost, unit)),
        None => "route".into(),
    }
}

/// Returns the least and the greatest finite value of a layer, or zeros if it has none.
fn range(layer: &Layer) -> (f64, f64) {
    let values = layer.values().filter(|it| it.is_finite());
    values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
