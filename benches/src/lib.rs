//! What the benchmarks share: seeded grids, textbook searches, and a stopwatch.

pub mod noise;
pub mod textbook;
pub mod timing;
mod walls;
pub mod workload;
