//! One tile of a grid in scratch space: its step costs as planes, and the sweeps over them.
//!
//! A queue search mispredicts a branch and misses the cache for nearly every cell. A sweep does
//! neither. It relaxes a whole row of vectors from the row before it:
//!
//! ```text
//! row r-1    a   b   c
//!              \ | /        d = min(d, a + planes[SE], b + planes[S], c + planes[SW])
//! row r          d
//! ```
//!
//! Sweeps run down and up, then right and left on the transposed tile, until nothing changes.
//! There are three stages, each compiled once for each SIMD level: [`ground`] alone knows the
//! layers' types, [`planes`] and its [`passes`] alone know the rules, and [`sweep`] knows neither.

mod ground;
mod lane;
mod passes;
mod planes;
mod prefetch;
mod sheet;
mod sweep;
mod transpose;
#[cfg(target_arch = "x86_64")]
mod transpose_avx2;
mod window;

pub(crate) use lane::{Lane, whole_part};
pub(crate) use passes::Facing;
pub(crate) use planes::Planes;
pub(crate) use prefetch::Address;
pub(crate) use sheet::Sheet;
pub(crate) use sweep::{Dirty, relax};
pub(crate) use window::Window;
