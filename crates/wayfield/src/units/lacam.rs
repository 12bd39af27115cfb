//! The first plan, by a lazy search over joint states (LaCAM; Okumura, 2023).
//!
//! It goes depth first, and PIBT proposes each next state. Whenever it comes back to a state, it
//! forces other moves on the first few units there, and then on more of them. So it tries every
//! joint move in the end, and can prove that there is no plan.

use super::checks::sort_units;
use super::deadline::Deadline;
use super::guide::{NONE, Node, Unit};
use super::move_graph::FAR;
use super::pibt::{Pibt, Refusal};
use super::problem::{Path, Problem};
use super::random::{Random, mixed};
use super::states::{States, hash};
use crate::base::{Result, collect, push, reserve, with_capacity};

/// A search that has filled this much memory forgets its states, and starts again with other ties.
const MOST_BYTES: usize = 128 << 20;
/// It has room for at least so many times the ticks that the slowest unit takes alone.
const SPARE_TICKS: usize = 8;
/// At one in so many known states, the search goes on from the start, to leave a hopeless corner.
const RESTART_ODDS: usize = 1000;
/// The stack is rebuilt when it has this many entries for each state, and so many more.
const STACK_PER_STATE: usize = 4;
const LEAST_STACK: usize = 1 << 16;

enum Outcome {
    Found(u32),
    Impossible,
    OutOfRoom,
}

/// A path for each unit, or none if they block each other.
pub(super) fn first_plan(
    problem: Problem,
    fewest_ticks: &[u32],
    seed: u64,
    deadline: &mut Deadline,
) -> Result<Option<Vec<Path>>> {
    let units = problem.starts.len();
    let mut ranking = collect(0..units as Unit)?;
    sort_units(&mut ranking, &|unit| !fewest_ticks[unit as usize]);
    let slowest = ranking.first().map_or(0, |&unit| fewest_ticks[unit as usize] as usize);
    let room = (MOST_BYTES / States::bytes_each(units)).max(SPARE_TICKS * slowest);
    let mut pibt = Pibt::new(Random(seed));
    pibt.make_room(problem.graph.nodes(), units)?;
    let mut search = Search { problem, pibt, ranking, room, states: States::new(units) };
    loop {
        match search.run(deadline)? {
            Outcome::Found(last) => return search.paths(last).map(Some),
            Outcome::Impossible => return Ok(None),
            Outcome::OutOfRoom => search.states = States::new(units),
        }
    }
}

struct Search<'p> {
    problem: Problem<'p>,
    pibt: Pibt,
    /// The order of priority among units that have been off their goals equally long.
    ranking: Vec<Unit>,
    /// The most states to keep.
    room: usize,
    states: States,
}

