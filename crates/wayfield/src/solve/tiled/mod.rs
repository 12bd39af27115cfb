//! Solving a field tile by tile.
//!
//! The grid is cut into tiles ([`tiling`]), which wait in a priority [`queue`]. A [`scheduler`]
//! hands them to [`workers`]. Each [`visit`] copies a tile out of the [`shared_field`], runs the
//! [`sweep`] kernel on it, merges it back, and queues the neighbours whose borders changed.

mod queue;
mod sampled;
mod scheduler;
mod shared_field;
mod sweep;
mod tiling;
mod update;
mod visit;
mod workers;

pub(crate) use queue::{PendingTile, TileQueue};
pub(crate) use scheduler::Budget;
pub(super) use shared_field::SharedField;
pub(super) use sweep::{Dirty, relax};
pub(crate) use tiling::Tiling;
pub(super) use visit::{VisitResults, Visitor};
pub(crate) use workers::visit_tiles;
