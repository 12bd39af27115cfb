//! Breadth-first search without branches, for narrow mazes whose steps all cost the same.
//!
//! In a maze, the CPU cannot predict whether a neighbour is open. So each neighbour is written to
//! the queue regardless, and the queue's end advances by that cell's "free" bit. The bits take one
//! byte for each cell.

use super::distance::Distance;
use super::search::FieldSearch;
use super::stop_condition::StopCondition;
use crate::base::{Buffer, Result, push, reserve};
use crate::graph::{Graph, Seed, Stepper};

/// The cell is open and has no final distance yet.
const FREE: u8 = 1;
/// The cell is on the edge of the grid, where its neighbours are not at the usual offsets.
const EDGE: u8 = 2;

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
    let marks = &mut *marks;
    let mut later: Vec<&Seed> = Vec::new();
    let mut unsettled = search.seeds.iter().filter(|seed| seed.start > settled);
    unsettled.try_for_each(|seed| push(&mut later, seed))?;
    later.sort_unstable_by(|a, b| b.start.total_cmp(&a.start));

    let (mut next, mut len, mut distance) = (Vec::new(), level.len(), settled);
    loop {
        make_room(&mut next, 4 * len + 1)?;
        len = spread(graph, marks, &level[..len], &mut next);
        distance = match later.last() {
            Some(seed) if len == 0 => seed.start,
            None if len == 0 => return Ok(()),
            _ => distance + step,
        };
        if distance > stop.limit {
            return Ok(());
        }
        while let Some(seed) = later.pop_if(|seed| seed.start <= distance) {
            make_room(&mut next, len + 1)?;
            claim(marks, shape.index(seed.cell), &mut next, &mut len);
        }
        let stored = D::from_f64(distance);
        next[..len].iter().for_each(|&at| field[at] = stored);
        std::mem::swap(&mut level, &mut next);
        stop.note(len / 8 + 1, len, |cell| field[shape.index(cell)].to_f64())?;
    }
}

/// Marks every cell, and lists in `level` those at exactly `settled`.
fn marks<D: Distance>(
    graph: &Graph,
    field: &[D],
    settled: D,
    level: &mut Vec<usize>,
) -> Result<Buffer<u8>> {
    let (stepper, cols) = (Stepper::new(graph), graph.shape.cols);
    let mut marks = Buffer::<u8>::zeroed(field.len())?;
    for (row, (marks, distances)) in marks.chunks_mut(cols).zip(field.chunks(cols)).enumerate() {
        stepper.mark_open(row * cols, marks);
        let edge = if row == 0 || row + 1 == graph.shape.rows { EDGE } else { 0 };
        let mut has_level = false;
        for (mark, &distance) in marks.iter_mut().zip(distances) {
            *mark = *mark & u8::from(distance > settled) | edge;
            has_level |= distance == settled;
        }
        marks[0] |= EDGE;
        marks[cols - 1] |= EDGE;
        if has_level {
            let mut found = (0..cols).filter(|&col| distances[col] == settled);
            found.try_for_each(|col| push(level, row * cols + col))?;
        }
    }
    Ok(marks)
}

/// Claims the free neighbours of `level` into `next`, and counts them.
fn spread(graph: &Graph, marks: &mut [u8], level: &[usize], next: &mut [usize]) -> usize {
    let (shape, mut len) = (graph.shape, 0);
    for &at in level {
        if marks[at] & EDGE == 0 {
            for neighbour in [at - shape.cols, at - 1, at + 1, at + shape.cols] {
                claim(marks, neighbour, next, &mut len);
            }
        } else {
            for cell in graph.steps.iter().filter_map(|step| graph.neighbour(shape.cell(at), step))
            {
                claim(marks, shape.index(cell), next, &mut len);
            }
        }
    }
    len
}

/// Queues the cell at index `at` if it is free, and marks it as taken.
#[inline(always)]
fn claim(marks: &mut [u8], at: usize, next: &mut [usize], len: &mut usize) {
    let mark = marks[at];
    marks[at] = mark & !FREE;
    next[*len] = at;
    *len += usize::from(mark & FREE);
}

fn make_room(queue: &mut Vec<usize>, len: usize) -> Result<()> {
    if queue.len() < len {
        reserve(queue, len - queue.len())?;
        queue.resize(len, 0);
    }
    Ok(())
}
