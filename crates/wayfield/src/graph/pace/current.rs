//! A craft in moving water or air.
//!
//! The craft steers so that it keeps to the line of the step. The part of the current across that
//! line uses up some of its speed, and the part along the line adds to what is left.

use super::timing::{EastNorth, Stretch, Timing};
use crate::graph::rules::SLACK;

/// A craft of this speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Afloat(pub f64);

impl Timing for Afloat {
    fn may_forbid(&self) -> bool {
        true
    }

    /// It is infinite where the craft cannot hold the course, or makes no headway on it.
    #[inline(always)]
    fn first_stage(&self, Stretch { length, course, current, .. }: Stretch) -> f64 {
        let along = current[0] * course[0] + current[1] * course[1];
        let across = current[0] * course[1] - current[1] * course[0];
        let headway = along + (self.0 * self.0 - across * across).sqrt();
        // Against a current as fast as the craft, rounding may leave a trace of headway.
        if headway > self.0 * SLACK { length / headway } else { f64::INFINITY }
    }

    fn least(&self, most_current: f64) -> f64 {
        1.0 / (self.0 + most_current)
    }
}

/// The current that a step meets between two cells.
#[inline(always)]
pub(crate) fn mean_current(from: EastNorth, to: EastNorth) -> EastNorth {
    [(from[0] + to[0]) * 0.5, (from[1] + to[1]) * 0.5]
}
