//! Finding routes: by A*, and by a field once A* has taken about as long as that would.

use super::options::{Options, setters};
use super::route::VolumeRoute;
use super::volume::Volume;
use crate::base::{Buffer, Error, Monitor, Result, brief_debug, collect, thread_count};
use crate::graph::Orientation;
use crate::kernel::{Either, Precision};
use crate::volume::graph::{Graph, Position, Stepper, VolumeSource};
use crate::volume::search::{Descent, FieldSearch, Outcome, Searcher, Seed, check_steps_fit};

/// A field solves this many cells while A* takes one: where all cost the same, and elsewhere.
const FIELD_CELLS_PER_NODE: [f64; 2] = [16.0, 128.0];
/// What A* may always take, as a field's set-up costs as much.
const LEAST_NODES: f64 = 1024.0;
/// A volume keeps no searcher that has grown larger than this.
const MOST_IDLE_BYTES: usize = 64 << 20;

/// A route that is yet to be found.
#[derive(Clone)]
#[must_use]
pub struct VolumeRouteQuery<'v> {
    volume: &'v Volume<'v>,
    ends: [VolumeSource; 2],
    options: Options,
}

impl Volume<'_> {
    /// A cheapest route from `start` to `goal`. An area is left or entered at its best cell.
    pub fn route(
        &self,
        start: impl Into<VolumeSource>,
        goal: impl Into<VolumeSource>,
    ) -> VolumeRouteQuery<'_> {
        VolumeRouteQuery {
            volume: self,
            ends: [start.into(), goal.into()],
            options: Options::default(),
        }
    }
}

impl VolumeRouteQuery<'_> {
    setters!();

    /// The route, unless an end is blocked or none within the limit joins them.
    pub fn solve(self) -> Result<Option<VolumeRoute>> {
        let Self { volume, ends: [start, goal], options } = self;
        let mut router = Router::new(
            volume,
            &options,
            thread_count(options.threads),
            options.monitor.as_deref(),
        )?;
        router.route(&open_cells(&volume.graph, &start)?, open_cells(&volume.graph, &goal)?)
    }
}

brief_debug!(VolumeRouteQuery<'_>, |it| ends: it.ends);

/// The open cells of one end of a route.
pub(super) fn open_cells(graph: &Graph, place: &VolumeSource) -> Result<Vec<Position>> {
    match place.start {
        0.0 => place.open_cells(graph),
        _ => Err(Error::bad_rule("start", "is only for the sources of a field in a volume")),
    }
}

/// One thread's means of finding routes.
pub(super) struct Router<'r> {
    volume: &'r Volume<'r>,
    limit: f64,
    threads: usize,
    monitor: Option<&'r dyn Monitor>,
    /// Borrowed from the volume, until this is dropped.
    searcher: Option<Searcher>,
    field: Option<Buffer<f64>>,
}

impl<'r> Router<'r> {
    pub fn new(
        volume: &'r Volume<'r>,
        options: &Options,
        threads: usize,
        monitor: Option<&'r dyn Monitor>,
    ) -> Result<Self> {
        check_steps_fit::<f64>(&volume.graph)?;
        let (limit, searcher) = (options.limit()?, volume.idle_searchers.lock().pop());
        Ok(Self { volume, limit, threads, monitor, searcher, field: None })
    }

    pub fn route(
        &mut self,
        starts: &[Position],
        goals: Vec<Position>,
    ) -> Result<Option<VolumeRoute>> {
        let graph = &*self.volume.graph;
        match self.search([starts, &goals], &mut self.budget())? {
            Outcome::Found(path) => VolumeRoute::new(graph, path).map(Some),
            Outcome::NoRoute => Ok(None),
            Outcome::GaveUp => {
                let (goals, monitor) = ([goals], self.monitor);
                let (seeds, field) = self.solve_field(starts, &goals)?;
                let Some((goal, _)) = best_of(graph, field, &goals[0]) else { return Ok(None) };
                let stepper = Stepper::new(graph, Orientation::Forward, Precision::Double);
                let path =
                    Descent::new(stepper, Either::Real(field), &seeds, monitor).path(goal)?;
                VolumeRoute::new(graph, path.reversed(&graph.lattice)).map(Some)
            }
        }
    }

