//! The costs between many places.

use super::matrix_lines::Lines;
use super::options::{Options, setters};
use super::own_starts::chosen;
use crate::base::{Result, Role, Shape, brief_debug, collect, filled, push, sort_by_key};
use crate::graph::{Orientation, Snapped, Source};
use crate::grid::Grid;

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
    setters!(
        /// Gives infinity for every cost above this, and searches no further.
        limit
    );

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
        let lines =
            |orientation, far| Lines { grid: self.grid, options: &self.options, orientation, far };
        let costs = if shape.cells() == 0 {
            Vec::new()
        } else if shape.rows <= shape.cols {
            lines(Orientation::Forward, &targets).solve(&sources)?
        } else {
            let by_target = lines(Orientation::Backward, &sources).solve(&targets)?;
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
}

impl Matrix {
    /// A row for each source, and a column for each target.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Every cost, row after row, with infinity where there is no route within any limit.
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
