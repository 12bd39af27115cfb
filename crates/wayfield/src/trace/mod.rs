//! Reading results out of a finished search: directions, nearest sources and routes.

mod beam;
mod descent;
mod directions;
mod downhill;
mod field_line;
mod flats;
mod funnel;
mod heading;
mod joining;
mod nearest;
#[cfg(feature = "packed-routes")]
mod packed;
mod polyline;
mod repair;
mod route;
mod solved;
mod straighten;
mod ties;
mod waypoints;

pub(crate) use descent::{Move, end_of, follow, step_down};
pub(crate) use directions::Directions;
pub(crate) use downhill::all_directions;
#[cfg(feature = "chunks")]
pub(crate) use downhill::downhill_directions;
pub(crate) use field_line::LineField;
#[cfg(feature = "chunks")]
pub(crate) use flats::cross_flats;
pub(crate) use funnel::pull_taut;
pub(crate) use heading::{Course, Surroundings};
pub(crate) use nearest::nearest_sources;
pub(crate) use polyline::{cells_along, improved, shortened};
pub(crate) use repair::repair_directions;
pub use route::{Route, Routed};
pub(crate) use solved::SolvedField;
pub use solved::{AT_SOURCE, UNREACHED};
pub(crate) use straighten::{straighten, straighten_by_cost};
pub(crate) use ties::{TieSearch, is_tight};
