//! A* under any rules, for legs that are short or run nearly straight.
//!
//! Costs are never negative, so their bits sort as they do.

use super::estimate::Estimate;
use super::{Ending, Finder, Link, Nodes, REPORT_EVERY, Scratch};
use crate::buffer::push;
use crate::route::cache::MOST_IDLE_BYTES;
use crate::route::stop::seed_at;
use crate::rules::{Heading, Step};
use crate::search::{Seed, report};
use crate::{Cell, Error, Result};

/// The code of a cell whose own start stands.
const AT_START: u8 = u8::MAX;
/// Totals within this ratio tie. Otherwise rounding would spread the search over every equally
/// short route. A leg can be dearer than the best by this ratio, once.
const TIE: f64 = 1.0 + 1e-12;
/// A cell is opened again only for a gain of more units in the last place than this.
const ROUNDING: u64 = 16;
/// Totals share a bucket of the queue if they agree to 11 binary places.
const BUCKET_SHIFT: u32 = 41;
/// In the time that A* expands this many cells, the tile engine gets under way.
const NODES_PER_START: usize = 256;
/// In the time that A* expands one cell, the tile engine sets up this many of a field that is kept,
const KEPT_PER_NODE: usize = 1 << 16;
/// or clears this many of a fresh one,
const CLEARED_PER_NODE: usize = 256;
/// or settles this many.
const SETTLED_PER_NODE: usize = 12;

/// Finds a leg and leaves its steps with `finder`, or gives up once tiles promise to be faster.
pub(super) fn search(finder: &mut Finder, starts: &[Seed], goals: &[Seed]) -> Result<Ending<Link>> {
    let (grid, map) = (finder.grid, finder.grid.map);
    let patience = map.tuning.patience;
    let is_kept = map.shape.cells() < MOST_IDLE_BYTES / size_of::<f64>();
    let set_up = map.shape.cells() / if is_kept { KEPT_PER_NODE } else { CLEARED_PER_NODE };
    let allowance = (patience * (NODES_PER_START + set_up) as f64) as usize;
    if starts.len() + goals.len() > allowance {
        return Ok(Ending::GaveUp);
    }
    let Scratch { nodes, queue, .. } = &mut *finder.scratch;
    let estimate = Estimate::new(map, goals);
    nodes.reset(map.shape)?;
    queue.clear(BUCKET_SHIFT);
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
    let is_blind = estimate.ruler.is_blind();
    let area = span.saturating_mul(span).saturating_mul(2).min(map.shape.cells());
    let (mut best, mut expanded, mut left) = (None::<(f64, Seed)>, 0_usize, span);
    while let Some(cell) = queue.pop()? {
        let level = f64::from_bits(queue.level());
        if level == f64::INFINITY {
            return Ok(Ending::GaveUp);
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
            // The ground covered grows about as the square of the way made.
            let done = (span - left) as f64 / span.max(1) as f64;
            let budget = patience * (area / SETTLED_PER_NODE) as f64 * done * done;
            if expanded > allowance && expanded as f64 > budget {
                return Ok(Ending::GaveUp);
            }
            if expanded.is_multiple_of(REPORT_EVERY) {
                report(finder.monitor, done)?;
            }
        }

        let mut relax = |nodes: &mut Nodes, step: Step, next: Cell, cost: f64| {
            let (node, cost) = (nodes.at(next)?, so_far + cost);
            if cost.to_bits() + ROUNDING >= node.cost {
                return Ok(());
            }
            (node.cost, node.code, node.is_closed) = (cost.to_bits(), step.code, false);
            let total = cost + estimate.at(next);
            match total <= level * TIE {
                true if is_blind => queue.push_behind(next),
                is_tie => queue.push(if is_tie { 0 } else { total.to_bits() }, next),
            }
        };
        let mut outcome = Ok(());
        let least = (so_far + estimate.ruler.least_step).to_bits();
        let may_fall = |nodes: &Nodes, next| nodes.cost(next) > least;
        grid.expand(cell, Heading::From, nodes, may_fall, |nodes, step, next, cost| {
            if let Err(error) = relax(nodes, step, next, cost) {
                outcome = Err(error);
            }
        });
        outcome?;
    }
    match best {
        Some((_, goal)) => {
            Ok(Ending::Found(Link { start: trace(finder, starts, goal.cell)?, goal }))
        }
        None => Ok(Ending::NotConnected),
    }
}

/// Lists the steps that led to `cell`, and gives their start. A cell's code changes only when
/// its cost falls, so the codes form no cycle.
fn trace(finder: &mut Finder, starts: &[Seed], mut cell: Cell) -> Result<Seed> {
    let Scratch { nodes, steps, .. } = &mut *finder.scratch;
    steps.clear();
    loop {
        let (code, lost) = (nodes.at(cell)?.code, Error::LayersChanged { cell });
        if code == AT_START {
            steps.reverse();
            return seed_at(starts, cell).ok_or(lost);
        }
        push(steps, code)?;
        cell = finder.grid.map.neighbour(cell, Step::of(code).reversed()).ok_or(lost)?;
    }
}
