//! The types that a field is written in.

use bytemuck::Pod;

use crate::tile::{Lane, whole_part};

/// A type that holds a field's distances: `f64`, `f32`, or `u32` where they are whole numbers.
pub trait Distance: Stored {
    /// The value of a cell that is not reached: infinity, or `u32::MAX`.
    const UNREACHED: Self;
}

impl Distance for f64 {
    const UNREACHED: Self = f64::INFINITY;
}

impl Distance for f32 {
    const UNREACHED: Self = f32::INFINITY;
}

impl Distance for u32 {
    const UNREACHED: Self = u32::MAX;
}

/// The operations that searches need on a distance. It cannot be named outside the crate, which
/// seals [`Distance`].
pub trait Stored: Pod + PartialOrd + std::fmt::Debug + Send + Sync {
    /// The float that its steps are added up in.
    type Float: Lane;
    const PRECISION: Precision = Precision::Double;
    const NAME: &'static str;
    const WHOLE: bool;
    /// The greatest distance that fits.
    const MOST: f64;

    /// The distance, which is infinite if unreached.
    fn to_f64(self) -> f64;
    /// The inverse of `to_f64`, for a distance that fits or is infinite.
    fn from_f64(distance: f64) -> Self;
    /// How far this is above `base`: 0 if below it, `u16::MAX` if unreached, and at most one less
    /// than that otherwise.
    fn above(self, base: Self) -> u16;
    /// The inverse of `above`.
    fn plus(self, offset: u16) -> Self;
    /// As [`Lane::lesser`].
    fn lesser(self, other: Self) -> Self;
    fn either(values: &[Self]) -> Distances<'_>;
    fn either_mut(values: &mut [Self]) -> DistancesMut<'_>;
}

/// The arithmetic of a search. Either way, costs and distances are passed around as `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

impl Precision {
    /// The nearest number of this precision.
    #[inline(always)]
    pub(crate) fn round(self, value: f64) -> f64 {
        if self == Self::Single { f64::from(value as f32) } else { value }
    }

    /// The distance after a step or a link of this `cost`.
    #[inline(always)]
    pub(crate) fn sum(self, distance: f64, cost: f64) -> f64 {
        if self == Self::Single {
            f64::from(distance as f32 + cost as f32)
        } else {
            distance + cost
        }
    }
}

/// A buffer of any of the types. Passing it, in place of a type parameter, keeps the searches compiled
/// once, in this crate.
#[derive(Clone, Copy)]
pub enum Either<W, S, R> {
    Whole(W),
    Single(S),
    Real(R),
}

pub type Distances<'d> = Either<&'d [u32], &'d [f32], &'d [f64]>;
pub type DistancesMut<'d> = Either<&'d mut [u32], &'d mut [f32], &'d mut [f64]>;

/// Evaluates `$body` with `$values` bound to the slice inside an [`Either`].
macro_rules! with_distances {
    ($distances:expr, $values:ident => $body:expr) => {
        match $distances {
            $crate::kernel::Either::Whole($values) => $body,
            $crate::kernel::Either::Single($values) => $body,
            $crate::kernel::Either::Real($values) => $body,
        }
    };
}
pub(crate) use with_distances;

impl Distances<'_> {
    /// The distance at `index`, which is infinite if unreached.
    #[inline(always)]
    pub(crate) fn at(self, index: usize) -> f64 {
        with_distances!(self, values => values[index].to_f64())
    }
}

/// What is the same for both types of float.
macro_rules! stored_float {
    ($variant:ident) => {
        type Float = Self;
        const WHOLE: bool = false;
        const MOST: f64 = Self::MAX as f64;

        #[inline(always)]
        fn to_f64(self) -> f64 {
            self.into()
        }

        #[inline(always)]
        fn from_f64(distance: f64) -> Self {
            distance as Self
        }

        #[inline(always)]
        fn above(self, base: Self) -> u16 {
            let most = if self < Self::INFINITY { 65534.0 } else { 65535.0 };
            let offset = if self > base { self - base } else { 0.0 };
            // Adding this leaves a small whole number in the lowest bits.
            ((if offset < most { offset } else { most }) + 1.0 / Self::EPSILON).to_bits() as u16
        }

        #[inline(always)]
        fn plus(self, offset: u16) -> Self {
            if offset == u16::NEVER { Self::INFINITY } else { self + Self::from(offset) }
        }

        #[inline(always)]
        fn lesser(self, other: Self) -> Self {
            Lane::lesser(self, other)
        }

        fn either(values: &[Self]) -> Distances<'_> {
            Either::$variant(values)
        }

        fn either_mut(values: &mut [Self]) -> DistancesMut<'_> {
            Either::$variant(values)
        }
    };
}

impl Stored for f64 {
    const NAME: &'static str = "a 64-bit float";
    stored_float!(Real);
}

impl Stored for f32 {
    const NAME: &'static str = "a 32-bit float";
    const PRECISION: Precision = Precision::Single;
    stored_float!(Single);
}

impl Stored for u32 {
    type Float = f64;
    const NAME: &'static str = "a 32-bit integer";
    const WHOLE: bool = true;
    const MOST: f64 = (u32::MAX - 1) as f64;

    #[inline(always)]
    fn to_f64(self) -> f64 {
        if self == u32::MAX { f64::INFINITY } else { self.into() }
    }

    #[inline(always)]
    fn from_f64(distance: f64) -> Self {
        whole_part(if distance < u32::MAX.into() { distance } else { u32::MAX.into() })
    }

    #[inline(always)]
    fn above(self, base: Self) -> u16 {
        let offset = self.saturating_sub(base).min(65534);
        (if self == u32::MAX { 65535 } else { offset }) as u16
    }

    #[inline(always)]
    fn plus(self, offset: u16) -> Self {
        // Widening between an increment and a decrement turns `NEVER` into `u32::MAX`.
        self.saturating_add(u32::from(offset.wrapping_add(1)).wrapping_sub(1))
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    fn either(values: &[Self]) -> Distances<'_> {
        Either::Whole(values)
    }

    fn either_mut(values: &mut [Self]) -> DistancesMut<'_> {
        Either::Whole(values)
    }
}
