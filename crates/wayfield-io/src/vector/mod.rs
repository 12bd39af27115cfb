//! Vector data: points, lines and polygons with their attributes.
//!
//! A reader gives [`Features`] and knows nothing of any map. A [`Projector`] then brings their
//! geometries onto a grid.

mod beside;
mod builder;
mod clip;
#[cfg(feature = "vectors")]
mod code_page;
mod curve;
#[cfg(feature = "vectors")]
mod dbf;
mod features;
mod file;
pub(crate) mod geojson;
#[cfg(feature = "vectors")]
pub(crate) mod geopackage;
#[cfg(feature = "kml-gpx")]
mod gpx;
mod info;
#[cfg(feature = "kml-gpx")]
mod kml;
#[cfg(feature = "kml-gpx")]
mod kml_geometry;
mod names;
mod projector;
#[cfg(feature = "vectors")]
mod rings;
#[cfg(feature = "vectors")]
mod shapefile;
mod shapes;
mod window;
#[cfg(feature = "vectors")]
mod wkb;
pub(crate) mod wkt_table;
#[cfg(feature = "kml-gpx")]
mod xml_features;

pub(crate) use builder::FeaturesBuilder;
pub use features::Attribute;
pub(crate) use features::{Feature, Features, Part, first_position, parts, rings_of};
pub(crate) use file::{format_name, from_input, has_signature, is_only_vector, is_vector, read};
pub use info::VectorInfo;
pub(crate) use names::{choose_names, no_column};
pub(crate) use projector::Projector;
pub(crate) use shapes::{Shapes, each_in_cells};
