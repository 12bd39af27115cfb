//! Draws fields and routes as PNG pictures, with a scale and a key.

mod canvas;
mod figure;
mod scale;
mod view;

use std::io::Write;

use wayfield::{Cell, Layer};

use self::canvas::{Colour, WHITE, mix};
use self::figure::{Figure, Symbol};
use self::scale::Scale;
use self::view::View;
use crate::product::OutputRaster;
use crate::read::cells;
use crate::{Map, Place, Result, Trip, Values, rounded};

const BLOCKED: Colour = [38.0, 40.0, 46.0];
/// Open ground that the clearance rule blocks.
const TOO_NEAR: Colour = [150.0, 154.0, 164.0];
const UNREACHED: Colour = [226.0, 226.0, 222.0];
const GROUND: Colour = [238.0, 236.0, 228.0];
const RED: Colour = [220.0, 38.0, 38.0];
const BLUE: Colour = [30.0, 100.0, 220.0];

/// The least length of the key's ruler, in pixels.
const RULER: f64 = 60.0;

const DIRECTIONS: &str = "E SE S SW W NW N NE ESE SSE SSW WSW WNW NNW NNE ENE";

pub(crate) fn field(raster: &OutputRaster, places: &[Place], out: &mut dyn Write) -> Result<()> {
    let (map, view, unreached) = (raster.map, View::new(raster.map), raster.unreached());
    let value = |cell: Cell| raster.get(cell.row, cell.col);
    let is_distance = matches!(raster.values, Values::Distance(_) | Values::WholeDistance(_));
    let what = if map.unit() == "seconds" { "time" } else { "distance" };
    let ramp = (colorous::VIRIDIS, 1.0, 0.05);
    let scale = is_distance.then(|| Scale::new(what, &map.unit(), raster.range(), ramp));
    let colour = |cell| match (value(cell), &scale, raster.values) {
        (value, ..) if value == unreached => {
            blocked_colour(map, cell).unwrap_or_else(|| view.lit(cell, UNREACHED))
        }
        (value, Some(scale), _) => view.lit(cell, scale.colour(value)),
        (value, _, Values::Direction(_)) => view.lit(cell, direction_colour(value as usize)),
        (value, ..) => view.lit(cell, source_colour(value)),
    };
    // A white line is drawn where this changes: at each label of the scale if cells are small, and
    // between the areas of two sources.
    let band = |x, y| {
        let own = Some(value(view.cell(x, y))).filter(|&value| value != unreached)?;
        match (&scale, raster.values) {
            (Some(scale), _) if view.zoom() <= 4.0 => {
                let smooth = Some(view.between(x, y, value)).filter(|smooth| smooth.is_finite());
                Some((smooth.unwrap_or(own) / scale.step).floor())
            }
            (_, Values::Nearest(_)) => Some(own),
            _ => None,
        }
    };
    let pixel = |x, y| {
        let on_edge = band(x, y).is_some_and(|own| {
            [band(x + 1, y), band(x, y + 1)].into_iter().flatten().any(|other| other != own)
        });
        mix(view.sample(x, y, colour), WHITE, if on_edge { 0.55 } else { 0.0 })
    };

    let mut key = Vec::new();
    if let Values::Direction(codes) = raster.values {
        let used = if codes.iter().any(|code| (8..16).contains(code)) { 16 } else { 8 };
        let names = DIRECTIONS.split(' ').take(used).enumerate();
        key.extend(names.map(|(code, name)| (Symbol::Area(direction_colour(code)), name.into())));
    }
    key.extend((!places.is_empty()).then(|| (Symbol::Dot(RED), "source".into())));
    key.extend(blocked_key(map));
    if cells(map.grid().shape()).any(|cell| value(cell) == unreached && map.grid().is_open(cell)) {
        key.push((Symbol::Area(UNREACHED), "unreached".into()));
    }
    key.extend(ruler(map, &view));
    let mut figure = Figure::new(&view, scale.as_ref(), &key, pixel)?;
    places.iter().filter(|place| place.is_area).for_each(|place| figure.area(&place.cells, RED));
    let points = places.iter().filter(|place| !place.is_area);
    figure.points(points.filter_map(|it| Some((*it.cells.first()?, it.name.as_deref(), RED))));
    figure.canvas.write_png(out)
}

