//! Vector data: points, lines and polygons with their attributes.
//!
//! A reader gives [`Features`] and knows nothing of any map. A [`Projector`] then brings their
//! geometries onto a grid.

mod clip;
mod curve;
mod features;
pub(crate) mod geojson;
mod projector;
mod window;

pub use features::Attribute;
pub(crate) use features::{Feature, Features, Part, parts};
pub(crate) use projector::Projector;
