//! A graph's part in the [kernel](crate::kernel): its tiles, the [`visit`] to one, and the updates of
//! any-angle moves, which are [`isotropic`] or [`sampled`].

mod isotropic;
mod sampled;
mod tiles;
mod visit;

pub(super) use tiles::{links_in, relax_tile, tile_queue, tiling};
pub(super) use visit::{FieldVisitor, Visitor};
