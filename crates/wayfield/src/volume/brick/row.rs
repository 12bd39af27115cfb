//! One row of a brick, in as many vectors as it takes.

use std::ops::{Add, Mul};

use fearless_simd::prelude::*;

use super::buffer::SIDE;
use crate::kernel::shift_in_left;
use crate::tile::Lane;

/// A row of `f64` takes this many vectors of 128 bits.
const MOST_VECTORS: usize = 8;

/// Only the first [`Row::VECTORS`] are used, and the compiler drops the others.
#[derive(Clone, Copy)]
pub(super) struct Row<S: Simd, T: Lane>([T::Vector<S>; MOST_VECTORS]);

type Mask<S, T> = <<T as Lane>::Vector<S> as SimdBase<S>>::Mask;

/// The row whose vector number `$at` is `$vector`, which may read the row `$like`.
macro_rules! each_vector {
    ($like:expr, $at:ident => $vector:expr) => {{
        let mut row = $like;
        for $at in 0..Self::VECTORS {
            row.0[$at] = $vector;
        }
        row
    }};
}

impl<S: Simd, T: Lane> Row<S, T> {
    const LANES: usize = T::Vector::<S>::LEN;
    const VECTORS: usize = SIDE / Self::LANES;

    #[inline(always)]
    pub fn splat(simd: S, value: T) -> Self {
        Self([T::Vector::<S>::splat(simd, value); MOST_VECTORS])
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[T; SIDE]) -> Self {
        each_vector!(Self::splat(simd, T::NEVER), at => {
            T::Vector::<S>::from_slice(simd, &values[at * Self::LANES..][..Self::LANES])
        })
    }

    #[inline(always)]
    pub fn store(self, values: &mut [T; SIDE]) {
        for at in 0..Self::VECTORS {
            self.0[at].store_slice(&mut values[at * Self::LANES..][..Self::LANES]);
        }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        each_vector!(self, at => self.0[at].min(other.0[at]))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        each_vector!(self, at => self.0[at].max(other.0[at]))
    }

    #[inline(always)]
    pub fn abs_diff(self, other: Self) -> Self {
        each_vector!(self, at => (self.0[at] - other.0[at]).abs())
    }

    /// Each cell's left neighbour, and its right one. Those past the ends are taken from `edge`.
    #[inline(always)]
    pub fn neighbours(self, edge: Self) -> [Self; 2] {
        let (vectors, edge) = (self.0, edge.0[0]);
        let left = each_vector!(self, at => {
            shift_in_left(if at > 0 { vectors[at - 1] } else { edge }, vectors[at])
        });
        let right = each_vector!(self, at => {
            vectors[at].slide::<1>(if at + 1 < Self::VECTORS { vectors[at + 1] } else { edge })
        });
        [left, right]
    }

    /// The lesser of each cell's [`Self::neighbours`].
    #[inline(always)]
    pub fn beside(self, edge: Self) -> Self {
        let [left, right] = self.neighbours(edge);
        left.min(right)
    }

    /// A bit for each cell that is below `other`'s.
    #[inline(always)]
    pub fn below(self, other: Self) -> u16 {
        let mut cells = 0;
        for at in 0..Self::VECTORS {
            cells |= self.0[at].simd_lt(other.0[at]).to_bitmask() << (at * Self::LANES);
        }
        cells as u16
    }

    /// `then` where this is below `other`, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        each_vector!(self, at => self.0[at].simd_lt(other.0[at]).select(then.0[at], otherwise.0[at]))
    }

    /// This in the `cells` whose bits are set, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn only(self, simd: S, cells: u16, otherwise: Self) -> Self {
        each_vector!(self, at => {
            let mask = Mask::<S, T>::from_bitmask(simd, u64::from(cells >> (at * Self::LANES)));
            mask.select(self.0[at], otherwise.0[at])
        })
    }

    #[inline(always)]
    pub fn least(self) -> T {
        let mut least = self.0[0];
        for at in 1..Self::VECTORS {
            least = least.min(self.0[at]);
        }
        least.reduce_min()
    }
}

impl<S: Simd, T: Lane> Add for Row<S, T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each_vector!(self, at => self.0[at] + other.0[at])
    }
}

impl<S: Simd, T: Lane> Mul for Row<S, T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        each_vector!(self, at => self.0[at] * other.0[at])
    }
}
