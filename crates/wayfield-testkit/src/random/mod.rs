//! Seeded generators of worlds and queries.

pub mod edges;
pub mod fields;
pub mod links;
mod movement;
pub mod rough;
pub mod uniform;
pub mod worlds;
