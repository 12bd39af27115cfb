//! Burns barriers and roads into a grid.
//!
//! Both are drawn as chains of cells that share their sides. No step of 4, 8 or 16 moves gets
//! through such a chain of blocked cells, and every rule for corners allows a walk along such a
//! chain of open ones.

mod barriers;
mod bridges;
mod links;
mod roads;
mod segments;

pub use barriers::Barriers;
pub use roads::{BurntRoads, Roads};
