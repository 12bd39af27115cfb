//! Clearing the distances that an edit has made too low.
//!
//! The grid is cut into blocks. A block is checked by solving it anew from its seeds, its links and
//! its *halo*, which is the ring of cells around it. A cell whose distance comes out higher than the
//! stored one is cleared, and the blocks that may have relied on it are checked again.
//!
//! Every distance that stays is then borne out by a chain of lower ones that ends at a seed. Cells of
//! equal distance could bear each other out in a circle, so a cell that a free step leads to does not
//! count as part of a halo.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Repair;
use crate::base::{Cell, Result, Shape, filled, on_axis, push, vectorized};
use crate::graph::{Graph, Planes, Stepper};
use crate::kernel::{Dirty, Distance, HeapEntry};
use crate::solve::field::REAL_SIDE as SIDE;
use crate::solve::tiled::relax_tile;
use crate::tile::{Lane, TileBuffer, Window};

/// Any-angle distances vary in their last digits with the order of the sweeps. They count as equal
/// within this share.
const ANY_ANGLE_TOLERANCE: f64 = 1e-12;

/// A rectangle of the grid.
#[derive(Clone)]
pub(super) struct Area {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

/// An area whose distances may be too high. No step into it starts at less than `key`.
pub(super) struct Damage {
    pub area: Area,
    pub key: f64,
}

/// The blocks along one axis.
#[derive(Clone, Copy)]
struct Axis {
    len: usize,
    wraps: bool,
    side: usize,
    /// How far before the grid the first block starts.
    shift: usize,
}

impl Axis {
    /// Blocks that have `middle` in the middle of one.
    fn new(len: usize, wraps: bool, side: usize, middle: usize) -> Self {
        Self { len, wraps, side, shift: (side + side / 2 - middle % side) % side }
    }

    fn count(self) -> usize {
        (self.len + self.shift).div_ceil(self.side)
    }

    fn span(self, block: usize) -> Range<usize> {
        let start = |block: usize| (block * self.side).saturating_sub(self.shift).min(self.len);
        start(block)..start(block + 1)
    }

    /// The blocks with a cell within `reach` of `span`, which is no longer than a block.
    fn near(self, span: &Range<usize>, reach: usize) -> impl Iterator<Item = usize> + use<> {
        let (first, last, reach) = (span.start as isize, span.end as isize - 1, reach as isize);
        let positions = (first - reach..=first).chain(last..=last + reach);
        let positions = positions.filter_map(move |at| on_axis(at, self.len, self.wraps));
        let mut latest = None;
        let blocks = positions.map(move |at| (at + self.shift) / self.side);
        blocks.filter(move |&block| latest.replace(block) != Some(block))
    }
}

/// The blocks that wait for a check, nearest to the seeds first.
struct BlockQueue {
    down: Axis,
    across: Axis,
    reach: usize,
    is_waiting: Vec<bool>,
    heap: BinaryHeap<Reverse<HeapEntry>>,
}

impl BlockQueue {
    fn new(graph: &Graph, middle: Cell) -> Result<Self> {
        let (reach, Shape { rows, cols }) = (graph.steps.reach(), graph.shape);
        let down = Axis::new(rows, graph.wrap.y(), SIDE - 2 * reach, middle.row);
        let across = Axis::new(cols, graph.wrap.x(), SIDE - 2 * reach, middle.col);
        let is_waiting = filled(false, down.count() * across.count())?;
        Ok(Self { down, across, reach, is_waiting, heap: BinaryHeap::new() })
    }

    /// Queues the blocks that a step from or past `area` leads to, but for the one to `skip`.
    fn wake_around(&mut self, area: &Area, key: f64, skip: Option<Cell>) {
        for row in self.down.near(&area.rows, self.reach) {
            for block in self.across.near(&area.cols, self.reach).map(|col| Cell::new(row, col)) {
                let is_waiting = &mut self.is_waiting[row * self.across.count() + block.col];
                if Some(block) != skip && !std::mem::replace(is_waiting, true) {
                    self.heap.push(Reverse(HeapEntry::new(key.min(f64::MAX), block)));
                }
            }
        }
    }

    fn wake_cell(&mut self, Cell { row, col }: Cell, key: f64) {
        self.wake_around(&Area { rows: row..row + 1, cols: col..col + 1 }, key, None);
    }

    fn pop(&mut self) -> Option<Cell> {
        let block = self.heap.pop()?.0.cell();
        self.is_waiting[block.row * self.across.count() + block.col] = false;
        Some(block)
    }
}

/// Some cells of a tile, as a bit for each column in each row.
struct Marks([u32; SIDE]);

impl Marks {
    /// The rows and columns of the tile that are marked.
    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().enumerate().flat_map(|(row, &bits)| {
            let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rests
                .take_while(|&bits| bits != 0)
                .map(move |bits| (row, bits.trailing_zeros() as usize))
        })
    }

