//! Solving a field tile by tile, whatever its steps cost. Nothing here knows a graph or a rule.
//!
//! The field is cut into tiles ([`tiling`]), which wait in a priority [`queue`]. A [`scheduler`]
//! hands them to [`workers`]. Their caller says what a [`Visit`] does: it copies a tile out of the
//! [`shared_field`], runs the [`sweep`] kernel on it with planes of [`StepCosts`], merges it back, and
//! lists the neighbours whose borders changed.

mod distance;
mod heap_entry;
mod queue;
mod scheduler;
mod shared_field;
mod sweep;
mod tiling;
mod update;
mod workers;

pub use distance::Distance;
pub(crate) use distance::{Distances, DistancesMut, Either, Precision, with_distances};
pub(crate) use heap_entry::{HeapEntry, sortable};
pub(crate) use queue::{Estimate, PendingTile, Sides, Tile, TileQueue};
pub(crate) use scheduler::{Budget, VisitResults};
pub(crate) use shared_field::SharedField;
pub(crate) use sweep::{Dirty, Relaxed, relax, shift_in_left};
pub(crate) use tiling::{Axis, Tiling};
pub(crate) use update::{
    Layout, Plane, RowPlace, Sidestepping, StepCosts, Steps, Update, WedgeVectors,
};
pub(crate) use workers::{Threads, Visit, visit_tiles};
