//! The cells that stand for a blocked end, where the traveller has a footprint.
//!
//! A body meets a wall to its right or below it before its own cell, the top left one, is next to
//! that wall. So the wall stands for every cell from which the body covers it:
//!
//! ```text
//! . . . c c      With a footprint of 2 × 2, a step to any c enters the wall #.
//! . . . c #
//! ```

use crate::base::{Cell, Result, push};
use crate::graph::{Orientation, Seed, Stepper, seed_at};

/// The cells where a route may start or end, for the blocked `places`, which are sorted and have
/// each cell once. A cell may be listed several times.
pub(super) fn positions(
    stepper: &Stepper,
    places: &[Seed],
    orientation: Orientation,
) -> Result<Vec<Seed>> {
    let (graph, body) = (stepper.graph, stepper.footprint());
    let (rows, cols) = (body.rows.min(graph.shape.rows), body.cols.min(graph.shape.cols));
    let (mut positions, mut covered) = (Vec::new(), Vec::new());
    for &place in places {
        if (rows, cols) == (1, 1) || stands_at(stepper, place.cell, orientation) {
            push(&mut positions, place)?;
            continue;
        }
        // The cell above or to the left has listed all but one row or column of these already.
        let is_listed = |row: usize, col: usize| {
            seed_at(&covered, Cell::new(row, col)).is_some_and(|it| it.start <= place.start)
        };
        let Cell { row, col } = place.cell;
        let rows = if row > 0 && is_listed(row - 1, col) { 1 } else { rows };
        let cols = if col > 0 && is_listed(row, col - 1) { 1 } else { cols };
        for (up, left) in offsets(rows, cols) {
            if let Some(cell) = graph.offset(place.cell, -up, -left) {
                push(&mut positions, Seed { cell, ..place })?;
            }
        }
        push(&mut covered, place)?;
    }
    Ok(positions)
}

/// Whether the blocked `cell` is where the traveller itself stands, rather than something to cover.
/// It must lie next to an open cell. A wall must also be a start, and the only one under the body.
fn stands_at(stepper: &Stepper, cell: Cell, orientation: Orientation) -> bool {
    let (graph, body) = (stepper.graph, stepper.footprint());
    let mut neighbours = graph.steps.iter().filter_map(|step| graph.neighbour(cell, step));
    let is_free = |(down, right)| {
        graph.offset(cell, down, right).is_some_and(|it| !stepper.is_blocked_by_layer(it))
    };
    let fits = || offsets(body.rows, body.cols).skip(1).all(is_free);
    neighbours.any(|next| stepper.is_open(next))
        && (!stepper.is_blocked_by_layer(cell) || orientation == Orientation::Forward && fits())
}

fn offsets(rows: usize, cols: usize) -> impl Iterator<Item = (isize, isize)> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row as isize, col as isize)))
}
