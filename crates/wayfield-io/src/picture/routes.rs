//! Draws routes over their map's costs or heights.

use std::io::Write;

use wayfield::Layer;

use super::figure::Figure;
use super::ground::{self, BLUE, GROUND, RED};
use super::key::{Key, Symbol};
use super::scale::Scale;
use super::view::View;
use crate::error::Result;
use crate::map::Map;
use crate::memory;
use crate::number::rounded;
use crate::product::Trip;
use crate::read::cells;

pub(crate) fn routes(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    map.check_up_to_date(trips)?;
    let (grid, view) = (map.grid(), View::new(map));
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
    let caption = match trips.first().and_then(Trip::cost).filter(|_| trips.len() == 1) {
        Some(cost) => {
            let cost = rounded(if cost < 1.0 { cost } else { (cost * 100.0).round() / 100.0 });
            match map.output_unit().as_str() {
                "cost" => format!("route: cost {cost}"),
                unit => format!("route: {cost} {unit}"),
            }
        }
        None => "route".into(),
    };
    let symbols = vec![
        (Symbol::Line(RED), caption),
        (Symbol::Dot(BLUE), "start".into()),
        (Symbol::Dot(RED), "end".into()),
    ];
    let key = Key { scale: ground.as_ref().map(|(_, scale)| scale), symbols, ..Key::default() };
    let mut figure = Figure::new(map, &view, key, |x, y| view.sample(x, y, colour))?;
    figure.routes(&memory::try_collect(trips.iter().map(|trip| map.line_parts(trip)))?, RED);
    trips.iter().flat_map(Trip::jumps).for_each(|ends| figure.jump(ends, RED));
    let ends = trips.iter().flat_map(|trip| {
        [(trip.cells().first(), trip.from, BLUE), (trip.cells().last(), trip.to, RED)]
    });
    figure.points(ends.filter_map(|(cell, name, colour)| Some((*cell?, name, colour))))?;
    figure.canvas.write_png(out)
}

/// Returns the least and the greatest finite value of a layer, or zeros if it has none.
fn range(layer: &Layer) -> (f64, f64) {
    let values = cells(layer.shape()).map(|cell| layer.value(cell)).filter(|it| it.is_finite());
    values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
