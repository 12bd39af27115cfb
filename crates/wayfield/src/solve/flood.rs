//! Breadth-first search without branches, for narrow mazes whose steps all cost the same.
//!
//! In a maze, the CPU cannot predict which neighbours are open. So each cell has a byte that lists
//! the ways on from it. Taking a cell looks that byte up in a table, writes four entries to the
//! queue, and advances the queue's end by as many as are real. The byte is then cleared, so a cell
//! that was queued twice leads nowhere the second time.

use super::search::FieldSearch;
use super::stop_condition::StopCondition;
use crate::base::{Buffer, Result, filled, push, reserve, sort_by, vectorized};
use crate::graph::{Graph, Seed, Stepper};
use crate::kernel::Distance;

/// A mark's bits for the neighbours above, below, left and right that are worth a step.
const WAYS: u8 = 15;
/// The cell is open and has not been taken yet. Without this bit, the whole mark is 0.
const FREE: u8 = 16;
/// The cell is at a seam, so it has neighbours that its ways do not list.
const SEAM: u8 = 32;

/// A queued cell: its index, and in the low bits the way back, which need not be tried.
type Entry = usize;
const WAY_BITS: u32 = 3;
const NO_WAY_BACK: usize = 7;

fn entry(index: usize) -> Entry {
    index << WAY_BITS | NO_WAY_BACK
}

/// Finishes a field in which every distance up to `settled` is final.
///
/// Every step costs `step`, and every start is a multiple of it, so distances come in levels.
pub(super) fn finish<D: Distance>(
    search: &FieldSearch,
    field: &mut [D],
    (settled, step): (f64, f64),
    stop: &mut StopCondition,
) -> Result<()> {
    let (graph, shape) = (search.graph, search.graph.shape);
    let mut level = Vec::new();
    let mut marks = marks(graph, field, D::from_f64(settled), &mut level)?;
    let mut flood = Flood { graph, marks: &mut marks, field, ways: ways_on(shape.cols) };
    let mut later: Vec<&Seed> = Vec::new();
    let mut unsettled = search.seeds.iter().filter(|seed| seed.start > settled);
    unsettled.try_for_each(|seed| push(&mut later, seed))?;
    sort_by(&mut later, |a, b| b.start.total_cmp(&a.start));

    let (mut next, mut len, mut distance) = (Vec::new(), level.len(), settled);
    while distance <= stop.limit {
        while let Some(seed) = later.pop_if(|seed| seed.start <= distance) {
            make_room(&mut level, len + 1)?;
            level[len] = entry(shape.index(seed.cell));
            len += 1;
        }
        make_room(&mut next, 4 * len + 8)?;
        let (queued, reached) = flood.take(&level[..len], D::from_f64(distance), &mut next);
        stop.note(len / 8 + 1, reached, |cell| flood.field[shape.index(cell)].to_f64())?;
        (level, next, len) = (next, level, queued);
        distance = match later.last() {
            Some(seed) if len == 0 => seed.start,
            None if len == 0 => break,
            _ => distance + step,
        };
    }
    Ok(())
}

struct Flood<'f, D> {
    graph: &'f Graph<'f>,
    marks: &'f mut [u8],
    field: &'f mut [D],
    ways: [([Entry; 4], usize); 16],
}

