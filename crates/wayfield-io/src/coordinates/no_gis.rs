//! Takes the place of `crs.rs` when the cargo feature `gis` is off. Coordinates with a reference
//! system are then refused, since their lengths on the ground could not be worked out.

use super::units::{Pair, Unit, WGS84};
use crate::Result;
use crate::input::missing_feature;

/// A reference system of which only the text is known.
#[derive(Debug)]
pub(crate) struct Crs {
    pub definition: String,
    pub epsg: Option<u32>,
    pub height_unit: Option<f64>,
}

#[rustfmt::skip]
impl Crs {
    pub fn parse(text: &str) -> Self { Self { definition: text.into(), epsg: None, height_unit: None } }
    pub fn name(&self) -> String { self.definition.clone() }
    pub fn is_usable(&self) -> bool { false }
    pub fn refusal(&self) -> Option<&str> { Some("the cargo feature gis is off") }
    pub fn lacks_datum_shift(&self, _: Pair) -> bool { false }
    pub fn is_geographic(&self) -> bool { false }
    pub fn unit(&self) -> Unit { Unit::Unknown }
    pub fn axes(&self) -> Pair { WGS84 }
    pub fn on_sphere(&self) -> Option<Self> { None }
    pub fn central_meridian(&self) -> f64 { 0.0 }
    pub fn forward(&self, _: Pair) -> Option<Pair> { None }
    pub fn inverse(&self, _: Pair) -> Option<Pair> { None }
    pub fn shift_to(&self, _: &Self, _: Pair) -> Option<Pair> { None }
    pub fn has_datum_of(&self, _: &Self) -> bool { false }
    pub fn check_shift(&self, _: Pair) -> Result<()> { Ok(()) }
    pub fn wkt(&self) -> Option<String> { None }
    pub fn project(&self, _: Pair) -> Result<Pair> { Err(missing_feature("gis")) }
    pub fn unproject(&self, _: Pair) -> Result<Pair> { Err(missing_feature("gis")) }
}
