//! The rules of a volume, by name.

use wayfield::{Charge, Corners, VolumeRules};

use crate::error::{Error, Result};
use crate::rule_value::{FromValue, RuleValue};

/// Sets the rule called `name`; [`RuleValue::Off`] changes nothing. A list of numbers may be a word,
/// with commas between them. Ranges are checked when the volume is built.
pub fn set_volume_rule(rules: &mut VolumeRules, name: &str, value: RuleValue) -> Result<()> {
    let wrong =
        |wanted| Error::invalid(format!("{name} must be {wanted} in a volume, not {value}"));
    match name {
        _ if value == RuleValue::Off => {}
        "moves" => rules.moves = value.to_string().parse()?,
        "corners" => rules.corners = Corners::from_value(name, value)?,
        "charge" => rules.charge = Charge::from_value(name, value)?,
        "diagonal" => rules.diagonal = Some(f64::from_value(name, value)?),
        "contrast" => rules.contrast = Some(f64::from_value(name, value)?),
        "clearance" => rules.clearance = f64::from_value(name, value)?,
        "spacing" => {
            rules.spacing = match numbers(&value).as_deref() {
                Some(&[size]) => [size; 3],
                Some(&[i, j, k]) => [i, j, k],
                _ => return Err(wrong("one size, or a size for each of three axes")),
            }
        }
        "wrap" => {
            let axes = if value.to_string() == "none" { Some(Vec::new()) } else { numbers(&value) };
            let wrap =
                [0.0, 1.0, 2.0].map(|axis| axes.as_ref().is_some_and(|it| it.contains(&axis)));
            // Counting also refuses a flag for each axis, which would name one twice.
            if axes.map(|axes| axes.len()) != Some(wrap.into_iter().map(usize::from).sum()) {
                return Err(wrong("some of the axes 0, 1 and 2"));
            }
            rules.wrap = wrap;
        }
        _ => return Err(Error::invalid(format!("a volume has no rule named {name}"))),
    }
    Ok(())
}

fn numbers(value: &RuleValue) -> Option<Vec<f64>> {
    value.to_string().split_terminator(',').map(|word| word.trim().parse().ok()).collect()
}
