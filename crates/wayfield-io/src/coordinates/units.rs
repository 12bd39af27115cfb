//! The units that coordinates and heights come in.

/// The semi-axes of WGS 84, in metres. Web Mercator takes the first for the radius of a sphere.
pub(super) const WGS84: (f64, f64) = (6_378_137.0, 6_356_752.314_245_179);
pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// What a system's coordinates measure.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Unit {
    Degrees,
    /// Metres at the equator, which shrink on the ground toward the poles.
    WebMercator,
    /// A length of so many metres.
    Length(f64),
    Unknown,
}

/// The size in metres of the unit of length with this EPSG code.
pub(super) fn metres(code: u16) -> Option<f64> {
    let sizes = [(9001, 1.0), (9002, FOOT), (9003, US_SURVEY_FOOT), (9036, 1000.0)];
    sizes.into_iter().find_map(|(known, metres)| (known == code).then_some(metres))
}
