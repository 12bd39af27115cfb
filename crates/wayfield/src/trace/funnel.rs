//! Pulling a route taut among walls, in one pass over its rows.
//!
//! The open cells of a row form runs, and each run is a rectangle. A route passes through a
//! sequence of runs, and crosses from one to the next where they overlap: through a *portal*. The
//! shortest line through those portals goes round every wall on the same side as the route does.
//! The funnel algorithm finds it, by narrowing the range of slopes that pass all portals so far.

use crate::base::{Point, Result, Unwrapped, push, reserve};
use crate::graph::Stepper;
use crate::index::BitGrid;

/// The open cells from one column to another, in a row.
#[derive(Clone, Copy, PartialEq)]
struct Run {
    row: isize,
    cols: (isize, isize),
}

/// Where two runs in neighbouring rows meet.
#[derive(Clone, Copy)]
struct Portal {
    row: f64,
    cols: [f64; 2],
}

impl Portal {
    fn end(self, side: usize) -> Point {
        Point::new(self.row, self.cols[side])
    }
}

/// The shortest line between the first and the last of `cells` that passes the walls as they do.
/// Each cell is a step from the one before. `bits` only make it faster.
pub(crate) fn pull_taut(
    stepper: &Stepper,
    bits: Option<&BitGrid>,
    cells: &[Unwrapped],
) -> Result<Vec<Point>> {
    // The taut line stays within the columns that the route spans.
    let bounds = cells
        .iter()
        .fold((isize::MAX, isize::MIN), |(low, high), it| (it.1.min(low), it.1.max(high)));
    let run_at = |cell: Unwrapped| {
        let cols =
            bits.map_or_else(|| stepper.open_run(cell, bounds), |bits| bits.open_run(cell, bounds));
        Run { row: cell.0, cols }
    };
    let mut runs = vec![run_at(cells[0])];
    reserve(&mut runs, 2 * cells.len())?;
    let mut enter = |run| match runs[..] {
        // A route that returns to the run it came from need not have left it.
        [.., before, _] if before == run => _ = runs.pop(),
        _ => runs.push(run),
    };
    for step in cells.windows(2).filter(|step| step[0].0 != step[1].0) {
        if step[0].0.abs_diff(step[1].0) == 2 {
            enter(run_at((step[0].0.midpoint(step[1].0), step[0].1)));
        }
        enter(run_at(step[1]));
    }

    let (mut points, mut portals) = (vec![Point::centre(cells[0])], Vec::<Portal>::new());
    reserve(&mut portals, runs.len())?;
    let mut last = None::<Portal>;
    for pair in runs.windows(2) {
        let (first, end) = (pair[0].cols.0.max(pair[1].cols.0), pair[0].cols.1.min(pair[1].cols.1));
        let portal = Portal {
            row: 0.5 * (pair[0].row + pair[1].row) as f64,
            cols: [first as f64 - 0.5, end as f64 + 0.5],
        };
        match last.replace(portal).filter(|last| last.row == portal.row) {
            // At a U-turn, the line runs along the wall between the two portals.
            Some(before) => {
                let side = usize::from(before.cols[0] < portal.cols[0]);
                thread(&mut points, &mut portals, before.end(side))?;
                add_point(&mut points, portal.end(1 - side))?;
            }
            None => portals.push(portal),
        }
    }
    thread(&mut points, &mut portals, Point::centre(cells[cells.len() - 1]))?;
    Ok(points)
}

/// Extends `points` by the shortest line to `end` through `portals`, which it empties. They lie
/// one beyond the other, all upward or all downward.
fn thread(points: &mut Vec<Point>, portals: &mut Vec<Portal>, end: Point) -> Result<()> {
    portals.pop_if(|last| last.row == end.row);
    let mut apex = points[points.len() - 1];
    if apex.row != end.row {
        push(portals, Portal { row: end.row, cols: [end.col; 2] })?;
    }
    // The least and the greatest slope that pass so far, each with the portal that set it.
    let open = [(f64::NEG_INFINITY, 0), (f64::INFINITY, 0)];
    let (mut funnel, mut at) = (open, 0);
    while let Some(portal) = portals.get(at) {
        let [left, right] = portal.cols.map(|col| (col - apex.col) / (portal.row - apex.row).abs());
        if left > funnel[1].0 || right < funnel[0].0 {
            let side = usize::from(left > funnel[1].0);
            (apex, at, funnel) = (portals[funnel[side].1].end(side), funnel[side].1, open);
            add_point(points, apex)?;
        } else {
            funnel[0] = if left >= funnel[0].0 { (left, at) } else { funnel[0] };
            funnel[1] = if right <= funnel[1].0 { (right, at) } else { funnel[1] };
        }
        at += 1;
    }
    portals.clear();
    add_point(points, end)
}

/// Appends a point, and drops the one before if the line does not bend there.
pub(super) fn add_point(points: &mut Vec<Point>, point: Point) -> Result<()> {
    match points[..] {
        [.., last] if last == point => return Ok(()),
        [.., before, last]
            if (last - before).cross(point - last) == 0.0
                && (last - before).dot(point - last) > 0.0 =>
        {
            points.pop();
        }
        _ => {}
    }
    push(points, point)
}
