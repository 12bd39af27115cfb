//! Networks: which places to link, a route for each link, and one map of all their corridors.
//!
//! [`touching`] or [`nearest`] proposes pairs, each with a bound on its cost. [`routes`] then joins
//! them, by at most one search from each place, which goes no further than its own pairs need.
//! [`mosaic`] searches as locally, under a [ceiling](crate::solve::Ceiling).

mod merge;
mod mosaic;
mod nearest;
mod pair;
mod patch;
mod query;
mod result;
mod routes;
mod stage;
mod touching;

pub use mosaic::MosaicQuery;
pub use query::NetworkQuery;
pub use result::Network;
