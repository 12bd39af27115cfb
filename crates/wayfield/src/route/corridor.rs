//! Corridors: a field from the starts, plus a field to the goals.

use std::fmt;
use std::ops::ControlFlow;

use super::query::{Options, gather, setters};
use super::stop::Stop;
use super::{NoRoute, Role};
use crate::grid::Map;
use crate::rules::Heading;
use crate::search::{Either, Goals, Job};
use crate::tuning::thread_count;
use crate::{Buffer, Grid, Result, Shape, Snapped, Source};

/// A corridor that is yet to be solved.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct CorridorQuery<'g> {
    map: &'g Map<'g>,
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
        let (starts, goals) = (gather(starts), gather(goals));
        CorridorQuery { map: &self.0, starts, goals, options: Options::default() }
    }
}

impl CorridorQuery<'_> {
    setters!();

    /// Solves the corridor, or tells why no route joins its places.
    pub fn solve(self) -> Result<Result<Corridor, NoRoute>> {
        let (grid, shape, snap) = (self.map.stepper(), self.map.shape, self.options.snap);
        let starts = Stop::new(&grid, &self.starts, 0, snap)?;
        let goals = Stop::new(&grid, &self.goals, 0, snap)?;
        if let Some(fault) = starts.fault(Role::Start).or(goals.fault(Role::Goal)) {
            return Ok(Err(fault));
        }
        let mut costs = self.field(Heading::From, &starts, 0.0)?;
        if goals.open.iter().all(|goal| costs[shape.index(goal.cell)].is_infinite()) {
            return Ok(Err(NoRoute::NotConnected { leg: 0 }));
        }
        let mut least = f64::INFINITY;
        for (cost, onward) in costs.iter_mut().zip(&*self.field(Heading::To, &goals, 0.5)?) {
            *cost += onward;
            if *cost < least {
                least = *cost;
            }
        }
        let moved = |role, stop: Stop| stop.snapped.into_iter().map(move |it| (role, it));
        let snapped = moved(Role::Start, starts).chain(moved(Role::Goal, goals)).collect();
        Ok(Ok(Corridor { shape, costs, least, snapped }))
    }

    /// Half of the work, after the share `done` of it.
    fn field(&self, heading: Heading, stop: &Stop, done: f64) -> Result<Buffer<f64>> {
        let monitor = |share: f64| match &self.options.monitor {
            Some(monitor) => monitor.progress(done + share / 2.0),
            None => ControlFlow::Continue(()),
        };
        let job = Job {
            map: self.map,
            heading,
            seeds: &stop.open,
            limit: f64::INFINITY,
            goals: Goals::Everywhere,
            guide: None,
            is_clear: false,
            threads: thread_count(self.options.threads),
            monitor: Some(&monitor),
        };
        let mut field = Buffer::zeroed(self.map.shape.cells())?;
        job.solve(Either::Real(&mut field))?;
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

impl fmt::Debug for CorridorQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = f.debug_struct("CorridorQuery");
        query.field("starts", &self.starts.len()).field("goals", &self.goals.len());
        query.finish_non_exhaustive()
    }
}
