//! A grid's layers by name, which is how they cross to and from the front ends.
//!
//! Pickles hold these names, so they must keep their meaning.

use wayfield::{Grid, GridBuilder, Layer, PerCell};

use crate::error::{Error, Result};

type Builder = GridBuilder<'static>;

/// A layer that is one array, and that users give under its own name.
pub struct Plain {
    /// Its name.
    pub name: &'static str,
    /// Whether it holds true and false.
    pub is_mask: bool,
    get: for<'g> fn(&'g Grid<'static>) -> Option<&'g Layer<'static>>,
    set: fn(Builder, Layer<'static>) -> Builder,
}

/// Every such layer.
pub const PLAIN: [Plain; 6] = [
    Plain { name: "passable", is_mask: true, get: Grid::passable, set: Builder::passable },
    Plain { name: "cost", is_mask: false, get: Grid::cost, set: Builder::cost },
    Plain { name: "height", is_mask: false, get: Grid::height, set: Builder::height },
    Plain { name: "on_foot", is_mask: true, get: Grid::on_foot, set: Builder::on_foot },
    Plain { name: "by_bicycle", is_mask: true, get: Grid::by_bicycle, set: Builder::by_bicycle },
    Plain { name: "unknown", is_mask: true, get: Grid::unknown, set: Builder::unknown },
];

/// The layers of the rule `current`.
pub const CURRENT: [&str; 2] = ["current east", "current north"];

/// How the layers of the rule `steps` start, as in `step E`.
pub const STEP: &str = "step ";

/// Gives `builder` each of the `named` layers.
pub fn add(
    mut builder: Builder,
    named: impl IntoIterator<Item = (impl AsRef<str>, PerCell<'static>)>,
) -> Result<Builder> {
    let mut current = [None, None];
    for (name, values) in named {
        let name = name.as_ref();
        let part = CURRENT.iter().position(|&part| part == name);
        match (PLAIN.iter().find(|it| it.name == name), part, name.strip_prefix(STEP), values) {
            (Some(plain), .., PerCell::Layer(layer)) => builder = (plain.set)(builder, layer),
            (_, Some(part), _, values) => current[part] = Some(values),
            (.., Some(step), factor) => builder = builder.step(step.parse()?, factor),
            _ => return Err(Error::invalid(format!("there is no layer named {name}"))),
        }
    }
    Ok(if let [Some(east), Some(north)] = current { builder.current(east, north) } else { builder })
}

/// Every layer that `grid` has.
pub fn of(grid: &Grid<'static>) -> Vec<(String, PerCell<'static>)> {
    let plain = PLAIN.iter().filter_map(|it| Some((it.name, (it.get)(grid)?.clone().into())));
    let current = CURRENT.into_iter().zip(grid.current().into_iter().flatten().cloned());
    let steps = grid.steps().iter().map(|(name, factor)| (format!("{STEP}{name}"), factor.clone()));
    plain.chain(current).map(|(name, values)| (name.into(), values)).chain(steps).collect()
}

/// The one called `name`, if `grid` has it.
pub fn named(grid: &Grid<'static>, name: &str) -> Option<PerCell<'static>> {
    of(grid).into_iter().find(|layer| layer.0 == name).map(|layer| layer.1)
}

/// Tells a mask, whose 0 forbids a step, from factors, whose 0 makes it free: whether there is a 0
/// among `values`, and the others are all 1, or all 255 as in an image.
/// It passes over NaN, and stops at the first value that no such mask has.
pub fn looks_like_mask(values: impl Iterator<Item = f64>) -> bool {
    let (mut has_zero, mut truth) = (false, None);
    values.filter(|value| !value.is_nan()).all(|value| {
        has_zero |= value == 0.0;
        value == 0.0 || ([1.0, 255.0].contains(&value) && *truth.get_or_insert(value) == value)
    }) && has_zero
}

/// Refuses the `values` of an array of integers if it is the layer `name` of a step, and may be
/// meant as a mask. `mask` says what a mask is in the caller's language, such as `booleans`.
pub fn check_integer_layer(
    name: &str,
    values: impl Iterator<Item = f64>,
    mask: &str,
) -> Result<()> {
    if !name.starts_with(STEP) || !looks_like_mask(values) {
        return Ok(());
    }
    let cause = format!("{name} holds integers that could be a mask or factors");
    let help = format!("give {mask} if 0 forbids the step, or floats if 0 makes it free");
    Err(Error::Invalid(cause.into(), Some(help)))
}
