//! What every pace has in common.

use crate::graph::formula::or_forbidden;

/// A vector's parts toward the east and toward the north, which is toward row 0.
pub(crate) type EastNorth = [f64; 2];

/// A step, or a part of a line, in the direction of travel. It has one slope and meets one current.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stretch {
    pub length: f64,
    pub rise: f64,
    /// Its unit vector on the map.
    pub course: EastNorth,
    pub current: EastNorth,
}

/// The arithmetic of one pace. Whole planes of steps, single steps and lines all come through it, so
/// it has no branches and no fused multiply-adds.
///
/// It comes in two stages. A formula with `exp` takes a pass over a plane for each, since in one pass
/// its chain of dependent operations is too long for the CPU to overlap.
pub(crate) trait Timing {
    /// Whether it takes a pass for each stage.
    const HAS_TWO_PASSES: bool = false;

    /// Whether it forbids some steps, and so can bar the way of a knight's step.
    fn may_forbid(&self) -> bool {
        false
    }

    /// The time that a stretch takes, or the number that [`Self::second_stage`] works it out from.
    fn first_stage(&self, stretch: Stretch) -> f64;

    /// `charge` times that time, or infinity if the stretch is forbidden.
    #[inline(always)]
    fn second_stage(&self, charge: f64, _length: f64, staged: f64) -> f64 {
        or_forbidden(charge * staged)
    }

    #[inline(always)]
    fn cost(&self, charge: f64, stretch: Stretch) -> f64 {
        self.second_stage(charge, stretch.length, self.first_stage(stretch))
    }

    /// The same from a line's whole charge, and the part of that which is crossed on foot.
    #[inline(always)]
    fn cost_of_line(&self, [charge, _on_foot]: [f64; 2], stretch: Stretch) -> f64 {
        self.cost(charge, stretch)
    }

    /// The least that a unit of length takes. `most_current` is an upper bound on the current's speed.
    fn least(&self, most_current: f64) -> f64;

    /// The slopes at which the pace bends sharply, so that fast routes tend to follow them. Lines in
    /// fixed directions would miss them.
    fn favoured_slopes(&self) -> [Option<f64>; 2] {
        [None; 2]
    }
}
