//! What a study makes of its results: polygons of bands and catchments, and a table of coverage.
//!
//! The work on cells is done by `wayfield-gis`. These modules add coordinates, names and notes.

mod antimeridian;
mod census;
mod corridor;
mod coverage;
mod polygons;
mod population;
mod rings;
mod zones;

pub use census::Census;
pub use coverage::{Coverage, CoverageRow, Reach};
pub(crate) use polygons::{Positions, polygons};
