//! The raster operations that come before and after the search in an accessibility study.
//!
//! | Step | Items |
//! | --- | --- |
//! | Bring rasters onto one grid | [`resample`], [`majority`], [`regrid`] |
//! | Burn in barriers and roads | [`Barriers`], [`Roads`], [`fill_polygon`], [`line_cells`] |
//! | Turn classes of cells into polygons | [`outline`] |
//! | Sum area and people by source, zone and band | [`Tally`] |
//! | Count the routes through each cell | [`density`] |
//!
//! Everything here works in rows and columns. Files and reference systems belong to `wayfield-io`,
//! which calls this crate. Each operation takes time in proportion to its input and output,
//! reports to a [`Monitor`](wayfield::Monitor), and returns an error if memory runs out.

mod burn;
mod density;
mod majority;
mod outline;
mod regrid;
mod resample;
mod scan;
mod tally;
mod warp;
mod work;

pub use burn::{Barriers, BurntRoads, Roads};
pub use density::density;
pub use majority::{Class, Resampled, majority};
pub use outline::{Outline, Ring, outline};
pub use regrid::regrid;
pub use resample::{Method, resample};
pub use scan::{Point, clip, fill_polygon, line_cells};
pub use tally::{Group, Tally, Total};
pub use warp::Warp;
pub use work::Work;
