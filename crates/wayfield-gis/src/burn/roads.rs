//! Burns roads so that they stay connected, and open a barrier only where they cross it.
//!
//! A road is followed through a *station* at each vertex and in each cell. A station in a cell
//! that a barrier blocks gets a *bank*: a neighbouring open cell that it can see without looking
//! across a barrier. Consecutive banks are then joined.
//!
//! ```text
//! ~ ~ ~ ~ ~ ~ = ~      ~ the cells of a river
//! = = = = = = = .      = a road that runs in the river's cells, on its south side, then turns north
//! ```
//!
//! Banks on one side are joined by a detour over open cells, which cannot make a barrier leak.
//! Only banks on different sides are joined by a bridge. Stations that are on or inside a barrier
//! have no bank, and join all the roads that share them, so a bridge may be made of many features.

use std::collections::{HashMap, VecDeque};

use wayfield::support::push;
use wayfield::{Buffer, Cell, Result};

use super::barriers::Barriers;
use super::bridges::{Bridge, Bridges};
use super::links::{Link, NEIGHBOURS, REACH, Station, around, banks, groups, within_reach};
use super::segments::SegmentIndex;
use crate::scan::{Piece, Point, TOUCH, centre, clip, nearest_cell, trace};
use crate::work::Work;

/// Roads that are being burnt.
pub struct Roads<'b> {
    barriers: &'b Barriers,
    index: SegmentIndex<'b>,
    has_room: &'b dyn Fn(Cell) -> bool,
    burnt: BurntRoads,
    /// The links that are still to be joined, by a detour or a bridge.
    links: Vec<Link>,
}

/// The cells of the roads.
pub struct BurntRoads {
    /// One more than the rank of each cell's road, or 0.
    ranks: Buffer<u32>,
    /// One cell of each place where a road had no room beside a barrier, and is cut.
    pub cuts: Vec<Cell>,
}

impl BurntRoads {
    /// The highest rank among the roads in the cell at `index`. If a barrier blocks that cell,
    /// the road is a bridge.
    #[inline]
    pub fn rank(&self, index: usize) -> Option<u32> {
        self.ranks[index].checked_sub(1)
    }
}

impl<'b> Roads<'b> {
    /// No roads yet. A road that must leave a barrier's cells moves only to cells that
    /// `has_room` accepts.
    pub fn new(barriers: &'b Barriers, has_room: &'b dyn Fn(Cell) -> bool) -> Result<Self> {
        let index = SegmentIndex::new(barriers.shape, &barriers.segments)?;
        let burnt = BurntRoads { ranks: Buffer::zeroed(barriers.shape.cells())?, cuts: Vec::new() };
        Ok(Self { barriers, index, has_room, burnt, links: Vec::new() })
    }

    /// Adds a road. Where roads share a cell, the highest rank wins. Returns whether any of the
    /// road is on the grid.
    pub fn add(&mut self, line: &[Point], rank: u32) -> Result<bool> {
        let (shape, mut is_on_grid) = (self.barriers.shape, false);
        for (from, to) in line.windows(2).filter_map(|ends| clip(shape, ends[0], ends[1])) {
            is_on_grid = true;
            let end =
                |point| Piece { cell: nearest_cell(shape, point), middle: point, length: 0.0 };
            let mut last = self.station(end(from), rank);
            for piece in trace(shape, from, to).chain([end(to)]) {
                let next = self.station(piece, rank);
                if !last.bank.zip(next.bank).is_some_and(|(one, other)| are_joined(one, other)) {
                    let touches_barrier = self.index.touches(last.point, next.point);
                    push(&mut self.links, Link { ends: [last, next], rank, touches_barrier })?;
                }
                last = next;
            }
        }
        Ok(is_on_grid)
    }

    /// Joins the roads where they meet barriers.
    pub fn finish(mut self, work: Work) -> Result<BurntRoads> {
        let (groups, mut planned) = (groups(std::mem::take(&mut self.links))?, Vec::new());
        for (done, links) in groups.iter().enumerate() {
            work.report_item(done, groups.len(), 256)?;
            let banks = banks(links);
            let changes_side = |link: &&Link| {
                self.index.changes_side(link.ends[0].point, link.ends[1].point, |_| true)
            };
            let crosses = banks.len() == 2 && links.iter().filter(changes_side).count() % 2 == 1;
            // A road that ends on a barrier, or in a tight bend of one, loses nothing of note.
            let is_stub = banks.len() == 1
                && links
                    .iter()
                    .flat_map(|link| link.ends)
                    .all(|end| is_within_reach(end.cell, banks[0]));
            let is_whole = is_stub
                || (banks.len() > 1 && !crosses && self.detour(links, &banks))
                || self.plan_bridges(links, &mut planned)?;
            if !is_whole {
                push(&mut self.burnt.cuts, links[0].ends[1].cell)?;
            }
        }
        let (bridges, mut opened) =
            (Bridges::new(self.barriers, &self.index, &planned)?, Vec::new());
        let is_open =
            |cell| !self.is_barrier(cell) && ((self.has_room)(cell) || self.has_road(cell));
        for (done, bridge) in planned.iter().enumerate() {
            work.report_item(done, planned.len(), 256)?;
            push(&mut opened, bridges.is_sound(bridge, is_open))?;
        }
        for (bridge, is_opened) in planned.iter().zip(opened) {
            match is_opened {
                true => bridge.cells.iter().for_each(|&(cell, rank)| self.burn(cell, rank)),
                false => push(&mut self.burnt.cuts, bridge.links[0].ends[1].cell)?,
            }
        }
        Ok(self.burnt)
    }

