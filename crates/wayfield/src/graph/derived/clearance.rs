//! Clearance: an exact Euclidean distance transform, thresholded, in linear time.
//!
//! Within a column, the wall that matters to a row is the nearest one. If that is `gap` rows away,
//! it blocks the cells of the row that are fewer than `widths[gap]` columns from it. So one pass
//! down and one up keep each column's gap, and two scans of each row paint the intervals.

use super::area::{Area, Walls};
use super::wall_distance;
use crate::base::{Buffer, Result, Shape, filled, push};
use crate::graph::formula::without_slack;
use crate::graph::grid_graph::Graph;

/// 1 for each cell of `area` that is no wall and is far enough from every wall, and 0 for the
/// others.
pub(super) fn cleared(graph: &Graph, area: &Area) -> Result<Buffer<u8>> {
    let (walls, radius) = (Walls::new(graph), without_slack(graph.rules.clearance));
    if radius > 0.0 && graph.hex().is_none() {
        let patch = area.with_reach(graph, radius);
        return patch.crop(on_squares(&walls, &patch, graph.cell_size(0), radius)?, area);
    }
    let mut cleared = Buffer::<u8>::zeroed(area.shape().cells())?;
    if radius > 0.0 {
        let distances = wall_distance::within(graph, area, radius)?;
        cleared.iter_mut().zip(&*distances).for_each(|(it, &far)| *it = u8::from(far >= radius));
    } else {
        let rows = cleared.chunks_mut(area.cols.len()).enumerate();
        rows.for_each(|(row, free)| walls.mark(area, row, free));
    }
    Ok(cleared)
}

/// Clears `patch` of the walls that lie in it.
fn on_squares(walls: &Walls, patch: &Area, size: (f64, f64), radius: f64) -> Result<Buffer<u8>> {
    let Shape { rows, cols } = patch.shape();
    let widths = widths(patch.shape(), size, radius)?;
    let out_of_reach = widths.len() - 1;
    let mut cleared = Buffer::<u8>::zeroed(rows * cols)?;
    cleared.fill(1);
    let (mut free, mut gaps) = (filled(0, cols)?, filled(out_of_reach, cols)?);
    for upward in [false, true] {
        gaps.fill(out_of_reach);
        for position in 0..rows {
            let row = if upward { rows - 1 - position } else { position };
            walls.mark(patch, row, &mut free);
            for (gap, &free) in gaps.iter_mut().zip(&free) {
                *gap = if free == 1 { (*gap + 1).min(out_of_reach) } else { 0 };
            }
            paint(&mut cleared[row * cols..][..cols], &gaps, &widths);
        }
    }
    Ok(cleared)
}

/// For each gap in rows to a wall, the least gap in columns that is clear. The last entry is 0.
fn widths(shape: Shape, (row_step, col_step): (f64, f64), radius: f64) -> Result<Vec<usize>> {
    let is_near = |rows: usize, cols: usize| {
        let (y, x) = (rows as f64 * row_step, cols as f64 * col_step);
        (y * y + x * x).sqrt() < radius
    };
    let mut widths = Vec::new();
    let mut width = ((radius / col_step) as usize).saturating_add(2).min(shape.cols);
    for gap in (0..shape.rows).take_while(|&gap| is_near(gap, 0)) {
        while !is_near(gap, width - 1) {
            width -= 1;
        }
        push(&mut widths, width)?;
    }
    push(&mut widths, 0)?;
    Ok(widths)
}

/// Blocks the cells of `row` that are too near a wall, given the `gaps` in each column.
fn paint(row: &mut [u8], gaps: &[usize], widths: &[usize]) {
    let (mut rightward, mut leftward) = (0_usize, 0_usize);
    for (col, back) in (0..row.len()).zip((0..row.len()).rev()) {
        rightward = rightward.saturating_sub(1).max(widths[gaps[col]]);
        leftward = leftward.saturating_sub(1).max(widths[gaps[back]]);
        row[col] &= u8::from(rightward == 0);
        row[back] &= u8::from(leftward == 0);
    }
}