pub(crate) fn routes(map: &Map, trips: &[Trip], out: &mut dyn Write) -> Result<()> {
    let (grid, view) = (map.grid(), View::new(map));
    let height_unit = if map.length_unit() == "metres" { "m" } else { "" };
    let ground = match (grid.cost(), grid.height()) {
        (Some(cost), _) => Some((cost, "cost", "", (colorous::YELLOW_ORANGE_BROWN, 0.0, 0.7))),
        (_, height) => {
            height.map(|it| (it, "height", height_unit, (colorous::YELLOW_GREEN, 0.6, 0.0)))
        }
    };
    let ground = ground.map(|(it, what, unit, ramp)| (it, Scale::new(what, unit, range(it), ramp)));
    let colour = |cell| {
        let open = ground.as_ref().map_or(GROUND, |(layer, scale)| scale.colour(layer.value(cell)));
        blocked_colour(map, cell).unwrap_or_else(|| view.lit(cell, open))
    };
    let caption = match trips {
        [Trip { route: Some(route), .. }] => {
            let cost = route.cost();
            let cost = rounded(if cost < 1.0 { cost } else { (cost * 100.0).round() / 100.0 });
            match map.unit().as_str() {
                "cost" => format!("route: cost {cost}"),
                unit => format!("route: {cost} {unit}"),
            }
        }
        _ => "route".into(),
    };
    let mut key = vec![(Symbol::Line(RED), caption)];
    key.extend([(Symbol::Dot(BLUE), "start".into()), (Symbol::Dot(RED), "end".into())]);
    key.extend(blocked_key(map));
    key.extend(ruler(map, &view));
    let scale = ground.as_ref().map(|(_, scale)| scale);
    let mut figure = Figure::new(&view, scale, &key, |x, y| view.sample(x, y, colour))?;
    figure.routes(trips.iter().map(Trip::cells), RED);
    let ends = trips.iter().flat_map(|trip| {
        [(trip.cells().first(), trip.from, BLUE), (trip.cells().last(), trip.to, RED)]
    });
    // A name that only repeats the cell would add nothing to the dot.
    figure.points(ends.filter_map(|(cell, name, colour)| {
        Some((*cell?, name.filter(|name| !name.starts_with("cell:")), colour))
    }));
    figure.canvas.write_png(out)
}

/// Returns the colour of a blocked cell, or `None` if the cell is open.
fn blocked_colour(map: &Map, cell: Cell) -> Option<Colour> {
    (!map.grid().is_open(cell)).then(|| if map.is_wall(cell) { BLOCKED } else { TOO_NEAR })
}

fn blocked_key(map: &Map) -> Vec<(Symbol, String)> {
    if cells(map.grid().shape()).all(|cell| map.grid().is_open(cell)) {
        return Vec::new();
    }
    let too_near = (map.grid().rules().clearance > 0.0)
        .then(|| (Symbol::Area(TOO_NEAR), "too near a wall".into()));
    [(Symbol::Area(BLOCKED), "blocked".into())].into_iter().chain(too_near).collect()
}

/// Returns a ruler of a round length for the key, if every cell has the same size in metres.
fn ruler(map: &Map, view: &View) -> Option<(Symbol, String)> {
    let (_, cell) = map.grid().rules().spacing.uniform()?;
    let pixel = cell / f64::from(view.zoom());
    let metres = scale::round_step(RULER * pixel);
    let (length, unit) = if metres < 1000.0 { (metres, "m") } else { (metres / 1000.0, "km") };
    let ruler = (Symbol::Ruler((metres / pixel) as f32), format!("{} {unit}", rounded(length)));
    (pixel.is_normal() && map.length_unit() == "metres").then_some(ruler)
}

/// Returns the least and the greatest finite value of a layer, or zeros if it has none.
fn range(layer: &Layer) -> (f64, f64) {
    let values = cells(layer.shape()).map(|cell| layer.value(cell)).filter(|it| it.is_finite());
    values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// Colours a source. Hues are a golden angle apart, so that near numbers never look alike.
fn source_colour(index: f64) -> Colour {
    pastel((0.55 + index * 0.381_966).rem_euclid(1.0), 0.45)
}

fn direction_colour(code: usize) -> Colour {
    match code {
        0..8 => pastel(code as f64 / 8.0, 0.3),
        8..16 => pastel((code as f64 - 7.5) / 8.0, 0.3),
        _ => WHITE,
    }
}

/// Returns the hue at a fraction of a turn round the colour wheel, mixed with a share of light grey.
fn pastel(turn: f64, grey: f32) -> Colour {
    mix(scale::colour(colorous::SINEBOW.eval_continuous(turn)), [215.0; 3], grey)
}
