//! Meridians and parallels for a map in degrees, and a ruler for one whose cells are of one size.

use super::extent::Extent;
use super::key::Symbol;
use super::scale::round_step;
use super::view::View;
use crate::coordinates::wrapped;
use crate::map::Map;
use crate::number::rounded;

/// The least length of the ruler, and the least distance between two lines, in pixels.
const RULER: f64 = 60.0;
const LINE_GAP: f64 = 110.0;
/// How much the cells' widths may differ across a map that has a ruler.
const RULER_ERROR: f64 = 0.05;

/// The lines of a graticule: the position of each in pixels, and its label.
#[derive(Default)]
pub(super) struct Graticule {
    pub meridians: Vec<(f32, String)>,
    pub parallels: Vec<(f32, String)>,
}

impl Graticule {
    /// Returns no lines unless the map's rows and columns are parallels and meridians.
    pub fn of(map: &Map, view: &View) -> Self {
        let Some((coordinates, turn)) = map.coordinates().and_then(|it| Some((it, it.period()?)))
        else {
            return Self::default();
        };
        let ([a, b, c, d, e, f], Extent { first, shape }) =
            (coordinates.transform(), view.extent());
        let [west, east] = [0, shape.cols].map(|col| c + a * (first.col + col) as f64);
        let [top, bottom] = [0, shape.rows].map(|row| f + e * (first.row + row) as f64);
        let Ok(crs) = coordinates.usable_crs() else { return Self::default() };
        if b != 0.0 || d != 0.0 {
            return Self::default();
        }
        // Web Mercator has evenly spaced meridians too, but its parallels must be projected.
        let (degrees, is_plain) = (360.0 / turn, crs.is_geographic());
        let latitude = |y: f64| {
            if is_plain { y * degrees } else { crs.unproject((0.0, y)).map_or(0.0, |it| it.1) }
        };
        let northing = |lat: f64| {
            if is_plain {
                lat / degrees
            } else {
                crs.project((0.0, lat)).map_or(f64::NAN, |it| it.1)
            }
        };
        let meridians = round_values(west * degrees, east * degrees, view.width).map(|lon| {
            (view.position((0.0, (lon / degrees - c) / a)).0, label(wrapped(lon), ["W", "E"]))
        });
        let parallels = round_values(latitude(top), latitude(bottom), view.height)
            .map(|lat| (view.position(((northing(lat) - f) / e, 0.0)).1, label(lat, ["S", "N"])));
        Self { meridians: meridians.collect(), parallels: parallels.collect() }
    }
}

/// Returns round angles strictly between two, far enough apart on so many pixels.
fn round_values(one: f64, other: f64, pixels: usize) -> impl Iterator<Item = f64> {
    let (low, high) = (one.min(other), one.max(other));
    let least = (high - low) * LINE_GAP / pixels as f64;
    let step = [15.0, 30.0, 45.0, 60.0]
        .into_iter()
        .find(|&step| least > 10.0 && step >= least)
        .unwrap_or(round_step(least));
    let values = (1..=64).map(move |index| ((low / step).floor() + f64::from(index)) * step);
    values.take_while(move |&value| value < high)
}

fn label(degrees: f64, [negative, positive]: [&str; 2]) -> String {
    let number = rounded(degrees.abs());
    let side = if number == "0" || number == "180" {
        ""
    } else if degrees < 0.0 {
        negative
    } else {
        positive
    };
    format!("{number}°{side}")
}

/// Returns a ruler of a round length for the key, if all cells have nearly one size in metres.
pub(super) fn ruler(map: &Map, view: &View) -> Option<(Symbol, String)> {
    let (spacing, rows) = (&map.grid().rules().spacing, map.grid().shape().rows);
    let cell = spacing.at(rows / 2).1;
    let is_even =
        [0, rows - 1].iter().all(|&row| (spacing.at(row).1 / cell - 1.0).abs() <= RULER_ERROR);
    let pixel = cell / f64::from(view.zoom());
    let metres = round_step(RULER * pixel);
    let (length, unit) = if metres < 1000.0 { (metres, "m") } else { (metres / 1000.0, "km") };
    let ruler = (Symbol::Ruler((metres / pixel) as f32), format!("{} {unit}", rounded(length)));
    (is_even && pixel.is_normal() && map.length_unit() == "metres").then_some(ruler)
}
