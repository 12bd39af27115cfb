//! Volumes in files: NumPy arrays of three dimensions, Moving AI's voxel maps, and NIfTI scans.

mod affine;
mod array;
mod map;
mod movingai;
mod nifti;
mod places;
mod read;
mod write;

pub use map::{VolumeMap, VolumeOptions};
pub use movingai::{VolumeQuery, VolumeScenario};
pub use places::VolumePlace;
pub use read::{VolumeInfo, is_volume};
pub use write::{VolumeFormat, VolumeProduct};
