//! Clearance: an exact Euclidean distance transform, thresholded, in linear time.
//!
//! Within a column, the blocked cell that matters to a row is the nearest one. If that is `gap`
//! rows away, it blocks the cells of the row that are fewer than `widths[gap]` columns from it. So
//! one pass down and one up keep each column's gap, and two scans of each row paint the intervals.

use super::formula::without_slack;
use super::grid_graph::Graph;
use super::layer::Layer;
use super::stepper::Stepper;
use crate::base::{Buffer, Result, Shape, filled, push};

/// The layer of the cells that are open, and far enough from every blocked cell.
pub(super) fn cleared(graph: &Graph) -> Result<Layer<'static>> {
    let Shape { rows, cols } = graph.shape;
    let widths = widths(graph)?;
    let out_of_reach = widths.len() - 1;
    let stepper = Stepper::new(graph);
    let mut cleared = Buffer::<u8>::zeroed(rows * cols)?;
    cleared.fill(1);
    let (mut open, mut gaps) = (filled(0, cols)?, filled(out_of_reach, cols)?);
    // Across a seam, a pass starts early enough to have seen every row within reach.
    let run_up = if graph.rules.wrap.y() { out_of_reach } else { 0 };
    for upward in [false, true] {
        gaps.fill(out_of_reach);
        for position in (rows - run_up..rows).chain(0..rows) {
            let row = if upward { rows - 1 - position } else { position };
            stepper.mark_open(row * cols, &mut open);
            for (gap, &open) in gaps.iter_mut().zip(&open) {
                *gap = if open == 1 { (*gap + 1).min(out_of_reach) } else { 0 };
            }
            paint(&mut cleared[row * cols..][..cols], &gaps, &widths, graph.rules.wrap.x());
        }
    }
    Ok(Layer::new(rows, cols, cleared))
}

/// For each gap in rows to a blocked cell, the least gap in columns that is clear. The last entry
/// is 0.
fn widths(graph: &Graph) -> Result<Vec<usize>> {
    let (row_step, col_step) = graph.rules.spacing.at(0);
    let radius = without_slack(graph.rules.clearance);
    let is_near = |rows: usize, cols: usize| {
        let (y, x) = (rows as f64 * row_step, cols as f64 * col_step);
        (y * y + x * x).sqrt() < radius
    };
    let mut widths = Vec::new();
    let mut width = ((radius / col_step) as usize).saturating_add(2).min(graph.shape.cols);
    for gap in (0..graph.shape.rows).take_while(|&gap| is_near(gap, 0)) {
        while !is_near(gap, width - 1) {
            width -= 1;
        }
        push(&mut widths, width)?;
    }
    push(&mut widths, 0)?;
    Ok(widths)
}

/// Blocks the cells of `row` that are too near a blocked cell, given the `gaps` in each column.
fn paint(row: &mut [u8], gaps: &[usize], widths: &[usize], wraps: bool) {
    let (mut rightward, mut leftward) = (0_usize, 0_usize);
    for _lap in 0..if wraps { 2 } else { 1 } {
        for (col, back) in (0..row.len()).zip((0..row.len()).rev()) {
            rightward = rightward.saturating_sub(1).max(widths[gaps[col]]);
            leftward = leftward.saturating_sub(1).max(widths[gaps[back]]);
            row[col] &= u8::from(rightward == 0);
            row[back] &= u8::from(leftward == 0);
        }
    }
}
