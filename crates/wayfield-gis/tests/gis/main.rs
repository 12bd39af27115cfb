//! Tests of the raster operations, mostly on seeded random input.

mod aligning;
mod bridging;
mod burning;
mod outlining;
mod summing;

/// The seeds of a random test. `WAYFIELD_SEEDS` raises their number.
fn seeds(default: u64) -> impl Iterator<Item = (u64, fastrand::Rng)> {
    let count = std::env::var("WAYFIELD_SEEDS").ok().and_then(|count| count.parse().ok());
    (0..count.unwrap_or(default)).map(|seed| (seed, fastrand::Rng::with_seed(seed)))
}
