//! Routes that pay for changes of direction, by A* over cells and headings.
//!
//! A route is solved leg by leg. A leg to a place to pass ends with a cost for each of its cells and
//! headings, and the next one starts from all of those.
//!
//! A short search is guided by the straight line. A long one first solves the field to its goals,
//! which leaves only the turns to estimate.

mod estimate;
mod settle;
mod states;
mod sweeps;

use estimate::{Estimate, ForSteps};
use states::{State, States};
pub(crate) use sweeps::{LANES, TurnSweeps};

use super::router::Router;
use super::scratch::{StepRun, TIE};
use crate::base::{Cell, Error, Result, collect, push, reserve, try_collect};
use crate::graph::{Endpoints, Orientation, Seed, Step, Turns};

/// A leg with up to so many arrivals is traced to each at once. One to a large area is searched again
/// when the arrival is known.
const MOST_TRACED: usize = 32;
/// A field settles about so many cells while a search expands one state.
const FIELD_CELLS_PER_STATE: usize = 8;

/// A cell where a route may start or end.
#[derive(Clone, Copy)]
pub(crate) struct Terminal {
    pub seed: Seed,
    /// The heading that the route has before it, or must have after it.
    pub heading: Option<Step>,
}

impl Terminal {
    /// Those of the sorted `terminals` that lie at `cell`, with their numbers.
    fn at(terminals: &[Self], cell: Cell) -> impl Iterator<Item = (usize, &Self)> {
        let first = terminals.partition_point(|it| it.seed.cell < cell);
        (first..).zip(&terminals[first..]).take_while(move |it| it.1.seed.cell == cell)
    }
}

/// A search for a route with turns. Its terminals are sorted by cell.
pub(crate) struct TurnSearch<'t> {
    pub starts: &'t [Terminal],
    pub via: &'t [Endpoints],
    pub goals: &'t [Terminal],
    pub turns: &'t Turns,
}

/// The runs of a leg, and the number of its start.
type Trail = (Vec<StepRun>, usize);

/// A leg to a place to pass.
#[derive(Default)]
struct Leg {
    arrivals: Vec<Terminal>,
    /// One for each arrival, or none.
    trails: Vec<Trail>,
}

