//! The ways to start or end a route whose ends may be blocked.
//!
//! Searches only ever visit open cells. So a blocked end is replaced by its open neighbours, each of
//! which has the cost of the step between the two as its start value.

use super::covering;
use super::turning::Turning;
use crate::base::{Cell, Error, Result, collect, push, sort_by_key};
use crate::graph::{Endpoints, Orientation, Seed, Step, Stepper, seed_at};
use crate::solve::{LegEnds, Terminal};
use crate::trace::Route;

/// One way to start or end a route.
pub(super) struct End {
    /// The route's first or last cell, with its place's start value.
    pub place: Seed,
    /// The open cell that a search starts or ends at.
    pub terminal: Terminal,
    /// If the two differ, the step between them in the direction of travel, and the cell it leaves.
    pub step: Option<(Cell, Step)>,
}

/// The ways to start a route, or to end it.
pub(super) struct Ends {
    /// They are sorted by their open cells, and then by their start values there.
    pub all: Vec<End>,
    /// The places' own blocked cells, sorted, if ends may be blocked.
    pub own_blocked: Vec<Seed>,
    /// The blocked cells where a route may start or end, sorted. Without a footprint they are the same.
    blocked: Vec<Seed>,
    /// The first blocked cell as given, to name if there is no way at all.
    first_blocked: Option<Seed>,
}

impl Ends {
    /// The ways to start, and the ways to end.
    pub fn both(
        stepper: &Stepper,
        starts: &Endpoints,
        goals: &Endpoints,
        may_be_blocked: bool,
    ) -> Result<[Self; 2]> {
        Ok([
            Self::new(stepper, starts, Orientation::Forward, may_be_blocked)?,
            Self::new(stepper, goals, Orientation::Backward, may_be_blocked)?,
        ])
    }

    /// The ways to end at open `cells`, which are sorted.
    pub fn open(cells: &[Seed]) -> Result<Self> {
        let all = collect(cells.iter().copied().map(End::open))?;
        Ok(Self { all, own_blocked: Vec::new(), blocked: Vec::new(), first_blocked: None })
    }

    fn new(
        stepper: &Stepper,
        places: &Endpoints,
        orientation: Orientation,
        may_be_blocked: bool,
    ) -> Result<Self> {
        let graph = stepper.graph;
        // Start values count from the least of all the cells that may be used.
        let usable = places.blocked.iter().filter(|_| may_be_blocked);
        let least = usable.clone().map(|seed| seed.start).fold(places.shift, f64::min);
        let shifted = |seed: &Seed, from: f64| Seed {
            start: (seed.start + (from - least)).clamp(0.0, f64::MAX),
            ..*seed
        };
        let mut all =
            collect(places.open.iter().map(|seed| End::open(shifted(seed, places.shift))))?;
        let own_blocked = each_once(collect(usable.map(|seed| shifted(seed, 0.0)))?);
        let mut blocked = Vec::new();
        for place in each_once(covering::positions(stepper, &own_blocked, orientation)?) {
            if stepper.is_open(place.cell) {
                push(&mut all, End::open(place))?;
                continue;
            }
            push(&mut blocked, place)?;
            for step in graph.steps.iter() {
                let Some(cell) = graph.neighbour(place.cell, step) else { continue };
                let (from, step) = match orientation {
                    Orientation::Forward => (place.cell, step),
                    Orientation::Backward => (cell, step.reversed()),
                };
                let start = place.start + stepper.cost_with_open_ends(from, step);
                if start.is_finite() && stepper.is_open(cell) {
                    let heading = Some(graph.heading(from, step));
                    let terminal = Terminal { seed: Seed { cell, start, ..place }, heading };
                    push(&mut all, End { place, terminal, step: Some((from, step)) })?;
                }
            }
        }
        sort_by_key(&mut all, End::order);
        Ok(Self { all, own_blocked, blocked, first_blocked: places.blocked.first().copied() })
    }