impl<D: Distance> Flood<'_, D> {
    /// Gives `distance` to the free cells of `level`, and queues their neighbours in `next`. It
    /// returns how many cells it queued, and how many were free.
    fn take(&mut self, level: &[Entry], distance: D, next: &mut [Entry]) -> (usize, usize) {
        let (graph, marks) = (self.graph, &mut *self.marks);
        // In a loop of its own, many of these cache misses are under way at once.
        for at in level.iter().map(|taken| taken >> WAY_BITS).filter(|&at| marks[at] != 0) {
            self.field[at] = distance;
        }
        let (mut len, mut free) = (0, 0);
        for &taken in level {
            let (at, back) = (taken >> WAY_BITS, taken & NO_WAY_BACK);
            let mark = std::mem::take(&mut marks[at]);

            free += usize::from(mark != 0);
            if mark & SEAM != 0 {
                let cell = graph.shape.cell(at);
                for neighbour in graph.steps.iter().filter_map(|step| graph.neighbour(cell, step)) {
                    let index = graph.shape.index(neighbour);
                    next[len] = entry(index);
                    len += usize::from(marks[index] != 0);
                }
                continue;
            }
            let (offsets, count) = self.ways[usize::from(mark & WAYS & !(1 << back))];
            next[len..len + 4].copy_from_slice(&offsets.map(|it| it.wrapping_add(taken - back)));
            len += count;
        }
        (len, free)
    }
}

/// For each set of ways, what each adds to an entry, and how many there are.
fn ways_on(cols: usize) -> [([Entry; 4], usize); 16] {
    let offsets = [cols.wrapping_neg(), cols, usize::MAX, 1];
    std::array::from_fn(|ways| {
        let (mut added, mut count) = ([0; 4], 0);
        for way in (0..4).filter(|way| ways & (1 << way) != 0) {
            added[count] = offsets[way] << WAY_BITS | (way ^ 1);
            count += 1;
        }
        (added, count)
    })
}

/// Marks every cell, and lists in `level` those at exactly `settled`.
fn marks<D: Distance>(
    graph: &Graph,
    field: &[D],
    settled: D,
    level: &mut Vec<Entry>,
) -> Result<Buffer<u8>> {
    let (stepper, rows, cols) = (Stepper::new(graph), graph.shape.rows, graph.shape.cols);
    let mut marks = Buffer::<u8>::zeroed(field.len())?;
    // Whether the cells of three rows are free, with a column of 0 on either side.
    let mut free = [filled(0_u8, cols + 2)?, filled(0, cols + 2)?, filled(0, cols + 2)?];
    for row in 0..=rows {
        free.rotate_left(1);
        let [above, here, below] = &mut free;
        let below = &mut below[1..=cols];
        if let Some(distances) = field.get(row * cols..(row + 1) * cols) {
            stepper.mark_open(row * cols, below);
            if keep_unsettled(graph, below, distances, settled) {
                let mut found = (0..cols).filter(|&col| distances[col] == settled);
                found.try_for_each(|col| push(level, entry(row * cols + col)))?;
            }
        } else {
            below.fill(0);
        }
        let Some(row) = row.checked_sub(1) else { continue };
        let marks = &mut marks[row * cols..][..cols];
        let own = FREE | if graph.wrap.y() && (row == 0 || row + 1 == rows) { SEAM } else { 0 };
        let (above, left, right) = (&above[1..=cols], &here[..cols], &here[2..][..cols]);
        let here = &here[1..=cols];
        for col in 0..cols {
            let ways = above[col] | below[col] << 1 | left[col] << 2 | right[col] << 3;
            marks[col] = if here[col] != 0 { ways | own } else { 0 };
        }
        for col in [0, cols - 1].into_iter().filter(|&col| graph.wrap.x() && here[col] != 0) {
            marks[col] |= SEAM;
        }
    }
    Ok(marks)
}

/// Clears `open` where the distance is below `settled`, and tells whether any is equal to it.
fn keep_unsettled<D: Distance>(
    graph: &Graph,
    open: &mut [u8],
    distances: &[D],
    settled: D,
) -> bool {
    vectorized!(graph.tuning.level, {
        let mut has_level = false;
        for (open, &distance) in open.iter_mut().zip(distances) {
            *open &= u8::from(distance >= settled);
            has_level |= distance == settled;
        }
        has_level
    })
}

fn make_room(queue: &mut Vec<Entry>, len: usize) -> Result<()> {
    if queue.len() < len {
        reserve(queue, len - queue.len())?;
        queue.resize(len, 0);
    }
    Ok(())
}
