//! One A* search over cells and headings.
//!
//! A cell has a state for each heading that it can be entered with, and one *free* state, which has
//! paid for the dearest turn. The free state takes every step, and one with a heading only those
//! that cost less to turn to. So where all turns cost the same, a cell takes twice its steps to
//! expand, and not their square. The end of a link is free, and so is a start with no heading.

use super::Terminal;
use super::estimate::Estimate;
use crate::base::{Cell, Error, Monitor, REPORT_EVERY, Result, push, report};
use crate::graph::{Orientation, Step, Stepper, Turns};
use crate::solve::router::Router;
use crate::solve::scratch::{BucketQueue, Scratch, StatePool, StepRun};

/// A state is opened again only for a gain of more than this ratio.
const ROUNDING: f64 = 1.0 + 16.0 * f64::EPSILON;
/// In the queue, a state's slot takes so many low bits of its column.
const SLOT_BITS: u32 = 5;

/// The parts of a state's code.
mod code {
    /// The slot of the state before it.
    pub const SLOT: u8 = 31;
    /// How it was reached.
    pub const WAY: u8 = 3 << 5;
    pub const AS_START: u8 = 0 << 5;
    pub const BY_STEP: u8 = 1 << 5;
    pub const BY_TURN: u8 = 2 << 5;
    /// Its entry in `links` is the number of the link among those that arrive at its cell.
    pub const BY_LINK: u8 = 3 << 5;
    /// Whether it was expanded at its cost.
    pub const CLOSED: u8 = 1 << 7;
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub cell: Cell,
    /// The number of its heading, or the count of headings for the free state.
    pub slot: usize,
}

/// Tells whether a search is done, from a state that it is about to expand, its cost, and its cost
/// with the estimate. No state that is yet to come has less of the last.
pub(super) type IsDone<'d> = &'d mut dyn FnMut(&States, State, f64, f64) -> bool;

pub(super) struct States<'s> {
    pub stepper: &'s Stepper<'s>,
    pub turns: &'s Turns,
    /// The slot of the free state.
    pub free: usize,
    pub pool: &'s mut StatePool,
    /// How many states it has expanded.
    pub expanded: usize,
    queue: &'s mut BucketQueue,
    estimate: Estimate<'s>,
    orientation: Orientation,
    monitor: Option<&'s dyn Monitor>,
    /// By slot. That of the free state is [`Step::LINK`].
    headings: [Step; 17],
    /// The slot of each heading's code.
    slots: [u8; 16],
    dearest: f64,
    /// A bit for each gap between headings that a state with a heading turns by itself.
    gaps: u16,
}

