//! Draws fields, routes and plans as PNG pictures, with a title, a scale and a key.

mod canvas;
mod extent;
mod field;
mod figure;
mod graticule;
mod ground;
mod hexagons;
mod key;
mod labels;
mod marks;
mod network;
mod plan;
mod routes;
mod scale;
#[cfg(feature = "volumes")]
mod slices;
mod view;

pub(crate) use field::field;
pub(crate) use marks::ends_of_routes;
pub(crate) use network::network;
pub(crate) use plan::plan;
pub(crate) use routes::routes;
#[cfg(feature = "volumes")]
pub(crate) use slices::Slices;
