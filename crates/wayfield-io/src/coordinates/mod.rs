//! Where a grid lies: cells to and from map coordinates, and the length of a step on the ground.
//!
//! [`Coordinates`] is an affine transform with an optional [`Crs`]. The modules `proj_text`, `wkt*`,
//! `arc_info`, `keys` and `methods` read the ways of writing a reference system down, and `epsg`
//! looks up codes and names. `crs` makes a working system from any of them: a `projection`, and the
//! shifts of its datum from `datums`.

#[cfg_attr(not(feature = "gis"), path = "no_gis.rs")]
mod crs;
mod georeference;
mod lengths;
mod seam;
mod transformer;
mod units;
mod warp;

#[cfg(feature = "gis")]
mod arc_info;
#[cfg(feature = "gis")]
mod datums;
#[cfg(feature = "gis")]
mod epsg;
#[cfg(feature = "gis")]
pub(crate) mod geokeys;
#[cfg(feature = "gis")]
mod keys;
#[cfg(feature = "gis")]
mod methods;
#[cfg(feature = "gis")]
mod proj_text;
#[cfg(feature = "gis")]
mod projection;
#[cfg(feature = "gis")]
mod projjson;
#[cfg(feature = "gis")]
mod wkt;
#[cfg(feature = "gis")]
mod wkt_projection;
#[cfg(feature = "gis")]
mod wkt_system;

pub(crate) use crs::Crs;
pub use georeference::Coordinates;
pub(crate) use georeference::{Located, cell_at, envelope};
pub use seam::Seam;
pub(crate) use transformer::Transformer;
pub(crate) use units::{Pair, Unit, wrapped};
pub(crate) use warp::Footprint;
