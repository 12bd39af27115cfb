//! The update of an any-angle sweep where the cost depends on the direction: it tries a few lines
//! through each [wedge](crate::graph::Wedge).
//!
//! Cells that depend on each other take many rounds of sweeps, in which few others change. So the
//! lines are tried only out of the cells that have fallen since this sweep last passed them.

use fearless_simd::prelude::*;

use crate::graph::{LEAST_GAIN, MOST_CONTRAST, Planes, QUANTUM, ROUNDER, SweepSamples};
use crate::kernel::{Layout, RowPlace, StepCosts, Update};
use crate::tile::Lane;

pub(super) struct Sampled<const N: usize> {
    /// For each layout, each of its two sweeps and each row, a bit for each cell that has fallen.
    fallen: [[[u64; N]; 2]; 2],
}

impl<const N: usize> Sampled<N> {
    /// The cells in these `rows` and `cols` have fallen.
    pub fn new([rows, cols]: [u64; 2]) -> Self {
        let layout = |rows: u64, cols| {
            std::array::from_fn(|row| if rows >> row & 1 != 0 { u64::MAX } else { cols })
        };
        Self { fallen: [[layout(rows, cols); 2], [layout(cols, rows); 2]] }
    }
}

impl<T: Lane, const N: usize> Update<T, N, Planes<'_, T, N>> for Sampled<N> {
    const HAS_ROWS: bool = true;

    fn prepare(&mut self, planes: &mut Planes<T, N>, layout: Layout) {
        planes.prepare_inputs(layout);
    }

    #[inline(always)]
    fn cross_row<S: Simd>(
        &mut self,
        simd: S,
        (planes, place): (&Planes<T, N>, RowPlace),
        before: &[T; N],
        vectors: &mut [T::Vector<S>],
    ) {
        let RowPlace { layout, is_up, row } = place;
        let (down, sweep) =
            (if is_up { -1 } else { 1 }, &mut self.fallen[layout as usize][usize::from(is_up)]);
        let fallen = std::mem::take(&mut sweep[if is_up { row + 1 } else { row - 1 }]);
        if fallen != 0 {
            let step = |cols| &planes.plane(layout, (down, cols))[row];
            cross(
                simd,
                &mut planes.samples(layout, is_up),
                (before, fallen),
                (row, vectors),
                [step(0), step(1), step(-1)],
            );
        }
    }

    #[inline(always)]
    fn note_fallen(&mut self, RowPlace { layout, row, .. }: RowPlace, mut cols: u64) {
        self.fallen[layout as usize].iter_mut().for_each(|sweep| sweep[row] |= cols);
        while cols != 0 {
            let col = cols.trailing_zeros() as usize % N;
            self.fallen[1 - layout as usize].iter_mut().for_each(|sweep| sweep[col] |= 1 << row);
            cols &= cols - 1;
        }
    }
}

/// Lowers the vectors of a `row` by the lines from the row `before` it, beside the cells that have
/// `fallen` there. The `steps` into the row are the straight one, and those from the left and right.
///
/// This is the vector twin of `Stepper::cross_wedge`.
#[inline(always)]
fn cross<S: Simd, T: Lane, const N: usize>(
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
