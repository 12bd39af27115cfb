//! The stretches of a route between its links.

use crate::base::{Cell, Point, Result, push};
use crate::graph::{Graph, Step, reverse_steps};

/// Steps with no link among them. Where a run does not start at the end of the one before it, a
/// link joins the two.
pub(crate) struct StepRun {
    pub first: Cell,
    pub last: Cell,
    pub codes: Vec<u8>,
    /// Its polyline in place of the steps, with any-angle moves. The points may lie past seams.
    pub points: Vec<Point>,
}

impl StepRun {
    /// A run of no steps.
    pub fn at(cell: Cell) -> Self {
        Self { first: cell, last: cell, codes: Vec::new(), points: Vec::new() }
    }

    /// The run along a polyline from one centre to another.
    pub fn along(graph: &Graph, points: Vec<Point>) -> Self {
        let cell = |at: usize| graph.wrapped(points[at].nearest_centre()).unwrap_or_default();
        Self { first: cell(0), last: cell(points.len() - 1), codes: Vec::new(), points }
    }

    /// Adds a `step` that leads to `next`.
    pub fn take(&mut self, step: Step, next: Cell) -> Result<()> {
        self.last = next;
        push(&mut self.codes, step.code)
    }

    /// Turns a route's runs into those of the way back.
    pub fn reverse_all(runs: &mut [Self]) {
        runs.reverse();
        for run in runs {
            std::mem::swap(&mut run.first, &mut run.last);
            reverse_steps(&mut run.codes);
        }
    }
}
