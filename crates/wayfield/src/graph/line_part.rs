//! The cost of a short part of a straight line, which has one slope and meets one current.
//!
//! It is the arithmetic of a step, for a displacement that need not be a step's.

use super::grid_graph::Graph;
use super::pace::{Stretch, Timing, with_timing};
use crate::tile::Lane;

#[derive(Clone, Copy)]
pub(super) struct LinePart {
    pub stretch: Stretch,
    /// The mean cost of its cells, and the part of that from cells that are crossed on foot.
    pub charge: f64,
    pub on_foot: f64,
}

impl Graph<'_> {
    /// Sets each of `costs` to that of `part(index)`, which is infinite if that is forbidden.
    /// Each pace has a loop of its own, so that the loops vectorise.
    #[inline(always)]
    pub(super) fn price_parts<const N: usize>(
        &self,
        costs: &mut [f64; N],
        part: impl Fn(usize) -> LinePart,
    ) {
        with_timing!(&self.pace, timing => for (at, cost) in costs.iter_mut().enumerate() {
            let LinePart { stretch, charge, on_foot } = part(at);
            *cost = timing.cost_of_line([charge, on_foot], stretch);
        });
        if self.limits.limits_slope() {
            for (at, cost) in costs.iter_mut().enumerate() {
                let Stretch { rise, length, .. } = part(at).stretch;
                *cost = cost.only_if(self.limits.allows_slope(rise, length));
            }
        }
    }

    /// The cost of one part, which is infinite if it is forbidden.
    pub(super) fn price_part(&self, part: LinePart) -> f64 {
        let mut cost = [0.0];
        self.price_parts(&mut cost, |_| part);
        cost[0]
    }
}
