//! The nearest source of each cell, found by following directions.
//!
//! A walk stops at the first cell that has a label, and gives that label to all that it passed, so
//! no cell is passed twice.

use super::{Distances, Origin, UNREACHED};
use crate::buffer::push;
use crate::rules::Step;
use crate::search::report;
use crate::{Buffer, Cell, Error, Result};

/// Labels are stored plus this while they are worked out, so that fresh memory means "unknown".
const BIAS: i32 = 2;

pub(super) fn label(origin: &Origin, distances: Distances, codes: &[u8]) -> Result<Buffer<i32>> {
    let (map, shape) = (&*origin.grid.0, origin.grid.shape());
    let mut labels = Buffer::<i32>::zeroed(shape.cells())?;
    // Backward, so that the first of several sources on one cell is written last.
    for seed in origin.standing(distances).rev() {
        let label = i32::try_from(seed.source).ok().and_then(|source| source.checked_add(BIAS));
        let too_many = || Error::bad_rule("nearest", "cannot number more than 2147483645 sources");
        labels[shape.index(seed.cell)] = label.ok_or_else(too_many)?;
    }
    let known = &mut *labels;
    let mut passed = Vec::new();
    for first in 0..shape.cells() {
        if first % (1 << 20) == 1 << 19 {
            report(origin.monitor.as_deref(), first as f64 / shape.cells() as f64)?;
        }
        if known[first] != 0 {
            continue;
        }
        if codes[first] == UNREACHED {
            known[first] = BIAS - 1;
            continue;
        }
        let (mut at, mut cell): (usize, Cell) = (first, shape.cell(first));
        while known[at] == 0 {
            push(&mut passed, at)?;
            cell = map.neighbour(cell, Step::of(codes[at])).ok_or(Error::LayersChanged { cell })?;
            at = shape.index(cell);
        }
        let label = known[at];
        passed.drain(..).for_each(|at| known[at] = label);
    }
    known.iter_mut().for_each(|label| *label -= BIAS);
    Ok(labels)
}
