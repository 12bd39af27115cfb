//! Draws a raster: distances as a ramp or as bands, a corridor, sources, directions or a density.

use std::io::Write;

use wayfield::{Cell, STEPS};

use super::canvas::{Colour, WHITE, mix};
use super::figure::{Figure, MOST_LARGE};
use super::ground::{self, GROUND, RED, UNREACHED};
use super::key::{Key, Symbol};
use super::marks;
use super::scale::{self, Classes, Scale};
use super::view::View;
use crate::error::Result;
use crate::number::with_unit;
use crate::places::Place;
use crate::product::{OutputRaster, Subject};
use crate::read::cells;

/// The classes of a corridor that has no margin, in percent above the cost of the best route.
const CORRIDOR_PERCENTS: [f64; 6] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0];

/// How values become colours.
enum Shading {
    Ramp(Scale),
    Classes(Classes),
    Sources,
    Directions,
}

impl Shading {
    fn of(raster: &OutputRaster) -> Self {
        let (map, unit) = (raster.map, raster.map.output_unit());
        let what = if map.measures_time() { "time" } else { "distance" };
        let extra = format!("extra {what} through a cell");
        let what =
            if let Subject::Corridor { least: 0.0, .. } = raster.subject { &extra } else { what };
        let (bands, viridis) = (&map.presentation.bands, (colorous::VIRIDIS, 1.0, 0.05));
        let values = scale::sample(map.grid().shape()).map(|cell| raster.get(cell.row, cell.col));
        match raster.subject {
            Subject::Sources => Self::Sources,
            Subject::Directions => Self::Directions,
            Subject::Density => {
                let most = raster.range().1.max(2.0);
                Self::Ramp(
                    Scale::of_counts(
                        "routes through a cell",
                        most,
                        (colorous::INFERNO, 0.72, 0.05),
                    )
                    .fitted_to(values),
                )
            }
            _ if !map.output().bands.is_empty() => {
                Self::Classes(Classes::new(format!("{what} ({unit})"), bands, bands, ""))
            }
            Subject::Corridor { least, limit } if least > 0.0 && limit > least * 1.000_001 => {
                let percents = match limit.is_finite() {
                    true => (1..=5)
                        .map(|fifth| f64::from(fifth) * 20.0 * (limit / least - 1.0))
                        .collect(),
                    false => CORRIDOR_PERCENTS.to_vec(),
                };
                let ends: Vec<f64> = percents
                    .iter()
                    .map(|percent| least * (1.0 + percent / 100.0 + 1e-12))
                    .collect();
                let best = with_unit((least * 100.0).round() / 100.0, &unit);
                let title = format!(
                    "extra {what} of the best route through a cell (the best of all: {best})"
                );
                let shown: Vec<f64> =
                    percents.iter().map(|percent| scale::three_digits(*percent)).collect();
                Self::Classes(Classes::new(title, &ends, &shown, "%"))
            }
            _ => Self::Ramp(
                Scale::new(what, &unit, map.output().unit.is_none(), raster.range(), viridis)
                    .fitted_to(values),
            ),
        }
    }

    fn colour(&self, value: f64) -> Colour {
        match self {
            Self::Ramp(scale) => scale.colour(value),
            Self::Classes(classes) => classes.colour(value).unwrap_or(GROUND),
            Self::Sources => pastel((0.55 + value * 0.381_966).rem_euclid(1.0), 0.45),
            Self::Directions => direction_colour(value as usize),
        }
    }
}

