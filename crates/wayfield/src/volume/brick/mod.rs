//! Solving a field brick by brick. A brick is a tile of 16 × 16 × 16 cells, which shares its faces
//! with its neighbours. The kernel queues bricks and hands them to threads, as it does tiles.

mod buffer;
mod prefetch;
mod relax;
mod row;
mod sweep;
mod tiling;
mod visit;
mod window;

pub(super) use tiling::Bricks;
pub(super) use visit::Visitor;
