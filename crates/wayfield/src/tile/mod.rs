//! Square tiles of numbers in scratch space, and the SIMD code that copies and transposes them.
//! Nothing here knows what the numbers mean.

mod buffer;
mod lane;
mod prefetch;
mod transpose;
#[cfg(target_arch = "x86_64")]
mod transpose_x86;
mod window;

pub(crate) use buffer::{TileBuffer, as_rows};
pub(crate) use lane::{Lane, whole_part};
pub(crate) use prefetch::{Address, Prefetcher, prefetch};
pub(crate) use transpose::{transpose, transpose_all};
pub(crate) use window::Window;
