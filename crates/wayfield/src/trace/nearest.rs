//! The nearest source of each cell: where its directions end.
//!
//! Following directions cell by cell would miss the cache at every step. Two passes in the order of
//! memory do the same work. Going forward, each cell is linked to the first cell on its way that
//! comes later in memory, by the links of the earlier cells. Going backward, that later cell has
//! its label already.

use bytemuck::Pod;

use super::directions::Directions;
use super::solved::{AT_SOURCE, SolvedField, UNREACHED};
use crate::base::{Buffer, Cell, Error, Result, report};
use crate::graph::STEPS;

/// The number of the source where the directions of each cell end, or -1.
pub(crate) fn nearest_sources(field: &SolvedField, directions: &Directions) -> Result<Buffer<i32>> {
    let codes = &*directions.codes;
    let sources = || field.roots().map(|seed| seed.source);
    let last = i32::try_from(sources().max().unwrap_or(0) + 1).map_err(|_| {
        Error::bad_rule("nearest", format!("cannot number more than {} sources", i32::MAX))
    })? - 1;
    let mut labels = Buffer::<i32>::zeroed(codes.len())?;
    if sources().all(|source| source == last as usize) {
        for (label, &code) in labels.iter_mut().zip(codes) {
            *label = if code == UNREACHED { -1 } else { last };
        }
    } else if i32::try_from(codes.len() + 1).is_ok() {
        resolve(field, directions, &mut labels)?;
    } else {
        let mut wide = Buffer::<i64>::zeroed(codes.len())?;
        resolve(field, directions, &mut wide)?;
        labels.iter_mut().zip(&*wide).for_each(|(label, &wide)| *label = wide as i32);
    }
    Ok(labels)
}

/// A cell's entry while labels are resolved: a label from -1 up, or a link to the cell at index
/// `!value - 1`.
trait Slot: Pod + Into<i64> {
    fn new(value: i64) -> Self;

    #[inline(always)]
    fn link(index: usize) -> Self {
        Self::new(!(index as i64 + 1))
    }

    /// The index linked to. For a label, it is past the end of any grid.
    #[inline(always)]
    fn target(self) -> usize {
        (!self.into()).wrapping_sub(1) as usize
    }
}

impl Slot for i32 {
    #[inline(always)]
    fn new(value: i64) -> Self {
        value as i32
    }
}

impl Slot for i64 {
    #[inline(always)]
    fn new(value: i64) -> Self {
        value
    }
}

/// Writes each cell's label to `slots`, in the two passes.
fn resolve<S: Slot>(field: &SolvedField, directions: &Directions, slots: &mut [S]) -> Result<()> {
    let (graph, shape) = (field.search.graph, field.search.graph.shape);
    // Backward, so that the first of several sources on one cell is written last.
    for seed in field.roots().rev() {
        slots[shape.index(seed.cell)] = S::new(seed.source as i64);
    }
    let offsets = STEPS.map(|(rows, cols)| rows * shape.cols as isize + cols);
    for (row, codes) in directions.codes.chunks(shape.cols).enumerate() {
        let first = row * shape.cols;
        if (first + shape.cols) >> 20 != first >> 20 {
            report(field.search.monitor, row as f64 / shape.rows as f64)?;
        }
        // Seams are crossed only from within two cells of an edge.
        let inside = if (2..shape.rows.saturating_sub(2)).contains(&row) {
            shape.cols.saturating_sub(4)
        } else {
            0
        };
        for (col, &code) in codes.iter().enumerate() {
            let at = first + col;
            if code >= AT_SOURCE {
                slots[at] = if code == UNREACHED { S::new(-1) } else { slots[at] };
                continue;
            }
            let next = if col.wrapping_sub(2) < inside && code < 16 {
                at.wrapping_add_signed(offsets[usize::from(code)])
            } else {
                let cell = Cell::new(row, col);
                shape.index(directions.onward(graph, cell).ok_or(Error::LayersChanged { cell })?.1)
            };
            let mut slot = std::hint::select_unpredictable(next < at, slots[next], S::link(next));
            if slot.target() < at {
                slot = catch_up(slots, next, at);
            }
            slots[at] = slot;
        }
    }
    for at in (0..slots.len()).rev() {
        let target = slots[at].target();
        slots[at] = slots[std::hint::select_unpredictable(target < slots.len(), target, at)];
    }
    Ok(())
}

/// Follows links from `start` until one leads past `now` or is a label, and shortens those passed.
#[inline(always)]
fn catch_up<S: Slot>(slots: &mut [S], start: usize, now: usize) -> S {
    let mut found = slots[start];
    while found.target() < now {
        found = slots[found.target()];
    }
    let mut at = start;
    while at < now {
        at = std::mem::replace(&mut slots[at], found).target();
    }
    found
}
