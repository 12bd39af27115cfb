//! Reading results out of a finished search: directions, nearest sources and routes.

mod descent;
mod direction;
mod flats;
mod nearest;
mod route;
mod solved;
mod straighten;
mod ties;

pub(crate) use descent::{follow_directions, step_down};
pub(crate) use direction::downhill_directions;
pub(crate) use flats::cross_flats;
pub(crate) use nearest::nearest_sources;
pub use route::{Route, Routed};
pub(crate) use solved::SolvedField;
pub use solved::{AT_SOURCE, UNREACHED};
pub(crate) use straighten::{straighten, straighten_by_cost};
pub(crate) use ties::{TieSearch, is_tight};
