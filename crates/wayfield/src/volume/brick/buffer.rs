//! Scratch space for one value per cell of a brick.

use crate::tile::Lane;

/// The cells along each edge of a brick. A row of `f32` is one 512-bit vector.
pub(super) const SIDE: usize = 16;
/// The rows from one plane to the next. The spare one spreads the planes over the cache's sets.
pub(super) const PLANE: usize = SIDE + 1;

#[repr(align(64))]
pub(super) struct Brick<T>(pub [[T; SIDE]; SIDE * PLANE]);

impl<T: Lane> Brick<T> {
    pub fn new() -> Box<Self> {
        Box::new(Self([[T::zeroed(); SIDE]; SIDE * PLANE]))
    }

    #[inline(always)]
    pub fn plane(&self, plane: usize) -> &[[T; SIDE]; SIDE] {
        self.0[plane * PLANE..].first_chunk().expect("the plane lies in the brick")
    }

    #[inline(always)]
    pub fn plane_mut(&mut self, plane: usize) -> &mut [[T; SIDE]; SIDE] {
        self.0[plane * PLANE..].first_chunk_mut().expect("the plane lies in the brick")
    }
}

/// The copies of one brick, in one layout.
pub(super) struct Copies<T> {
    pub distances: Box<Brick<T>>,
    /// Infinite at blocked cells.
    pub costs: Box<Brick<T>>,
    pub image: Box<Brick<T>>,
}

impl<T: Lane> Copies<T> {
    pub fn new() -> Self {
        Self { distances: Brick::new(), costs: Brick::new(), image: Brick::new() }
    }
}

/// The places of the set bits of `set`, the lowest first.
#[inline(always)]
pub(super) fn members(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then_some(set.trailing_zeros() as usize % SIDE);
        set &= set.wrapping_sub(1);
        first
    })
}
