//! Asking for a plan.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::checks::End;
use super::deadline::{Clock, Deadline, system_clock};
use super::lacam::first_plan;
use super::lns::improve;
use super::move_graph::FAR;
use super::open_cells::OpenCells;
use super::plan::Plan;
use super::problem::Problem;
use super::tables::Tables;
use crate::base::{Cell, Error, Monitor, Result, brief_debug, collect, thread_count};
use crate::grid::Grid;

/// A plan that is yet to be solved.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct PlanQuery<'a> {
    grid: Grid<'a>,
    /// The starts and the goals, unless they did not fit in memory.
    ends: [Result<Vec<Cell>>; 2],
    improve: f64,
    timeout: f64,
    seed: u64,
    threads: usize,
    monitor: Option<Arc<dyn Monitor>>,
    clock: Option<Clock>,
}

impl<'a> Grid<'a> {
    /// Brings each unit from its start to its own goal, without collisions.
    ///
    /// In a tick each unit takes one step or link, or waits. Costs steer the units, but every move
    /// takes one tick. 16 moves, any-angle moves and footprints are refused.
    ///
    /// ```
    /// use wayfield::{Grid, Layer};
    ///
    /// let open = [true, true, true, false, true, false];
    /// let grid = Grid::builder().passable(Layer::new(2, 3, open)).build()?;
    /// let plan = grid.plan([(0, 0), (0, 2)], [(0, 2), (0, 0)]).solve()?.expect("one can give way");
    /// assert!(plan.path(0).chain(plan.path(1)).any(|cell| cell.row == 1));
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn plan(
        &self,
        starts: impl IntoIterator<Item = impl Into<Cell>>,
        goals: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> PlanQuery<'a> {
        let starts = collect(starts.into_iter().map(Into::into));
        PlanQuery {
            grid: self.clone(),
            ends: [starts, collect(goals.into_iter().map(Into::into))],
            improve: 0.0,
            timeout: PlanQuery::DEFAULT_TIMEOUT,
            seed: 0,
            threads: 0,
            monitor: None,
            clock: system_clock(),
        }
    }
}

impl PlanQuery<'_> {
    /// The seconds that the search for a first plan may take, unless [told](Self::timeout) otherwise.
    pub const DEFAULT_TIMEOUT: f64 = 30.0;

    /// Spends up to so many seconds on a better plan, after the first. Without it, the same input
    /// gives the same plan.
    pub fn improve(mut self, seconds: f64) -> Self {
        self.improve = seconds;
        self
    }

    /// Fails with [`Error::TimedOut`] if so many seconds bring neither a plan nor a proof that there
    /// is none. It may be infinite.
    pub fn timeout(mut self, seconds: f64) -> Self {
        self.timeout = seconds;
        self
    }

    /// Chooses how ties fall. Another seed gives another plan.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The most threads to use; 0, the default, is one for each core. The first plan is the same.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Reports the share of the time that is spent to `monitor`, which may cancel.
    pub fn monitor(mut self, monitor: Arc<dyn Monitor>) -> Self {
        self.monitor = Some(monitor);
        self
    }

    /// Reads the time from `seconds`, which counts from any fixed moment. Bare WebAssembly has no
    /// clock of its own, and so needs this.
    pub fn clock(mut self, seconds: fn() -> f64) -> Self {
        self.clock = Some(seconds);
        self
    }

    /// The plan, or `None` if it is proved that the units block each other.
    ///
    /// A start or a goal that is blocked or shared is an error, and so is a goal that its unit could
    /// not reach alone. It keeps 2 or 4 bytes for each unit and open cell.
    pub fn solve(self) -> Result<Option<Plan>> {
        let clock = self.check()?;
        let (grid, monitor, [starts, goals]) = (&self.grid, self.monitor.as_deref(), self.ends);
        let (start_cells, goal_cells) = (starts?, goals?);
        if start_cells.len() != goal_cells.len() {
            let (starts, goals) = (start_cells.len(), goal_cells.len());
            let problem = format!("must be as many as the starts, which are {starts}, not {goals}");
            return Err(Error::bad_rule("goals", problem));
        }
        let (mut starts, mut goals) = (Vec::new(), Vec::new());
        End::Start.add_cells(grid, &start_cells, &mut starts)?;
        End::Goal.add_cells(grid, &goal_cells, &mut goals)?;

        let mut deadline = Deadline::new(clock, self.timeout, monitor);
        let OpenCells { nodes, cells, graph } = OpenCells::new(grid, &mut deadline)?;
        starts.iter_mut().chain(&mut goals).for_each(|at| *at = nodes[*at as usize]);
        drop(nodes);
        let watch = |_| deadline.look().map_or(ControlFlow::Break(()), ControlFlow::Continue);
        let means = (grid.0.graph.tuning, thread_count(self.threads));
        let tables = Tables::new(&graph, [&starts, &goals], means, &watch)
            .map_err(|error| deadline.check_time().err().unwrap_or(error))?;
        if let Some(unit) = tables.fewest_ticks.iter().position(|&ticks| ticks == FAR) {
            let problem = format!("which it cannot reach from {}", start_cells[unit]);
            return Err(End::Goal.error(unit, goal_cells[unit], &problem));
        }

        let distances = tables.view();
        let problem = Problem { graph: &graph, distances, starts: &starts, goals: &goals };
        let found = first_plan(problem, &tables.fewest_ticks, self.seed, &mut deadline)?;
        let Some(mut paths) = found else { return Ok(None) };
        if self.improve > 0.0 {
            let mut deadline = Deadline::new(clock, self.improve, monitor);
            improve(problem, &mut paths, self.seed, &mut deadline)?;
        }
        paths.iter_mut().flatten().for_each(|at| *at = cells[*at as usize]);
        let lower_bound = tables.fewest_ticks.iter().map(|&ticks| u64::from(ticks)).sum();
        Ok(Some(Plan::new(grid.shape(), paths, lower_bound)))
    }

    /// Checks the rules and the options, and gives the clock.
    fn check(&self) -> Result<Clock> {
        self.grid.0.graph.check_for_units()?;
        let Self { improve, timeout, .. } = *self;
        if !(0.0..f64::INFINITY).contains(&improve) {
            let problem = format!("must be a finite number of seconds, 0 or more, not {improve}");
            return Err(Error::bad_rule("improve", problem));
        }
        if timeout.is_nan() || timeout <= 0.0 {
            let problem = format!("must be a number of seconds above 0, not {timeout}");
            return Err(Error::bad_rule("timeout", problem));
        }
        self.clock.ok_or_else(|| Error::bad_rule("clock", "must be given on this target"))
    }
}

brief_debug!(PlanQuery<'_>, |it| grid: it.grid);