    /// If `place` is blocked, but a route may start or end on it, drops all other ways, and is true.
    pub fn narrow_to(&mut self, place: &Endpoints) -> Result<bool> {
        if !place.open.is_empty() {
            return Ok(false);
        }
        let cells = each_once(collect(place.blocked.iter().copied())?);
        let is_on_it = |seed: &Seed| seed_at(&cells, seed.cell).is_some();
        let meets = self.blocked.iter().any(is_on_it);
        if meets {
            self.all.retain(|end| is_on_it(&end.place));
            self.own_blocked.retain(is_on_it);
            self.blocked.retain(is_on_it);
        }
        Ok(meets)
    }

    /// Lowers each place's start value by a `share` of itself.
    pub fn discount(&mut self, share: f64) {
        for End { place, terminal, .. } in &mut self.all {
            terminal.seed.start -= place.start * share;
            place.start -= place.start * share;
        }
        self.blocked.iter_mut().for_each(|seed| seed.start -= seed.start * share);
        sort_by_key(&mut self.all, End::order);
    }

    /// The open cells, for a search that does not count turns.
    pub fn endpoints(&self) -> Result<Endpoints> {
        let open = collect(self.all.iter().map(|end| end.terminal.seed))?;
        let blocked = collect(self.first_blocked)?;
        let mut endpoints = Endpoints { open, blocked, ..Endpoints::default() };
        endpoints.normalise();
        Ok(endpoints)
    }

    /// The cheapest way to start or end at an open cell where a search did.
    pub fn best_at(&self, cell: Cell) -> Result<&End> {
        let at = self.all.partition_point(|end| end.terminal.seed.cell < cell);
        self.all
            .get(at)
            .filter(|end| end.terminal.seed.cell == cell)
            .ok_or(Error::LayersChanged { cell })
    }

    /// The highest of the places' own start values.
    pub fn highest_value(&self) -> f64 {
        self.all.iter().map(|end| end.place.start).fold(0.0, f64::max)
    }

    /// The best route from a blocked start to a blocked goal that passes no open cell.
    pub fn direct_route(
        &self,
        stepper: &Stepper,
        goals: &Self,
        turning: &Turning,
    ) -> Result<Option<(Route, LegEnds)>> {
        let (graph, mut best, mut least) = (stepper.graph, None, f64::INFINITY);
        for &start in &self.blocked {
            for step in std::iter::once(None).chain(graph.steps.iter().map(Some)) {
                let cell = step.map_or(Some(start.cell), |step| graph.neighbour(start.cell, step));
                let Some(goal) = cell.and_then(|cell| seed_at(&goals.blocked, cell)) else {
                    continue;
                };
                let cost = step.map_or(0.0, |step| stepper.cost_with_open_ends(start.cell, step));
                let cost = cost + turning.cost_around(step.map(|it| graph.heading(start.cell, it)));
                if start.start + cost + goal.start < least {
                    (best, least) =
                        (Some((step, LegEnds { start, goal })), start.start + cost + goal.start);
                }
            }
        }
        let Some((step, ends)) = best else { return Ok(None) };
        let mut route = match step {
            Some(step) => Route::of_blocked_step(stepper, ends.start.cell, step)?,
            None => Route::along(stepper, ends.start.cell, &[])?,
        };
        route.charge_turns(&turning.turns, turning.facings);
        Ok(Some((route, ends)))
    }
}

impl End {
    fn open(seed: Seed) -> Self {
        Self { place: seed, terminal: Terminal { seed, heading: None }, step: None }
    }

    fn order(&self) -> impl Ord + use<> {
        (order(&self.terminal.seed), self.place.cell, self.step.map(|it| it.1.code))
    }
}

fn order(seed: &Seed) -> (Cell, u64, usize) {
    (seed.cell, seed.start.to_bits(), seed.source)
}

/// Sorts `seeds`, and keeps the one with the least start value for each cell.
fn each_once(mut seeds: Vec<Seed>) -> Vec<Seed> {
    sort_by_key(&mut seeds, order);
    seeds.dedup_by_key(|seed| seed.cell);
    seeds
}
