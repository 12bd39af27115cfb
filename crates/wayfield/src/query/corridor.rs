//! Corridors: a field from the starts, plus a field to the goals.

use std::ops::Range;

use super::options::{Options, setters};
use crate::base::{Buffer, NoRoute, Result, Role, Shape, brief_debug, collect, thread_count};
use crate::graph::{Endpoints, Orientation, Snapped, Source};
use crate::grid::Grid;
use crate::kernel::Either;
use crate::solve::FieldSearch;

/// A corridor that is yet to be solved.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct CorridorQuery<'g> {
    grid: &'g Grid<'g>,
    starts: Vec<Source>,
    goals: Vec<Source>,
    options: Options,
}

/// For each cell, the cost of the best route that passes through it.
#[derive(Debug)]
pub struct Corridor {
    shape: Shape,
    costs: Buffer<f64>,
    least: f64,
    snapped: Vec<(Role, Snapped)>,
}

impl Grid<'_> {
    /// For each cell, the cost of travelling from any of `starts` through it to any of `goals`,
    /// their [start values](Source::start) included. Blocked places are passed over.
    pub fn corridor(
        &self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Source>>,
    ) -> CorridorQuery<'_> {
        let mut options = Options::default();
        let (starts, goals) = (options.gather(starts), options.gather(goals));
        CorridorQuery { grid: self, starts, goals, options }
    }
}

impl CorridorQuery<'_> {
    setters!();

    /// Solves the corridor, or tells why no route joins its places.
    pub fn solve(self) -> Result<Result<Corridor, NoRoute>> {
        self.options.check()?;
        let overlaid = self.options.overlaid(self.grid, &self.starts, Orientation::Forward)?;
        let grid = overlaid.as_ref().unwrap_or(self.grid);
        let (stepper, shape, snap) = (grid.stepper(), grid.shape(), self.options.snap());
        let starts = Endpoints::new(&stepper, &self.starts, 0, snap)?;
        let goals = Endpoints::new(&stepper, &self.goals, 0, snap)?;
        let why_unusable = |ends: &Endpoints, role| ends.why_unusable(&stepper, role);
        if let Some(reason) =
            why_unusable(&starts, Role::Start).or(why_unusable(&goals, Role::Goal))
        {
            return Ok(Err(reason));
        }
        let mut costs = self.field(grid, Orientation::Forward, &starts, 0.0..0.5)?;
        if goals.open.iter().all(|goal| costs[shape.index(goal.cell)].is_infinite()) {
            return Ok(Err(NoRoute::NotConnected { leg: 0 }));
        }
        let mut least = f64::INFINITY;
        for (cost, onward) in
            costs.iter_mut().zip(&*self.field(grid, Orientation::Backward, &goals, 0.5..1.0)?)
        {
            *cost += onward;
            if *cost < least {
                least = *cost;
            }
        }
        let moved = |role, ends: Endpoints| ends.snapped.into_iter().map(move |it| (role, it));
        let snapped = collect(moved(Role::Start, starts).chain(moved(Role::Goal, goals)))?;
        Ok(Ok(Corridor { shape, costs, least, snapped }))
    }

    /// Solves one of the two fields, which is this `share` of the work.
    fn field(
        &self,
        grid: &Grid,
        orientation: Orientation,
        ends: &Endpoints,
        share: Range<f64>,
    ) -> Result<Buffer<f64>> {
        let monitor = self.options.monitor_of(share);
        let (graph, threads) = (&grid.0.graph, thread_count(self.options.threads));
        let search = FieldSearch::new(graph, orientation, &ends.open, threads, monitor.as_deref());
        let mut field = Buffer::zeroed(graph.shape.cells())?;
        search.solve(Either::Real(&mut field))?;
        Ok(field)
    }
}

impl Corridor {
    /// The grid's extent.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Every cost, row after row, with infinity where no route passes.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The same, to keep.
    pub fn into_buffer(self) -> Buffer<f64> {
        self.costs
    }

    /// The least of the costs: that of the best route.
    pub fn least(&self) -> f64 {
        self.least
    }

    /// The places that were moved off blocked cells.
    pub fn snapped(&self) -> &[(Role, Snapped)] {
        &self.snapped
    }
}

brief_debug!(CorridorQuery<'_>, |it| starts: it.starts.len(), goals: it.goals.len());
