//! Step costs that a sweep forms in registers, from the costs of a tile's cells.
//!
//! Under the common rules with 8 moves, a step costs `(from + to) × length`. Working that out on the
//! way takes less time than filling six planes, and leaves room in the first-level cache for the tile.

use fearless_simd::prelude::*;

use super::Planes;
use super::passes::on_grid;
use crate::base::vectorized;
use crate::graph::rules::{Charge, Corners};
use crate::graph::step::{Orientation, Step};
use crate::kernel::{Layout, Plane, StepCosts};
use crate::tile::{Lane, as_rows};

/// The step costs of the tile that some planes have open.
pub(crate) struct FormedCosts<'p, 'g, T, const N: usize>(&'p mut Planes<'g, T, N>);

/// For each cell, what the two ends of the step into it are charged, and what multiplies their sum.
#[derive(Clone, Copy)]
pub(crate) struct FormedPlane<'p, T, const N: usize> {
    from: &'p [[T; N]; N],
    to: &'p [[T; N]; N],
    length: T,
}

impl<'g, T: Lane, const N: usize> Planes<'g, T, N> {
    /// The costs of 8 moves without planes, if no rule but the charge decides any in this tile.
    pub fn formed(&mut self) -> Option<FormedCosts<'_, 'g, T, N>> {
        let graph = self.graph();
        if !graph.properties.fast.neighbours {
            return None;
        }
        if graph.properties.has_blocked && graph.corners != Corners::Squeeze {
            self.prepare_inputs(Layout::Upright);
            let costs = self.inputs[0].cost.cells();
            let is_any_blocked = vectorized!(graph.tuning.level, {
                costs.iter().fold(false, |any, &cost| any | (cost == T::NEVER))
            });
            if is_any_blocked {
                return None;
            }
        }
        Some(FormedCosts(self))
    }
}

impl<T: Lane, const N: usize> StepCosts<T, N> for FormedCosts<'_, '_, T, N> {
    type Plane<'p>
        = FormedPlane<'p, T, N>
    where
        Self: 'p;

    #[inline(always)]
    fn prepare_plane(&mut self, layout: Layout, _: (i8, i8)) {
        if self.0.ready[layout as usize] & super::UNCHARGED == 0 {
            self.0.prepare_uncharged(layout);
        }
    }

    #[inline(always)]
    fn plane(&self, layout: Layout, (rows, cols): (i8, i8)) -> FormedPlane<'_, T, N> {
        let (graph, inputs) = (self.0.graph(), &self.0.inputs[layout as usize]);
        let code = usize::from(on_grid(Step::by(rows, cols), layout).code);
        let time = graph.step_times.as_ref().map_or(1.0, |times| times[code % 16]);
        let is_mean = graph.properties.charge == Charge::Mean;
        let charged = |way| {
            if is_mean || self.0.orientation == way { &inputs.cost } else { &inputs.uncharged }
        };
        let (from, to) = (charged(Orientation::Backward), charged(Orientation::Forward));
        let length = time * if is_mean { 0.5 } else { 1.0 };
        let from = as_rows(from.shifted((-rows, -cols)));
        FormedPlane { from, to: to.rows(), length: T::from_f64(length) }
    }

    #[inline(always)]
    fn prefetch(&mut self) {
        self.0.prefetcher.advance();
    }
}

impl<T: Lane, const N: usize> Planes<'_, T, N> {
    /// Loads the tile's costs in this layout, and those of the end of a step that is not charged.
    #[inline(never)]
    fn prepare_uncharged(&mut self, layout: Layout) {
        self.prepare_inputs(layout);
        self.prefetcher.advance();
        self.ready[layout as usize] |= super::UNCHARGED;
        let graph = self.graph();
        if graph.properties.charge == Charge::Enter {
            let inputs = &mut self.inputs[layout as usize];
            let (costs, uncharged) = (inputs.cost.cells(), inputs.uncharged.cells_mut());
            vectorized!(graph.tuning.level, {
                for (uncharged, &cost) in uncharged.iter_mut().zip(costs) {
                    *uncharged = T::from(0).only_if(cost < T::NEVER);
                }
            });
        }
    }
}

impl<T: Lane, const N: usize> Plane<T> for FormedPlane<'_, T, N> {
    #[inline(always)]
    fn vector<S: Simd>(self, simd: S, row: usize, at: usize) -> T::Vector<S> {
        (self.from.vector(simd, row, at) + self.to.vector(simd, row, at)) * self.length
    }
}
