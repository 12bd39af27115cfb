//! The public queries. Each checks its arguments, runs searches, and wraps up what they found.
//!
//! A route query turns its places into `Endpoints`. An [`itinerary`] joins those one [`leg`] at a
//! time.

mod all_routes;
mod batch;
#[cfg(feature = "chunks")]
pub mod chunks;
mod closest;
mod corridor;
mod covering;
mod descent;
mod each;
mod ends;
mod field;
mod field_heading;
mod field_query;
mod field_route;
mod field_step;
mod field_update;
mod itinerary;
mod leg;
mod lines;
mod matrix;
mod matrix_lines;
mod neighbours;
mod network;
mod options;
mod own_starts;
mod plan;
mod prepare;
mod route;
mod route_checks;
mod route_grid;
mod step_bound;
mod turning;

pub use all_routes::AllRoutesQuery;
pub use batch::BatchQuery;
pub use corridor::{Corridor, CorridorQuery};
pub use field::Field;
pub use field_query::FieldQuery;
pub use matrix::{Matrix, MatrixQuery};
pub use network::{MosaicQuery, Network, NetworkQuery};
pub use own_starts::overlaid;
pub use prepare::Preparation;
pub use route::RouteQuery;
