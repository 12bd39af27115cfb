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

// The layers of the engine. Each imports only from those above it, which a test checks.
mod base;

mod tile;

mod kernel;

mod graph;

mod index;

mod solve;

mod trace;

mod grid;

mod query;

mod units;

mod volume;

#[cfg(feature = "testing")]
pub use base::Tuning;
pub use base::{
    Blockage, Buffer, Cell, Error, Monitor, NoRoute, Point, Result, Role, Shape, VolumeError,
};
pub use graph::{
    BY_LINK, Charge, Compass, Corners, Hex, Join, Knight, Layer, Link, Moves, PerCell, Rules,
    STEPS, Sample, Snapped, Source, Spacing, Ties, TurnCost, Walk, WalkTable, Wrap,
};
pub use grid::{Change, Grid, GridBuilder, Stack, stack};
pub use kernel::Distance;
#[cfg(feature = "chunks")]
pub use query::chunks;
pub use query::{
    AllRoutesQuery, BatchQuery, Corridor, CorridorQuery, Field, FieldQuery, Matrix, MatrixQuery,
    MosaicQuery, Network, NetworkQuery, Preparation, RouteQuery,
};
pub use solve::Searcher;
pub use trace::{AT_SOURCE, Route, Routed, UNREACHED};
pub use units::{Crowd, Goal, Plan, PlanQuery};
pub use volume::{
    Order, Volume, VolumeBatchQuery, VolumeBuilder, VolumeField, VolumeFieldQuery,
    VolumeMatrixQuery, VolumeMoves, VolumeRoute, VolumeRouteQuery, VolumeRules, VolumeSource,
    Voxel,
};

/// What only wayfield's other crates need. It is no stable interface.
#[doc(hidden)]
pub mod support {
    pub use crate::base::{
        UnionFind, check_memory, collect, filled, for_each_parallel, push, report, reserve,
        sort_by, thread_count, try_collect, with_capacity,
    };
    pub use crate::grid::floor_tops;
    pub use crate::query::overlaid;
}