    /// Sets `costs` to that from `starts` to each target, or infinity.
    pub fn costs(
        &mut self,
        starts: &[Position],
        targets: &[Vec<Position>],
        costs: &mut [f64],
    ) -> Result<()> {
        let (graph, mut budget) = (&*self.volume.graph, self.budget());
        for (at, goals) in targets.iter().enumerate() {
            costs[at] = match self.search([starts, goals], &mut budget)? {
                Outcome::Found(path) => VolumeRoute::new(graph, path)?.cost(),
                Outcome::NoRoute => f64::INFINITY,
                Outcome::GaveUp => {
                    let (_, field) = self.solve_field(starts, &targets[at..])?;
                    for (cost, goals) in costs.iter_mut().zip(targets).skip(at) {
                        *cost =
                            best_of(graph, field, goals).map_or(f64::INFINITY, |(_, cost)| cost);
                    }
                    break;
                }
            };
        }
        Ok(())
    }

    /// How many cells A* may take before a field is solved instead.
    fn budget(&self) -> usize {
        let graph = &self.volume.graph;
        let cells = graph.lattice.cells() as f64;
        // Only a field tells a sum that is too large from a goal that is out of reach.
        if 2.0 * graph.dearest_term() * cells >= f64::MAX {
            return 0;
        }
        let nodes = LEAST_NODES + cells / FIELD_CELLS_PER_NODE[usize::from(!graph.is_uniform())];
        (nodes * graph.tuning.budget_scale) as usize
    }

    fn search(&mut self, ends: [&[Position]; 2], budget: &mut usize) -> Result<Outcome> {
        if ends.iter().any(|cells| cells.is_empty()) {
            return Ok(Outcome::NoRoute);
        }
        let Some(left) = budget.checked_sub(ends[0].len() + ends[1].len()) else {
            return Ok(Outcome::GaveUp);
        };
        *budget = left;
        let searcher = self.searcher.get_or_insert_default();
        searcher.search(&self.volume.graph, ends, (self.limit, budget), self.monitor)
    }

    fn solve_field(
        &mut self,
        starts: &[Position],
        goals: &[Vec<Position>],
    ) -> Result<(Vec<Seed>, &[f64])> {
        self.searcher.take_if(|searcher| searcher.bytes() > MOST_IDLE_BYTES);
        let graph = &*self.volume.graph;
        let mut seeds =
            collect(starts.iter().map(|&position| Seed { position, start: 0.0, source: 0 }))?;
        seeds.sort_unstable_by_key(|seed| seed.position);
        let field = self.field.take().map_or_else(|| Buffer::zeroed(graph.lattice.cells()), Ok)?;
        let (limit, threads, monitor) = (self.limit, self.threads, self.monitor);
        let field = self.field.insert(field);
        let search = FieldSearch {
            graph,
            orientation: Orientation::Forward,
            seeds: &seeds,
            limit,
            goals,
            threads,
            monitor,
        };
        search.solve(Either::Real(field))?;
        Ok((seeds, field))
    }
}

impl Drop for Router<'_> {
    fn drop(&mut self) {
        let searcher = self.searcher.take().filter(|searcher| searcher.bytes() <= MOST_IDLE_BYTES);
        self.volume.idle_searchers.lock().extend(searcher);
    }
}

/// The reached cell of `goals` with the least distance, and that distance.
fn best_of(graph: &Graph, field: &[f64], goals: &[Position]) -> Option<(Position, f64)> {
    let reached = goals.iter().map(|&goal| (goal, field[graph.lattice.index(goal)]));
    reached.filter(|(_, distance)| distance.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
}