impl<'s> States<'s> {
    /// A search from `starts`, which runs this way.
    pub fn new(
        router: &'s mut Router,
        (turns, orientation): (&'s Turns, Orientation),
        estimate: Estimate<'s>,
        starts: &[Terminal],
    ) -> Result<Self> {
        let (stepper, graph, monitor) = (router.stepper, router.stepper.graph, router.monitor);
        if graph.shape.cols > (u32::MAX >> SLOT_BITS) as usize {
            return Err(Error::no_memory_for::<[f64; 16]>(graph.shape.cells()));
        }
        let (free, dearest) = (turns.count(), turns.range().1);
        let (mut headings, mut slots, mut gaps) = ([Step::LINK; 17], [0; 16], 1);
        for (slot, heading) in turns.headings.iter().enumerate() {
            (headings[slot], slots[usize::from(heading.code)]) = (heading, slot as u8);
            gaps |= u16::from(turns.by_gap(slot) < dearest) << slot;
        }
        let Scratch { states: pool, queue, .. } = &mut *router.scratch;
        pool.reset(graph.shape, free + 1, !graph.links.is_empty())?;
        queue.clear_for_floats();
        #[rustfmt::skip]
        let mut states = Self {
            stepper, turns, free, pool, expanded: 0, queue, estimate, orientation, monitor, headings,
            slots, dearest, gaps,
        };
        for start in starts {
            states.reach_seldom(states.state_of(start), start.seed.start, (code::AS_START, 0))?;
        }
        Ok(states)
    }

    pub fn state_of(&self, terminal: &Terminal) -> State {
        let slot = terminal.heading.map_or(self.free, |heading| self.slot(heading));
        State { cell: terminal.seed.cell, slot }
    }

    pub fn heading(&self, slot: usize) -> Option<Step> {
        (slot != self.free).then(|| self.headings[slot])
    }

    /// Expands states up to `limit`, until it `is_done` or has none left. It is false if it gives up,
    /// after expanding `budget` of them.
    pub fn search(&mut self, limit: f64, budget: usize, is_done: IsDone) -> Result<bool> {
        while let Some(key) = self.queue.pop()? {
            let (cell, slot) =
                (Cell::new(key.row, key.col >> SLOT_BITS), key.col % (1 << SLOT_BITS));
            let (first, level) = (self.pool.at(cell)?, f64::from_bits(self.queue.level()));
            let (so_far, code) =
                (self.pool.costs[first + slot], &mut self.pool.codes[first + slot]);
            if *code & code::CLOSED != 0 {
                continue;
            }
            *code |= code::CLOSED;
            if level > limit || is_done(self, State { cell, slot }, so_far, level) {
                break;
            }
            if so_far <= self.pool.costs[first + self.free] {
                self.expand(State { cell, slot }, so_far)?;
            }
            self.expanded += 1;
            if self.expanded > budget {
                return Ok(false);
            }
            if self.expanded.is_multiple_of(REPORT_EVERY) {
                report(self.monitor, 0.0)?;
            }
        }
        Ok(true)
    }

    /// The states at `cell` that a route may go on from, each starting at its cost. The others follow
    /// from these by a turn, or have nothing to offer.
    pub fn arrivals(&self, cell: Cell) -> impl Iterator<Item = (State, f64)> {
        let (costs, first) = (self.pool.costs_at(cell), self.pool.find(cell).unwrap_or(0));
        let is_wanted = move |&(slot, &cost): &(usize, &f64)| {
            cost <= costs[self.free].min(f64::MAX)
                && self.pool.codes[first + slot] & code::WAY != code::BY_TURN
        };
        costs
            .iter()
            .enumerate()
            .filter(is_wanted)
            .map(move |(slot, &cost)| (State { cell, slot }, cost))
    }

    #[inline(always)]
    fn expand(&mut self, State { cell, slot }: State, so_far: f64) -> Result<()> {
        let (stepper, graph, orientation) = (self.stepper, self.stepper.graph, self.orientation);
        let by_step = (code::BY_STEP | slot as u8, 0);
        let mut gaps = if slot == self.free { u16::MAX >> (16 - self.free) } else { self.gaps };
        while gaps != 0 {
            let gap = gaps.trailing_zeros() as usize;
            gaps &= gaps - 1;
            let (onward, turned) = match gap {
                _ if slot == self.free => (gap, so_far),
                0 => (slot, so_far),
                _ => ((slot + gap) % self.free, so_far + self.turns.by_gap(gap)),
            };
            let step = graph.step_toward(cell, self.headings[onward]);
            let Some(next) = graph.neighbour(cell, step) else { continue };
            let first = self.pool.at(next)?;
            if self.pool.costs[first + self.free].min(self.pool.costs[first + onward]) > turned {
                let cost = turned + stepper.search_cost(cell, step, next, orientation);
                self.reach(State { cell: next, slot: onward }, first, cost, by_step)?;
            }
        }
        for link in graph.links.at(cell, orientation) {
            let number = graph.links.position(link.to, cell, orientation.reversed()).unwrap_or(0);
            let landed = State { cell: link.to, slot: self.free };
            self.reach_seldom(landed, so_far + link.cost, (code::BY_LINK | slot as u8, number))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn reach_seldom(&mut self, state: State, cost: f64, came: (u8, usize)) -> Result<()> {
        let first = self.pool.at(state.cell)?;
        self.reach(state, first, cost, came)
    }

    /// Queues `state` at `cost`, and the free state of its cell at a turn more, where that is cheaper
    /// than before. A state that costs no less than the free one has nothing to offer. `first` is
    /// the index of the cell's first state.
    #[inline(always)]
    fn reach(&mut self, state: State, first: usize, cost: f64, came: (u8, usize)) -> Result<()> {
        let State { cell, slot } = state;
        let (when_free, known) =
            (self.pool.costs[first + self.free], self.pool.costs[first + slot]);
        if cost * ROUNDING >= when_free.min(known) {
            return Ok(());
        }
        if came.0 & code::WAY == code::BY_LINK {
            self.pool.links[first + slot] = came.1 as u32;
        }
        let (left, turned) = (self.estimate.for_steps(cell), cost + self.dearest);
        let mut lower = |slot: usize, cost: f64, code: u8| {
            (self.pool.costs[first + slot], self.pool.codes[first + slot]) = (cost, code);
            let total = cost + left + self.estimate.for_turns(cell, self.headings[slot]);
            self.queue.push_float(total, Cell::new(cell.row, cell.col << SLOT_BITS | slot))
        };
        lower(slot, cost, came.0)?;
        if slot != self.free && turned * ROUNDING < when_free {
            lower(self.free, turned, code::BY_TURN | slot as u8)?;
        }
        Ok(())
    }

    /// The runs of a forward search that led to `state`, and the number of their start among `starts`.
    pub fn trace(&self, mut state: State, starts: &[Terminal]) -> Result<(Vec<StepRun>, usize)> {
        let graph = self.stepper.graph;
        let (mut runs, mut run) = (Vec::new(), StepRun::at(state.cell));
        loop {
            let (cell, lost) = (state.cell, || Error::LayersChanged { cell: run.last });
            let at = self.pool.find(cell).ok_or_else(lost)? + state.slot;
            match self.pool.codes[at] & code::WAY {
                code::AS_START => break,
                code::BY_STEP => {
                    let back = graph.step_toward(cell, self.headings[state.slot].reversed());
                    state.cell = graph.neighbour(cell, back).ok_or_else(lost)?;
                    run.take(back, state.cell)?;
                }
                code::BY_LINK => {
                    let links = graph.links.at(cell, Orientation::Backward);
                    state.cell = links[self.pool.links[at] as usize].to;
                    push(&mut runs, std::mem::replace(&mut run, StepRun::at(state.cell)))?;
                }
                _ => {}
            }
            state.slot = (self.pool.codes[at] & code::SLOT).into();
        }
        push(&mut runs, run)?;
        StepRun::reverse_all(&mut runs);
        let same =
            Terminal::at(starts, state.cell).filter(|it| self.state_of(it.1).slot == state.slot);
        let start = same.min_by(|a, b| a.1.seed.start.total_cmp(&b.1.seed.start));
        Ok((runs, start.ok_or(Error::LayersChanged { cell: state.cell })?.0))
    }

    #[inline(always)]
    fn slot(&self, heading: Step) -> usize {
        self.slots[usize::from(heading.code % 16)].into()
    }
}
