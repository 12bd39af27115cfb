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

use std::collections::{HashMap, HashSet, VecDeque};

use wayfield::{Buffer, Cell, Result};

use super::barriers::Barriers;
use super::segments::{SegmentIndex, TOUCH};
use crate::scan::{Point, centre, clip, nearest_cell, trace};
use crate::union_find::UnionFind;
use crate::work::{Work, filled, no_memory_for, push};

/// How many cells a detour may stray from its road, and a bridge may reach from a crossing.
const REACH: isize = 2;
/// The steps to a cell's neighbours. The first four share a side with it.
const NEIGHBOURS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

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

#[derive(Clone, Copy)]
struct Station {
    cell: Cell,
    point: Point,
    /// The open cell that stands for it, which is its own cell where no barrier blocks that.
    bank: Option<Cell>,
}

/// The stretch of a road between two consecutive stations.
#[derive(Clone, Copy)]
struct Link {
    ends: [Station; 2],
    rank: u32,
    touches_barrier: bool,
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
            let mut last = self.station(nearest_cell(shape, from), from, rank);
            for (cell, point) in trace(shape, from, to).chain([(nearest_cell(shape, to), to)]) {
                let next = self.station(cell, point, rank);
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
        let groups = groups(std::mem::take(&mut self.links))?;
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
                || self.bridge(links)?;
            if !is_whole {
                push(&mut self.burnt.cuts, links[0].ends[1].cell)?;
            }
        }
        Ok(self.burnt)
    }

    /// Finds a station's bank, and burns it.
    fn station(&mut self, cell: Cell, point: Point, rank: u32) -> Station {
        let bank = match self.is_barrier(cell) {
            false => Some(cell),
            true => self
                .around(cell, NEIGHBOURS)
                .find(|&bank| self.is_free(bank) && !self.index.touches(point, centre(bank))),
        };
        bank.into_iter().for_each(|bank| self.burn(bank, rank));
        Station { cell, point, bank }
    }

    /// Joins the banks over open cells near the road, by breadth-first search, if that can be done.
    fn detour(&mut self, links: &[Link], banks: &[Cell]) -> bool {
        let mut unvisited = self.within_reach(links.iter());
        unvisited.retain(|&cell| self.is_free(cell));
        unvisited.extend(banks);
        unvisited.remove(&banks[0]);
        let (mut came_from, mut queue) = (HashMap::new(), VecDeque::from([banks[0]]));
        while let Some(cell) = queue.pop_front() {
            for next in self.around(cell, NEIGHBOURS.into_iter().take(4)) {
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

    /// Opens the cells of a crossing. Stretches that merely have no room, far from any crossing,
    /// stay blocked. Returns whether every link was opened.
    fn bridge(&mut self, links: &[Link]) -> Result<bool> {
        let near_crossing = self.within_reach(links.iter().filter(|link| link.touches_barrier));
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
            for (end, rank) in span.iter().flat_map(|link| link.ends.map(|end| (end, link.rank))) {
                self.burn(end.cell, rank);
                if let Some(bank) = end.bank.filter(|&bank| !are_joined(bank, end.cell)) {
                    let (one, other) =
                        (Cell::new(bank.row, end.cell.col), Cell::new(end.cell.row, bank.col));
                    self.burn(if self.is_free(one) { one } else { other }, rank);
                }
            }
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

    /// The cells that these steps lead to, where they stay on the grid.
    fn around<S: IntoIterator<Item = (isize, isize)>>(
        &self,
        cell: Cell,
        steps: S,
    ) -> impl Iterator<Item = Cell> + use<S> {
        let shape = self.barriers.shape;
        let step = move |(rows, cols)| {
            Cell::new(cell.row.wrapping_add_signed(rows), cell.col.wrapping_add_signed(cols))
        };
        steps.into_iter().map(step).filter(move |&cell| shape.contains(cell))
    }

    /// The cells within [`REACH`] of some links.
    fn within_reach<'l>(&self, links: impl Iterator<Item = &'l Link>) -> HashSet<Cell> {
        let square =
            || (-REACH..=REACH).flat_map(|rows| (-REACH..=REACH).map(move |cols| (rows, cols)));
        let mut cells: Vec<Cell> = links.flat_map(|link| link.ends).map(|end| end.cell).collect();
        cells.dedup();
        cells.into_iter().flat_map(|cell| self.around(cell, square())).collect()
    }
}

/// Whether two cells are the same, or share a side.
fn are_joined(one: Cell, other: Cell) -> bool {
    one.row.abs_diff(other.row) + one.col.abs_diff(other.col) <= 1
}

fn is_within_reach(one: Cell, other: Cell) -> bool {
    one.row.abs_diff(other.row).max(one.col.abs_diff(other.col)) <= REACH.unsigned_abs()
}

/// The different banks of some links.
fn banks(links: &[Link]) -> Vec<Cell> {
    let mut banks: Vec<Cell> =
        links.iter().flat_map(|link| link.ends).filter_map(|end| end.bank).collect();
    banks.sort_unstable();
    banks.dedup();
    banks
}

/// Sorts links into groups that hang together by stations that have no bank.
fn groups(links: Vec<Link>) -> Result<Vec<Vec<Link>>> {
    let (mut sets, mut link_at) = (UnionFind::default(), HashMap::new());
    link_at.try_reserve(links.len()).map_err(|_| no_memory_for::<Link>(links.len()))?;
    for link in &links {
        let index = sets.add()?;
        for end in link.ends.iter().filter(|end| end.bank.is_none()) {
            let place =
                ((end.point.0 / TOUCH).round() as i64, (end.point.1 / TOUCH).round() as i64);
            sets.join(index, *link_at.entry(place).or_insert(index));
        }
    }
    let mut groups = filled(Vec::new(), links.len())?;
    for (index, link) in links.into_iter().enumerate() {
        push(&mut groups[sets.root(index)], link)?;
    }
    groups.retain(|group| !group.is_empty());
    Ok(groups)
}
