//! The types that a field is written in.

use bytemuck::Pod;

use crate::tile::{Lane, whole_part};

/// A type that holds a field's distances: `f64`, or `u32` where they are whole numbers.
pub trait Distance: Stored {
    /// The value of a cell that is not reached: infinity, or `u32::MAX`.
    const UNREACHED: Self;
}

impl Distance for f64 {
    const UNREACHED: Self = f64::INFINITY;
}

impl Distance for u32 {
    const UNREACHED: Self = u32::MAX;
}

/// The operations that searches need on a distance. It cannot be named outside the crate, which
/// seals [`Distance`].
pub trait Stored: Pod + PartialOrd + std::fmt::Debug + Send + Sync {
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
    fn either(values: &[Self]) -> Either<&[u32], &[f64]>;
    fn either_mut(values: &mut [Self]) -> Either<&mut [u32], &mut [f64]>;
}

/// A buffer of either type. Passing it, in place of a type parameter, keeps the searches compiled
/// once, in this crate.
#[derive(Clone, Copy)]
pub enum Either<W, R> {
    Whole(W),
    Real(R),
}

impl Either<&[u32], &[f64]> {
    /// The distance at `index`, which is infinite if unreached.
    #[inline(always)]
    pub(crate) fn at(self, index: usize) -> f64 {
        match self {
            Self::Whole(values) => values[index].to_f64(),
            Self::Real(values) => values[index],
        }
    }
}

impl Stored for f64 {
    const NAME: &'static str = "a 64-bit float";
    const WHOLE: bool = false;
    const MOST: f64 = f64::MAX;

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }

    #[inline(always)]
    fn from_f64(distance: f64) -> Self {
        distance
    }

    #[inline(always)]
    fn above(self, base: Self) -> u16 {
        let most = if self < f64::INFINITY { 65534.0 } else { 65535.0 };
        let offset = if self > base { self - base } else { 0.0 };
        whole_part(if offset < most { offset } else { most }) as u16
    }

    #[inline(always)]
    fn plus(self, offset: u16) -> Self {
        if offset == u16::NEVER { f64::INFINITY } else { self + f64::from(offset) }
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Lane::lesser(self, other)
    }

    fn either(values: &[Self]) -> Either<&[u32], &[f64]> {
        Either::Real(values)
    }

    fn either_mut(values: &mut [Self]) -> Either<&mut [u32], &mut [f64]> {
        Either::Real(values)
    }
}

impl Stored for u32 {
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

    fn either(values: &[Self]) -> Either<&[u32], &[f64]> {
        Either::Whole(values)
    }

    fn either_mut(values: &mut [Self]) -> Either<&mut [u32], &mut [f64]> {
        Either::Whole(values)
    }
}
