//! What a sweep reads, and the updates that it can apply to a row of cells.

use fearless_simd::prelude::*;

use crate::tile::Lane;

/// How a tile is laid out in scratch space.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Upright,
    /// Transposed, so that a sweep down runs east.
    Transposed,
}

/// The costs of the steps in one tile. A step is given by its rows and columns in the [`Layout`].
pub(crate) trait StepCosts<T: Lane, const N: usize> {
    type Plane<'p>: Plane<T>
    where
        Self: 'p;

    /// Works out the plane of `step` if need be, so that [`Self::plane`] can return it.
    fn prepare_plane(&mut self, layout: Layout, step: (i8, i8));
    /// For each cell, the cost of the `step` into it, or `NEVER`.
    fn plane(&self, layout: Layout, step: (i8, i8)) -> Self::Plane<'_>;
    /// Asks for some more of the next tile's memory, between two stages of the work.
    fn prefetch(&mut self);
}

/// A value for each cell of a tile, which is stored or else worked out as it is read.
pub(crate) trait Plane<T: Lane>: Copy {
    /// The values of the vector numbered `at` in `row`.
    fn vector<S: Simd>(self, simd: S, row: usize, at: usize) -> T::Vector<S>;
}

impl<T: Lane, const N: usize> Plane<T> for &[[T; N]; N] {
    #[inline(always)]
    fn vector<S: Simd>(self, simd: S, row: usize, at: usize) -> T::Vector<S> {
        let lanes = T::Vector::<S>::LEN;
        T::Vector::<S>::from_slice(simd, &self[row][at * lanes..][..lanes])
    }
}

/// What a sweep does for each cell, with step costs of the type `C`.
pub(crate) trait Update<T: Lane, const N: usize, C> {
    /// How many of a sweep's steps it tries.
    const STEP_COUNT: usize = 3;
    /// Whether it then tries a step along the row, each way.
    const HAS_SIDESTEPS: bool = false;
    /// Whether it has a [`Self::cross_wedge`].
    const HAS_WEDGES: bool = false;
    /// Whether it has a [`Self::cross_row`].
    const HAS_ROWS: bool = false;

    /// Makes ready for a sweep.
    fn prepare(&mut self, _: &mut C, _: Layout) {}

    /// Lowers `best`, which is no more than the steps give, by the lines between the straight step
    /// and a diagonal one.
    #[inline(always)]
    fn cross_wedge<S: Simd>(_: &C, _: WedgeVectors<S>, best: S::f64s) -> S::f64s {
        best
    }

    /// Lowers the `vectors` of a row, which the steps have lowered, by the row `before` it.
    #[inline(always)]
    fn cross_row<S: Simd>(
        &mut self,
        _: S,
        _: (&C, RowPlace),
        _before: &[T; N],
        _vectors: &mut [T::Vector<S>],
    ) {
    }

    /// Hears which columns of that row have fallen, as bits.
    #[inline(always)]
    fn note_fallen(&mut self, _: RowPlace, _cols: u64) {}
}

/// The row that a sweep has come to.
#[derive(Clone, Copy)]
pub(crate) struct RowPlace {
    pub layout: Layout,
    pub is_up: bool,
    pub row: usize,
}

/// For each cell in a vector, its straight neighbour in the row before, and a diagonal one.
pub(crate) struct WedgeVectors<S: Simd> {
    pub simd: S,
    pub place: RowPlace,
    /// Where the vector starts in its row.
    pub col: usize,
    /// The distances of the straight and the diagonal neighbour.
    pub distances: [S::f64s; 2],
    /// The costs of the steps from them.
    pub costs: [S::f64s; 2],
}

/// Whole steps only: 1, 3 or 5 of them in each sweep, for 4, 8 or 16 moves.
pub(crate) struct Steps<const COUNT: usize>;

impl<T: Lane, const N: usize, C, const COUNT: usize> Update<T, N, C> for Steps<COUNT> {
    const STEP_COUNT: usize = COUNT;
}

/// 4 moves on ground where routes bend all the time.
pub(crate) struct Sidestepping;

impl<T: Lane, const N: usize, C> Update<T, N, C> for Sidestepping {
    const STEP_COUNT: usize = 1;
    const HAS_SIDESTEPS: bool = true;
}
