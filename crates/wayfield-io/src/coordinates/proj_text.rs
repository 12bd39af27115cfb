//! Reads and edits PROJ text, such as `+proj=utm +zone=33 +datum=WGS84`.

use super::units::{FOOT, US_SURVEY_FOOT, Unit};

/// The value of `+name=value`.
pub(super) fn parameter<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.split_whitespace()
        .find_map(|word| word.strip_prefix('+')?.strip_prefix(name)?.strip_prefix('='))
}

/// The value of `+name=value`, if it is a number.
pub(super) fn number(text: &str, name: &str) -> Option<f64> {
    parameter(text, name)?.parse().ok()
}

/// The text without the parameters that have these names.
pub(super) fn without(text: &str, names: &[&str]) -> String {
    let is_kept = |word: &&str| {
        !names.contains(&word.trim_start_matches('+').split('=').next().unwrap_or(word))
    };
    text.split_whitespace().filter(is_kept).collect::<Vec<_>>().join(" ")
}

/// The unit that the text declares.
pub(super) fn unit(text: &str) -> Unit {
    match (parameter(text, "proj"), parameter(text, "units")) {
        (Some("longlat" | "latlong"), _) => Unit::DEGREES,
        (_, Some("m")) => Unit::Length(1.0),
        (_, Some("ft")) => Unit::Length(FOOT),
        (_, Some("us-ft")) => Unit::Length(US_SURVEY_FOOT),
        _ => number(text, "to_meter").map_or(Unit::Unknown, Unit::Length),
    }
}

/// The EPSG code of the datum that the text names, unless it brings a shift of its own.
pub(super) fn datum(text: &str) -> Option<u32> {
    match parameter(text, "datum").filter(|_| parameter(text, "towgs84").is_none())? {
        "WGS84" => Some(6326),
        "GGRS87" => Some(6121),
        "NAD83" => Some(6269),
        "NAD27" => Some(6267),
        "potsdam" => Some(6314),
        "carthage" => Some(6223),
        "hermannskogel" => Some(6312),
        "ire65" => Some(6299),
        "nzgd49" => Some(6272),
        "OSGB36" => Some(6277),
        _ => None,
    }
}
