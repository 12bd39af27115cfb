//! Takes the place of `crs.rs` when the cargo feature `gis` is off. Coordinates with a reference
//! system are then refused, since their lengths on the ground could not be worked out.

use super::units::{Unit, WGS84};
use crate::Result;
use crate::input::missing_feature;

/// A reference system of which only the text is known.
#[derive(Debug)]
pub(crate) struct Crs {
    pub definition: String,
}

#[rustfmt::skip]
impl Crs {
    pub fn parse(text: &str) -> Self { Self { definition: text.into() } }
    pub fn name(&self) -> String { self.definition.clone() }
    pub fn is_usable(&self) -> bool { false }
    pub fn lacks_datum_shift(&self) -> bool { false }
    pub fn is_geographic(&self) -> bool { false }
    pub fn unit(&self) -> Unit { Unit::Unknown }
    pub fn axes(&self) -> (f64, f64) { WGS84 }
    pub fn wkt(&self) -> Option<String> { None }
    pub fn project(&self, _: (f64, f64)) -> Result<(f64, f64)> { Err(missing_feature("gis")) }
    pub fn unproject(&self, _: (f64, f64)) -> Result<(f64, f64)> { Err(missing_feature("gis")) }
}
