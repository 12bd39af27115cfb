//! Refuses slopes whose rise and run may be in different units.

use wayfield::{Rules, Shape};

use crate::coordinates::{Coordinates, Unit};
use crate::error::{Error, Result};
use crate::message::message;
use crate::number::rounded;
use crate::options::Options;

/// No terrain has cells this small in metres or feet, and nearly all has in degrees.
const LIKE_DEGREES: f64 = 0.01;

/// Whether these rules look at the slope of a step.
pub(super) fn matter_to(rules: &Rules) -> bool {
    rules.walk.is_some() || rules.walk_table.is_some() || rules.max_slope.is_some()
}

/// Checks a map whose slopes matter. `heights_lack_unit` is whether nothing states their unit.
pub(super) fn check(
    coordinates: &Coordinates,
    shape: Shape,
    heights_lack_unit: bool,
    options: &Options,
) -> Result<()> {
    let ([a, _, _, d, ..], [left, bottom, right, top]) =
        (coordinates.transform(), coordinates.bounds(shape));
    let fits_globe = left.abs().max(right.abs()) <= 361.0 && bottom.abs().max(top.abs()) <= 91.0;
    match coordinates.unit() {
        _ if options.spacing.is_some() => Ok(()),
        Unit::Length(metres) if metres != 1.0 && heights_lack_unit => {
            let metres = rounded(metres);
            let cause = format!("the map's unit is {metres} m, and the heights state no unit");
            Err(Error::invalid(cause).help(message! {
                "give the size of their unit in metres, which is {metres} if they have the map's, with ",
                [z_scale]
            }))
        }
        Unit::Unknown if fits_globe && a.hypot(d) < LIKE_DEGREES => {
            let cause = "the map has no known reference system, and its cells look like degrees";
            Err(Error::invalid(cause).help(message! {
                "give it its system, such as EPSG:4326, or the size of its cells with ", [spacing]
            }))
        }
        _ => Ok(()),
    }
}