    /// The least area of the grid that has them all. They lie on the grid without crossing a seam.
    fn area(&self, window: &Window) -> Option<Area> {
        let first = self.0.iter().position(|&bits| bits != 0)?;
        let last = self.0.iter().rposition(|&bits| bits != 0)?;
        let cols = self.0.iter().fold(0, |all, bits| all | bits);
        let first = cell_at(window, first, cols.trailing_zeros() as usize);
        let last = cell_at(window, last, cols.ilog2() as usize);
        Some(Area { rows: first.row..last.row + 1, cols: first.col..last.col + 1 })
    }
}

/// The cell of a block at a row and column of its tile.
fn cell_at(window: &Window, row: usize, col: usize) -> Cell {
    Cell::new(row.wrapping_add_signed(window.top), col.wrapping_add_signed(window.left))
}

/// The scratch space for checking blocks.
pub(super) struct Raiser<'g, T> {
    stepper: Stepper<'g>,
    planes: Planes<'g, T, SIDE>,
    stored: TileBuffer<T, SIDE>,
    solved: TileBuffer<T, SIDE>,
    spare: TileBuffer<T, SIDE>,
    queue: BlockQueue,
    /// No step costs less.
    least_step: f64,
    damage: Vec<Damage>,
}

impl<'g, T: Lane> Raiser<'g, T> {
    /// Clears what is too low, given the `suspects`: the cells whose values, starts or links have
    /// changed. It lists where distances may now be too high, unless the budget runs out.
    pub fn run<D: Distance>(
        repair: &mut Repair<'g, D>,
        suspects: &[Cell],
    ) -> Result<Option<Vec<Damage>>> {
        let (graph, orientation) = (repair.search.graph, repair.search.orientation);
        let Some(&middle) = suspects.get(suspects.len() / 2) else { return Ok(Some(Vec::new())) };
        let [stored, solved, spare] = [const { TileBuffer::new() }; 3];
        let mut raiser = Self {
            stepper: repair.search.stepper(),
            planes: Planes::new(graph, orientation),
            stored,
            solved,
            spare,
            queue: BlockQueue::new(graph, middle)?,
            least_step: repair.search.least_step_cost(),
            damage: Vec::new(),
        };
        for &cell in suspects {
            raiser.queue.wake_cell(cell, repair.distance(cell));
            // Planes take it for granted that a blocked cell has no distance.
            if !raiser.stepper.is_open(cell) {
                repair.journal.set(cell, D::UNREACHED)?;
            }
        }
        let mut is_alone = raiser.queue.heap.len() == 1;
        while let Some(block) = raiser.queue.pop() {
            let rows = raiser.check(repair, block, std::mem::take(&mut is_alone))?;
            if !repair.spend(rows)? {
                return Ok(None);
            }
        }
        Ok(Some(raiser.damage))
    }

    /// Checks one block, and gives the work in rows. If it `is_alone` in having suspects, and its
    /// changes reach no other block, that is the whole repair.
    fn check<D: Distance>(
        &mut self,
        repair: &mut Repair<D>,
        block: Cell,
        is_alone: bool,
    ) -> Result<usize> {
        let (graph, reach) = (self.stepper.graph, self.queue.reach);
        let area =
            Area { rows: self.queue.down.span(block.row), cols: self.queue.across.span(block.col) };
        let corner =
            (area.rows.start as isize - reach as isize, area.cols.start as isize - reach as isize);
        let window = graph
            .window(corner, Shape::new(area.rows.len() + 2 * reach, area.cols.len() + 2 * reach));
        let is_whole_halo = self.load(repair, &area, &window)?;
        self.planes.open(&window);
        let lines = [u32::MAX.into(); 2];
        let all = (Dirty { rows: lines, cols: lines }, lines);
        let work = 2 * SIDE
            + relax_tile([&mut self.solved, &mut self.spare], &mut self.planes, all).swept as usize;

        let (risen, differing) = self.compare(&area, repair.limit);
        let links_from =
            |(row, col)| graph.links.at(cell_at(&window, row, col), repair.search.orientation);
        let is_inside = |part: &Range<usize>, whole: &Range<usize>| {
            part.start >= whole.start + reach && part.end + reach <= whole.end
        };
        let changed = differing.area(&window);
        if is_alone
            && is_whole_halo
            && changed
                .as_ref()
                .is_none_or(|it| is_inside(&it.rows, &area.rows) && is_inside(&it.cols, &area.cols))
            && differing.cells().all(|at| links_from(at).is_empty())
        {
            for (row, col) in differing.cells() {
                repair.journal.set(
                    cell_at(&window, row, col),
                    D::from_f64(self.solved.rows()[row][col].into()),
                )?;
            }
            return Ok(work);
        }

        let mut least_cleared = f64::INFINITY;
        for (row, col) in risen.cells() {
            let distance =
                std::mem::replace(&mut self.stored.rows_mut()[row][col], T::NEVER).into();
            least_cleared = least_cleared.min(distance);
            repair.journal.set(cell_at(&window, row, col), D::UNREACHED)?;
            links_from((row, col)).iter().for_each(|link| self.queue.wake_cell(link.to, distance));
        }
        if let Some(cleared) = risen.area(&window) {
            // Across a seam, a block may be part of its own halo.
            let sees_itself =
                [self.queue.down, self.queue.across].iter().any(|it| it.wraps && it.len < SIDE);
            self.queue.wake_around(&cleared, least_cleared, Some(block).filter(|_| !sees_itself));
        }
        if let Some(area) = if is_whole_halo { changed } else { Some(area) } {
            let least =
                self.stored.cells().iter().fold(T::NEVER, |a, &b| if b < a { b } else { a });
            push(&mut self.damage, Damage { area, key: least.into() })?;
        }
        Ok(work)
    }

