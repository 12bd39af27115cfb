//! The rules of movement that a map's formats and coordinates imply.

use wayfield::{Charge, Moves, Rules, Shape};

use crate::coordinates::{Coordinates, Seam};
use crate::error::Result;
use crate::options::Options;
use crate::read::InputFormat;

/// The rules for layers of these formats, with the overrides of `options` applied.
pub(super) fn rules(
    formats: &[InputFormat],
    shape: Shape,
    coordinates: Option<&Coordinates>,
    options: &Options,
) -> Result<Rules> {
    options.rules.check()?;
    let mut rules = Rules::new();
    for format in formats {
        rules = match format {
            InputFormat::Ros
            | InputFormat::GeoTiff
            | InputFormat::Asc
            | InputFormat::Xyz
            | InputFormat::Hgt => rules.moves(Moves::Eight).charge(Charge::Mean),
            InputFormat::MovingAi => rules.moves(Moves::Eight),
            _ => rules,
        };
    }
    if options.hex.is_some() {
        rules.moves = Moves::default();
    }
    if let Some(coordinates) = coordinates {
        rules.wrap = Seam::default_wrap(coordinates, shape.cols);
        if options.spacing.is_none() {
            rules.spacing = coordinates.spacing(shape)?;
        }
    }
    Ok(options.applied_to(rules))
}
