//! One leg of a route: picking the search, and the scratch space that searches share.
//!
//! Jump point search runs where the grid is a [`Lattice`]. Elsewhere A* starts, and gives way to
//! the tile engine once that promises to be faster. The choice rests on the grid and the query
//! alone, never on time or on what is cached, so a query always gets the same route.

mod astar;
mod canvas;
mod estimate;
mod fan;
mod handover;
mod nodes;
mod queue;
mod straighten;
mod tiles;

pub(super) use estimate::Ruler;
pub(super) use nodes::Nodes;
pub(super) use queue::Queue;
pub(super) use straighten::Line;

use super::jump::{self, Lattice};
use super::regions::Regions;
use super::stop::seed_at;
use crate::grid::Stepper;
use crate::monitor::report;
use crate::rules::Step;
use crate::search::Seed;
use crate::{Cell, Error, Monitor, Result, Route};

/// Work between two calls to the monitor, in nodes or steps: a few milliseconds.
pub(super) const REPORT_EVERY: usize = 1 << 15;
/// Start values this many times a leg's cost may have rounded some of it away.
const SWAMPING: f64 = 100.0;

/// The start and the goal that a leg joins.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub start: Seed,
    pub goal: Seed,
}

/// How a search ended.
pub(super) enum Ending<T> {
    Found(T),
    NotConnected,
    GaveUp,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// The direction codes of the last leg that was found.
    pub steps: Vec<u8>,
    pub nodes: Nodes,
    pub queue: Queue,
    /// The last field of the tile engine.
    field: Option<canvas::Canvas>,
    cells: Vec<Cell>,
    labels: Vec<u32>,
    since_report: usize,
}

impl Scratch {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let field = self.field.as_ref().map_or(0, |field| size_of_val(&*field.distances));
        let lists = self.steps.capacity() + self.cells.capacity() * size_of::<Cell>();
        field + lists + self.nodes.bytes() + self.queue.bytes()
    }
}

/// A grid and all that it takes to search it.
pub(super) struct Finder<'f> {
    pub grid: &'f Stepper<'f>,
    pub scratch: &'f mut Scratch,
    /// At least 1.
    pub threads: usize,
    pub monitor: Option<&'f dyn Monitor>,
}

