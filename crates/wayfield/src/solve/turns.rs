//! Routes that pay for each change of direction, by A* over cells and headings.
//!
//! A cell has a state for each heading that it can be entered with, and one *free* state, which has
//! paid for a turn. A state with a heading only goes straight on, and the free one takes every step.
//! So a cell costs twice its steps to expand, and not their square. A start is free, and so is the
//! end of a link. Each place to pass begins a new *stage*, with states of its own.
//!
//! A short search is guided by the straight line. A long one first solves the field to its goals,
//! which leaves only the turns to estimate.

use super::router::{Router, SearchResult};
use super::scratch::{BucketQueue, NodePool, Scratch, StepRun, TIE};
use crate::base::{Cell, Error, Monitor, REPORT_EVERY, Result, Shape, collect, push, report};
use crate::graph::{Endpoints, Orientation, Seed, Step, Stepper};

/// A state is opened again only for a gain of more units in the last place than this.
const ROUNDING: u64 = 16;

/// A cell where a route may start or end.
#[derive(Clone, Copy)]
pub(crate) struct Terminal {
    pub seed: Seed,
    /// The heading of the step that the route has taken before it, or must take after it.
    pub heading: Option<Step>,
}

/// A search for a route with turns. Its terminals are sorted by cell.
pub(crate) struct TurnSearch<'t> {
    pub starts: &'t [Terminal],
    pub via: &'t [Endpoints],
    pub goals: &'t [Terminal],
    pub turn_cost: f64,
}

#[derive(Clone, Copy)]
struct State {
    stage: usize,
    cell: Cell,
    /// The heading's number among the grid's steps, or their count for the free state.
    slot: u8,
}

/// How a state was reached, in the top three bits of its node's code. The others hold the slot of
/// the state before it.
mod came {
    /// The node's link is the number of the start.
    pub const AS_START: u8 = 0 << 5;
    pub const BY_STEP: u8 = 1 << 5;
    pub const BY_TURN: u8 = 2 << 5;
    /// The node's link is the number of the link among those that arrive at its cell.
    pub const BY_LINK: u8 = 3 << 5;
    pub const BY_PASSING: u8 = 4 << 5;
    pub const SLOT: u8 = 31;
}

impl TurnSearch<'_> {
    /// Finds the best route, leaves its runs in the router's scratch space, and returns the numbers
    /// of its start and its goal.
    pub fn solve(&self, router: &mut Router) -> Result<Option<(usize, usize)>> {
        let seeds = |terminals: &[Terminal]| collect(terminals.iter().map(|it| it.seed));
        let (graph, starts, goals) =
            (router.stepper.graph, seeds(self.starts)?, seeds(self.goals)?);
        if starts.is_empty() || goals.is_empty() || router.are_known_apart(&starts, &goals)? {
            return Ok(None);
        }
        // For each stage, the estimate to its end, and the least cost from there on.
        let mut guides = vec![(router.heuristic_to(&goals, Orientation::Forward), 0.0)];
        for Endpoints { open, .. } in self.via.iter().rev() {
            let (next, rest) = &guides[guides.len() - 1];
            let least = open.iter().map(|seed| next.at(seed.cell) + rest).fold(f64::MAX, f64::min);
            push(&mut guides, (router.heuristic_to(open, Orientation::Forward), least))?;
        }
        guides.reverse();
        let span = guides[0].0.steps_from(starts[0].cell) as f64;
        let trial = (512.0 + span * span / 64.0) * graph.tuning.budget_scale;
        let budget = if self.via.is_empty() { trial as usize } else { usize::MAX };
        let by_line = |stage: usize, cell| guides[stage].0.at(cell) + guides[stage].1;
        let mut result = self.run(router, by_line, budget)?;

        if matches!(result, SearchResult::GaveUp) {
            router.settle_all(Orientation::Backward, &goals, starts.iter())?;
            let distances = starts.iter().map(|start| router.distance(start.cell));
            // Distances up to that of the furthest start are final.
            let settled = distances.filter(|it| it.is_finite()).reduce(f64::max);
            let Some((settled, field)) = settled.zip(router.scratch.field.take()) else {
                return Ok(None);
            };
            let distances = &*field.distances;
            let by_field = |_, cell| distances[graph.shape.index(cell)].min(settled);
            result = self.run(router, by_field, usize::MAX)?;
            router.scratch.field = Some(field);
        }
        Ok(result.found())
    }

    fn run(
        &self,
        router: &mut Router,
        estimate: impl Fn(usize, Cell) -> f64,
        budget: usize,
    ) -> Result<SearchResult<(usize, usize)>> {
        // WebAssembly has room for only one copy of the search.
        #[cfg(target_family = "wasm")]
        let estimate: &dyn Fn(usize, Cell) -> f64 = &estimate;
        let (stepper, Shape { rows, cols }) = (router.stepper, router.stepper.graph.shape);
        let Scratch { nodes, queue, runs, .. } = &mut *router.scratch;
        let (mut headings, mut free) = ([Step::LINK; 16], 0);
        for step in stepper.graph.steps.iter() {
            (headings[usize::from(free)], free) = (step, free + 1);
        }
        let states = Shape::new(rows * (self.via.len() + 1), cols * (usize::from(free) + 1));
        if u32::try_from(states.rows.max(states.cols)).is_err() {
            return Err(Error::no_memory_for::<u128>(states.cells()));
        }
        nodes.reset(states)?;
        queue.clear_for_floats();
        let mut states = States { search: self, stepper, nodes, queue, estimate, headings, free };
        for (number, start) in self.starts.iter().enumerate() {
            let slot = start.heading.map_or(free, |heading| states.slot(heading));
            let state = State { stage: 0, cell: start.seed.cell, slot };
            states.reach(state, start.seed.start, (came::AS_START, number))?;
        }
        Ok(match states.search(budget, router.limit, router.monitor)? {
            SearchResult::Found((last, goal)) => {
                SearchResult::Found((states.trace(last, runs)?, goal))
            }
            SearchResult::NotConnected => SearchResult::NotConnected,
            SearchResult::GaveUp => SearchResult::GaveUp,
        })
    }
}

