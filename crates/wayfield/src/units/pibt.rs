//! One tick for all units, by priority inheritance with backtracking (Okumura and others, 2022).
//!
//! Units choose in order of priority. One that wants a taken cell pushes its holder, which then
//! chooses at once. If the holder has nowhere to go it stays, and the pusher tries its next choice.
//! No unit is pushed twice, so a tick takes time in proportion to the units.

use super::choices::{
    Choice, Holders, bring_best_forward, list_choices, lone_choice, sort_worst_first,
};
use super::guide::{Guide, NONE, Node, Unit};
use super::random::Random;
use super::swap::swap_partner;
use crate::base::{Result, filled, reserve};

/// One time in so many, a unit pushes where the swap rule has it back away. The rule is a guess, and
/// could otherwise repeat the same few ticks for good.
const PUSH_ODDS: usize = 32;

/// A unit that is choosing. A chain of pushes may be as long as the crowd, so it is not recursive.
#[derive(Clone, Copy)]
struct Chooser {
    unit: Unit,
    /// Where its choices begin in `Pibt::choices`, and the next one to try. They run to the end.
    first: usize,
    next: usize,
    /// Whether it has yet to look for a partner.
    may_swap: bool,
    /// The unit that follows it if it takes its first choice, so that the two can change places.
    partner: Unit,
}

/// Why there is no tick with the given forced moves.
pub(super) enum Refusal {
    /// The forced move with this index collides with an earlier one.
    Collides(usize),
    /// A forced move takes the node of a unit that cannot leave.
    Trapped,
}

pub(super) struct Pibt {
    holders: Vec<Holders>,
    /// Where each unit is after the tick.
    pub next: Vec<Node>,
    choices: Vec<Choice>,
    chain: Vec<Chooser>,
    pub random: Random,
}

impl Pibt {
    pub fn new(random: Random) -> Self {
        let (holders, next, choices, chain) = Default::default();
        Self { holders, next, choices, chain, random }
    }

    /// Makes room for ticks of so many units, on so many nodes.
    pub fn make_room(&mut self, nodes: usize, units: usize) -> Result<()> {
        if self.holders.is_empty() {
            self.holders = filled(Holders { now: NONE, next: NONE }, nodes)?;
        }
        self.next.clear();
        reserve(&mut self.next, units)?;
        self.next.resize(units, NONE);
        Ok(())
    }

    /// Sets [`Self::next`]. The first units of `order` go to the nodes `forced`. With none of those,
    /// it never fails.
    pub fn tick(
        &mut self,
        guide: &mut impl Guide,
        now: &[Node],
        order: &[Unit],
        forced: &[Node],
    ) -> Result<(), Refusal> {
        self.next.fill(NONE);
        for (unit, &node) in now.iter().enumerate() {
            self.holders[node as usize].now = unit as Unit;
        }
        let outcome = self.move_all(guide, now, order, forced);
        for (&from, &to) in now.iter().zip(&self.next) {
            self.holders[from as usize].now = NONE;
            if to != NONE {
                self.holders[to as usize].next = NONE;
            }
        }
        outcome
    }

    fn move_all(
        &mut self,
        guide: &mut impl Guide,
        now: &[Node],
        order: &[Unit],
        forced: &[Node],
    ) -> Result<(), Refusal> {
        for (index, (&unit, &to)) in order.iter().zip(forced).enumerate() {
            if !self.is_free(guide, now[unit as usize], to) {
                return Err(Refusal::Collides(index));
            }
            self.assign(unit, to);
        }
        for &unit in order {
            if self.next[unit as usize] != NONE {
                continue;
            }
            let from = now[unit as usize];
            let obvious = match guide.is_goal(unit, from) {
                true => Some(from),
                false => lone_choice(guide, (&self.holders, &mut self.random), (unit, from)),
            };
            if let Some(to) = obvious
                && self.is_free(guide, from, to)
            {
                self.assign(unit, to);
            } else if !self.choose(guide, now, unit) {
                return Err(Refusal::Trapped);
            }
        }
        Ok(())
    }

