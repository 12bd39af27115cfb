//! What every other layer builds on: cells, errors, memory, threads and the choice of SIMD level.

mod blockage;
mod buffer;
mod cell;
mod debug;
mod error;
mod lock;
mod monitor;
mod no_route;
mod parallel;
mod point;
mod tuning;
mod version;

pub use blockage::Blockage;
pub use buffer::Buffer;
pub(crate) use buffer::{collect, filled, push, reserve};
pub(crate) use cell::on_axis;
pub use cell::{Cell, Shape};
pub(crate) use debug::brief_debug;
pub use error::{Error, Result};
pub(crate) use lock::{BuildLock, Lock, get_or_try_init};
pub use monitor::Monitor;
pub(crate) use monitor::{REPORT_EVERY, report};
pub use no_route::{NoRoute, Role};
pub(crate) use parallel::for_each_parallel;
pub use point::Point;
pub(crate) use point::Unwrapped;
pub use tuning::Tuning;
pub(crate) use tuning::{thread_count, vectorized, with_level};
pub(crate) use version::{FoundOn, Version};
