//! The units that coordinates and heights come in.

/// The semi-axes of WGS 84, in metres. Web Mercator takes the first for the radius of a sphere.
pub(super) const WGS84: (f64, f64) = (6_378_137.0, 6_356_752.314_245_179);
pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// Two coordinates, with x or longitude first.
pub(crate) type Pair = (f64, f64);

/// What a system's coordinates measure.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Unit {
    /// Longitude and latitude, in a unit of so many degrees: 0.9 for grads.
    Angle(f64),
    /// Metres at the equator, which shrink on the ground toward the poles.
    WebMercator,
    /// A length of so many metres.
    Length(f64),
    Unknown,
}

impl Unit {
    pub const DEGREES: Self = Self::Angle(1.0);

    /// Whether two units are the same but for rounding.
    pub(super) fn matches(self, other: Self) -> bool {
        match (self, other) {
            (Self::Length(own), Self::Length(other)) => (own / other - 1.0).abs() < 1e-9,
            _ => self == other,
        }
    }
}

/// A unit of so many radians, in degrees. Files round it, so the exact unit that is meant is taken.
pub(super) fn degrees(radians: f64) -> f64 {
    let is_meant = |exact: &f64| (radians.to_degrees() / exact - 1.0).abs() < 1e-4;
    [1.0, 0.9, 1.0 / 60.0, 1.0 / 3600.0].into_iter().find(is_meant).unwrap_or(radians.to_degrees())
}

/// Whether these are the semi-axes of WGS 84 or GRS 80.
#[cfg(feature = "gis")]
pub(super) fn is_global((major, minor): (f64, f64)) -> bool {
    (major - WGS84.0).abs() + (minor - WGS84.1).abs() < 0.01
}

/// A longitude in degrees, brought within 180° of 0.
pub(crate) fn wrapped(longitude: f64) -> f64 {
    if longitude.abs() > 180.0 { (longitude + 180.0).rem_euclid(360.0) - 180.0 } else { longitude }
}