    /// Moves `root` and all that it pushes. It fails if `root` can neither leave nor stay.
    fn choose(&mut self, guide: &mut impl Guide, now: &[Node], root: Unit) -> bool {
        let mut newcomer = Some((root, false));
        loop {
            if let Some((unit, keeps_goal)) = newcomer.take() {
                let first = self.choices.len();
                list_choices(guide, (unit, now[unit as usize]), keeps_goal, &mut self.choices);
                let may_swap = !keeps_goal;
                self.chain.push(Chooser { unit, first, next: first, may_swap, partner: NONE });
            }
            let Some(chooser) = self.chain.last_mut() else { return false };
            let (unit, from) = (chooser.unit, now[chooser.unit as usize]);
            let left = &mut self.choices[chooser.next..];
            if left.is_empty() {
                self.choices.truncate(chooser.first);
                self.chain.pop();
                self.assign(unit, from);
                if let Some(pusher) = self.chain.last()
                    && guide.is_shared_target(pusher.unit, from)
                    && guide.is_goal(unit, from)
                {
                    guide.turned_away(pusher.unit);
                }
                continue;
            }
            if chooser.partner == NONE {
                bring_best_forward(guide, (&self.holders, &mut self.random), from, left);
                if std::mem::take(&mut chooser.may_swap) && left[0].node != from {
                    let ends = [from, left[0].node];
                    chooser.partner = swap_partner(guide, &self.holders, &self.next, unit, ends);
                    if chooser.partner != NONE && self.random.below(PUSH_ODDS) == 0 {
                        chooser.partner = NONE;
                    }
                    if chooser.partner != NONE {
                        sort_worst_first(&mut self.random, left);
                    }
                }
            }
            let to = left[0].node;
            chooser.next += 1;
            if !self.is_free(guide, from, to) {
                continue;
            }
            let holder = self.holders[to as usize].now;
            let pushes = holder != NONE && holder != unit && self.next[holder as usize] == NONE;
            if pushes && unit == root && guide.is_queuing(unit) {
                continue;
            }
            self.assign(unit, to);
            if !pushes {
                self.pull_partners(guide, now);
                return true;
            }
            let keeps_goal = guide.is_shared_target(unit, to) && guide.is_goal(holder, to);
            newcomer = Some((holder, keeps_goal));
        }
    }

    /// Ends a chain of pushes that has succeeded. Each partner follows the unit that backed away.
    #[inline]
    fn pull_partners(&mut self, guide: &mut impl Guide, now: &[Node]) {
        self.choices.clear();
        while let Some(Chooser { unit, first, next, partner, .. }) = self.chain.pop() {
            if partner != NONE && next == first + 1 && self.next[partner as usize] == NONE {
                let (from, to) = (now[partner as usize], now[unit as usize]);
                let is_lost = guide.distance(partner, from) == f64::INFINITY;
                if guide.has_exit(from, to)
                    && (is_lost || guide.distance(partner, to) < f64::INFINITY)
                    && self.is_free(guide, from, to)
                {
                    self.assign(partner, to);
                }
            }
        }
    }

    /// Whether a move meets, swaps with or crosses none of the moves that are settled.
    #[inline(always)]
    fn is_free(&self, guide: &impl Guide, from: Node, to: Node) -> bool {
        self.holders[to as usize].next == NONE
            && !self.is_made(to, from)
            && !matches!(guide.corners_beside(from, to), Some([a, b]) if self.is_made(a, b) || self.is_made(b, a))
    }

    /// Whether a move from one node to another is settled.
    #[inline(always)]
    fn is_made(&self, from: Node, to: Node) -> bool {
        let unit = self.holders[from as usize].now;
        unit != NONE && self.next[unit as usize] == to
    }

    #[inline(always)]
    fn assign(&mut self, unit: Unit, to: Node) {
        (self.next[unit as usize], self.holders[to as usize].next) = (to, unit);
    }
}
