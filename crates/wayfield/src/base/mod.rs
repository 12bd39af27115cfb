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
mod sort;
mod tuning;
mod vectors;
mod version;
mod volume_error;

pub use blockage::Blockage;
pub use buffer::{Buffer, check_memory};
pub(crate) use cell::on_axis;
pub use cell::{Cell, Shape};
pub(crate) use debug::brief_debug;
pub use error::{Error, Result};
pub(crate) use lock::{BuildLock, Lock, get_or_try_init};
pub(crate) use monitor::REPORT_EVERY;
pub use monitor::{Monitor, report};
pub use no_route::{NoRoute, Role};
pub(crate) use parallel::HAS_OS;
pub use parallel::for_each_parallel;
pub use point::Point;
pub(crate) use point::Unwrapped;
pub use sort::sort_by;
pub(crate) use sort::{sort_by_key, sort_few_stably};
pub use tuning::{Tuning, thread_count};
pub(crate) use tuning::{vectorized, with_level};
pub use vectors::{collect, filled, push, reserve, try_collect, with_capacity};
pub(crate) use version::{FoundOn, Version};
pub use volume_error::VolumeError;
