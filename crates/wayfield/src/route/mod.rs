//! Routes: single shortest paths, batches of them, matrices of their costs, and corridors.
//!
//! A query turns its places into [`stop`]s of open cells. A [`trip`] joins the stops leg by leg,
//! and [`find`] picks the search for each leg.

mod batch;
mod cache;
mod closest;
mod corridor;
mod find;
mod jump;
mod matrix;
mod outcome;
mod path;
mod query;
mod regions;
mod searcher;
mod share;
mod stop;
mod trip;

pub use batch::BatchQuery;
pub(crate) use cache::Cache;
pub use corridor::{Corridor, CorridorQuery};
pub use matrix::{Matrix, MatrixQuery};
pub use outcome::{NoRoute, Role, Routed};
pub use path::Route;
pub use query::RouteQuery;
pub use searcher::Searcher;
