//! The costs between many places.

use super::leg;
use super::options::{Options, setters};
use super::own_starts::chosen;
use super::plan::Plan;
use super::turning::Turning;
use crate::base::{Result, Role, Shape, brief_debug, collect, filled, push, sort_by_key};
use crate::graph::{Endpoints, Orientation, Snapped, Source};
use crate::grid::Grid;
use crate::solve::Router;

/// A search with turns expands about so many states for each cell that it covers.
const STATES_PER_CELL: f64 = 3.0;
/// Setting up one route with turns takes about as long as expanding so many states.
const STATES_PER_ROUTE: usize = 32;

/// A matrix that is yet to be solved.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct MatrixQuery<'g> {
    grid: &'g Grid<'g>,
    sources: Vec<Source>,
    targets: Vec<Source>,
    options: Options,
}

/// The cost of the cheapest route from each source to each target.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    shape: Shape,
    costs: Vec<f64>,
    snapped: Vec<(Role, Snapped)>,
    blocked: Vec<(Role, usize)>,
}

impl Grid<'_> {
    /// The cost of travelling from each of `sources` to each of `targets`. An area is left or
    /// entered at its best cell, and start values are no part of any cost.
    pub fn matrix(
        &self,
        sources: impl IntoIterator<Item = impl Into<Source>>,
        targets: impl IntoIterator<Item = impl Into<Source>>,
    ) -> MatrixQuery<'_> {
        let mut options = Options::default();
        let (sources, targets) = (options.gather(sources), options.gather(targets));
        MatrixQuery { grid: self, sources, targets, options }
    }
}

impl MatrixQuery<'_> {
    setters!(turns);

    /// Searches once from each place of the smaller side, until it has settled the other side.
    pub fn solve(self) -> Result<Matrix> {
        self.options.check_for_routes(self.grid)?;
        if self.options.has_overlay() {
            return self.solve_by_group();
        }
        let stepper = self.grid.stepper();
        let sources = self.options.each_endpoints(&stepper, &self.sources)?;
        let targets = self.options.each_endpoints(&stepper, &self.targets)?;
        let shape = Shape::new(sources.len(), targets.len());
        let costs = if shape.cells() == 0 {
            Vec::new()
        } else if shape.rows <= shape.cols {
            self.lines(Orientation::Forward, &sources, &targets)?
        } else {
            let by_target = self.lines(Orientation::Backward, &targets, &sources)?;
            let mut costs = filled(0.0, shape.cells())?;
            for (at, cost) in costs.iter_mut().enumerate() {
                *cost = by_target[at % shape.cols * shape.rows + at / shape.cols];
            }
            costs
        };
        let (mut snapped, mut blocked) = (Vec::new(), Vec::new());
        for (role, places) in [(Role::Start, &sources), (Role::Goal, &targets)] {
            for (index, place) in places.iter().enumerate() {
                place.snapped.iter().try_for_each(|&it| push(&mut snapped, (role, it)))?;
                if place.open.is_empty() {
                    push(&mut blocked, (role, index))?;
                }
            }
        }
        Ok(Matrix { shape, costs, snapped, blocked })
    }

    /// Solves the rows of one group of sources at a time.
    fn solve_by_group(&self) -> Result<Matrix> {
        let shape = Shape::new(self.sources.len(), self.targets.len());
        let mut costs = filled(f64::INFINITY, shape.cells())?;
        let (mut snapped, mut blocked) = (Vec::new(), Vec::new());
        // A target that is avoided may still be some source's own cell.
        let (mut times_blocked, mut groups) = (filled(0_usize, shape.cols)?, 0);
        self.options.for_each_group(self.grid, &self.sources, &mut |grid, options, members| {
            let (sources, targets) =
                (chosen(&self.sources, members)?, collect(self.targets.iter().cloned())?);
            let part = MatrixQuery { grid, sources, targets, options }.solve()?;
            for (row, line) in members.iter().zip(part.costs.chunks(shape.cols.max(1))) {
                costs[row * shape.cols..][..shape.cols].copy_from_slice(line);
            }
            for (role, mut moved) in part.snapped {
                moved.index = if role == Role::Start { members[moved.index] } else { moved.index };
                push(&mut snapped, (role, moved))?;
            }
            for (role, index) in part.blocked {
                match role {
                    Role::Start => push(&mut blocked, (role, members[index]))?,
                    _ => times_blocked[index] += 1,
                }
            }
            groups += 1;
            Ok(())
        })?;
        sort_by_key(&mut snapped, |it| (it.0 != Role::Start, it.1.index, it.1.to));
        snapped.dedup();
        sort_by_key(&mut blocked, |it| it.1);
        let mut never_open = (0..shape.cols).filter(|&index| times_blocked[index] == groups);
        never_open.try_for_each(|index| push(&mut blocked, (Role::Goal, index)))?;
        Ok(Matrix { shape, costs, snapped, blocked })
    }

    /// For each of `near`, a line of its costs from or to each of `far`.
    fn lines(
        &self,
        orientation: Orientation,
        near: &[Endpoints],
        far: &[Endpoints],
    ) -> Result<Vec<f64>> {
        let mut costs = filled(f64::INFINITY, near.len().saturating_mul(far.len()))?;
        let lines = near.iter().zip(costs.chunks_mut(far.len()));
        self.options.for_each(self.grid, lines, |router, (near, line)| {
            if near.open.is_empty() {
                return Ok(());
            }
            // An any-angle route costs what its line does, which is not quite what a field says.
            let is_any_angle = router.stepper.graph.properties.any_angle.is_some();
            let is_plain = self.options.is_plain();
            if is_any_angle || is_plain && leg::prefers_field(router, near.open.len(), far.len())? {
                router.settle_all(
                    orientation,
                    &near.open,
                    far.iter().flat_map(|place| &place.open),
                )?;
                for (cost, far) in line.iter_mut().zip(far) {
                    let distances = far.open.iter().map(|seed| router.distance(seed.cell));
                    *cost = distances.fold(f64::INFINITY, f64::min);
                }
                return Ok(());
            }
            self.line_by_routes(router, orientation, (near, far), line)
        })?;
        Ok(costs)
    }

    /// Fills a `line` by a route for each pair. With turns, one search takes over the rest of it once
    /// that promises to be faster.
    fn line_by_routes(
        &self,
        router: &mut Router,
        orientation: Orientation,
        (near, far): (&Endpoints, &[Endpoints]),
        line: &mut [f64],
    ) -> Result<()> {
        let (graph, before) = (router.stepper.graph, router.scratch.turn_work);
        let turning = Turning::new(graph, &self.options)?;
        // Only a route tells a cost that overflows from one that is missing.
        let may_share = turning.has_cost() && graph.properties.costs.most < 1e200;
        let whole = if may_share { work_of_one_search(router, near, far) } else { f64::INFINITY };
        for (done, place) in far.iter().enumerate() {
            let spent =
                router.scratch.turn_work.wrapping_sub(before) + STATES_PER_ROUTE * (done + 1);
            if spent as f64 / (done + 1) as f64 * (far.len() - done) as f64 > whole {
                let (way, places) = ((&turning.turns, orientation), (&near.open[..], &far[done..]));
                return router.costs_with_turns(way, places, &mut line[done..]);
            }
            let (from, to) =
                if orientation == Orientation::Forward { (near, place) } else { (place, near) };
            let plan = Plan { options: &self.options, starts: from, via: &[], goals: to };
            line[done] = plan.solve(router)?.map_or(f64::INFINITY, |route| route.cost());
        }
        Ok(())
    }
}

