//! A walk by a table of speeds.

use super::timing::{Stretch, Timing};
use crate::graph::formula::{or_forbidden, slope};
use crate::graph::rules::WalkTable;

impl Timing for WalkTable {
    const HAS_TWO_PASSES: bool = true;

    fn may_forbid(&self) -> bool {
        true
    }

    /// The speed.
    #[inline(always)]
    fn first_stage(&self, stretch: Stretch) -> f64 {
        self.speed(slope(stretch.length, stretch.rise))
    }

    #[inline(always)]
    fn second_stage(&self, charge: f64, length: f64, speed: f64) -> f64 {
        if speed > 0.0 { or_forbidden(charge * (length / speed)) } else { f64::INFINITY }
    }

    fn least(&self, _: f64) -> f64 {
        1.0 / self.rows().map(|(_, speed)| speed).fold(0.0, f64::max)
    }

    fn favoured_slopes(&self) -> [Option<f64>; 2] {
        [self.rows().max_by(|a, b| a.1.total_cmp(&b.1)).map(|row| row.0), None]
    }
}
