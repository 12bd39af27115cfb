//! Improving a plan by large neighbourhood search (MAPF-LNS; Li and others, 2021).
//!
//! Each round takes out a late unit with a few that are in its way, and plans them anew, one after
//! another. The new paths stay if they take no more ticks and weigh no more than the old ones.

use super::deadline::Deadline;
use super::guide::{Node, Unit};
use super::move_graph::FAR;
use super::problem::{Path, Problem};
use super::random::Random;
use super::reservations::Reservations;
use super::sipp::Sipp;
use crate::base::{Error, Result, collect};

/// The most units in a usual group. On the benchmarks, 4 gains faster than 2 or 8.
const USUAL_GROUP: usize = 4;
/// One group in so many may be this large, and is planned in any order, to get past local minima.
const LARGE_GROUP_ODDS: usize = 8;
const LARGE_GROUP: usize = 12;
/// How many of the last units to pass a goal may join the group of the unit that waits for them.
const LAST_PASSERS: usize = 2;
/// The most walks that look for a group's members.
const WALKS: usize = 10;

/// Improves `paths` until the deadline, or until no unit is late.
pub(super) fn improve(
    problem: Problem,
    paths: &mut [Path],
    seed: u64,
    deadline: &mut Deadline,
) -> Result<()> {
    let nodes = problem.graph.nodes();
    let weights = collect(paths.iter().map(|path| problem.graph.weight_of(path)))?;
    let (taken, sipp) = (Reservations::new(nodes)?, Sipp::new(nodes)?);
    match (Search { problem, paths, weights, taken, sipp, random: Random(seed) }).run(deadline) {
        Err(Error::TimedOut { .. }) => Ok(()),
        outcome => outcome,
    }
}

struct Search<'s> {
    problem: Problem<'s>,
    /// They are a sound plan at all times, so that the search may stop anywhere.
    paths: &'s mut [Path],
    weights: Vec<u64>,
    taken: Reservations,
    sipp: Sipp,
    random: Random,
}

impl Search<'_> {
    fn run(&mut self, deadline: &mut Deadline) -> Result<()> {
        for (unit, path) in self.paths.iter().enumerate() {
            deadline.check(path.len())?;
            self.taken.add(unit as Unit, path)?;
        }
        let (mut late, mut group) = (collect(0..self.paths.len() as Unit)?, Vec::new());
        loop {
            self.random.shuffle(&mut late);
            let mut is_any_late = false;
            for &unit in &late {
                if self.delay(unit) > 0 {
                    is_any_late = true;
                    let is_large = self.random.below(LARGE_GROUP_ODDS) == 0;
                    let size =
                        1 + self.random.below(if is_large { LARGE_GROUP } else { USUAL_GROUP });
                    self.gather(unit, size, &mut group);
                    deadline.check(self.paths[unit as usize].len() * size)?;
                    self.random.shuffle(&mut group[usize::from(!is_large)..]);
                    self.replan(&group, deadline)?;
                }
            }
            if !is_any_late {
                return Ok(());
            }
        }
    }

    /// The weight of the unit's path if it were alone.
    fn least_weight(&self, unit: Unit) -> u64 {
        self.problem.distances.get(unit, self.problem.starts[unit as usize]).into()
    }

    fn delay(&self, unit: Unit) -> u64 {
        self.weights[unit as usize].saturating_sub(self.least_weight(unit))
    }

    /// Makes `group` the unit and up to `size - 1` others that keep it, or each other, from being
    /// earlier.
    fn gather(&mut self, unit: Unit, size: usize, group: &mut Vec<Unit>) {
        group.clear();
        group.push(unit);
        let mut walker = unit;
        for _ in 0..WALKS {
            let goal = self.problem.goals[walker as usize];
            let soonest = self.least_weight(walker) / u64::from(self.problem.graph.least_weight);
            for stay in self.taken.of(goal).iter().rev().skip(1).take(LAST_PASSERS) {
                if u64::from(stay.until) > soonest
                    && group.len() < size
                    && !group.contains(&stay.unit)
                {
                    group.push(stay.unit);
                }
            }
            self.walk(walker, size, group);
            walker = group[self.random.below(group.len())];
        }
    }

    /// Leaves the unit's path at a random tick, and walks at random by moves that could still make
    /// it earlier. Adds the units that it meets to `group`.
    fn walk(&mut self, unit: Unit, size: usize, group: &mut Vec<Unit>) {
        let Problem { graph, distances, .. } = self.problem;
        let path = &self.paths[unit as usize];
        let first = self.random.below(path.len());
        let (mut node, mut left) = (path[first], graph.weight_of(&path[first..]));
        for tick in first as u32 + 1..path.len() as u32 {
            if group.len() >= size {
                return;
            }
            let exits = graph.exits.of(node);
            let shift = self.random.below(exits.len() + 1);
            let choice = |at: usize| -> (Node, u64) {
                let exit = exits.get((at + shift) % (exits.len() + 1));
                exit.map_or((node, graph.least_weight.into()), |it| (it.node, it.weight.into()))
            };
            let is_earlier =
                |&(to, weight): &(Node, u64)| weight + u64::from(distances.get(unit, to)) < left;
            let Some((to, weight)) = (0..=exits.len()).map(choice).find(is_earlier) else { return };
            let swaps =
                self.taken.at(to, tick - 1).filter(|it| it.until == tick && it.next == node);
            if let Some(stay) = self.taken.at(to, tick).or(swaps)
                && !group.contains(&stay.unit)
            {
                group.push(stay.unit);
            }
            (node, left) = (to, left - weight);
        }
    }

    /// Plans the units of `group` anew in that order, and keeps their paths if those are no worse.
    fn replan(&mut self, group: &[Unit], deadline: &mut Deadline) -> Result<()> {
        group.iter().for_each(|&unit| self.taken.remove(unit, &self.paths[unit as usize]));
        let mut spare: u64 = group.iter().map(|&unit| self.delay(unit)).sum();
        let mut found = Vec::new();
        for &unit in group {
            let least = self.least_weight(unit);
            let limit = (least + spare).min(u64::from(FAR) - 1) as u32;
            let Some(path) = self.sipp.find(self.problem, &self.taken, (unit, limit), deadline)?
            else {
                break;
            };
            spare -= self.problem.graph.weight_of(&path) - least;
            self.taken.add(unit, &path)?;
            found.push(path);
        }
        let ticks_before: usize = group.iter().map(|&unit| self.paths[unit as usize].len()).sum();
        if found.len() == group.len() && found.iter().map(Vec::len).sum::<usize>() <= ticks_before {
            for (&unit, path) in group.iter().zip(found) {
                self.weights[unit as usize] = self.problem.graph.weight_of(&path);
                self.paths[unit as usize] = path;
            }
            return Ok(());
        }
        group.iter().zip(&found).for_each(|(&unit, path)| self.taken.remove(unit, path));
        group.iter().try_for_each(|&unit| self.taken.add(unit, &self.paths[unit as usize]))
    }
}
