//! Finds the bridges that would open a barrier which no road crosses there.
//!
//! A bridge opens whole cells, so it lets everyone over all that runs through them.
//!
//! ```text
//! . . | . .      The road = crosses only the barrier |. Opening the middle cell would
//! - - + - -      let the top row through the barrier - as well.
//! = = | = =
//! ```
//!
//! A bridge is sound if each barrier in its cells is crossed nearby. Failing that, it is still sound
//! if all the ground that it leads to is on one of the road's own sides of the barriers.

use std::collections::HashSet;

use wayfield::support::push;
use wayfield::{Cell, Result, Shape};

use super::barriers::Barriers;
use super::links::{Link, NEIGHBOURS, around, banks, within_reach};
use super::segments::{NUDGES, SegmentIndex};
use crate::scan::{centre, nearest_cell};

/// How many samples along each side of a cell are used to follow the ground between barriers.
const SAMPLES: usize = 4;

/// The links of a road from one bank to another, and the cells that they would open.
pub(super) struct Bridge {
    pub links: Vec<Link>,
    /// Each cell with the rank of its road.
    pub cells: Vec<(Cell, u32)>,
}

/// All the bridges that roads ask for.
pub(super) struct Bridges<'b> {
    barriers: &'b Barriers,
    index: &'b SegmentIndex<'b>,
    all: &'b [Bridge],
    /// Each cell with the index of each bridge that has it, sorted.
    by_cell: Vec<(Cell, usize)>,
    /// Each link that touches a barrier, with the cell of each of its ends, sorted by cell.
    crossings: Vec<(Cell, &'b Link)>,
}

impl<'b> Bridges<'b> {
    pub fn new(
        barriers: &'b Barriers,
        index: &'b SegmentIndex<'b>,
        all: &'b [Bridge],
    ) -> Result<Self> {
        let (mut by_cell, mut crossings) = (Vec::new(), Vec::new());
        for (number, bridge) in all.iter().enumerate() {
            bridge.cells.iter().try_for_each(|&(cell, _)| push(&mut by_cell, (cell, number)))?;
            for link in bridge.links.iter().filter(|link| link.touches_barrier) {
                link.ends.iter().try_for_each(|end| push(&mut crossings, (end.cell, link)))?;
            }
        }
        by_cell.sort_unstable();
        by_cell.dedup();
        crossings.sort_unstable_by_key(|crossing| crossing.0);
        Ok(Self { barriers, index, all, by_cell, crossings })
    }

    /// Whether a bridge opens only barriers that are crossed. `is_open` tells which cells are open
    /// without any bridge.
    pub fn is_sound(&self, bridge: &Bridge, is_open: impl Fn(Cell) -> bool) -> bool {
        let shape = self.barriers.shape;
        let near = within_reach(shape, &bridge.links);
        let is_blocked = |cell: &Cell| self.barriers.blocks(shape.index(*cell));
        let opened: HashSet<Cell> = bridge.cells.iter().map(|it| it.0).filter(is_blocked).collect();
        let crossed = self.crossed(&near);
        if opened.iter().flat_map(|&cell| self.index.in_cell(cell)).all(|it| crossed.contains(&it))
        {
            return true;
        }
        let sides = self.sides(bridge, &near);
        let (mut others, mut beside) = (
            HashSet::new(),
            opened.iter().flat_map(|&cell| around(shape, cell, NEIGHBOURS).chain([cell])),
        );
        let shares_a_side =
            |other: usize| banks(&self.all[other].links).iter().any(|bank| sides.contains(bank));
        beside.all(|cell| match is_open(cell) {
            true => sides.contains(&cell),
            false => at(&self.by_cell, cell).all(|it| !others.insert(it) || shares_a_side(it)),
        })
    }

    /// The barriers' segments that a bridge crosses in some cells, with those that continue them there.
    fn crossed(&self, cells: &HashSet<Cell>) -> HashSet<usize> {
        let Barriers { shape, segments, .. } = self.barriers;
        let leads_on = |index: usize| {
            let joint = segments[index].1;
            segments.get(index + 1).is_some_and(|next| next.0 == joint)
                && cells.contains(&nearest_cell(*shape, joint))
        };
        // A road that only touches a barrier misses it when it is nudged one way or the other.
        let [one, other] = NUDGES.map(|nudge| {
            let mut found = HashSet::new();
            let links = cells.iter().flat_map(|&cell| at(&self.crossings, cell));
            for [from, to] in links.map(|link| link.ends) {
                for crossed in self.index.crossed(from.point, to.point, nudge) {
                    if found.insert(crossed) {
                        found.extend((0..crossed).rev().take_while(|&index| leads_on(index)));
                        found.extend((crossed + 1..).take_while(|&index| leads_on(index - 1)));
                    }
                }
            }
            found
        });
        &one & &other
    }

    /// Those of some cells that can be reached from a bridge's road without touching a barrier.
    fn sides(&self, bridge: &Bridge, cells: &HashSet<Cell>) -> HashSet<Cell> {
        let Shape { rows, cols } = self.barriers.shape;
        let fine = Shape::new(rows * SAMPLES, cols * SAMPLES);
        let cell_of = |sample: Cell| Cell::new(sample.row / SAMPLES, sample.col / SAMPLES);
        let point = |sample| (centre(sample).0 / SAMPLES as f64, centre(sample).1 / SAMPLES as f64);
        let samples = |Cell { row, col }| {
            let sample =
                move |at| Cell::new(row * SAMPLES + at / SAMPLES, col * SAMPLES + at % SAMPLES);
            (0..SAMPLES * SAMPLES).map(sample)
        };
        let mut reached = HashSet::new();
        for end in bridge.links.iter().flat_map(|link| link.ends) {
            reached.extend(end.bank.into_iter().flat_map(samples));
            reached
                .extend(samples(end.cell).filter(|&it| !self.index.touches(end.point, point(it))));
        }
        let mut stack = Vec::from_iter(reached.iter().copied());
        while let Some(sample) = stack.pop() {
            for next in around(fine, sample, NEIGHBOURS) {
                let is_new = !reached.contains(&next) && cells.contains(&cell_of(next));
                if is_new && !self.index.touches(point(sample), point(next)) {
                    reached.insert(next);
                    stack.push(next);
                }
            }
        }
        reached.into_iter().map(cell_of).collect()
    }
}

/// The values that a sorted list has for a cell.
fn at<T: Copy>(sorted: &[(Cell, T)], cell: Cell) -> impl Iterator<Item = T> {
    let first = sorted.partition_point(|entry| entry.0 < cell);
    sorted[first..].iter().take_while(move |entry| entry.0 == cell).map(|entry| entry.1)
}
