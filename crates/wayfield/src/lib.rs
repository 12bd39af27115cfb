//! Exact shortest-path distance fields and routes on grids.
//!
//! A [`Grid`] is a map with its [`Rules`] of movement. A [`Field`] is the distance of every cell
//! from the nearest [`Source`]. A [`Route`] is one shortest path.
//!
//! ```
//! use wayfield::{Grid, Layer};
//!
//! let open = [true, true, true, false, false, true, true, true, true];
//! let grid = Grid::builder().passable(Layer::new(3, 3, &open)).build()?;
//! let field = grid.field_from([(0, 0)]).solve()?;
//! assert_eq!(field.distance((2, 0)), Some(6.0));
//! # Ok::<(), wayfield::Error>(())
//! ```
//!
//! Results are exact on the grid's graph of steps, and the same bit for bit on every CPU and with
//! any number of threads.

mod buffer;
mod cell;
mod error;
mod field;
mod grid;
mod layer;
mod monitor;
mod parallel;
mod route;
mod rules;
mod search;
mod tile;
mod tuning;

pub use buffer::Buffer;
pub use cell::{Cell, Shape};
pub use error::{Error, Result};
#[doc(hidden)]
pub use field::Depths;
pub use field::{AT_SOURCE, Field, FieldQuery, Snapped, Source, UNREACHED};
pub use grid::{Grid, GridBuilder};
pub use layer::{Layer, Sample};
pub use monitor::Monitor;
pub use route::{
    BatchQuery, Corridor, CorridorQuery, Matrix, MatrixQuery, NoRoute, Role, Route, RouteQuery,
    Routed, Searcher,
};
pub use rules::{Charge, Corners, Moves, Rules, STEPS, Spacing, Walk, Wrap};
pub use search::Distance;
#[cfg(feature = "testing")]
#[doc(hidden)]
pub use tuning::Tuning;
