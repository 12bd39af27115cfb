//! The updates that a sweep can apply to a vector of cells: by whole steps, or at any angle.

use fearless_simd::prelude::*;

use crate::graph::{LEAST_GAIN, RowFactors};

/// What a sweep does for each cell.
pub(super) trait Update {
    /// How many of a sweep's steps it tries.
    const STEP_COUNT: usize;
    /// Whether it also tries the lines between the straight step and each diagonal one.
    const HAS_WEDGES: bool = true;
    /// Whether it then tries the [sampled lines](super::sampled) into the row.
    const HAS_SAMPLES: bool = false;
    /// Whether it then tries a step along the row, each way.
    const HAS_SIDESTEPS: bool = false;

    /// Lowers `best`, which is no more than the steps give, by the lines through one wedge.
    #[inline(always)]
    fn cross_wedge<S: Simd, const N: usize>(_: WedgeVectors<S, N>, best: S::f64s) -> S::f64s {
        best
    }
}

/// One wedge of each cell in a vector.
pub(super) struct WedgeVectors<'w, S: Simd, const N: usize> {
    pub simd: S,
    pub factors: &'w RowFactors<N>,
    /// Where the vector starts in its row.
    pub col: usize,
    /// The distances of the straight and the diagonal neighbour.
    pub distances: [S::f64s; 2],
    /// The costs of the steps from them.
    pub costs: [S::f64s; 2],
}

impl<S: Simd, const N: usize> WedgeVectors<'_, S, N> {
    #[inline(always)]
    fn load(&self, row: &[f64; N]) -> S::f64s {
        S::f64s::from_slice(self.simd, &row[self.col..][..S::f64s::LEN])
    }
}

/// Whole steps only: 1, 3 or 5 of them in each sweep, for 4, 8 or 16 moves.
pub(super) struct Steps<const COUNT: usize>;

impl<const COUNT: usize> Update for Steps<COUNT> {
    const STEP_COUNT: usize = COUNT;
    const HAS_WEDGES: bool = false;
}

/// 4 moves on rough ground.
pub(super) struct Sidestepping;

impl Update for Sidestepping {
    const STEP_COUNT: usize = 1;
    const HAS_WEDGES: bool = false;
    const HAS_SIDESTEPS: bool = true;
}

/// Any angle, where a length costs the same in every direction.
///
/// Let the two steps give the distances u and v, and let s be the cost of a straight step's length
/// on the cheaper of them. The line at `t` gives (1 − t) u + t v, less what it saves in length over
/// that mix of steps, priced at s. The least of these is u − s + √(s² − x²), where x is s times the
/// sine of the best line's angle, and follows from u − v.
pub(super) struct Isotropic;

impl Update for Isotropic {
    const STEP_COUNT: usize = 3;

    #[inline(always)]
    fn cross_wedge<S: Simd, const N: usize>(it: WedgeVectors<S, N>, best: S::f64s) -> S::f64s {
        let ([a, b], [straight, diagonal], [cos, excess, cot, sin]) =
            (it.distances, it.costs, it.factors);
        let (u, v) = (a + straight, b + diagonal);
        let s = straight.min(diagonal * it.load(cos));
        let x = ((s * it.load(excess) + (u - v)) * it.load(cot)).max(0.0).min(s * it.load(sin));
        // Comparing squares tells whether the square root can pay. Infinities make this false.
        let (square, room) = (s * s - x * x, (best - best.abs() * LEAST_GAIN) - (u - s));
        let pays = room.simd_gt(0.0) & square.simd_lt(room * room);
        if !pays.any_true() {
            return best;
        }
        let lower = (u - s) + square.sqrt();
        (pays & lower.simd_gt(a.min(b))).select(lower, best)
    }
}

/// Any angle, where the cost depends on the direction.
pub(super) struct Sampled;

impl Update for Sampled {
    const STEP_COUNT: usize = 3;
    const HAS_WEDGES: bool = false;
    const HAS_SAMPLES: bool = true;
}