impl TurnSearch<'_> {
    /// Finds the best route, leaves its runs in the router's scratch space, and returns the numbers
    /// of its start and its goal.
    pub fn solve(&self, router: &mut Router) -> Result<Option<(usize, usize)>> {
        let limit = router.limit;
        let found = self.solve_legs(router);
        router.limit = limit;
        found
    }

    fn solve_legs(&self, router: &mut Router) -> Result<Option<(usize, usize)>> {
        let mut legs = Vec::<Leg>::new();
        for Endpoints { open, .. } in self.via {
            let starts = legs.last().map_or(self.starts, |leg| &leg.arrivals);
            let mut leg = self.leg_to_pass(router, starts, open)?;
            let Some(least) = leg.arrivals.iter().map(|it| it.seed.start).reduce(f64::min) else {
                return Ok(None);
            };
            // The queue sorts costs more quickly where they count from 0.
            leg.arrivals.iter_mut().for_each(|it| it.seed.start -= least);
            router.limit -= least;
            push(&mut legs, leg)?;
        }
        let starts = legs.last().map_or(self.starts, |leg| &leg.arrivals);
        let Some(((mut runs, mut start), goal)) = self.leg_to(router, starts, self.goals, true)?
        else {
            return Ok(None);
        };
        router.limit = f64::INFINITY;
        runs.reverse();
        while let Some(Leg { arrivals, mut trails }) = legs.pop() {
            let trail = if trails.is_empty() {
                let Terminal { seed, heading } = arrivals[start];
                let goal = Terminal { seed: Seed { start: 0.0, ..seed }, heading };
                let starts = legs.last().map_or(self.starts, |leg| &leg.arrivals);
                let found = self.leg_to(router, starts, &[goal], false)?;
                found.ok_or(Error::LayersChanged { cell: seed.cell })?.0
            } else {
                trails.swap_remove(start)
            };
            reserve(&mut runs, trail.0.len())?;
            runs.extend(trail.0.into_iter().rev());
            start = trail.1;
        }
        runs.reverse();
        router.scratch.runs = runs;
        Ok(Some((start, goal)))
    }

    /// The best leg to any of `goals`, with that one's number. Unless it `may_turn` there, it arrives
    /// with the goal's own heading.
    fn leg_to(
        &self,
        router: &mut Router,
        starts: &[Terminal],
        goals: &[Terminal],
        may_turn: bool,
    ) -> Result<Option<(Trail, usize)>> {
        let (mut found, limit) = (None, router.limit);
        self.guided(router, starts, &seeds(goals)?, &mut |states, budget| {
            let (mut best, mut least) = (None::<(State, usize)>, f64::INFINITY);
            let is_whole = states.search(limit, budget, &mut |states, state, so_far, level| {
                let heading = states.heading(state.slot);
                for (at, goal) in Terminal::at(goals, state.cell) {
                    let total =
                        so_far + goal.seed.start + self.turns.between(heading, goal.heading);
                    if total < least && (may_turn || heading.is_none() || heading == goal.heading) {
                        (best, least) = (Some((state, at)), total);
                    }
                }
                least <= level * TIE
            })?;
            if let Some((state, goal)) = best.filter(|_| is_whole) {
                found = Some((states.trace(state, starts)?, goal));
            }
            Ok(is_whole)
        })?;
        Ok(found)
    }

    /// All the ways of arriving at the cells of `place` that a route may have use for.
    fn leg_to_pass(&self, router: &mut Router, starts: &[Terminal], place: &[Seed]) -> Result<Leg> {
        let cells = match place {
            [_] => vec![place],
            _ => router.within_reach(&seeds(starts)?, &mut place.chunks(1))?,
        };
        let (mut leg, limit) = (Leg::default(), router.limit);
        self.guided(router, starts, place, &mut |states, budget| {
            if !states.settle((limit, budget), &cells, |states, cell| states.last_of_use(cell))? {
                return Ok(false);
            }
            for &seed in place {
                for (state, start) in states.arrivals(seed.cell) {
                    let (seed, heading) = (Seed { start, ..seed }, states.heading(state.slot));
                    push(&mut leg.arrivals, Terminal { seed, heading })?;
                }
            }
            if leg.arrivals.len() <= MOST_TRACED {
                let trail = |arrival| states.trace(states.state_of(arrival), starts);
                leg.trails = try_collect(leg.arrivals.iter().map(trail))?;
            }
            Ok(true)
        })?;
        Ok(leg)
    }

    /// Gives `search` states that are guided to `goals` by the straight line, and a budget. If it is
    /// false, having spent that, it gets states that are guided by a field. It is not called if the
    /// goals are plainly out of reach.
    fn guided(
        &self,
        router: &mut Router,
        starts: &[Terminal],
        goals: &[Seed],
        search: &mut dyn FnMut(&mut States, usize) -> Result<bool>,
    ) -> Result<()> {
        let (graph, from) = (router.stepper.graph, seeds(starts)?);
        if from.is_empty() || goals.is_empty() || router.are_known_apart(&from, goals)? {
            return Ok(());
        }
        let mut run = |router: &mut Router, steps: ForSteps, budget| {
            let estimate = Estimate::new(graph, self.turns, steps, goals);
            let states =
                &mut States::new(router, (self.turns, Orientation::Forward), estimate, starts)?;
            let (is_whole, expanded) = (search(states, budget)?, states.expanded);
            router.scratch.turn_work = router.scratch.turn_work.wrapping_add(expanded);
            router.count_work(expanded).map(|()| is_whole)
        };
        let line = router.heuristic_to(goals, Orientation::Forward);
        let span = line.steps_from(from[0].cell) as f64;
        // On open ground a search follows each heading from the start, and a few lines after a turn.
        let trial = 512.0 + span * (self.turns.count() as f64 + span / 64.0);
        if run(router, ForSteps::Line(&line), (trial * graph.tuning.budget_scale) as usize)? {
            return Ok(());
        }
        router.settle_all(Orientation::Backward, goals, from.iter())?;
        let area = ((2.0 * span * span) as usize).min(graph.shape.cells());
        router.scratch.turn_work =
            router.scratch.turn_work.wrapping_add(area / FIELD_CELLS_PER_STATE);
        // Distances up to that of the furthest start are final.
        let distances = from.iter().map(|start| router.distance(start.cell));
        let settled = distances.filter(|it| it.is_finite()).reduce(f64::max);
        if let Some(settled) = settled
            && let Some(field) = router.scratch.field.take()
        {
            run(router, ForSteps::Field(&field.distances, settled), usize::MAX)?;
            router.scratch.field = Some(field);
        }
        Ok(())
    }
}

/// The seeds of those terminals that no forbidden turn rules out.
fn seeds(terminals: &[Terminal]) -> Result<Vec<Seed>> {
    collect(terminals.iter().map(|it| it.seed).filter(|seed| seed.start.is_finite()))
}
