//! The description of a field to solve, which all methods of solving it share.

use super::ceiling::Ceiling;
use crate::base::{Cell, Monitor};
use crate::graph::{Graph, Orientation, Seed, Stepper};
use crate::index::{GoalHeuristic, LandmarkBound};
use crate::kernel::Precision;

/// The cells whose distances a search must settle. Once it has, it may stop. Distances up to the
/// greatest one needed are then final, and the others are too high or missing.
#[derive(Clone, Copy)]
pub(crate) enum Goals<'a> {
    Everywhere,
    /// The nearest of these.
    Any(&'a [Cell]),
    All(&'a [Cell]),
}

/// A field to solve.
pub(crate) struct FieldSearch<'a> {
    pub graph: &'a Graph<'a>,
    pub orientation: Orientation,
    /// Their starts, and the limit, are rounded to the precision already.
    pub seeds: &'a [Seed],
    pub precision: Precision,
    /// At least 1.
    pub threads: usize,
    pub monitor: Option<&'a dyn Monitor>,
    /// The greatest distance wanted, slack included.
    pub limit: f64,
    pub ceiling: Option<Ceiling<'a>>,
    pub goals: Goals<'a>,
    /// Leads the search towards the nearest of its goals. Only the cells on cheapest routes to
    /// that goal are then sure to be final.
    pub heuristic: Option<GoalHeuristic>,
    /// Leads it more closely.
    pub landmarks: Option<&'a LandmarkBound>,
    /// Whether every cell of the field is marked as unreached already.
    pub is_clear: bool,
    /// Whether any-angle distances [start from straight lines](super::line_starts) near the seeds.
    pub has_line_starts: bool,
}

impl<'a> FieldSearch<'a> {
    /// A search of the whole grid.
    pub fn new(
        graph: &'a Graph<'a>,
        orientation: Orientation,
        seeds: &'a [Seed],
        threads: usize,
        monitor: Option<&'a dyn Monitor>,
    ) -> Self {
        let (limit, goals, heuristic, is_clear) = (f64::INFINITY, Goals::Everywhere, None, false);
        let has_line_starts = graph.properties.any_angle.is_some();
        Self {
            graph,
            orientation,
            seeds,
            precision: Precision::Double,
            threads,
            monitor,
            limit,
            ceiling: None,
            goals,
            heuristic,
            landmarks: None,
            is_clear,
            has_line_starts,
        }
    }

    /// No step costs less, even after rounding.
    pub fn least_step_cost(&self) -> f64 {
        let rounding = if self.precision == Precision::Single { 4.0 * f32::EPSILON } else { 0.0 };
        self.graph.least_step_cost() * (1.0 - f64::from(rounding))
    }

    /// The costs of single steps, in this search's precision.
    #[inline]
    pub fn stepper(&self) -> Stepper<'a> {
        Stepper::new(self.graph).in_precision(self.precision)
    }
}
