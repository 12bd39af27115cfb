//! Speeds with their units.

use crate::error::{Error, Result, quoted};
use crate::number;

/// Each unit of speed, in metres per second.
const UNITS: [(&str, f64); 6] = [
    ("m/s", 1.0),
    ("km/h", 1000.0 / 3600.0),
    ("kmh", 1000.0 / 3600.0),
    ("kn", 1852.0 / 3600.0),
    ("kt", 1852.0 / 3600.0),
    ("mph", 0.447_04),
];

/// Reads a plain number, or a speed such as `12kn` in metres per second.
pub(crate) fn parse(text: &str) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    let with_unit = UNITS.iter().find_map(|&(unit, size)| Some((text.strip_suffix(unit)?, size)));
    let (digits, size) = with_unit.unwrap_or((&text, 1.0));
    number::finite(digits.trim()).map(|count| count * size)
}

/// The same, or an error for the rule `speed`.
pub(crate) fn parse_rule(text: &str) -> Result<f64> {
    parse(text).ok_or_else(|| {
        Error::invalid(format!("speed must be a number, or one with a unit, not {}", quoted(text)))
            .help("the units are m/s, km/h, kn and mph, as in 12kn")
    })
}
