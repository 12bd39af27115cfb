//! Tells a mask from a layer of factors on a step. In a mask 0 forbids the step, and as a factor
//! it makes the step free.

use crate::error::{Error, Result};

/// Whether there is a 0 among `values`, and the others are all 1, or all 255 as in an image.
/// It passes over NaN, and stops at the first value that no such mask has.
pub(super) fn looks_like_mask(values: impl Iterator<Item = f64>) -> bool {
    let (mut has_zero, mut truth) = (false, None);
    values.filter(|value| !value.is_nan()).all(|value| {
        has_zero |= value == 0.0;
        value == 0.0 || ([1.0, 255.0].contains(&value) && *truth.get_or_insert(value) == value)
    }) && has_zero
}

/// Refuses the `values` of an array of integers if it is the layer `name` of a step, and may be
/// meant as a mask. `mask` says what a mask is in the caller's language, such as `booleans`.
#[cfg_attr(not(feature = "bindings"), allow(dead_code))]
pub fn check_integer_layer(
    name: &str,
    values: impl Iterator<Item = f64>,
    mask: &str,
) -> Result<()> {
    if !name.starts_with("step ") || !looks_like_mask(values) {
        return Ok(());
    }
    let cause = format!("{name} holds integers that could be a mask or factors");
    let help = format!("give {mask} if 0 forbids the step, or floats if 0 makes it free");
    Err(Error::invalid(cause).help(help))
}
