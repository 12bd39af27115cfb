//! Many units that move in ticks and never collide.
//!
//! [`pibt`] moves all units one tick, and a [`Crowd`] is just that on shared fields. A [`Plan`] is
//! found by [`lacam`], which searches over such ticks, and is then improved by [`lns`].

mod checks;
mod choices;
mod crowd;
mod crowd_guide;
mod deadline;
mod goal;
mod guide;
mod lacam;
mod lns;
mod move_graph;
mod open_cells;
mod pibt;
mod plan;
mod plan_query;
mod problem;
mod random;
mod reservations;
mod sipp;
mod states;
mod swap;
mod table_search;
mod table_sweeps;
mod tables;

pub use crowd::Crowd;
pub use goal::Goal;
pub use plan::Plan;
pub use plan_query::PlanQuery;
