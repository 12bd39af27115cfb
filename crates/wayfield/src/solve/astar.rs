//! A* under any rules but links, for legs that are short or run nearly straight.
//!
//! Costs are never negative, so their bits sort as they do.

use super::handover::Handover;
use super::router::{LegEnds, Router, SearchResult};
use super::scratch::{BucketQueue, NodePool, Scratch, TIE};
use crate::base::{Cell, Error, REPORT_EVERY, Result, push, report};
use crate::graph::{NeighbourCosts, Orientation, Seed, Step, seed_at};
use crate::index::GoalHeuristic;

/// The direction code of a start that no cheaper route has reached.
const AT_START: u8 = u8::MAX;
/// A cell is opened again only for a gain of more units in the last place than this.
const ROUNDING: u64 = 16;

/// Finds a leg and leaves its steps in the router's scratch space. It gives up once the tiled
/// search promises to be faster.
pub(crate) fn search(
    router: &mut Router,
    starts: &[Seed],
    goals: &[Seed],
) -> Result<SearchResult<LegEnds>> {
    let (stepper, graph) = (router.stepper, router.stepper.graph);
    let handover = Handover::new(graph);
    if handover.is_due_for(starts.len() + goals.len()) {
        return Ok(SearchResult::GaveUp);
    }
    let (estimate, neighbours) =
        (router.heuristic_to(goals, Orientation::Forward), NeighbourCosts::new(stepper));
    let Scratch { nodes, queue, .. } = &mut *router.scratch;
    nodes.reset(graph.shape)?;
    queue.clear_for_floats();
    for goal in goals {
        nodes.at(goal.cell)?.link = 1;
    }
    let mut span = usize::MAX;
    for start in starts {
        let node = nodes.at(start.cell)?;
        (node.cost, node.code) = (start.start.to_bits(), AT_START);
        queue.push((start.start + estimate.at(start.cell)).to_bits(), start.cell)?;
        span = span.min(estimate.steps_from(start.cell));
    }

    // Across free ground, the oldest tie is the one with the fewest steps.
    let is_unguided = estimate.heuristic.is_zero();
    let (mut best, mut expanded, mut left) = (None::<(f64, Seed)>, 0_usize, span);
    while let Some(cell) = queue.pop()? {
        let level = f64::from_bits(queue.level());
        if level > router.limit {
            break;
        }
        if level == f64::INFINITY {
            return Ok(SearchResult::GaveUp);
        }
        let node = nodes.at(cell)?;
        if std::mem::replace(&mut node.is_closed, true) {
            continue;
        }
        let so_far = f64::from_bits(node.cost);
        if node.link != 0
            && let Some(goal) = seed_at(goals, cell)
            && best.is_none_or(|(total, _)| so_far + goal.start < total)
        {
            best = Some((so_far + goal.start, goal));
        }
        if best.is_some_and(|(total, _)| total <= level * TIE) {
            break;
        }

        expanded += 1;
        if expanded.is_multiple_of(16) {
            left = left.min(estimate.steps_from(cell));
            let done = (span - left) as f64 / span.max(1) as f64;
            if handover.is_due(expanded, span, done) {
                return Ok(SearchResult::GaveUp);
            }
            if expanded.is_multiple_of(REPORT_EVERY) {
                report(router.monitor, done)?;
            }
        }

        let mut expansion = Expansion { queue, estimate: &estimate, so_far, is_unguided };
        if let Some(costs) = neighbours.costs(cell) {
            let (known, mut falling) = (nodes.costs_around(cell), 0);
            for (code, (cost, known)) in costs.into_iter().zip(known).enumerate() {
                let falls = (cost < f64::INFINITY) & ((so_far + cost).to_bits() + ROUNDING < known);
                falling |= u16::from(falls) << code;
            }
            falling &= graph.steps.0;
            while falling != 0 {
                let step = Step::of(falling.trailing_zeros() as u8);
                let row = cell.row.wrapping_add_signed(step.rows.into());
                let next = Cell::new(row, cell.col.wrapping_add_signed(step.cols.into()));
                expansion.relax(nodes, step, next, costs[usize::from(step.code % 8)])?;
                falling &= falling - 1;
            }
            continue;
        }
        let mut outcome = Ok(());
        let least = (so_far + estimate.heuristic.least_step).to_bits();
        let may_fall = |nodes: &NodePool, next| nodes.cost(next) > least;
        stepper.expand(cell, Orientation::Forward, nodes, may_fall, |nodes, step, next, cost| {
            if let Err(error) = expansion.relax(nodes, step, next, cost) {
                outcome = Err(error);
            }
        });
        outcome?;
    }
    match best {
        Some((_, goal)) => {
            Ok(SearchResult::Found(LegEnds { start: trace(router, starts, goal.cell)?, goal }))
        }
        None => Ok(SearchResult::NotConnected),
    }
}

/// The expansion of one cell.
struct Expansion<'f> {
    queue: &'f mut BucketQueue,
    estimate: &'f GoalHeuristic,
    so_far: f64,
    is_unguided: bool,
}

impl Expansion<'_> {
    #[inline(always)]
    fn relax(&mut self, nodes: &mut NodePool, step: Step, next: Cell, cost: f64) -> Result<()> {
        let (node, cost) = (nodes.at(next)?, self.so_far + cost);
        if cost.to_bits() + ROUNDING >= node.cost {
            return Ok(());
        }
        (node.cost, node.code, node.is_closed) = (cost.to_bits(), step.code, false);
        let total = cost + self.estimate.at(next);
        match self.is_unguided && total.to_bits() <= self.queue.level() {
            true => self.queue.push_behind(next),
            false => self.queue.push_float(total, next),
        }
    }
}

/// Lists the steps that led to `cell`, and gives their start. A cell's code changes only when
/// its cost falls, so the codes form no cycle.
fn trace(router: &mut Router, starts: &[Seed], mut cell: Cell) -> Result<Seed> {
    let Scratch { nodes, steps, .. } = &mut *router.scratch;
    steps.clear();
    loop {
        let (code, lost) = (nodes.at(cell)?.code, Error::LayersChanged { cell });
        if code == AT_START {
            steps.reverse();
            return seed_at(starts, cell).ok_or(lost);
        }
        push(steps, code)?;
        cell = router.stepper.graph.neighbour(cell, Step::of(code).reversed()).ok_or(lost)?;
    }
}
