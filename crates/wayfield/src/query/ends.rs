//! The ways to start or end a route whose ends may be blocked.
//!
//! Searches only ever visit open cells. So a blocked end is replaced by its open neighbours, each of
//! which has the cost of the step between the two as its start value.

use crate::base::{Cell, Error, Result, collect, push};
use crate::graph::{Endpoints, Orientation, Seed, Step, Stepper, seed_at};
use crate::solve::{LegEnds, Terminal};
use crate::trace::Route;

/// One way to start or end a route.
pub(super) struct End {
    /// The place's own cell, with its start value.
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
    /// The places' blocked cells, sorted likewise.
    blocked: Vec<Seed>,
    may_be_blocked: bool,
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

    /// The one way to end at an open cell.
    pub fn only(seed: Seed) -> Self {
        Self { all: vec![End::open(seed)], blocked: Vec::new(), may_be_blocked: false }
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
        let least = usable.map(|seed| seed.start).fold(places.shift, f64::min);
        let shifted = |seed: &Seed, from: f64| Seed {
            start: (seed.start + (from - least)).clamp(0.0, f64::MAX),
            ..*seed
        };
        let mut all =
            collect(places.open.iter().map(|seed| End::open(shifted(seed, places.shift))))?;
        let mut blocked = collect(places.blocked.iter().map(|seed| shifted(seed, 0.0)))?;
        for &place in blocked.iter().filter(|_| may_be_blocked) {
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
        let order = |seed: &Seed| (seed.cell, seed.start.to_bits(), seed.source);
        all.sort_unstable_by_key(|end| (order(&end.terminal.seed), end.place.cell));
        if may_be_blocked {
            blocked.sort_unstable_by_key(order);
            blocked.dedup_by_key(|seed| seed.cell);
        }
        Ok(Self { all, blocked, may_be_blocked })
    }

    /// The open cells, for a search that does not count turns.
    pub fn endpoints(&self) -> Result<Endpoints> {
        let open = collect(self.all.iter().map(|end| end.terminal.seed))?;
        let blocked = collect(self.blocked.first().copied())?;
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
    ) -> Result<Option<(Route, LegEnds)>> {
        let (graph, mut best, mut least) = (stepper.graph, None, f64::INFINITY);
        for &start in self.blocked.iter().filter(|_| self.may_be_blocked) {
            for step in std::iter::once(None).chain(graph.steps.iter().map(Some)) {
                let cell = step.map_or(Some(start.cell), |step| graph.neighbour(start.cell, step));
                let Some(goal) = cell.and_then(|cell| seed_at(&goals.blocked, cell)) else {
                    continue;
                };
                let cost = step.map_or(0.0, |step| stepper.cost_with_open_ends(start.cell, step));
                if start.start + cost + goal.start < least {
                    (best, least) =
                        (Some((step, LegEnds { start, goal })), start.start + cost + goal.start);
                }
            }
        }
        let Some((step, ends)) = best else { return Ok(None) };
        let route = match step {
            Some(step) => Route::of_blocked_step(stepper, ends.start.cell, step)?,
            None => Route::along(stepper, ends.start.cell, &[])?,
        };
        Ok(Some((route, ends)))
    }
}

impl End {
    fn open(seed: Seed) -> Self {
        Self { place: seed, terminal: Terminal { seed, heading: None }, step: None }
    }
}
