//! The arithmetic of one step.
//!
//! Whole planes of steps and single steps both come through these functions, which is why they
//! agree bit for bit. Each is free of branches and of fused multiply-adds, so that it vectorises
//! and rounds alike on every CPU. A blocked cell has an infinite cost.

use super::rules::{Charge, Corners, Rules, SLACK, Walk};

/// The greatest value that counts as within `threshold`.
pub(crate) fn with_slack(threshold: f64) -> f64 {
    if threshold.is_finite() { threshold + threshold.abs() * SLACK } else { threshold }
}

/// The least value that counts as reaching `threshold`.
pub(crate) fn without_slack(threshold: f64) -> f64 {
    -with_slack(-threshold)
}

/// A cell's cost from its layer's value. Negative values are refused when a grid is built;
/// blocking them here keeps a search finite even if a borrowed layer is changed under it.
#[inline(always)]
pub(crate) fn cell_cost(value: f64) -> f64 {
    if value >= 0.0 { value } else { f64::INFINITY }
}

/// Turns the NaN of 0 × ∞ into a forbidden step.
#[inline(always)]
pub(crate) fn or_forbidden(cost: f64) -> f64 {
    if cost < f64::INFINITY { cost } else { f64::INFINITY }
}

/// `length × charge` for a step between neighbours. `length` is above 0.
#[inline(always)]
pub(crate) fn charged(charge: Charge, from: f64, to: f64, length: f64) -> f64 {
    match charge {
        Charge::Enter if from < f64::INFINITY => to * length,
        Charge::Enter => f64::INFINITY,
        Charge::Mean => (from + to) * (0.5 * length),
    }
}

/// `length × charge` for a knight's step, whose two crossed cells cost `crossed` together.
#[inline(always)]
pub(crate) fn charged_knight(charge: Charge, from: f64, to: f64, crossed: f64, length: f64) -> f64 {
    match charge {
        Charge::Enter if from < f64::INFINITY => (to + crossed) / 3.0 * length,
        Charge::Enter => f64::INFINITY,
        Charge::Mean => ((from + to) + crossed) * (0.25 * length),
    }
}

/// Whether a diagonal step may pass between two cells, given which are open.
#[inline(always)]
pub(crate) fn passes(corners: Corners, one: bool, other: bool) -> bool {
    match corners {
        Corners::Avoid => one & other,
        Corners::Cut => one | other,
        Corners::Squeeze => true,
    }
}

/// The limits on a step's climb, drop and slope, with their slack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlopeLimits {
    climb: f64,
    drop: f64,
    gradient: f64,
}

impl SlopeLimits {
    pub fn new(rules: &Rules) -> Self {
        let gradient = rules.max_slope.filter(|&slope| slope < 90.0).map(|s| s.to_radians().tan());
        let limit = |limit: Option<f64>| limit.map_or(f64::INFINITY, with_slack);
        let (climb, drop) = (limit(rules.max_climb), limit(rules.max_drop));
        Self { climb, drop, gradient: limit(gradient) }
    }

    pub fn limits_rise(&self) -> bool {
        self.climb.is_finite() || self.drop.is_finite()
    }

    pub fn limits_slope(&self) -> bool {
        self.gradient.is_finite()
    }

    /// Whether a step that is allowed is also allowed in reverse.
    pub fn is_two_way(&self) -> bool {
        self.climb == self.drop
    }

    #[inline(always)]
    pub fn allows_rise(&self, rise: f64) -> bool {
        (rise <= self.climb) & (rise >= -self.drop)
    }

    /// Meaningful only where [`Self::limits_slope`].
    #[inline(always)]
    pub fn allows_slope(&self, rise: f64, length: f64) -> bool {
        rise.abs() <= length * self.gradient
    }
}

