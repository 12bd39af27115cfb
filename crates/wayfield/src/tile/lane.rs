//! The number types that sweeps work in. A lane is one element of a SIMD vector.

use fearless_simd::prelude::*;

/// A distance or a step's cost inside a tile.
///
/// Floats hold distances as they are. `u16` holds small whole numbers, counted from the tile's
/// least value, and fits four times as many cells in a vector as `f64`.
pub trait Lane: bytemuck::Pod + PartialOrd + Into<f64> + From<u16> + Send + Sync {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
    /// The value of an unreached cell, or of a forbidden step.
    const NEVER: Self;
    /// Whether this is the integer type.
    const WHOLE: bool;
    /// Whether this is `f64`, the one type in which every rule is worked out.
    const DOUBLE: bool = size_of::<Self>() == size_of::<f64>();

    /// The lane for a cost that it can hold, or for infinity. The cost is neither NaN nor negative.
    fn from_f64(cost: f64) -> Self;
    /// An integer lane's value, which is an offset from the tile's least distance.
    fn to_offset(self) -> u16;
    /// `self + other`, keeping `NEVER`.
    fn sum(self, other: Self) -> Self;
    /// `self × length`, keeping `NEVER`.
    fn times(self, length: Self) -> Self;
    /// `self` if it is `allowed`, or else `NEVER`. A plain choice between the two, stored where
    /// `self` was, compiles to a masked store, which takes AMD's CPUs some forty operations.
    fn only_if(self, allowed: bool) -> Self;
    /// The lesser of two values, written so that it does not compile to a masked store either.
    fn lesser(self, other: Self) -> Self;
    /// `a + b`, keeping `NEVER`.
    fn plus<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;

    /// The vector as floats. Code that is generic over lanes may call it only for `f64`.
    fn to_reals<S: Simd>(_: Self::Vector<S>) -> S::f64s {
        unreachable!("these lanes are not `f64`")
    }

    /// The inverse of `to_reals`.
    fn from_reals<S: Simd>(_: S::f64s) -> Self::Vector<S> {
        unreachable!("these lanes are not `f64`")
    }
}

/// What is the same for both types of float.
macro_rules! float_lane {
    () => {
        const NEVER: Self = Self::INFINITY;
        const WHOLE: bool = false;

        #[inline(always)]
        fn from_f64(cost: f64) -> Self {
            cost as Self
        }

        #[inline(always)]
        fn to_offset(self) -> u16 {
            self as u16
        }

        #[inline(always)]
        fn sum(self, other: Self) -> Self {
            self + other
        }

        #[inline(always)]
        fn times(self, length: Self) -> Self {
            self * length
        }

        #[inline(always)]
        fn only_if(self, allowed: bool) -> Self {
            self + if allowed { 0.0 } else { Self::NEVER }
        }

        #[inline(always)]
        fn lesser(self, other: Self) -> Self {
            (if other < self { other } else { self }) + 0.0
        }

        #[inline(always)]
        fn plus<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S> {
            a + b
        }
    };
}

impl Lane for f32 {
    type Vector<S: Simd> = S::f32s;
    float_lane!();
}

impl Lane for f64 {
    type Vector<S: Simd> = S::f64s;
    float_lane!();

    #[inline(always)]
    fn to_reals<S: Simd>(vector: S::f64s) -> S::f64s {
        vector
    }

    #[inline(always)]
    fn from_reals<S: Simd>(vector: S::f64s) -> S::f64s {
        vector
    }
}

impl Lane for u16 {
    type Vector<S: Simd> = S::u16s;
    const NEVER: Self = u16::MAX;
    const WHOLE: bool = true;

    #[inline(always)]
    fn from_f64(cost: f64) -> Self {
        whole_part(if cost < 65535.0 { cost } else { 65535.0 }) as u16
    }

    #[inline(always)]
    fn to_offset(self) -> u16 {
        self
    }

    #[inline(always)]
    fn sum(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    #[inline(always)]
    fn times(self, length: Self) -> Self {
        if self == Self::NEVER { self } else { self.wrapping_mul(length) }
    }

    #[inline(always)]
    fn only_if(self, allowed: bool) -> Self {
        if allowed { self } else { Self::NEVER }
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        other.min(self)
    }

    #[inline(always)]
    fn plus<S: Simd>(a: S::u16s, b: S::u16s) -> S::u16s {
        a.saturating_add(b)
    }
}

/// `whole as u32` for a whole number in range, in a form that vectorises where the cast does not.
#[inline(always)]
pub(crate) fn whole_part(whole: f64) -> u32 {
    (whole + (1_u64 << 52) as f64).to_bits() as u32
}
