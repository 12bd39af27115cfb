//! The searches of a volume: fields, routes, and tracing a route down a field.

mod astar;
mod canonical;
mod descent;
mod dijkstra;
mod estimate;
mod field;
mod node_pool;
mod radix_heap;

pub(super) use astar::{Outcome, Searcher};
pub(super) use descent::{Descent, Path};
pub(super) use field::{FieldSearch, Seed, check_steps_fit};
