//! Seeded generators of worlds and queries.

pub mod edges;
pub mod fields;
mod movement;
pub mod uniform;
pub mod worlds;
