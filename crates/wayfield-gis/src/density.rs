//! Counts the routes that pass each cell.

use wayfield::support::{push, sort_by};
use wayfield::{Buffer, Cell, Result, Shape};

use crate::work::Work;

/// How many of the routes pass each cell. A route counts once in a cell, however often it comes
/// by, and a knight's step counts in the two cells that it crosses.
///
/// `is_jump(route, n)` tells whether a route leaves its `n`th cell by a link, which crosses no cell.
pub fn density(
    shape: Shape,
    routes: &[&[Cell]],
    is_jump: impl Fn(usize, usize) -> bool,
    work: Work,
) -> Result<Buffer<u32>> {
    let (mut counts, mut passed) = (Buffer::<u32>::zeroed(shape.cells())?, Vec::new());
    for (done, route) in routes.iter().enumerate() {
        work.report_item(done, routes.len(), 4096)?;
        passed.clear();
        let crossed = route.windows(2).enumerate().filter_map(|(at, step)| {
            crossed_cells(shape, step[0], step[1]).filter(|_| !is_jump(done, at))
        });
        for cell in route.iter().copied().chain(crossed.flatten()) {
            push(&mut passed, shape.index(cell))?;
        }
        sort_by(&mut passed, Ord::cmp);
        passed.dedup();
        passed.iter().for_each(|&index| counts[index] = counts[index].saturating_add(1));
    }
    Ok(counts)
}

/// The two cells that a step crosses, if it is a knight's step. It may go over a seam.
fn crossed_cells(shape: Shape, from: Cell, to: Cell) -> Option<[Cell; 2]> {
    let span = |from: usize, to: usize, count: usize| match to as isize - from as isize {
        span @ -2..=2 => span,
        span => span - span.signum() * count as isize,
    };
    let (rows, cols) = (span(from.row, to.row, shape.rows), span(from.col, to.col, shape.cols));
    let moved =
        |at: usize, by: isize, count: usize| (at as isize + by).rem_euclid(count as isize) as usize;
    let beside = |rows, cols| {
        Cell::new(moved(from.row, rows, shape.rows), moved(from.col, cols, shape.cols))
    };
    ((rows * cols).abs() == 2)
        .then(|| [beside(rows / 2, cols / 2), beside(rows.signum(), cols.signum())])
}
