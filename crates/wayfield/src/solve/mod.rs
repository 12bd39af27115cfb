//! The searches, one algorithm to a file.
//!
//! Fields are solved by sweeping [`tiled`] squares, with [`dijkstra`] and [`flood`] for the ground
//! where sweeps are slow; [`field`] chooses among them. Single routes use [`jps`],
//! [`dense_astar`] or [`astar`].

pub(crate) mod astar;
mod bit_flood;
mod ceiling;
pub(crate) mod dense_astar;
mod dijkstra;
mod field;
mod flood;
mod handover;
pub(crate) mod jps;
mod landmarks;
mod line_starts;
mod overflow;
mod repair;
mod router;
mod scratch;
mod search;
mod searcher;
mod short_range;
mod stop_condition;
mod tiled;
mod turns;
pub(crate) mod visibility;

pub(crate) use ceiling::{Bases, Ceiling};
pub(crate) use landmarks::landmark_columns;
pub(crate) use line_starts::LINE_RADIUS;
#[cfg(feature = "chunks")]
pub(crate) use line_starts::for_each_line_start;
pub(crate) use overflow::overflow_error;
pub(crate) use router::{LegEnds, Router, SearchResult};
pub(crate) use scratch::{Blocks, BucketQueue, NodePool, Scratch, StepRun};
pub(crate) use search::{FieldSearch, Goals};
pub use searcher::Searcher;
pub(crate) use searcher::{SearcherMemory, SearcherPool};
pub(crate) use turns::{LANES, Terminal, TurnSearch, TurnSweeps};
