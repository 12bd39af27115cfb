//! The update of an any-angle sweep where the cost depends on the direction: it tries a few lines
//! through each [wedge](crate::graph::Wedge).
//!
//! Cells that depend on each other take many rounds of sweeps, in which few others change. So the
//! lines are tried only out of the cells that have fallen since this sweep last passed them.

use fearless_simd::prelude::*;

use crate::graph::{LEAST_GAIN, Layout, MOST_CONTRAST, QUANTUM, ROUNDER, SweepSamples};
use crate::tile::Lane;

/// For each layout, each of its two sweeps and each row, a bit for each cell that has fallen.
pub(super) struct FallenCells<const N: usize>([[[u64; N]; 2]; 2]);

impl<const N: usize> FallenCells<N> {
    /// Starts with the cells in these `rows` and `cols`.
    pub fn new(rows: u64, cols: u64) -> Self {
        let layout = |rows: u64, cols| {
            std::array::from_fn(|row| if rows >> row & 1 != 0 { u64::MAX } else { cols })
        };
        Self([[layout(rows, cols); 2], [layout(cols, rows); 2]])
    }

    /// The fallen cells of a row, which this sweep now deals with.
    #[inline(always)]
    pub fn take(&mut self, layout: Layout, is_up: bool, row: usize) -> u64 {
        std::mem::take(&mut self.0[layout as usize][usize::from(is_up)][row])
    }

    /// Tells all four sweeps that the cells in these `cols` of a row have fallen.
    #[inline(always)]
    pub fn add(&mut self, layout: Layout, row: usize, mut cols: u64) {
        self.0[layout as usize].iter_mut().for_each(|sweep| sweep[row] |= cols);
        while cols != 0 {
            let col = cols.trailing_zeros() as usize % N;
            self.0[1 - layout as usize].iter_mut().for_each(|sweep| sweep[col] |= 1 << row);
            cols &= cols - 1;
        }
    }
}

/// Lowers the vectors of a `row` by the lines from the row `before` it, beside the cells that have
/// `fallen` there. The `steps` into the row are the straight one, and those from the left and right.
///
/// This is the vector twin of `Stepper::cross_wedge`.
#[inline(always)]
pub(super) fn cross_row<S: Simd, T: Lane, const N: usize>(
    simd: S,
    samples: &mut SweepSamples<T, N>,
    (before, fallen): (&[T; N], u64),
    (row, vectors): (usize, &mut [T::Vector<S>]),
    steps: [&[T; N]; 3],
) {
    let lanes = S::f64s::LEN;
    let mut padded = [T::NEVER; 64 + 2];
    padded[1..=N].copy_from_slice(before);
    for (side, due) in [fallen | fallen << 1, fallen | fallen >> 1].into_iter().enumerate() {
        for (at, vector) in vectors.iter_mut().enumerate() {
            let col = at * lanes;
            if due >> col & ((1 << lanes) - 1) == 0 {
                continue;
            }
            let (a, b, best) = (
                reals::<S, T>(simd, before, col),
                reals::<S, T>(simd, &padded, col + 2 * side),
                T::to_reals(*vector),
            );
            let (straight, diagonal, nearer) = (
                reals::<S, T>(simd, steps[0], col),
                reals::<S, T>(simd, steps[1 + side], col),
                a.min(b),
            );
            // No line that is used costs less than this.
            let least = straight.max(diagonal) * (1.0 / MOST_CONTRAST - QUANTUM);
            let may_pay = (nearer + least).simd_lt(best) & a.max(b).simd_lt(f64::INFINITY);
            if !may_pay.any_true() {
                continue;
            }
            let mut above_a = S::f64s::splat(simd, f64::INFINITY);
            for [t, cost] in samples.lines(side, row, [steps[0], steps[1 + side]]) {
                let [t, cost] = [&t[col..][..lanes], &cost[col..][..lanes]];
                above_a = above_a
                    .min(S::f64s::from_slice(simd, t) * (b - a) + S::f64s::from_slice(simd, cost));
            }
            let quantum = straight.min(diagonal) * QUANTUM;
            let rounded = (((a + above_a) / quantum + ROUNDER) - ROUNDER) * quantum;
            // A cell must stay further than some neighbour, even where the line's cost is rounded away.
            let lower = rounded.max(nearer + nearer.abs() * LEAST_GAIN).min(best);
            *vector =
                T::from_reals((may_pay & rounded.abs().simd_lt(f64::INFINITY)).select(lower, best));
        }
    }
}

/// The vector of `values` that starts at `col`.
#[inline(always)]
fn reals<S: Simd, T: Lane>(simd: S, values: &[T], col: usize) -> S::f64s {
    T::to_reals(T::Vector::<S>::from_slice(simd, &values[col..][..S::f64s::LEN]))
}
