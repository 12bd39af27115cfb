//! The released interface of the Rust crates and of the command. See `../README.md`.

mod command;
mod engine;
mod io;

/// Compiles only if each type has all the bounds.
macro_rules! implements {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}
use implements;
