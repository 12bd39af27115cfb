//! Fields and routes in three dimensions. It shares layers and the kernel with grids, and no more.
//!
//! Each folder uses only those before it: [`graph`] has the cells and the costs of steps, [`brick`]
//! the SIMD sweeps, [`search`] the searches, and [`query`] what users call.

mod graph;

mod brick;

mod search;

mod query;

pub use graph::{Order, VolumeMoves, VolumeRules, VolumeSource, Voxel};
pub use query::{
    Volume, VolumeBatchQuery, VolumeBuilder, VolumeField, VolumeFieldQuery, VolumeMatrixQuery,
    VolumeRoute, VolumeRouteQuery,
};
