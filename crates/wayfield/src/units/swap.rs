//! The swap rule (Okumura, 2023), by which two units pass each other in a corridor.
//!
//! Pushing alone would drive `b` to the dead end and stay there. So `a` backs away to the junction
//! and draws `b` after it, and there they change places.
//!
//! ```text
//! #.####
//! ..ab.A      a wants A, and b wants out
//! ######
//! ```

use super::choices::Holders;
use super::guide::{Guide, NONE, Node, Unit};

/// What lies beyond a node, for a unit that walks on without turning back.
enum Ahead {
    DeadEnd,
    Corridor(Node),
    Junction,
}

/// The unit that `unit` must change places with in place of going from `from` to `best`, or `NONE`.
/// `next` has the moves that are settled.
#[inline]
pub(super) fn swap_partner(
    guide: &mut impl Guide,
    holders: &[Holders],
    next: &[Node],
    unit: Unit,
    [from, best]: [Node; 2],
) -> Unit {
    // In the open, only a pusher whose goal is `from` can need a partner. This spares most walks.
    let is_open = matches!(ahead(guide, holders, from, best), Ahead::Junction);
    let facing = holders[best as usize].now;
    let mut partner = NONE;
    if facing != NONE
        && (!is_open || guide.is_goal(unit, from))
        && next[facing as usize] == NONE
        && must_pass(guide, holders, [unit, facing], [from, best])
    {
        partner = facing;
    } else {
        // A neighbour that would follow into the corridor, and have to get past, goes in first.
        for number in guide.exits(from) {
            let beside = guide.exit(number).to;
            let other = holders[beside as usize].now;
            if other != NONE
                && beside != best
                && (!is_open || guide.is_goal(other, from))
                && must_pass(guide, holders, [other, unit], [from, best])
            {
                partner = other;
                break;
            }
        }
    }
    if partner != NONE && has_junction(guide, holders, [best, from]) { partner } else { NONE }
}

/// Whether `pusher`, at `behind`, would drive `pushed` from `front` to where it must come back past.
#[inline(never)]
fn must_pass(
    guide: &mut impl Guide,
    holders: &[Holders],
    [pusher, pushed]: [Unit; 2],
    [mut behind, mut front]: [Node; 2],
) -> bool {
    // A unit that goes the same way, and as far, is never in the way. This spares a long walk.
    let rest = guide.distance(pushed, front);
    if rest < guide.distance(pushed, behind) && rest >= guide.distance(pusher, front) {
        return false;
    }
    let mut goes_on = false;
    while guide.distance(pusher, front) < guide.distance(pusher, behind) {
        match ahead(guide, holders, behind, front) {
            Ahead::Junction => return false,
            Ahead::Corridor(node) => (behind, front) = (front, node),
            Ahead::DeadEnd => {
                goes_on = true;
                break;
            }
        }
    }
    let is_contested = |node| guide.is_goal(pusher, node) && guide.is_goal(pushed, node);
    let back = guide.distance(pushed, behind);
    (goes_on || guide.is_goal(pusher, behind))
        && (back < guide.distance(pushed, front) || back == f64::INFINITY)
        && !is_contested(behind)
        && !(goes_on && is_contested(front))
        && !guide.is_queuing(pusher)
}

/// Whether the corridor that leads on from `behind` through `front` comes to a junction.
fn has_junction(
    guide: &mut impl Guide,
    holders: &[Holders],
    [mut behind, mut front]: [Node; 2],
) -> bool {
    let origin = behind;
    // A corridor of two-way steps can lead round only to its origin.
    while front != origin && guide.has_exit(front, behind) {
        match ahead(guide, holders, behind, front) {
            Ahead::Junction => return true,
            Ahead::Corridor(node) => (behind, front) = (front, node),
            Ahead::DeadEnd => break,
        }
    }
    false
}

/// A niche that holds a unit on its goal counts as a wall.
#[inline]
fn ahead(guide: &mut impl Guide, holders: &[Holders], behind: Node, front: Node) -> Ahead {
    let mut found = Ahead::DeadEnd;
    for number in guide.exits(front) {
        let node = guide.exit(number).to;
        let holder = holders[node as usize].now;
        if node == behind
            || holder != NONE && guide.exits(node).len() == 1 && guide.is_goal(holder, node)
        {
            continue;
        }
        if let Ahead::Corridor(_) = found {
            return Ahead::Junction;
        }
        found = Ahead::Corridor(node);
    }
    found
}
