//! What is worked out once for a grid to make its routes faster. No index changes a result.

mod bit_grid;
mod dead_ends;
mod heuristic;
mod indexes;
mod landmark_slot;
mod landmarks;
mod move_set;
mod regions;

pub(crate) use bit_grid::{BitGrid, STRAIGHT};
pub(crate) use dead_ends::Passage;
pub(crate) use heuristic::{GoalHeuristic, Heuristic};
pub(crate) use indexes::Indexes;
pub(crate) use landmarks::{
    GROUP, LandmarkBound, Landmarks, LandmarksBuilder, Levels, MOST_COLUMNS,
};
pub(crate) use move_set::{FROM_NOWHERE, MoveSet};
pub(crate) use regions::Regions;