/// Tobler's pace on his fastest slope, in seconds for each metre.
const TOBLER_PACE: f64 = 0.6;
/// Langmuir's pace on level ground, in seconds for each metre.
const LANGMUIR_PACE: f64 = 0.72;
/// The seconds that Langmuir adds for each metre of ascent.
const LANGMUIR_ASCENT: f64 = 6.0;
/// The seconds that each metre of descent saves on a gentle slope, and adds on a steep one.
const LANGMUIR_DESCENT: f64 = 1.9998;
/// The steepest descent that counts as gentle.
const LANGMUIR_GENTLE: f64 = 0.2125;

/// The fewest seconds that a metre takes on any slope.
pub(crate) fn least_pace(walk: Walk) -> f64 {
    match walk {
        Walk::Tobler => TOBLER_PACE,
        Walk::Langmuir => LANGMUIR_PACE - LANGMUIR_DESCENT * LANGMUIR_GENTLE,
    }
}

/// The slopes at which a walk's pace bends sharply, so that fast routes tend to follow them.
pub(crate) fn favoured_slopes(walk: Walk) -> &'static [f64] {
    match walk {
        Walk::Tobler => &[-0.05],
        // Just inside the gentle range, since the pace jumps at its end.
        Walk::Langmuir => &[0.0, 1e-3 - LANGMUIR_GENTLE],
    }
}

/// The time that a step takes on foot. It is infinite or NaN on a cliff beyond the range of `f64`.
#[inline(always)]
pub(crate) fn seconds(walk: Walk, length: f64, rise: f64) -> f64 {
    match walk {
        Walk::Tobler => tobler(length, tobler_exponent(length, rise)),
        Walk::Langmuir => {
            let is_gentle = rise / length >= -LANGMUIR_GENTLE;
            let downhill = if is_gentle { LANGMUIR_DESCENT } else { -LANGMUIR_DESCENT };
            LANGMUIR_PACE * length + if rise >= 0.0 { LANGMUIR_ASCENT } else { downhill } * rise
        }
    }
}

/// Rise over run. It is 0 on level ground, even for a step of no length.
#[inline(always)]
pub(crate) fn slope(length: f64, rise: f64) -> f64 {
    if rise == 0.0 { 0.0 } else { rise / length }
}

/// The height halfway along a knight's step, from those of the two cells that it crosses.
#[inline(always)]
pub(crate) fn middle(one: f64, other: f64) -> f64 {
    (one + other) * 0.5
}

/// `charge` times the seconds that `length` takes at `speed`, or infinity if that is 0.
#[inline(always)]
pub(crate) fn at_speed(charge: f64, length: f64, speed: f64) -> f64 {
    if speed > 0.0 { or_forbidden(charge * (length / speed)) } else { f64::INFINITY }
}

/// The exponent in Tobler's formula, less what it is on level ground.
#[inline(always)]
pub(crate) fn on_foot_exponent(length: f64, rise: f64) -> f64 {
    let exponent = 3.5 * ((slope(length, rise) + 0.05).abs() - 0.05);
    if exponent < OVERFLOWING { exponent } else { OVERFLOWING }
}

/// The cost of the part of a step that is walked, from its charge and the exponent of its slope.
/// With no charge, nothing is walked and no slope is too steep.
#[inline(always)]
pub(crate) fn on_foot(charge: f64, length: f64, exponent: f64) -> f64 {
    if charge == 0.0 { 0.0 } else { or_forbidden(charge * (length * exp(exponent))) }
}

/// The least that [`on_foot`] multiplies a length by.
pub(crate) fn least_on_foot() -> f64 {
    exp(on_foot_exponent(1.0, -0.05))
}

/// The exponent in Tobler's formula.
#[inline(always)]
pub(crate) fn tobler_exponent(length: f64, rise: f64) -> f64 {
    let exponent = 3.5 * (slope(length, rise) + 0.05).abs();
    if exponent < OVERFLOWING { exponent } else { OVERFLOWING }
}

/// The seconds of Tobler's formula, from its exponent.
#[inline(always)]
pub(crate) fn tobler(length: f64, exponent: f64) -> f64 {
    TOBLER_PACE * length * exp(exponent)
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
