//! Rough ground: the cells around the few that cost more than all the others.
//!
//! Jump point search skips cells on the grounds that every step near them costs the same. So it
//! stops on each cell that has a dearer one in the 3 × 3 around it, and takes all its steps.

use crate::base::{Cell, Result, filled};
use crate::graph::{Graph, Stepper};

/// With more rough cells than one in so many of the open ones, other searches are faster.
const OPEN_PER_ROUGH: usize = 16;
/// The cells that are looked at first, to spare most grids of costs a pass over them all.
const SAMPLES: usize = 256;

/// How many cells may be rough on a grid with so many `open` ones.
pub(super) fn most_rough(graph: &Graph, open: usize) -> usize {
    let most = (open / OPEN_PER_ROUGH) as f64;
    (most / graph.tuning.budget_scale.min(1.0)) as usize
}

/// Whether a sample shows that too many cells are dear.
pub(super) fn is_plainly_uneven(stepper: &Stepper) -> bool {
    let shape = stepper.graph.shape;
    let sample = (0..shape.cells()).step_by((shape.cells() / SAMPLES) | 1);
    let mut dear = sample.filter(|&at| stepper.is_dear(shape.cell(at)));
    dear.nth(most_rough(stepper.graph, SAMPLES)).is_some()
}

pub(super) fn is_rough(stepper: &Stepper, cell: Cell) -> bool {
    stepper.graph.square_around(cell).any(|near| stepper.is_dear(near))
}

/// The cells that are beside or on a `dear` one, as bits in rows of `stride` words. The first and the
/// last row have none that is dear, and neither has any row's first or last bit.
pub(super) fn around(dear: &[u64], stride: usize) -> Result<Vec<u64>> {
    let mut rough = filled(0, dear.len())?;
    for at in (stride..dear.len() - stride).filter(|&at| dear[at] != 0) {
        for at_row in [at - stride, at, at + stride] {
            rough[at_row] |= dear[at] | dear[at] << 1 | dear[at] >> 1;
            if dear[at] & 1 != 0 {
                rough[at_row - 1] |= 1 << 63;
            }
            if dear[at] >> 63 != 0 {
                rough[at_row + 1] |= 1;
            }
        }
    }
    Ok(rough)
}
