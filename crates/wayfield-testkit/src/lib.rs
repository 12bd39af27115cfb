//! What wayfield's tests share: the oracle, and random worlds.

mod oracle;
mod random;
mod world;

pub use fastrand::Rng;
pub use oracle::{Oracle, Way};
pub use random::{random_cell, random_world, random_world_of};
pub use world::World;

/// The manual's pages with Rust examples, so that those run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;

    #[doc = include_str!("../../../docs/rust.md")]
    struct Rust;

    #[doc = include_str!("../../../docs/routes.md")]
    struct Routes;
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
}
