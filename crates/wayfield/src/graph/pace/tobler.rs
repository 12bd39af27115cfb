//! Tobler's rule for walking: by itself, or as a factor on the cells that are crossed on foot.

use super::timing::{Stretch, Timing};
use crate::graph::cycling;
use crate::graph::formula::{or_forbidden, slope};

/// The fastest slope, and the seconds for each metre on it.
const FASTEST: f64 = -0.05;
const LEAST_PACE: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tobler;

impl Timing for Tobler {
    const HAS_TWO_PASSES: bool = true;

    /// The exponent.
    #[inline(always)]
    fn first_stage(&self, stretch: Stretch) -> f64 {
        exponent(stretch, 0.0)
    }

    #[inline(always)]
    fn second_stage(&self, charge: f64, length: f64, exponent: f64) -> f64 {
        or_forbidden(charge * (LEAST_PACE * length * exp(exponent)))
    }

    fn least(&self, _: f64) -> f64 {
        LEAST_PACE
    }

    fn favoured_slopes(&self) -> [Option<f64>; 2] {
        [Some(FASTEST), None]
    }
}

/// Tobler's rule relative to level ground, for the part of a charge that is crossed on foot. The
/// rest is multiplied by the plain length, to which [`cycling`] may add.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OnFoot {
    pub has_bicycles: bool,
}

impl Timing for OnFoot {
    const HAS_TWO_PASSES: bool = true;

    #[inline(always)]
    fn first_stage(&self, stretch: Stretch) -> f64 {
        exponent(stretch, -FASTEST)
    }

    /// With no charge, nothing is walked and no slope is too steep.
    #[inline(always)]
    fn second_stage(&self, charge: f64, length: f64, exponent: f64) -> f64 {
        if charge == 0.0 { 0.0 } else { or_forbidden(charge * (length * exp(exponent))) }
    }

    #[inline(always)]
    fn cost_of_line(&self, [charge, on_foot]: [f64; 2], stretch: Stretch) -> f64 {
        self.cost(on_foot, stretch) + or_forbidden((charge - on_foot) * stretch.length)
    }

    fn least(&self, _: f64) -> f64 {
        match self.has_bicycles {
            true => cycling::LEAST_FACTOR,
            false => self.cost(1.0, Stretch { length: 1.0, rise: FASTEST, ..Stretch::default() }),
        }
    }

    fn favoured_slopes(&self) -> [Option<f64>; 2] {
        Tobler.favoured_slopes()
    }
}

/// The exponent in Tobler's formula. It is 0 at a slope that differs from the fastest by `base`.
#[inline(always)]
fn exponent(stretch: Stretch, base: f64) -> f64 {
    let exponent = 3.5 * ((slope(stretch.length, stretch.rise) - FASTEST).abs() - base);
    if exponent < OVERFLOWING { exponent } else { OVERFLOWING }
}

/// An exponent whose power is too large for `f64`.
const OVERFLOWING: f64 = 710.0;

/// e to the power of `x`, for `x` from −1 to [`OVERFLOWING`], within a few units in the last place.
///
/// With x = k ln 2 + r and |r| ≤ ½ ln 2, it is 2^k times the (5, 5) Padé approximant of e^r.
#[inline(always)]
fn exp(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that number, biased as a float's exponent
    // is, in the low bits.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64 + 1023.0;
    // ln 2 in two parts, the first short enough that its product with k is exact.
    const LN_2_HIGH: f64 = 0.693_145_751_953_125;
    const LN_2_LOW: f64 = 1.428_606_820_309_417_3e-6;
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let k = rounded - ROUNDER;
    let r = (x - k * LN_2_HIGH) - k * LN_2_LOW;
    let square = r * r;
    let even = 30240.0 + square * (3360.0 + square * 30.0);
    let odd = r * (15120.0 + square * (420.0 + square));
    (even + odd) / (even - odd) * f64::from_bits(rounded.to_bits() << 52)
}

#[cfg(test)]
mod tests {
    use super::{OVERFLOWING, exp};

    #[test]
    fn exp_agrees_with_the_standard_library() {
        for x in (-100..70_900).map(|n| f64::from(n) / 100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 2e-15, "{x}");
        }
        assert_eq!(exp(OVERFLOWING), f64::INFINITY);
    }
}
