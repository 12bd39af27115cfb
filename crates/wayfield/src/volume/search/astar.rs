//! Routes in huge, nearly empty volumes, by A* from both ends: BAE* (Sadhukhan, 2013).
//!
//! Each side orders a cell by A*'s total, plus the detour that it has made so far: its cost less the
//! estimate from that side's own end. The best meeting is final once it costs no more than the mean
//! of the two least keys. The side with the shorter queue goes next, so an end that lies in a pocket
//! or is sealed off takes few cells.

use super::canonical::Canonical;
use super::descent::Path;
use super::estimate::Estimate;
use super::node_pool::NodePool;
use super::radix_heap::RadixHeap;
use crate::base::{Monitor, REPORT_EVERY, Result, push, report};
use crate::graph::Orientation;
use crate::kernel::Precision;
use crate::volume::graph::{Graph, Position, Step, Stepper, Steps};

/// A node's flag, above the code of the step that entered it.
const CLOSED: u8 = 1 << 5;
/// Keys are the bits of floats without this many of the lowest, so that costs within about 10⁻¹²
/// tie. Otherwise rounding would spread a search over every equally short route.
const ROUNDED_BITS: u32 = 12;
/// How many cells one side takes before the two are compared again.
const TURN: usize = 32;

pub(crate) enum Outcome {
    /// The path leads from a start to a goal.
    Found(Path),
    NoRoute,
    /// The budget ran out.
    GaveUp,
}

/// The scratch space of the searches on one volume. Side 0 runs from the starts, and side 1 from the
/// goals.
#[derive(Default)]
pub(crate) struct Searcher {
    nodes: NodePool,
    queues: [RadixHeap<Position>; 2],
}

impl Searcher {
    /// Searches between the open cells of two `ends`, for a route within `limit`. Each cell that it
    /// takes comes off the `budget`.
    pub fn search(
        &mut self,
        graph: &Graph,
        ends: [&[Position]; 2],
        (limit, budget): (f64, &mut usize),
        monitor: Option<&dyn Monitor>,
    ) -> Result<Outcome> {
        self.nodes.clear(&graph.lattice)?;
        self.queues.iter_mut().for_each(RadixHeap::clear);
        let mut search = Search {
            steppers: [Orientation::Forward, Orientation::Backward]
                .map(|it| Stepper::new(graph, it, Precision::Double)),
            estimate: Estimate::new(graph, ends),
            canonical: Canonical::of(graph),
            bound: limit.next_up(),
            meeting: None,
            scratch: self,
        };
        for (side, cells) in ends.into_iter().enumerate() {
            cells.iter().try_for_each(|&cell| search.offer(side, cell, 0.0, Step::STAY))?;
        }
        let whole_budget = *budget as f64;
        while let Some(left) = budget.checked_sub(TURN) {
            *budget = left;
            let [forward, backward] = search.scratch.queues.each_ref().map(RadixHeap::len);
            let is_over =
                if backward < forward { search.advance::<1>()? } else { search.advance::<0>()? };
            if is_over {
                return search
                    .meeting
                    .map_or(Ok(Outcome::NoRoute), |at| search.path(at).map(Outcome::Found));
            }
            if left % REPORT_EVERY < TURN {
                report(monitor, 1.0 - left as f64 / whole_budget)?;
            }
        }
        Ok(Outcome::GaveUp)
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes()
    }
}

struct Search<'s> {
    steppers: [Stepper<'s>; 2],
    estimate: Estimate,
    canonical: Option<&'static Canonical>,
    /// Only a route that costs less than this is wanted: the best so far, or one past the limit.
    bound: f64,
    /// Where the two sides of the best route meet.
    meeting: Option<Position>,
    scratch: &'s mut Searcher,
}

impl Search<'_> {
    /// Queues a cell on one side, if `step` has reached it for less than before.
    #[inline(always)]
    fn offer(&mut self, side: usize, position: Position, cost: f64, step: Step) -> Result<()> {
        let (costs, flags) = self.scratch.nodes.node(position)?;
        if cost >= costs[side] || flags[side] & CLOSED != 0 {
            return Ok(());
        }
        (costs[side], flags[side]) = (cost, step.0);
        if costs[0] + costs[1] < self.bound {
            (self.bound, self.meeting) = (costs[0] + costs[1], Some(position));
        }
        let estimates = self.estimate.from(position);
        let total = cost + estimates[1 - side];
        if total >= self.bound {
            return Ok(());
        }
        let key = (total + (cost - estimates[side]).abs()).to_bits() >> ROUNDED_BITS;
        let queue = &mut self.scratch.queues[side];
        queue.push(if key <= queue.level() + 1 { 0 } else { key }, position)
    }

    /// Takes a turn's cells on one side, and tells whether the search is over.
    #[inline(never)]
    fn advance<const SIDE: usize>(&mut self) -> Result<bool> {
        let (side, lattice) = (SIDE, &self.steppers[0].graph.lattice);
        for _ in 0..TURN {
            let Some(position) = self.scratch.queues[side].pop()? else { return Ok(true) };
            let (costs, flags) = self.scratch.nodes.node(position)?;
            let (cost, entered) = (costs[side], flags[side]);
            if entered & CLOSED != 0 {
                continue;
            }
            flags[side] |= CLOSED;
            let stepper = &self.steppers[side];
            let (open, around) = (stepper.open.around(position), lattice.around(position));
            let steps = match self.canonical {
                Some(canonical) if open == Steps::ALL => canonical.steps_in_the_open(Step(entered)),
                Some(canonical) => {
                    Steps(stepper.steps_among(open).0 & canonical.steps(Step(entered), open).0)
                }
                None => stepper.steps_among(open),
            };
            for step in steps {
                let (end, index) = around.end(step);
                self.offer(
                    side,
                    end,
                    cost + self.steppers[side].cost(step, around.index, index),
                    step,
                )?;
            }
        }
        // Before there is a meeting, rounding must not rule out a route at the very limit.
        let slack = if self.meeting.is_some() { 2 } else { 0 };
        let least = |queue: &RadixHeap<_>| f64::from_bits((queue.level() + slack) << ROUNDED_BITS);
        Ok(least(&self.scratch.queues[0]) + least(&self.scratch.queues[1]) > 2.0 * self.bound)
    }

    fn path(&mut self, meeting: Position) -> Result<Path> {
        let mut path = self.path_back(0, meeting)?.reversed(&self.steppers[0].graph.lattice);
        self.path_back(1, meeting)?
            .steps
            .into_iter()
            .try_for_each(|step| push(&mut path.steps, step))?;
        Ok(path)
    }

    /// The path from a cell to one side's end.
    fn path_back(&mut self, side: usize, first: Position) -> Result<Path> {
        let (mut position, mut steps) = (first, Vec::new());
        loop {
            let back = Step(self.scratch.nodes.node(position)?.1[side] % CLOSED).reversed();
            if back == Step::STAY {
                return Ok(Path { first, steps });
            }
            position = self.steppers[side].graph.lattice.around(position).end(back).0;
            push(&mut steps, back)?;
        }
    }
}
