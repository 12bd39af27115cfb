//! The shortest of the cheapest routes, where free steps let equally cheap routes wander.
//!
//! A step is *tight* if it adds just its cost to a field's distance. The cheapest routes are the
//! paths of tight steps, so a second search, by length and over those steps alone, finds the
//! shortest.

use super::descent::{Move, follow};
use super::directions::Directions;
use super::solved::{AT_SOURCE, UNREACHED};
use crate::base::{Buffer, Cell, Error, Monitor, REPORT_EVERY, Result, report, sort_by};
use crate::graph::{BY_LINK, Orientation, Step, Stepper};
use crate::index::GoalHeuristic;
use crate::solve::{BucketQueue, NodePool, SearchResult, StepRun};

/// Sums that differ by no more than this share differ only by rounding.
const ROUNDING: f64 = 1e-13;

/// Whether the distance `sum` is no more than `least`, but for rounding.
#[inline]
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
    /// Finds the shortest way down the field from any of `far_ends` to a cell that `is_root`. `guide`
    /// bounds the length that is left. Each cell that it expands uses up one of `budget`.
    pub fn descend(
        &mut self,
        far_ends: &[Cell],
        (is_root, guide): (&dyn Fn(Cell) -> bool, &GoalHeuristic),
        budget: &mut usize,
    ) -> Result<SearchResult<Vec<StepRun>>> {
        let (distance, precision) = (self.distance, self.stepper.precision);
        let leads_down =
            |here, next, cost| is_tight(precision.sum(distance(next), cost), distance(here));
        self.start(far_ends.iter().copied(), |cell| guide.at(cell))?;
        while let Some(root) = self.next_cell()? {
            if is_root(root) {
                return self.trace(root).map(SearchResult::Found);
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

    /// For every cell, the direction of the shortest way down to one of `roots`, by steps
    /// between cells that `may_join`.
    pub fn directions(
        &mut self,
        roots: &mut dyn Iterator<Item = Cell>,
        may_join: &dyn Fn(Cell, Cell) -> bool,
    ) -> Result<Directions> {
        let (distance, shape) = (self.distance, self.stepper.graph.shape);
        let precision = self.stepper.precision;
        let leads_up = |here, next, cost| {
            let (top, sum) = (distance(next), precision.sum(distance(here), cost));
            top < f64::INFINITY && is_tight(sum, top) && may_join(here, next)
        };
        let mut directions = Directions::new(Buffer::zeroed(shape.cells())?);
        directions.codes.fill(UNREACHED);
        self.start(roots, |_| 0.0)?;
        for taken in 1_usize.. {
            let Some(cell) = self.next_cell()? else { break };
            match self.way_back(cell, self.orientation)? {
                Some(back) => directions.set(self.stepper.graph, cell, back)?,
                None => directions.codes[shape.index(cell)] = AT_SOURCE,
            }
            self.expand(cell, self.orientation, leads_up, |_| 0.0)?;
            if taken.is_multiple_of(REPORT_EVERY) {
                report(self.monitor, 1.0)?;
            }
        }
        sort_by(&mut directions.links, Ord::cmp);
        Ok(directions)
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
        stepper.expand_with_links(
            cell,
            orientation,
            *nodes,
            is_wanted,
            |nodes, step, next, cost| {
                let (graph, is_link) = (stepper.graph, step == Step::LINK);
                let length = f64::from_bits(so_far)
                    + if is_link { 0.0 } else { graph.step_length(step, cell.row) };
                if outcome.is_ok() && length.to_bits() < nodes.cost(next) && fits(cell, next, cost)
                {
                    outcome = nodes.at(next).and_then(|node| {
                        if node.is_closed {
                            return Ok(());
                        }
                        (node.cost, node.code) = (length.to_bits(), step.code);
                        if is_link {
                            node.link = graph
                                .links
                                .position(next, cell, orientation.reversed())
                                .unwrap_or(0) as u32;
                        }
                        queue.push_float(length + estimate(next), next)
                    });
                }
            },
        );
        outcome
    }

    /// The move back from a cell that was reached, unless the search started there.
    fn way_back(&mut self, cell: Cell, orientation: Orientation) -> Result<Option<Move>> {
        let (graph, node) = (self.stepper.graph, self.nodes.at(cell)?);
        let back = Step::of(node.code).reversed();
        Ok(match node.code {
            AT_SOURCE => None,
            BY_LINK => Some((
                Step::LINK,
                graph.links.at(cell, orientation.reversed())[node.link as usize].to,
            )),
            _ => graph.neighbour(cell, back).map(|before| (back, before)),
        })
    }

    /// The runs from the top that the search came down from to `root`.
    fn trace(&mut self, root: Cell) -> Result<Vec<StepRun>> {
        let (graph, way) = (self.stepper.graph, self.orientation.reversed());
        let (mut top, lost) = (root, Error::LayersChanged { cell: root });
        while let Some((_, before)) = self.way_back(top, way)? {
            top = before;
        }
        let runs = follow(graph, root, |cell| cell == top, |cell| self.way_back(cell, way))?;
        let mut runs = runs.ok_or(lost)?;
        StepRun::reverse_all(&mut runs);
        Ok(runs)
    }
}
