//! What wayfield's tests share: the oracle, and random worlds. See `docs/testing.md`.

mod any_angle;
mod oracle;
mod random;
mod storage;
mod volume;
mod world;

pub use any_angle::{Lines, any_angle_field};
pub use fastrand::Rng;
pub use oracle::{Directions, Oracle, Turning, Way};
pub use random::edges::{edge_case, edge_world};
pub use random::fields::FieldCase;
pub use random::links::with_links;
pub use random::rough::rough_world;
pub use random::uniform::{dead_end_world, hall_world, uniform_world};
pub use random::worlds::{plain_world_of, random_cell, random_world, random_world_of};
pub use storage::{SAMPLE_TYPES, Storage};
pub use volume::{Float, VolumeOracle, VolumeWorld, random_volume};
pub use world::World;

/// The seeds of a test that runs `usual` of them. The main test runs 1,200. `WAYFIELD_SEEDS` sets
/// that number, and all other tests keep their proportion to it.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    const MAIN: u64 = 1200;
    let wanted = std::env::var("WAYFIELD_SEEDS").map_or(Ok(MAIN), |count| count.parse());
    0..(usual * wanted.expect("WAYFIELD_SEEDS is a whole number")).div_ceil(MAIN)
}

/// One of `choices`, each as likely as any other.
pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// The manual's pages with Rust examples, so that those run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;

    #[doc = include_str!("../../../docs/rust.md")]
    struct Rust;

    #[doc = include_str!("../../../docs/routes.md")]
    struct Routes;

    #[doc = include_str!("../../../docs/any-angle.md")]
    struct AnyAngle;

    #[doc = include_str!("../../../docs/movement.md")]
    struct Movement;

    #[doc = include_str!("../../../docs/changing-maps.md")]
    struct ChangingMaps;

    #[doc = include_str!("../../../docs/volumes.md")]
    struct Volumes;

    #[doc = include_str!("../../../docs/many-units.md")]
    struct ManyUnits;

    #[doc = include_str!("../../../docs/networks.md")]
    struct Networks;
}

/// The same pages as they were released.
#[cfg(doctest)]
mod released_manual {
    #[doc = include_str!("../../../tests/released/manual/README.md")]
    struct Readme;

    #[doc = include_str!("../../../tests/released/manual/docs/rust.md")]
    struct Rust;

    #[doc = include_str!("../../../tests/released/manual/docs/routes.md")]
    struct Routes;

    #[doc = include_str!("../../../tests/released/manual/docs/any-angle.md")]
    struct AnyAngle;

    #[doc = include_str!("../../../tests/released/manual/docs/movement.md")]
    struct Movement;

    #[doc = include_str!("../../../tests/released/manual/docs/changing-maps.md")]
    struct ChangingMaps;

    #[doc = concat!("```\n", include_str!("../../../tests/released/manual/examples/strategy.rs"), "```")]
    struct Strategy;
}
