//! Dead ends, which a route has no reason to enter.
//!
//! A *dead end* is ground that one cell, its *gate*, cuts off: every way in or out leads through
//! that cell. A shortest route passes no cell twice, so it enters a dead end only if it starts or
//! ends there. Dead ends nest, and one depth-first search finds them all (Hopcroft and Tarjan's
//! biconnected components). In a maze, that leaves a search nothing but the route itself.
//!
//! ```text
//! S . . . . E       a is a dead end, and b a dead end within it
//! # # a # # #
//! b a a # # #
//! ```

use super::bit_grid::BitGrid;
use super::move_set::{FROM_NOWHERE, MoveSet};
use crate::base::{Monitor, REPORT_EVERY, Result, filled, push, report};

/// The largest grid whose dead ends are found. They take up to 12 bytes for each position, and
/// finding them takes 20 more.
const MOST_POSITIONS: usize = 5 << 20;
/// The depth-first search covers this many positions in the time that a jump point takes to expand.
const POSITIONS_PER_JUMP_POINT: usize = 4;

/// One dead end. Its number is above those of the dead ends around it, and those within it have the
/// numbers that follow.
#[derive(Clone, Copy)]
struct DeadEnd {
    /// The first number past those within it.
    end: u32,
    /// The position of its gate, in the dead end around it. A whole region has one of its own cells
    /// as gate.
    gate: u32,
}

pub(crate) struct DeadEnds {
    /// The innermost dead end at each position.
    numbers: Vec<u32>,
    dead_ends: Vec<DeadEnd>,
}

/// The ground that a route between two cells may use.
#[derive(Clone, Copy)]
pub(crate) struct Passage<'p> {
    numbers: &'p [u32],
    dead_ends: &'p [DeadEnd],
    /// The least and the greatest number of the starts, and of the goal.
    ends: [(u32, u32); 2],
    /// The innermost dead end that holds both ends, and its gate.
    outermost: u32,
    gate: usize,
}

/// A cell in the depth-first search. Cells are counted from 1, in the order in which it reaches
/// them.
#[derive(Clone, Copy, Default)]
struct Visit {
    position: u32,
    parent: u32,
    /// The earliest cell that one step reaches from here, or from a cell reached through here.
    earliest: u32,
    /// The steps that are yet to be tried.
    untried: u8,
}

impl DeadEnds {
    /// Whether so many `jump_points` take about as long to expand as the dead ends take to find.
    pub fn are_due(bits: &BitGrid, jump_points: usize) -> bool {
        bits.positions() <= MOST_POSITIONS
            && jump_points >= bits.positions() / POSITIONS_PER_JUMP_POINT
    }

    /// Finds the dead ends. It is `None` if they would save a search less time than looking them up
    /// takes.
    pub fn find(bits: &BitGrid, monitor: Option<&dyn Monitor>) -> Result<Option<Self>> {
        let (mut numbers, visits) = walk(bits, monitor)?;
        let mut dead_ends = Vec::<DeadEnd>::new();
        for visit in &visits[1..] {
            let (number, gate) = (dead_ends.len() as u32, visits[visit.parent as usize].position);
            numbers[visit.position as usize] = if visit.earliest >= visit.parent {
                push(&mut dead_ends, DeadEnd { end: number + 1, gate })?;
                number
            } else {
                numbers[gate as usize]
            };
        }
        let mut sizes = filled(0_u32, dead_ends.len())?;
        visits[1..].iter().for_each(|visit| sizes[numbers[visit.position as usize] as usize] += 1);
        if sizes.into_iter().any(|size| size as usize > visits.len() / 8 * 7) {
            return Ok(None);
        }
        for at in (0..dead_ends.len()).rev() {
            let DeadEnd { end, gate } = dead_ends[at];
            let outer = &mut dead_ends[numbers[gate as usize] as usize];
            outer.end = outer.end.max(end);
        }
        Ok(Some(Self { numbers, dead_ends }))
    }

    /// A passage that leads from each of some open positions to another, unless any two of them lie
    /// in different regions.
    pub fn passage(&self, starts: impl Iterator<Item = usize>, goal: usize) -> Option<Passage<'_>> {
        let Self { numbers, dead_ends } = self;
        let widen = |(least, most): (u32, u32), number: u32| (least.min(number), most.max(number));
        let starts = starts.map(|start| numbers[start]).fold((u32::MAX, 0), widen);
        let ends = [starts, (numbers[goal], numbers[goal])];
        let (mut outermost, last) = widen(starts, numbers[goal]);
        loop {
            let DeadEnd { end, gate } = *dead_ends.get(outermost as usize)?;
            if last < end {
                return Some(Passage { numbers, dead_ends, ends, outermost, gate: gate as usize });
            }
            outermost = Some(numbers[gate as usize]).filter(|&outer| outer != outermost)?;
        }
    }
}

impl Passage<'_> {
    /// Whether the passage includes this open position.
    #[inline(always)]
    pub fn has(&self, position: usize) -> bool {
        let number = self.numbers[position];
        let end = self.dead_ends[number as usize].end;
        let [one, other] = self.ends.map(|(least, most)| (least < end) & (most >= number));
        (number >= self.outermost) & (one | other) | (position == self.gate)
    }
}

/// Searches every region depth first. It returns each position's count, and the visits by their
/// counts.
fn walk(bits: &BitGrid, monitor: Option<&dyn Monitor>) -> Result<(Vec<u32>, Vec<Visit>)> {
    // A diagonal step that avoids corners lies on a ring of straight ones, so it changes nothing.
    let needed = if bits.moves == MoveSet::Avoid { 0b0101_0101 } else { u8::MAX };
    let steps = |position| bits.table[usize::from(FROM_NOWHERE)][bits.square(position)] & needed;
    let (mut counts, mut visits) = (filled(0, bits.positions())?, vec![Visit::default()]);
    for root in (0..counts.len()).filter(|&position| bits.is_open(position)) {
        let (mut position, mut here) = (root, visits.len());
        'region: while counts[position] == 0 {
            let count = visits.len() as u32;
            let (parent, untried) = (here as u32, steps(position));
            push(
                &mut visits,
                Visit { position: position as u32, parent, earliest: count, untried },
            )?;
            (counts[position], here) = (count, count as usize);
            if here.is_multiple_of(4 * REPORT_EVERY) {
                report(monitor, 0.0)?;
            }
            while counts[position] != 0 {
                let visit = &mut visits[here];
                if visit.untried != 0 {
                    position =
                        bits.beside(visit.position as usize, visit.untried.trailing_zeros() as u8);
                    visit.untried &= visit.untried - 1;
                    // A count of 0, for a cell not yet reached, wraps round to the greatest.
                    visit.earliest = (visit.earliest - 1).min(counts[position].wrapping_sub(1)) + 1;
                } else if visit.parent as usize == here {
                    break 'region;
                } else {
                    let earliest = visit.earliest;
                    here = visit.parent as usize;
                    visits[here].earliest = visits[here].earliest.min(earliest);
                }
            }
        }
    }
    Ok((counts, visits))
}
