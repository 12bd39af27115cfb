//! The arithmetic of one step.
//!
//! Whole planes of steps and single steps both come through these functions, which is why they
//! agree bit for bit. Each is free of branches and of fused multiply-adds, so that it vectorises
//! and rounds alike on every CPU. A blocked cell has an infinite cost.

use super::rules::{Charge, Corners, Rules, SLACK};
use crate::tile::Lane;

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
pub(crate) fn charged<T: Lane>(charge: Charge, from: T, to: T, length: f64) -> T {
    match charge {
        Charge::Enter if from < T::NEVER => to.times(T::from_f64(length)),
        Charge::Enter => T::NEVER,
        Charge::Mean => from.sum(to).times(T::from_f64(0.5 * length)),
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