/// About how many states one search with turns expands between `near` and all of `far`.
fn work_of_one_search(router: &Router, near: &Endpoints, far: &[Endpoints]) -> f64 {
    let (graph, guide) =
        (router.stepper.graph, router.heuristic_to(&near.open, Orientation::Forward));
    let spans = far.iter().filter_map(|place| Some(guide.steps_from(place.open.first()?.cell)));
    let side = 2.0 * spans.max().unwrap_or(0) as f64 + 1.0;
    STATES_PER_CELL * (side * side).min(graph.shape.cells() as f64) * graph.tuning.budget_scale
}

impl Matrix {
    /// A row for each source, and a column for each target.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Every cost, row after row, with infinity where there is no route.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The same, to keep.
    pub fn into_costs(self) -> Vec<f64> {
        self.costs
    }

    /// The cost from one source to one target, if there are such places and a route between them.
    pub fn cost(&self, source: usize, target: usize) -> Option<f64> {
        let at = Some((source, target).into()).filter(|&at| self.shape.contains(at))?;
        Some(self.costs[self.shape.index(at)]).filter(|cost| cost.is_finite())
    }

    /// The sources ([`Role::Start`]) and targets ([`Role::Goal`]) that were moved off blocked cells.
    pub fn snapped(&self) -> &[(Role, Snapped)] {
        &self.snapped
    }

    /// The numbers of the places with no open cell. All their costs are infinite.
    pub fn blocked(&self) -> &[(Role, usize)] {
        &self.blocked
    }
}

brief_debug!(MatrixQuery<'_>, |it| sources: it.sources.len(), targets: it.targets.len());
