//! Langmuir's rule for walking.

use super::timing::{Stretch, Timing};

/// The seconds for each metre on level ground.
const LEVEL: f64 = 0.72;
/// The seconds that each metre of ascent adds.
const ASCENT: f64 = 6.0;
/// The seconds that each metre of descent saves on a gentle slope, and adds on a steep one.
const DESCENT: f64 = 1.9998;
/// The steepest descent that counts as gentle.
const GENTLE: f64 = 0.2125;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Langmuir;

impl Timing for Langmuir {
    #[inline(always)]
    fn first_stage(&self, Stretch { length, rise, .. }: Stretch) -> f64 {
        let downhill = if rise / length >= -GENTLE { DESCENT } else { -DESCENT };
        LEVEL * length + if rise >= 0.0 { ASCENT } else { downhill } * rise
    }

    fn least(&self, _: f64) -> f64 {
        LEVEL - DESCENT * GENTLE
    }

    fn favoured_slopes(&self) -> [Option<f64>; 2] {
        // Just inside the gentle range, since the pace jumps at its end.
        [Some(0.0), Some(1e-3 - GENTLE)]
    }
}
