//! One chunk of a field that is too large to hold whole. This serves the Python package, and is no
//! stable interface.

mod any_angle;
mod directions;
mod reach;
mod shared_arrays;

pub use any_angle::{LINE_REACH, line_starts, route_along_headings, search_limit, solve_chunk};
pub use directions::{Depths, join_flats, route_along_directions};
pub use reach::{derived_costs, step_reach, wall_reach, wall_rules};
pub use shared_arrays::{SharedArray, shared_direction, shared_nearest};
