//! One speed in every direction.

use super::timing::{Stretch, Timing};

/// The speed is 1 where the rules give none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Even(pub f64);

impl Timing for Even {
    #[inline(always)]
    fn first_stage(&self, stretch: Stretch) -> f64 {
        stretch.length / self.0
    }

    fn least(&self, _: f64) -> f64 {
        1.0 / self.0
    }
}