    /// Finds a station's bank, and burns it.
    fn station(&mut self, Piece { cell, middle: point, length }: Piece, rank: u32) -> Station {
        let bank = match self.is_barrier(cell) {
            // A cell that the road only touches, at a point on a barrier, may be on the far side.
            false if length < TOUCH && self.index.touches(point, point) => None,
            false => Some(cell),
            true => around(self.barriers.shape, cell, NEIGHBOURS)
                .find(|&bank| self.is_free(bank) && !self.index.touches(point, centre(bank))),
        };
        bank.into_iter().for_each(|bank| self.burn(bank, rank));
        Station { cell, point, bank }
    }

    /// Joins the banks over open cells near the road, by breadth-first search, if that can be done.
    fn detour(&mut self, links: &[Link], banks: &[Cell]) -> bool {
        let mut unvisited = within_reach(self.barriers.shape, links);
        unvisited.retain(|&cell| self.is_free(cell));
        unvisited.extend(banks);
        unvisited.remove(&banks[0]);
        let (mut came_from, mut queue) = (HashMap::new(), VecDeque::from([banks[0]]));
        while let Some(cell) = queue.pop_front() {
            for next in around(self.barriers.shape, cell, NEIGHBOURS.into_iter().take(4)) {
                if unvisited.remove(&next) {
                    came_from.insert(next, cell);
                    queue.push_back(next);
                }
            }
        }
        if banks.iter().any(|bank| unvisited.contains(bank)) {
            return false;
        }
        let rank = links.iter().map(|link| link.rank).max().unwrap_or(0);
        for mut cell in banks.iter().copied() {
            while let Some(before) = came_from.remove(&cell) {
                self.burn(cell, rank);
                cell = before;
            }
        }
        true
    }

    /// Adds a bridge for each crossing. Stretches that merely have no room, far from any crossing,
    /// get none. Returns whether every link is on a bridge.
    fn plan_bridges(&self, links: &[Link], bridges: &mut Vec<Bridge>) -> Result<bool> {
        let crossings = links.iter().filter(|link| link.touches_barrier);
        let near_crossing = within_reach(self.barriers.shape, crossings);
        let may_open = |end: &Station| {
            end.bank.is_some() || near_crossing.contains(&end.cell) || self.is_in_polygon(end)
        };
        let spans =
            groups(links.iter().copied().filter(|link| link.ends.iter().all(may_open)).collect())?;
        let mut opened = 0;
        for span in spans {
            if banks(&span).len() < 2 || !span.iter().any(|link| link.touches_barrier) {
                continue;
            }
            opened += span.len();
            let mut cells = Vec::new();
            for (end, rank) in span.iter().flat_map(|link| link.ends.map(|end| (end, link.rank))) {
                push(&mut cells, (end.cell, rank))?;
                if let Some(bank) = end.bank.filter(|&bank| !are_joined(bank, end.cell)) {
                    let (one, other) =
                        (Cell::new(bank.row, end.cell.col), Cell::new(end.cell.row, bank.col));
                    push(&mut cells, (if self.is_free(one) { one } else { other }, rank))?;
                }
            }
            push(bridges, Bridge { links: span, cells })?;
        }
        Ok(opened == links.len())
    }

    /// Whether a station, or the centre of its cell, is inside a polygon.
    fn is_in_polygon(&self, station: &Station) -> bool {
        let is_border = |segment: usize| self.barriers.is_border[segment];
        self.barriers.covers(self.barriers.shape.index(station.cell))
            || self.index.changes_side(station.point, centre(station.cell), is_border)
    }

    fn burn(&mut self, cell: Cell, rank: u32) {
        let stored = &mut self.burnt.ranks[self.barriers.shape.index(cell)];
        *stored = (*stored).max(rank + 1);
    }

    fn is_barrier(&self, cell: Cell) -> bool {
        self.barriers.blocks(self.barriers.shape.index(cell))
    }

    fn is_free(&self, cell: Cell) -> bool {
        !self.is_barrier(cell) && (self.has_room)(cell)
    }

    fn has_road(&self, cell: Cell) -> bool {
        self.burnt.rank(self.barriers.shape.index(cell)).is_some()
    }
}

/// Whether two cells are the same, or share a side.
fn are_joined(one: Cell, other: Cell) -> bool {
    one.row.abs_diff(other.row) + one.col.abs_diff(other.col) <= 1
}

fn is_within_reach(one: Cell, other: Cell) -> bool {
    one.row.abs_diff(other.row).max(one.col.abs_diff(other.col)) <= REACH.unsigned_abs()
}
