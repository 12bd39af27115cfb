//! Routes: single shortest paths.

mod path;

pub use path::Route;
