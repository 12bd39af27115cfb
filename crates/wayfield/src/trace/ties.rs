//! The shortest of the cheapest routes, where free steps let equally cheap routes wander.
//!
//! A step is *tight* if it adds just its cost to a field's distance. The cheapest routes are the
//! paths of tight steps, so a second search, by length and over those steps alone, finds the
//! shortest.

use super::solved::{AT_SOURCE, UNREACHED};
use crate::base::{Buffer, Cell, Error, Monitor, REPORT_EVERY, Result, push, report};
use crate::graph::{Orientation, Step, Stepper};
use crate::index::GoalHeuristic;
use crate::solve::{BucketQueue, NodePool, SearchResult};

/// Sums that differ by no more than this share differ only by rounding.
const ROUNDING: f64 = 1e-13;

/// Whether the distance `sum` is no more than `least`, but for rounding.
pub(crate) fn is_tight(sum: f64, least: f64) -> bool {
    sum <= least + least.abs() * ROUNDING && sum < f64::INFINITY
}

/// A search by length over the tight steps of a field.
pub(crate) struct TieSearch<'t> {
    pub stepper: &'t Stepper<'t>,
    /// The way that the field was solved.
    pub orientation: Orientation,
    pub distance: &'t dyn Fn(Cell) -> f64,
    pub monitor: Option<&'t dyn Monitor>,
    pub nodes: &'t mut NodePool,
    pub queue: &'t mut BucketQueue,
}

impl TieSearch<'_> {
    /// Finds the shortest way down the field from any of `tops` to a cell that `is_root`, lists its
    /// `steps`, and returns its first and last cell. `guide` bounds the length that is left. Each
    /// cell that it expands uses up one of `budget`.
    pub fn descend(
        &mut self,
        tops: impl Iterator<Item = Cell>,
        (is_root, guide): (impl Fn(Cell) -> bool, &GoalHeuristic),
        budget: &mut usize,
        steps: &mut Vec<u8>,
    ) -> Result<SearchResult<(Cell, Cell)>> {
        let distance = self.distance;
        let leads_down = |here, next, cost| is_tight(distance(next) + cost, distance(here));
        self.start(tops, |cell| guide.at(cell))?;
        while let Some(root) = self.next_cell()? {
            if is_root(root) {
                return self.trace(root, steps).map(|top| SearchResult::Found((top, root)));
            }
            let Some(left) = budget.checked_sub(1) else { return Ok(SearchResult::GaveUp) };
            *budget = left;
            self.expand(root, self.orientation.reversed(), leads_down, |cell| guide.at(cell))?;
            if left.is_multiple_of(REPORT_EVERY) {
                report(self.monitor, 1.0)?;
            }
        }
        Ok(SearchResult::NotConnected)
    }

    /// For every cell, the direction code of the shortest way down to one of `roots`, by steps
    /// between cells that `may_join`.
    pub fn directions(
        &mut self,
        roots: impl Iterator<Item = Cell>,
        may_join: impl Fn(Cell, Cell) -> bool,
    ) -> Result<Buffer<u8>> {
        let (distance, shape) = (self.distance, self.stepper.graph.shape);
        let leads_up = |here, next, cost| {
            let top = distance(next);
            top < f64::INFINITY && is_tight(distance(here) + cost, top) && may_join(here, next)
        };
        let mut codes = Buffer::zeroed(shape.cells())?;
        codes.fill(UNREACHED);
        self.start(roots, |_| 0.0)?;
        for taken in 1_usize.. {
            let Some(cell) = self.next_cell()? else { break };
            codes[shape.index(cell)] = match self.nodes.at(cell)?.code {
                AT_SOURCE => AT_SOURCE,
                code => Step::of(code).reversed().code,
            };
            self.expand(cell, self.orientation, leads_up, |_| 0.0)?;
            if taken.is_multiple_of(REPORT_EVERY) {
                report(self.monitor, 1.0)?;
            }
        }
        Ok(codes)
    }

    fn start(
        &mut self,
        mut cells: impl Iterator<Item = Cell>,
        estimate: impl Fn(Cell) -> f64,
    ) -> Result<()> {
        self.nodes.reset(self.stepper.graph.shape)?;
        self.queue.clear_for_floats();
        cells.try_for_each(|cell| {
            let node = self.nodes.at(cell)?;
            (node.cost, node.code) = (0, AT_SOURCE);
            self.queue.push_float(estimate(cell), cell)
        })
    }

    /// Closes the next cell of the queue, and returns it.
    fn next_cell(&mut self) -> Result<Option<Cell>> {
        while let Some(cell) = self.queue.pop()? {
            if !std::mem::replace(&mut self.nodes.at(cell)?.is_closed, true) {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    /// Queues the neighbours of `cell` that it reaches by a shorter way, over steps that `fit`.
    #[inline]
    fn expand(
        &mut self,
        cell: Cell,
        orientation: Orientation,
        fits: impl Fn(Cell, Cell, f64) -> bool,
        estimate: impl Fn(Cell) -> f64,
    ) -> Result<()> {
        let Self { stepper, nodes, queue, .. } = self;
        let (so_far, mut outcome) = (nodes.at(cell)?.cost, Ok(()));
        let is_wanted = |nodes: &NodePool, next| nodes.cost(next) > so_far && fits(cell, next, 0.0);
        stepper.expand(cell, orientation, *nodes, is_wanted, |nodes, step, next, cost| {
            let length = f64::from_bits(so_far) + stepper.graph.step_length(step, cell.row);
            if outcome.is_ok() && length.to_bits() < nodes.cost(next) && fits(cell, next, cost) {
                outcome = nodes.at(next).and_then(|node| {
                    if node.is_closed {
                        return Ok(());
                    }
                    (node.cost, node.code) = (length.to_bits(), step.code);
                    queue.push_float(length + estimate(next), next)
                });
            }
        });
        outcome
    }

    /// Lists the steps that led to `cell`, and returns the cell that they left from.
    fn trace(&mut self, mut cell: Cell, steps: &mut Vec<u8>) -> Result<Cell> {
        steps.clear();
        while let code = self.nodes.at(cell)?.code
            && code != AT_SOURCE
        {
            push(steps, code)?;
            let before = self.stepper.graph.neighbour(cell, Step::of(code).reversed());
            cell = before.ok_or(Error::LayersChanged { cell })?;
        }
        steps.reverse();
        Ok(cell)
    }
}
