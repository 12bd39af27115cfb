//! Shares a raster of counts, such as people, among the cells of another grid, and keeps the sum.
//!
//! Each cell of the raster is a quadrilateral on the grid, and its count is split by the exact
//! areas of overlap. Those come from the signed area to the right of each side, row by row.

use std::ops::Range;

use wayfield::support::filled;
use wayfield::{Buffer, Cell, Layer, Result, Shape};

use crate::scan::{Point, TOUCH, between, sides};
use crate::warp::{NOWHERE, Warp, convert_row};
use crate::work::Work;

/// Calls `add(from, index, amount)` with each share of the count in the raster's cell `from` that
/// falls on a cell of the grid. Nodata counts as 0. What falls off the grid is left out.
pub fn regrid(
    counts: &Layer,
    warp: &Warp,
    work: Work,
    mut add: impl FnMut(Cell, usize, f64) -> Result<()>,
) -> Result<()> {
    let (rows, cols) = warp.window();
    let mut changes = Buffer::<f64>::zeroed(warp.target.cols + 1)?;
    let mut upper = filled(NOWHERE, cols.len() + 1)?;
    let mut lower = filled(NOWHERE, cols.len() + 1)?;
    convert_row(warp.to_target, (rows.start as f64, cols.start as f64), &mut lower);
    for (done, row) in rows.clone().enumerate() {
        let cells_per_row = cols.len().max(warp.target.cells() / rows.len());
        work.report_item(done, rows.len(), cells_per_row)?;
        std::mem::swap(&mut upper, &mut lower);
        convert_row(warp.to_target, (row as f64 + 1.0, cols.start as f64), &mut lower);
        for (at, col) in cols.clone().enumerate() {
            let count = counts.value(Cell::new(row, col));
            if count == 0.0 || count.is_nan() {
                continue;
            }
            let corners = [upper[at], upper[at + 1], lower[at + 1], lower[at]];
            let centre = || (warp.to_target)((row as f64 + 0.5, col as f64 + 0.5));
            share_out(
                (warp.target, warp.target_period),
                corners,
                centre,
                &mut changes,
                |index, share| add(Cell::new(row, col), index, share * count),
            )?;
        }
    }
    Ok(())
}

/// Calls `add` with the share of a quadrilateral that each cell of a grid holds. The grid has this
/// `shape`, and so many of its columns may go round the globe.
pub(crate) fn share_out(
    (shape, period): (Shape, Option<f64>),
    mut corners: [Point; 4],
    centre: impl Fn() -> Option<Point>,
    changes: &mut [f64],
    mut add: impl FnMut(usize, f64) -> Result<()>,
) -> Result<()> {
    let first = corners[0];
    if let Some(period) = period {
        corners =
            corners.map(|(row, col)| (row, col - ((col - first.1) / period).round() * period));
    }
    // Rounding must not leave slivers in the next cell, where two grids share an edge.
    let snap = |at: f64| if (at - at.round()).abs() < TOUCH / 10.0 { at.round() } else { at };
    let corners = corners.map(|(row, col)| (snap(row), snap(col)));
    let cross =
        |(from, to): (Point, Point)| (to.0 - from.0) * (from.1 + to.1 - 2.0 * first.1) / 2.0;
    let area = -sides(&corners).map(cross).sum::<f64>();
    let (low, high) = bounds(&corners);
    let size = (high.0 - low.0).max(high.1 - low.1);
    // A cell that a projection cuts in two looks huge, and its centre is far from its corners' mean.
    let is_torn = period.is_none()
        && size > shape.cols as f64 / 2.0
        && centre().is_none_or(|centre| {
            let mean = between(low, high, 0.5);
            (centre.0 - mean.0).hypot(centre.1 - mean.1) > size / 4.0
        });
    if !area.is_normal() || is_torn {
        let on_grid = centre().filter(|&(row, col)| row >= 0.0 && col >= 0.0);
        let cell = on_grid.map(|(row, col)| Cell::new(row as usize, col as usize));
        if let Some(cell) = cell.filter(|&cell| shape.contains(cell)) {
            add(shape.index(cell), 1.0)?;
        }
        return Ok(());
    }
    let turns = period.map(|period| [-period, period]);
    for turn in [0.0].into_iter().chain(turns.into_iter().flatten()) {
        if high.1 + turn > 0.0 && low.1 + turn < shape.cols as f64 {
            let corners = corners.map(|(row, col)| (row, col + turn));
            overlaps(shape, &corners, changes, |index, overlap| add(index, overlap / area))?;
        }
    }
    Ok(())
}

fn bounds(corners: &[Point; 4]) -> (Point, Point) {
    corners.iter().fold((corners[0], corners[0]), |(low, high), &(row, col)| {
        ((low.0.min(row), low.1.min(col)), (high.0.max(row), high.1.max(col)))
    })
}

/// Calls `add` with the signed area that a quadrilateral has in each cell. `changes` is scratch
/// space, all zeros before and after, for the difference between each cell's area and the last's.
fn overlaps(
    shape: Shape,
    corners: &[Point; 4],
    changes: &mut [f64],
    mut add: impl FnMut(usize, f64) -> Result<()>,
) -> Result<()> {
    let (low, high) = bounds(corners);
    let span = |low: f64, high: f64, count: usize| low as usize..(high.ceil() as usize).min(count);
    let cols = span(low.1, high.1, shape.cols);
    if cols.is_empty() {
        return Ok(());
    }
    for row in span(low.0, high.0, shape.rows) {
        for (from, to) in sides(corners) {
            let within = |at: f64| at.clamp(row as f64, row as f64 + 1.0);
            let (enter, leave) = (within(from.0), within(to.0));
            if enter != leave {
                let col_at = |at: f64| between(from, to, (at - from.0) / (to.0 - from.0)).1;
                add_side(col_at(enter), col_at(leave), leave - enter, &cols, changes);
            }
        }
        let mut overlap = 0.0;
        for col in cols.clone() {
            overlap += std::mem::take(&mut changes[col]);
            if overlap.abs() > 1e-14 {
                add(row * shape.cols + col, overlap)?;
            }
        }
        changes[cols.end] = 0.0;
    }
    Ok(())
}

/// Records the area to the right of a side that runs between two columns and drops by `height`.
fn add_side(one: f64, other: f64, height: f64, cols: &Range<usize>, changes: &mut [f64]) {
    let (left, right) = (one.min(other), one.max(other));
    // The area to the right of the side, in the column that starts at `edge`.
    let area_in = |edge: f64| {
        let (from, to) = (left.clamp(edge, edge + 1.0), right.clamp(edge, edge + 1.0));
        let within = edge + 1.0 - from.midpoint(to);
        match right > left {
            true => ((edge.clamp(left, right) - left) + (to - from) * within) / (right - left),
            false => within,
        }
    };
    let reached = (left as usize).clamp(cols.start, cols.end)
        ..=(right as usize).saturating_add(1).clamp(cols.start, cols.end);
    let mut before = 0.0;
    for col in reached {
        let area = height * area_in(col as f64);
        changes[col] += area - before;
        before = area;
    }
}
