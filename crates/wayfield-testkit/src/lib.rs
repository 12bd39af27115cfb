//! What wayfield's tests and benchmarks share: the oracle, random worlds, and the benchmark grids.

mod oracle;
mod random;
mod world;

pub use fastrand::Rng;
pub use oracle::{Oracle, Way};
pub use random::{random_cell, random_world, random_world_of};
pub use world::World;