pub(crate) fn field(raster: &OutputRaster, places: &[Place], out: &mut dyn Write) -> Result<()> {
    let (map, view, shading) = (raster.map, View::new(raster.map), Shading::of(raster));
    let drawn = view.hexagons.filter(|_| raster.subject == Subject::Directions);
    let value = |cell: Cell| {
        let value = raster.get(cell.row, cell.col);
        drawn.map_or(value, |hexagons| hexagons.drawn_direction(cell, value))
    };
    // Cells off a corridor or off all routes are plain ground, and not unreached.
    let (empty, empty_colour) = match raster.subject {
        Subject::Density => (0.0, GROUND),
        Subject::Corridor { limit, .. } if limit.is_finite() => (raster.unreached(), GROUND),
        _ => (raster.unreached(), UNREACHED),
    };
    let colour = |cell| match value(cell) {
        value if value == empty => {
            ground::blocked_colour(map, cell).unwrap_or_else(|| view.lit(cell, empty_colour))
        }
        value => view.lit(cell, shading.colour(value)),
    };
    // A white line is drawn where this changes: at each label of the scale if cells are small, and
    // between the areas of two sources.
    let contour = |x, y| {
        let own = Some(value(view.cell(x, y))).filter(|&value| value != empty)?;
        match &shading {
            Shading::Ramp(scale) if view.zoom() <= 4.0 => {
                let smooth = Some(view.between(x, y, value)).filter(|smooth| smooth.is_finite());
                Some(scale.interval(smooth.unwrap_or(own)))
            }
            Shading::Sources => Some(own),
            _ => None,
        }
    };
    let pixel = |x, y| {
        if raster.subject == Subject::Density {
            // A route is one cell wide, and would fade if it were averaged with the ground.
            let most = view.cells_near(x, y).map(value).fold(0.0, f64::max);
            return if most > 0.0 { shading.colour(most) } else { view.sample(x, y, colour) };
        }
        let on_edge = contour(x, y).is_some_and(|own| {
            [contour(x + 1, y), contour(x, y + 1)].into_iter().flatten().any(|other| other != own)
        });
        mix(view.sample(x, y, colour), WHITE, if on_edge { 0.55 } else { 0.0 })
    };

    let mut key = Key::default();
    match &shading {
        Shading::Ramp(scale) => key.scale = Some(scale),
        Shading::Classes(classes) => {
            key.heading = Some(&classes.title);
            let entries = classes.entries(raster.range().1, GROUND);
            key.classes.extend(entries.map(|(colour, label)| (Symbol::Area(colour), label)));
        }
        Shading::Directions => {
            let names = map.grid().rules().step_names().into_iter();
            key.classes.extend(
                names.map(|it| (Symbol::Area(direction_colour(it as usize)), it.name().into())),
            );
        }
        Shading::Sources => {}
    }
    let (words, places) = match raster.subject {
        // A network's mosaic starts at 0.
        Subject::Corridor { least: 0.0, .. } => ("place", places),
        Subject::Corridor { .. } | Subject::Density => ("start or goal", places),
        _ if would_hide_field(places, raster) => ("", &[][..]),
        _ => ("source", places),
    };
    key.symbols.extend((!places.is_empty()).then(|| (Symbol::Dot(RED), words.into())));
    if empty_colour == UNREACHED
        && cells(map.grid().shape()).any(|cell| value(cell) == empty && map.grid().is_open(cell))
    {
        key.symbols.push((Symbol::Area(UNREACHED), "unreached".into()));
    }
    let is_density = raster.subject == Subject::Density;
    let overlay_colours = if is_density { ground::COOL_OVERLAYS } else { ground::WARM_OVERLAYS };
    let mut figure = Figure::new(map, &view, key, overlay_colours, pixel)?;
    if raster.subject == Subject::Directions {
        figure.arrows(|cell| STEPS.get(value(cell) as usize).copied());
    }
    figure.areas(places, RED);
    // The starts and the goals of a corridor are in one list, and no table numbers them. Those of
    // a density come with their numbers.
    let numbered =
        !is_density && !matches!(raster.subject, Subject::Corridor { least, .. } if least != 0.0);
    figure.marks(&marks::of_places(places, RED, numbered)?)?;
    figure.canvas.write_png(out)
}

/// Returns whether there is a source on most of a field's cells, as in a flee map.
fn would_hide_field(sources: &[Place], raster: &OutputRaster) -> bool {
    let is_reached = |cell: &Cell| raster.get(cell.row, cell.col) != raster.unreached();
    let shape = raster.map.grid().shape();
    let marks = sources.iter().flat_map(|source| &source.cells);
    let marks =
        marks.filter(|it| it.row < shape.rows && it.col < shape.cols && is_reached(it)).count();
    marks > MOST_LARGE && 2 * marks > cells(shape).filter(is_reached).count()
}

fn direction_colour(code: usize) -> Colour {
    match code {
        0..8 => pastel(code as f64 / 8.0, 0.3),
        8..16 => pastel((code as f64 - 7.5) / 8.0, 0.3),
        _ => WHITE,
    }
}

/// Returns the hue at a fraction of a turn round the colour wheel, mixed with a share of light
/// grey. Sources get hues a golden angle apart, so that near numbers never look alike.
fn pastel(turn: f64, grey: f32) -> Colour {
    mix(scale::colour(colorous::SINEBOW.eval_continuous(turn)), [215.0; 3], grey)
}