    /// Loads the stored distances, and what the block is solved from. It tells whether all of that
    /// could be trusted.
    fn load<D: Distance>(
        &mut self,
        repair: &Repair<D>,
        area: &Area,
        window: &Window,
    ) -> Result<bool> {
        let (graph, reach) = (self.stepper.graph, self.queue.reach);
        let (stored, solved) = (self.stored.rows_mut(), self.solved.rows_mut());
        let least_step = T::from_f64(self.least_step);
        let may_be_free =
            |distance: T| (distance < T::NEVER) & (distance.sum(least_step) == distance);
        let has_free = vectorized!(graph.tuning.level, {
            // Only a write from outside leaves NaN or -∞ here, and sweeps would never settle it.
            window
                .read(repair.journal.field, stored, |it, _| T::from_f64(it.to_f64().max(-D::MOST)));
            window.pad(stored, T::NEVER);
            *solved = *stored;
            for row in &mut solved[reach..][..area.rows.len()] {
                row[reach..][..area.cols.len()].fill(T::NEVER);
            }
            solved.as_flattened().iter().fold(false, |any, &it| any | may_be_free(it))
        });
        let (solved, mut is_whole) = (self.solved.rows_mut(), true);
        for (at, distance) in solved.as_flattened_mut().iter_mut().enumerate().filter(|_| has_free)
        {
            if may_be_free(*distance) {
                let (cell, orientation) =
                    (window.cell(at / SIDE, at % SIDE), repair.search.orientation);
                let cost = |back| T::from_f64(self.stepper.cost_into(cell, back, orientation));
                let is_free = |back| distance.sum(cost(back)) == *distance;
                if graph.steps.iter().any(is_free) {
                    (*distance, is_whole) = (T::NEVER, false);
                }
            }
        }
        for (cell, offer, from) in repair.offers(area)? {
            let distance =
                &mut solved[cell.row + reach - area.rows.start][cell.col + reach - area.cols.start];
            is_whole &= offer > from || from == f64::INFINITY;
            *distance = if offer > from { distance.lesser(T::from_f64(offer)) } else { *distance };
        }
        Ok(is_whole)
    }

    /// The cells of the block whose distances came out higher than the stored ones, and those that
    /// differ either way. It clears the solved distances past `limit`.
    fn compare(&mut self, area: &Area, limit: f64) -> (Marks, Marks) {
        let (graph, reach) = (self.stepper.graph, self.queue.reach);
        let tolerance = graph.properties.any_angle.map_or(0.0, |_| ANY_ANGLE_TOLERANCE);
        let is_above = |a: f64, b: f64| a > b + b.abs().min(f64::MAX) * tolerance;
        let (mut risen, mut differing) = (Marks([0; SIDE]), Marks([0; SIDE]));
        let inside = (u32::MAX >> (SIDE - area.cols.len())) << reach;
        let (stored, solved) = (self.stored.rows(), self.solved.rows_mut());
        vectorized!(graph.tuning.level, {
            for row in reach..reach + area.rows.len() {
                let (mut higher, mut lower) = (0, 0);
                for (col, (new, &old)) in solved[row].iter_mut().zip(&stored[row]).enumerate() {
                    *new = if (*new).into() <= limit { *new } else { T::NEVER };
                    let (new, old) = ((*new).into(), old.into());
                    higher |= u32::from(is_above(new, old)) << col;
                    lower |= u32::from(is_above(old, new)) << col;
                }
                (risen.0[row], differing.0[row]) = (higher & inside, (higher | lower) & inside);
            }
            (risen, differing)
        })
    }
}
