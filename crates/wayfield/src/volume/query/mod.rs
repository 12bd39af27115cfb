//! What users call: a volume, and its fields, routes and matrices.

mod batch;
mod field;
mod options;
mod route;
mod router;
mod volume;

pub use batch::{VolumeBatchQuery, VolumeMatrixQuery};
pub use field::{VolumeField, VolumeFieldQuery};
pub use route::VolumeRoute;
pub use router::VolumeRouteQuery;
pub use volume::{Volume, VolumeBuilder};
