//! Reads and edits PROJ text, such as `+proj=utm +zone=33 +datum=WGS84`.

use super::units::{FOOT, US_SURVEY_FOOT, Unit};

/// Why a system cannot be converted, as a clause such as "it has no ellipsoid".
pub(super) type Refusal = String;

/// The parameters that give the ellipsoid.
pub(super) const ELLIPSOID: [&str; 9] = ["datum", "ellps", "a", "b", "rf", "f", "e", "es", "R"];

/// The other parameters that `projection` obeys, or that do not move a point.
const KNOWN: &str = "proj lat_0 lat_1 lat_2 lat_ts lon_0 lon_1 lon_2 lonc alpha gamma azi k k_0 \
    x_0 y_0 h h_0 tilt sweep zone south north czech guam hyperbolic no_off no_uoff no_rot approx \
    R_A R_V R_a R_g R_h pm axis units to_meter over lon_wrap towgs84 nadgrids geoidgrids \
    geoid_crs vunits vto_meter z_0 type no_defs wktext title";

/// The names of the parameters.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter_map(|word| word.trim_start_matches('+').split('=').next())
}

/// The first parameter that is not understood.
pub(super) fn unknown_name(text: &str) -> Option<&str> {
    names(text).find(|name| !KNOWN.split(' ').chain(ELLIPSOID).any(|known| known == *name))
}

/// The value that a parameter has where it is left out.
pub(super) fn default_value(name: &str) -> f64 {
    if name.starts_with('k') || name == "to_meter" { 1.0 } else { 0.0 }
}

/// Whether two values of a parameter differ only by rounding, which is some centimetres at most.
pub(super) fn is_close(name: &str, value: f64, other: f64) -> bool {
    let tolerance = match name {
        "x_0" | "y_0" | "a" | "b" | "h" | "h_0" => 0.02,
        "k" | "to_meter" => 1e-9,
        _ => 1e-7,
    };
    (value - other).abs() <= tolerance
}

/// Whether two texts give a parameter the same value.
pub(super) fn agree_on(name: &str, text: &str, other: &str) -> bool {
    let value = |text| match parameter(text, name) {
        Some(value) => value.parse().ok(),
        None => Some(default_value(name)),
    };
    let has = |text| names(text).any(|it| it == name);
    match (value(text), value(other)) {
        _ if parameter(text, name) == parameter(other, name) => has(text) == has(other),
        (Some(own), Some(theirs)) => is_close(name, own, theirs),
        _ => false,
    }
}

/// Whether two texts have the same parameters, name by name, apart from any shift.
pub(super) fn are_same(text: &str, other: &str) -> bool {
    names(text).chain(names(other)).all(|name| name == "towgs84" || agree_on(name, text, other))
}

/// Whether it is a Mercator projection with every parameter at its default.
pub(super) fn is_plain_mercator(text: &str) -> bool {
    let names = ["lat_ts", "lon_0", "k", "k_0", "x_0", "y_0", "pm", "axis"];
    matches!(parameter(text, "proj"), Some("merc" | "webmerc"))
        && names.iter().all(|name| agree_on(name, text, ""))
}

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
        (Some("longlat" | "latlong" | "lonlat" | "latlon"), _) => Unit::DEGREES,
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
