//! Where a grid lies: cells to and from map coordinates, and the length of a step on the ground.
//!
//! [`Coordinates`] is an affine transform with an optional [`Crs`]. The modules `units`,
//! `proj_text`, `wkt` and `keys` each read one way of writing a reference system down, `crs` makes
//! a working system from any of them, and the rest build on that.

#[cfg_attr(not(feature = "gis"), path = "no_gis.rs")]
mod crs;
#[cfg(feature = "gis")]
mod datums;
#[cfg(feature = "gis")]
pub(crate) mod geokeys;
mod georeference;
#[cfg(feature = "gis")]
mod keys;
mod lengths;
#[cfg(feature = "gis")]
mod proj_text;
#[cfg(feature = "gis")]
mod projections;
mod seam;
mod units;
#[cfg(feature = "gis")]
mod wkt;

pub(crate) use crs::Crs;
pub use georeference::Coordinates;
pub(crate) use georeference::cell_at;
pub use seam::Seam;
pub(crate) use units::Unit;