/// The states of one search.
struct States<'s, E> {
    search: &'s TurnSearch<'s>,
    stepper: &'s Stepper<'s>,
    nodes: &'s mut NodePool,
    queue: &'s mut BucketQueue,
    estimate: E,
    /// By slot.
    headings: [Step; 16],
    /// The slot of the free state.
    free: u8,
}

impl<E: Fn(usize, Cell) -> f64> States<'_, E> {
    /// Expands up to `budget` states, and returns the best last one with the number of its goal.
    fn search(
        &mut self,
        budget: usize,
        limit: f64,
        monitor: Option<&dyn Monitor>,
    ) -> Result<SearchResult<(State, usize)>> {
        let TurnSearch { via, goals, turn_cost, .. } = *self.search;
        let (mut best, mut least, mut expanded) = (SearchResult::NotConnected, f64::INFINITY, 0);
        while let Some(key) = self.queue.pop()? {
            let (level, node) = (f64::from_bits(self.queue.level()), self.nodes.at(key)?);
            if least <= level * TIE || level > limit {
                break;
            }
            if std::mem::replace(&mut node.is_closed, true) {
                continue;
            }
            let (so_far, state) = (f64::from_bits(node.cost), self.state(key));
            if let Some(Endpoints { open, .. }) = via.get(state.stage) {
                if open.binary_search_by_key(&state.cell, |seed| seed.cell).is_ok() {
                    let passed = State { stage: state.stage + 1, ..state };
                    self.reach(passed, so_far, (came::BY_PASSING | state.slot, 0))?;
                }
            } else {
                let first = goals.partition_point(|goal| goal.seed.cell < state.cell);
                for (at, goal) in
                    (first..).zip(&goals[first..]).take_while(|it| it.1.seed.cell == state.cell)
                {
                    let turns = goal
                        .heading
                        .is_some_and(|it| ![self.slot(it), self.free].contains(&state.slot));
                    let total = so_far + goal.seed.start + if turns { turn_cost } else { 0.0 };
                    if total < least {
                        (best, least) = (SearchResult::Found((state, at)), total);
                    }
                }
            }
            self.expand(state, so_far)?;
            expanded += 1;
            if expanded > budget {
                return Ok(SearchResult::GaveUp);
            }
            if expanded.is_multiple_of(REPORT_EVERY) {
                report(monitor, 0.0)?;
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn expand(&mut self, state: State, so_far: f64) -> Result<()> {
        let (stepper, graph, cell) = (self.stepper, self.stepper.graph, state.cell);
        let by_step = (came::BY_STEP | state.slot, 0);
        if state.slot == self.free {
            let mut outcome = Ok(());
            let may_fall =
                |it: &Self, cell| it.cost_when_free(State { cell, ..state }) > so_far.to_bits();
            stepper.expand(cell, Orientation::Forward, self, may_fall, |it, step, next, cost| {
                let next = State { cell: next, slot: it.slot(graph.heading(cell, step)), ..state };
                if let Err(error) = it.reach(next, so_far + cost, by_step) {
                    outcome = Err(error);
                }
            });
            outcome?;
        } else {
            let step = graph.step_toward(cell, self.headings[usize::from(state.slot)]);
            if let Some(next) = graph.neighbour(cell, step) {
                self.reach(
                    State { cell: next, ..state },
                    so_far + stepper.cost(cell, step),
                    by_step,
                )?;
            }
        }
        for link in graph.links.at(cell, Orientation::Forward) {
            let number = graph.links.position(link.to, cell, Orientation::Backward).unwrap_or(0);
            let landed = State { cell: link.to, slot: self.free, ..state };
            self.reach(landed, so_far + link.cost, (came::BY_LINK | state.slot, number))?;
        }
        Ok(())
    }

    /// Queues `state` at `cost`, and the free state of its cell at a turn more, where that is cheaper
    /// than before. A state that costs no less than the free one has nothing to offer.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn reach(&mut self, state: State, cost: f64, came: (u8, usize)) -> Result<()> {
        let when_free = self.cost_when_free(state);
        if cost == f64::INFINITY || cost.to_bits() + ROUNDING >= when_free {
            return Ok(());
        }
        let estimate = (self.estimate)(state.stage, state.cell);
        let (free, turned) = (self.free, cost + self.search.turn_cost);
        let mut lower = |slot, cost: f64, (code, link): (u8, usize)| {
            let key = self.key(State { slot, ..state });
            let node = self.nodes.at(key)?;
            if cost.to_bits() + ROUNDING >= node.cost {
                return Ok(());
            }
            (node.cost, node.code, node.link) = (cost.to_bits(), code, link as u32);
            node.is_closed = false;
            self.queue.push_float(cost + estimate, key)
        };
        lower(state.slot, cost, came)?;
        lower(free, turned, (came::BY_TURN | state.slot, 0))
    }

    /// Lists the `runs` that led to `state`, and returns the number of their start.
    fn trace(&mut self, mut state: State, runs: &mut Vec<StepRun>) -> Result<usize> {
        let graph = self.stepper.graph;
        let mut run = StepRun::at(state.cell);
        runs.clear();
        let start = loop {
            let (node, cell) = (*self.nodes.at(self.key(state))?, state.cell);
            let (way, slot) = (node.code & !came::SLOT, node.code & came::SLOT);
            match way {
                came::AS_START => break node.link as usize,
                came::BY_STEP => {
                    let back =
                        graph.step_toward(cell, self.headings[usize::from(state.slot)].reversed());
                    state.cell =
                        graph.neighbour(cell, back).ok_or(Error::LayersChanged { cell })?;
                    run.take(back, state.cell)?;
                }
                came::BY_LINK => {
                    state.cell = graph.links.at(cell, Orientation::Backward)[node.link as usize].to;
                }
                came::BY_PASSING => state.stage -= 1,
                _ => {}
            }
            if matches!(way, came::BY_LINK | came::BY_PASSING) {
                push(runs, std::mem::replace(&mut run, StepRun::at(state.cell)))?;
            }
            state.slot = slot;
        };
        push(runs, run)?;
        StepRun::reverse_all(runs);
        Ok(start)
    }

    #[inline(always)]
    fn cost_when_free(&self, state: State) -> u64 {
        self.nodes.cost(self.key(State { slot: self.free, ..state }))
    }

    #[inline(always)]
    fn slot(&self, heading: Step) -> u8 {
        (self.stepper.graph.steps.0 & ((1 << heading.code) - 1)).count_ones() as u8
    }

    /// Where a state's node is: stages lie one below another, and a cell's slots side by side.
    #[inline(always)]
    fn key(&self, State { stage, cell, slot }: State) -> Cell {
        let (rows, slots) = (self.stepper.graph.shape.rows, usize::from(self.free) + 1);
        Cell::new(stage * rows + cell.row, cell.col * slots + usize::from(slot))
    }

    #[inline(always)]
    fn state(&self, key: Cell) -> State {
        let (rows, slots) = (self.stepper.graph.shape.rows as u32, u32::from(self.free) + 1);
        let (row, col) = (key.row as u32, key.col as u32);
        let cell = Cell::new((row % rows) as usize, (col / slots) as usize);
        State { stage: (row / rows) as usize, cell, slot: (col % slots) as u8 }
    }
}
