//! The steps out of one cell, and their costs. Bricks do the same arithmetic in vectors.

use super::lattice::{Position, Step, Steps};
use super::open_cells::OpenBits;
use super::volume_graph::Graph;
use crate::graph::{Charge, Layer, Orientation, Reader};
use crate::kernel::Precision;

/// Whose cost a step pays, as a search meets the two cells. A search to its sources takes each
/// step backward.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Payer {
    Next,
    Previous,
    Both,
}

#[derive(Clone, Copy)]
pub(crate) struct Stepper<'g> {
    pub graph: &'g Graph<'g>,
    pub open: OpenBits<'g>,
    pub cost: Option<Reader<'g>>,
    pub image: Option<Reader<'g>>,
    pub payer: Payer,
    precision: Precision,
    /// What multiplies the charge, by the step's slot: its length, or half that for a mean.
    factors: [f64; 32],
    /// Each step's whole cost, if that is the same everywhere.
    uniform: Option<[f64; 32]>,
    pub contrast: f64,
}

impl<'g> Stepper<'g> {
    pub fn new(graph: &'g Graph<'g>, orientation: Orientation, precision: Precision) -> Self {
        let payer = match (graph.rules.charge, orientation) {
            _ if graph.cost.is_none() => Payer::Next,
            (Charge::Mean, _) => Payer::Both,
            (_, Orientation::Forward) => Payer::Next,
            (_, Orientation::Backward) => Payer::Previous,
        };
        let share = if payer == Payer::Both { 0.5 } else { 1.0 };
        let factors = graph.lengths.map(|length| precision.round(share * length));
        let whole = |factor| precision.round(precision.round(graph.costs[0]) * factor);
        Self {
            graph,
            open: graph.open.reader(),
            cost: graph.cost.as_ref().map(Layer::reader),
            image: graph.image.as_ref().map(Layer::reader),
            payer,
            precision,
            factors,
            uniform: graph.is_uniform().then(|| factors.map(whole)),
            contrast: precision.round(graph.rules.contrast.unwrap_or(0.0)),
        }
    }

    /// The steps that are allowed out of an open cell. Each is allowed in reverse too.
    #[inline(always)]
    pub fn steps(&self, position: Position) -> Steps {
        self.steps_among(self.open.around(position))
    }

    /// The same, given the `open` cells around it.
    #[inline(always)]
    pub fn steps_among(&self, open: Steps) -> Steps {
        let ends = if self.graph.avoids_corners { open.with_whole_boxes() } else { open };
        Steps(ends.0 & self.graph.moves.0)
    }

    /// The cost of `step`, between the cells at two indexes.
    ///
    /// One operation on 32-bit floats gives the same as that on 64-bit ones, once it is rounded.
    #[inline(always)]
    pub fn cost(&self, step: Step, previous: usize, next: usize) -> f64 {
        if let Some(costs) = &self.uniform {
            return costs[step.slot()];
        }
        let round = |value| self.precision.round(value);
        let charge = match (&self.cost, self.payer) {
            (None, _) => round(self.graph.costs[0]),
            (Some(cost), Payer::Next) => round(cost.value(next)),
            (Some(cost), Payer::Previous) => round(cost.value(previous)),
            (Some(cost), Payer::Both) => {
                round(round(cost.value(previous)) + round(cost.value(next)))
            }
        };
        let mut cost = round(charge * self.factors[step.slot()]);
        if let Some(image) = &self.image {
            let difference = round(round(image.value(previous)) - round(image.value(next))).abs();
            cost = round(cost + round(difference * self.contrast));
        }
        // This keeps a search finite even if a borrowed layer is changed under it.
        if cost >= 0.0 { cost } else { f64::INFINITY }
    }

    /// The distance after `step`, from that before it.
    #[inline(always)]
    pub fn after(&self, distance: f64, step: Step, previous: usize, next: usize) -> f64 {
        self.precision.round(distance + self.cost(step, previous, next))
    }
}