impl Search<'_> {
    fn run(&mut self, deadline: &mut Deadline) -> Result<Outcome> {
        let Problem { starts, goals, .. } = self.problem;
        let (mut forced, mut order) = (with_capacity(goals.len())?, with_capacity(goals.len())?);
        self.reorder(&self.ranking, starts, &mut order);
        let mut stack = vec![self.states.add(starts, hash(starts), &order, NONE)?];
        while let Some(&state) = stack.last() {
            if self.states.get(state).0 == goals {
                return Ok(Outcome::Found(state));
            }
            if self.states.list[state as usize].forced_units as usize > goals.len() {
                stack.pop();
                continue;
            }
            if self.states.list.len() > self.room {
                return Ok(Outcome::OutOfRoom);
            }
            // The stack may hold a state many times over, but needs each only once.
            if stack.len() > STACK_PER_STATE * self.states.list.len() + LEAST_STACK {
                stack.clear();
                stack.extend((0..self.states.list.len() as u32).chain([state]));
            }
            deadline.check(goals.len())?;
            if !self.try_next_move(state, &mut forced) {
                continue;
            }
            let (next, hash) = (&self.pibt.next, hash(&self.pibt.next));
            let reached = match self.states.find(next, hash) {
                Some(_) if self.pibt.random.below(RESTART_ODDS) == 0 => 0,
                Some(known) => known,
                None => {
                    self.reorder(self.states.get(state).1, next, &mut order);
                    self.states.add(next, hash, &order, state)?
                }
            };
            if reached != state {
                push(&mut stack, reached)?;
            }
        }
        Ok(Outcome::Impossible)
    }

    /// The order after a tick to `nodes`. A unit's priority grows for as long as it is off its goal.
    fn reorder(&self, before: &[Unit], nodes: &[Node], after: &mut Vec<Unit>) {
        let is_home = |unit: &&Unit| nodes[**unit as usize] == self.problem.goals[**unit as usize];
        after.clear();
        after.extend(before.iter().filter(|unit| !is_home(unit)));
        after.extend(self.ranking.iter().filter(is_home));
    }

    /// Runs PIBT from `state` under its next set of forced moves. Returns whether that gave a tick.
    ///
    /// A set is a number with one digit for each forced unit, the first unit's being the highest. So
    /// a state needs no list of them, and all sets that begin with a collision are skipped at once.
    fn try_next_move(&mut self, state: u32, forced: &mut Vec<Node>) -> bool {
        let Problem { graph, distances, .. } = self.problem;
        let ((now, order), known) = (self.states.get(state), &self.states.list[state as usize]);
        let (units, choice) = (&order[..known.forced_units as usize], known.choice);
        let radix = |unit: Unit| graph.exits.of(now[unit as usize]).len() as u64 + 1;
        let sets =
            |units: &[Unit]| units.iter().fold(1, |all: u64, &it| all.saturating_mul(radix(it)));
        forced.clear();
        forced.resize(units.len(), NONE);
        let (mut digits, mut trapped) = (choice, None);
        for (index, &unit) in units.iter().enumerate().rev() {
            let (from, radix) = (now[unit as usize], radix(unit));
            let shift = mixed(self.states.hash_of(state) ^ u64::from(unit)) % radix;
            let exit = graph.exits.of(from).get(((digits % radix + shift) % radix) as usize);
            (forced[index], digits) = (exit.map_or(from, |arc| arc.node), digits / radix);
            if distances.get(unit, forced[index]) == FAR {
                trapped = Some(index);
            }
        }
        let outcome = match trapped {
            Some(index) => Err(Refusal::Collides(index)),
            None => self.pibt.tick(&mut self.problem, now, order, forced),
        };
        let skipped = match outcome {
            Err(Refusal::Collides(index)) => sets(&units[index + 1..]),
            _ => 1,
        };
        let choice = (choice - choice % skipped).saturating_add(skipped);
        let is_last = choice >= sets(units);
        let known = &mut self.states.list[state as usize];
        known.forced_units += u32::from(is_last);
        known.choice = if is_last { 0 } else { choice };
        outcome.is_ok()
    }

    /// The paths that lead to the state `last`.
    fn paths(&self, last: u32) -> Result<Vec<Path>> {
        let goals = self.problem.goals;
        let parent =
            |&state: &u32| Some(self.states.list[state as usize].parent).filter(|&it| it != NONE);
        let backward = collect(std::iter::successors(Some(last), parent))?;
        let mut paths = collect(goals.iter().map(|_| Path::new()))?;
        for (tick, &state) in backward.iter().rev().enumerate().rev() {
            let nodes = self.states.get(state).0;
            for ((path, &node), &goal) in paths.iter_mut().zip(nodes).zip(goals) {
                if path.is_empty() && (node != goal || tick == 0) {
                    let len = tick + 1 + usize::from(node != goal);
                    reserve(path, len)?;
                    path.resize(len, goal);
                }
                if let Some(place) = path.get_mut(tick) {
                    *place = node;
                }
            }
        }
        Ok(paths)
    }
}
