//! The order in which a unit tries the nodes that it may take.
//!
//! Most units get their first choice. So the choices are not sorted, and each tie is broken only when
//! its turn comes.

use super::guide::{Guide, NONE, Node, Unit};
use super::random::Random;
use crate::base::sort_few_stably;

/// A detour below this share of the distance is rounding error.
const ROUNDING: f64 = 1e-12;
/// The ranks of staying where a unit wants to be, and of a move along a cheapest route.
const REST: u32 = 0;
const ON_ROUTE: u32 = 1;

/// The unit that is on a node, and the one that will be after the tick.
#[derive(Clone, Copy)]
pub(super) struct Holders {
    pub now: Unit,
    pub next: Unit,
}

/// A node that a unit may take. The lowest rank is its first choice.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    rank: u32,
    pub node: Node,
}

/// The first choice of a unit that has no other beside it: any move along a cheapest route. Most units
/// are so, and this takes a fraction of the time of listing their choices.
#[inline(always)]
pub(super) fn lone_choice(
    guide: &mut impl Guide,
    (holders, random): (&[Holders], &mut Random),
    (unit, from): (Unit, Node),
) -> Option<Node> {
    let (here, exits) = (guide.distance(unit, from), guide.exits(from));
    if exits.end - exits.start > 32 || here == f64::INFINITY {
        return None;
    }
    // It has no branch on the distances, which no processor could predict.
    let (mut on_route, mut beside, mut number) = (0_u32, NONE, exits.end);
    while number > exits.start {
        number -= 1;
        let exit = guide.exit(number);
        on_route =
            on_route << 1 | u32::from(is_on_route(here, exit.cost, guide.distance(unit, exit.to)));
        beside &= holders[exit.to as usize].now;
    }
    if on_route == 0 || beside != NONE {
        return None;
    }
    let skipped = random.below(on_route.count_ones() as usize);
    on_route &= on_route - u32::from(skipped > 0);
    (1..skipped).for_each(|_| on_route &= on_route - 1);
    Some(guide.exit(exits.start + on_route.trailing_zeros() as usize).to)
}

/// Whether a move of this `cost`, from a finite distance to another, is along a cheapest route.
#[inline(always)]
fn is_on_route(here: f64, cost: f64, there: f64) -> bool {
    (there < here) & (cost + there - here <= ROUNDING * here.abs())
}

/// Appends the nodes that `unit` may take, ranked by the cost that each adds to its way. With
/// `keeps_goal`, those are cells of its goal.
#[inline(always)]
pub(super) fn list_choices(
    guide: &mut impl Guide,
    (unit, from): (Unit, Node),
    keeps_goal: bool,
    choices: &mut Vec<Choice>,
) {
    let (first, here) = (choices.len(), guide.distance(unit, from));
    let (is_lost, rests) = (here == f64::INFINITY, guide.is_goal(unit, from));
    // Waiting loses a tick, which is worth the cheapest step.
    let (mut wait, mut has_way) = (f64::INFINITY, false);
    for number in guide.exits(from) {
        let exit = guide.exit(number);
        let there = guide.distance(unit, exit.to);
        wait = if exit.cost < wait { exit.cost } else { wait };
        let is_trap = there == f64::INFINITY && !is_lost;
        if (is_trap || keeps_goal) && !guide.is_goal(unit, exit.to) {
            continue;
        }
        // Only a unit on a cell that was blocked under it is lost beside a cell that is not.
        let detour = if is_lost { there } else { exit.cost + there - here };
        let is_on_route = is_on_route(here, exit.cost, there) & !is_lost;
        has_way |= is_on_route | is_lost & (there < here);
        let rank = std::hint::select_unpredictable(is_on_route, ON_ROUTE, rank_of(detour));
        choices.push(Choice { rank, node: exit.to });
    }
    if !(has_way || rests || is_lost)
        && let Some(onward) = guide.across_flat(unit, from)
    {
        choices[first..]
            .iter_mut()
            .filter(|it| it.node == onward)
            .for_each(|it| it.rank = ON_ROUTE);
    }
    let rank = match (rests || is_lost && !has_way, is_lost) {
        // With no way to its goal, a unit still leaves a wall.
        _ if is_lost && !has_way && guide.is_blocked(from) => rank_of(f64::INFINITY) + 1,
        (true, _) => REST,
        (false, true) => rank_of(f64::MAX),
        // A unit in a queue would rather stand than shuffle sideways.
        (false, false) => rank_of(wait) - u32::from(guide.is_queuing(unit)),
    };
    choices.push(Choice { rank, node: from });
}

/// Moves the best of `choices`, which are those left to the unit on `from`, to the front.
///
/// Among equal ones it prefers one that is in the way of fewer neighbours, as Okumura and Nagai (2025)
/// propose. Chance settles the rest.
#[inline(always)]
pub(super) fn bring_best_forward(
    guide: &mut impl Guide,
    (holders, random): (&[Holders], &mut Random),
    from: Node,
    choices: &mut [Choice],
) {
    let least = choices.iter().fold(u32::MAX, |least, it| least.min(it.rank));
    let mut tied = 0;
    for at in 0..choices.len() {
        let is_tied = choices[at].rank == least;
        choices.swap(tied, at);
        tied += usize::from(is_tied);
    }
    if tied < 2 {
        return;
    }
    let (choices, mut bits) = (&mut choices[..tied], random.bits());
    for choice in &mut *choices {
        bits = bits.rotate_left(7);
        choice.rank = (bits >> 48) as u32;
    }
    for number in guide.exits(from) {
        let beside = guide.exit(number).to;
        let other = holders[beside as usize].now;
        if other == NONE {
            continue;
        }
        let here = guide.distance(other, from);
        for choice in &mut *choices {
            let hinders = (choice.node != beside) & (guide.distance(other, choice.node) < here);
            choice.rank += u32::from(hinders) << 16;
        }
    }
    let mut best = u64::MAX;
    for (at, choice) in choices.iter_mut().enumerate() {
        best = best.min(u64::from(choice.rank) << 32 | at as u64);
        choice.rank = least;
    }
    choices.swap(0, best as u32 as usize);
}

/// Orders `choices` for a unit that backs away. The one at the front, which is its best, comes last.
#[cold]
pub(super) fn sort_worst_first(random: &mut Random, choices: &mut [Choice]) {
    random.shuffle(&mut choices[1..]);
    sort_few_stably(choices, |a, b| a.rank.cmp(&b.rank));
    choices.reverse();
}

/// The rank of a choice that is not along a cheapest route. Detours within 0.1% are alike, so that
/// rounding breaks no tie.
#[inline(always)]
fn rank_of(detour: f64) -> u32 {
    let rounded = ((detour.to_bits() as i64).max(0) as u64 + (1 << 41)) >> 42;
    2 * rounded as u32 + ON_ROUTE + 2
}
