//! The update of an any-angle sweep where a length costs the same in every direction.

use fearless_simd::prelude::*;

use crate::graph::{LEAST_GAIN, Planes};
use crate::kernel::{Update, WedgeVectors};
use crate::tile::Lane;

/// It finds the best line through a wedge in closed form.
///
/// Let the two steps give the distances u and v, and let s be the cost of a straight step's length
/// on the cheaper of them. The line at `t` gives (1 − t) u + t v, less what it saves in length over
/// that mix of steps, priced at s. The least of these is u − s + √(s² − x²), where x is s times the
/// sine of the best line's angle, and follows from u − v.
pub(super) struct Isotropic;

impl<T: Lane, const N: usize> Update<T, N, Planes<'_, T, N>> for Isotropic {
    const HAS_WEDGES: bool = true;

    #[inline(always)]
    fn cross_wedge<S: Simd>(planes: &Planes<T, N>, it: WedgeVectors<S>, best: S::f64s) -> S::f64s {
        let ([a, b], [straight, diagonal], factors) =
            (it.distances, it.costs, planes.factors(it.place.layout));
        let [cos, excess, cot, sin] = &factors[it.place.row & (factors.len() - 1)];
        let (u, v) = (a + straight, b + diagonal);
        let s = straight.min(diagonal * load(&it, cos));
        let x =
            ((s * load(&it, excess) + (u - v)) * load(&it, cot)).max(0.0).min(s * load(&it, sin));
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

#[inline(always)]
fn load<S: Simd, const N: usize>(it: &WedgeVectors<S>, row: &[f64; N]) -> S::f64s {
    S::f64s::from_slice(it.simd, &row[it.col..][..S::f64s::LEN])
}