impl Finder<'_> {
    /// Whether one field from so many `cells` beats a search for each of so many `legs`.
    pub fn prefers_field(grid: &Stepper, cells: usize, legs: usize) -> Result<bool> {
        let lattice = if cells == 1 && legs > 2 { grid.map.routing.lattice(grid)? } else { None };
        Ok(legs > lattice.map_or(2, |lattice| lattice.legs_per_field))
    }

    /// Finds the best leg from any of `starts` to any of `goals`, and keeps its [steps](Self::steps).
    /// Both are sorted, and the least start value of each is 0.
    pub fn leg(&mut self, starts: &[Seed], goals: &[Seed]) -> Result<Option<Link>> {
        if starts.is_empty() || goals.is_empty() || self.are_known_apart(starts, goals)? {
            return Ok(None);
        }
        let is_even = |seeds: &[Seed]| seeds.iter().all(|seed| seed.start == 0.0);
        let (fewer, more) = (starts.len().min(goals.len()), starts.len().max(goals.len()));
        let suits_jumps =
            fewer == 1 && more <= jump::MOST_STARTS && is_even(starts) && is_even(goals);
        let found =
            if suits_jumps && let Some(lattice) = self.grid.map.routing.lattice(self.grid)? {
                self.jump(lattice, starts, goals)?
            } else {
                match astar::search(self, starts, goals)? {
                    Ending::Found(link) => {
                        self.tidy(link.start.cell)?;
                        Some(self.sharpen(link)?)
                    }
                    Ending::NotConnected => return Ok(None),
                    Ending::GaveUp => self.tiles(starts, goals)?,
                }
            };
        self.note(self.steps().len())?;
        Ok(found)
    }

    /// The direction codes of the last leg.
    pub fn steps(&self) -> &[u8] {
        &self.scratch.steps
    }

    /// The route that those take from `start`.
    pub fn route(&self, start: Cell) -> Result<Route> {
        let route = match Lattice::suits(self.grid.map) {
            true => Route::on_lattice(self.grid.map, start, self.steps())?,
            false => Route::along(self.grid, start, self.steps().iter().map(|&it| Step::of(it)))?,
        };
        let is_lost = |&(_, cost): &(_, &f64)| cost.is_infinite();
        let costs = route.cells().iter().zip(route.costs());
        match route.cost().is_infinite().then(|| costs.clone().find(is_lost)).flatten() {
            None => Ok(route),
            Some((&cell, _)) if self.grid.map.traits.costs.most > 1e200 => {
                let (output, advice) = ("a 64-bit float", "scale the costs down");
                Err(Error::Overflow { cell, output, advice })
            }
            Some((&cell, _)) => Err(Error::LayersChanged { cell }),
        }
    }

    /// Counts work that is too small to report by itself.
    pub fn note(&mut self, work: usize) -> Result<()> {
        self.scratch.since_report += work + 1;
        if self.scratch.since_report < REPORT_EVERY {
            return Ok(());
        }
        self.scratch.since_report = 0;
        report(self.monitor, 0.0)
    }

    /// A search that takes long, or fails, is the first need of regions.
    fn jump(&mut self, lattice: &Lattice, starts: &[Seed], goals: &[Seed]) -> Result<Option<Link>> {
        let map = self.grid.map;
        // Steps are two-way here, so the search may run from whichever side has several cells.
        let is_reversed = goals.len() > 1;
        let (many, one) = if is_reversed { (goals, starts[0]) } else { (starts, goals[0]) };
        let mut budget = match map.routing.known_regions() {
            Some(_) => usize::MAX,
            None => 256 + map.shape.cells() / 256,
        };
        let first = loop {
            match jump::search(lattice, self, many, one.cell, budget)? {
                Ending::Found(cell) => {
                    break seed_at(many, cell).ok_or(Error::LayersChanged { cell })?;
                }
                ending => {
                    map.routing.regions(self.grid, self.monitor)?;
                    if matches!(ending, Ending::NotConnected)
                        || self.are_known_apart(starts, goals)?
                    {
                        return Ok(None);
                    }
                    budget = usize::MAX;
                }
            }
        };
        let link = if is_reversed {
            reverse(&mut self.scratch.steps);
            Link { start: one, goal: first }
        } else {
            Link { start: first, goal: one }
        };
        let fits = |cell, _: &[u8], line| lattice.is_clear(cell, line);
        straighten::straighten(map, link.start.cell, &mut self.scratch.steps, fits);
        Ok(Some(link))
    }

    /// Finds a leg again without its start values, if those dwarf its cost.
    fn sharpen(&mut self, link: Link) -> Result<Link> {
        let values = link.start.start + link.goal.start;
        if values > 0.0 && values > SWAMPING * self.route(link.start.cell)?.cost() {
            // The field stays as it is, for whoever reads more legs from it.
            let field = self.scratch.field.take();
            let [start, goal] = [link.start, link.goal].map(|seed| [Seed { start: 0.0, ..seed }]);
            let found = self.leg(&start, &goal)?;
            found.ok_or(Error::LayersChanged { cell: link.goal.cell })?;
            self.scratch.field = field;
        }
        Ok(link)
    }

    fn are_known_apart(&mut self, starts: &[Seed], goals: &[Seed]) -> Result<bool> {
        let Some(regions) = self.grid.map.routing.known_regions() else { return Ok(false) };
        regions.labels_of(starts, &mut self.scratch.labels)?;
        Ok(!goals.iter().any(|goal| regions.is_among(goal.cell, &self.scratch.labels)))
    }

    /// Labels the regions ahead of a long search, if that is quick and may tell something.
    fn label_if_quick(&self) -> Result<()> {
        let map = self.grid.map;
        if map.traits.has_blocked && !Regions::follow_heights(map) {
            map.routing.regions(self.grid, self.monitor)?;
        }
        Ok(())
    }
}

/// Turns steps into those of the way back.
fn reverse(steps: &mut [u8]) {
    steps.reverse();
    steps.iter_mut().for_each(|code| *code = Step::of(*code).reversed().code);
}
