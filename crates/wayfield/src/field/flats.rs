//! Directions across flats: cells joined by steps that cost 0, or that vanish in rounding.
//!
//! Distances cannot order such cells, so a breadth-first search does. It starts from the cells
//! that already have a direction, and points each flat cell at a neighbour one round older.

use super::{Distances, Origin, UNREACHED};
use crate::buffer::push;
use crate::monitor::report;
use crate::{Cell, Error, Result};

/// A cell that is reached, but has no direction yet.
pub(super) const PENDING: u8 = 253;
/// A pending cell that is on the list for the next round.
const LISTED: u8 = 252;

pub(super) fn cross(origin: &Origin, distances: Distances, codes: &mut [u8]) -> Result<()> {
    let (grid, shape) = (origin.grid.0.stepper(), origin.grid.shape());
    let distance = |cell: Cell| distances.at(shape.index(cell));
    let mut taken = 0_usize;
    let mut note_cell = || {
        taken += 1;
        if taken.is_multiple_of(1 << 16) { report(origin.monitor.as_deref(), 1.0) } else { Ok(()) }
    };
    // The lowest step to a level neighbour that has a direction.
    let way_out = |mut codes: &[u8], cell: Cell| {
        let (here, mut found) = (distance(cell), None);
        let is_settled = |codes: &&[u8], next| {
            !matches!(codes[shape.index(next)], PENDING | LISTED | UNREACHED)
                && distance(next) == here
        };
        grid.expand(cell, origin.heading.reversed(), &mut codes, is_settled, |_, step, _, cost| {
            found = found.or((here + cost == here).then_some(step.code));
        });
        found
    };

    let mut round = Vec::new();
    for at in (0..codes.len()).filter(|&at| codes[at] == PENDING) {
        note_cell()?;
        if let Some(code) = way_out(codes, shape.cell(at)) {
            push(&mut round, (shape.cell(at), code))?;
        }
    }
    let mut next_round = Vec::new();
    while !round.is_empty() {
        round.iter().for_each(|&(cell, code)| codes[shape.index(cell)] = code);
        for (cell, _) in round.drain(..) {
            note_cell()?;
            next_round
                .try_reserve(16)
                .map_err(|_| Error::no_memory_for::<Cell>(next_round.len()))?;
            let here = distance(cell);
            let is_flat =
                |codes: &[u8], next| codes[shape.index(next)] == PENDING && distance(next) == here;
            grid.expand(cell, origin.heading, codes, is_flat, |codes, _, next, cost| {
                if here + cost == here {
                    codes[shape.index(next)] = LISTED;
                    next_round.push(next);
                }
            });
        }
        for cell in next_round.drain(..) {
            push(&mut round, (cell, way_out(codes, cell).ok_or(Error::LayersChanged { cell })?))?;
        }
    }
    match codes.iter().position(|&code| code == PENDING) {
        Some(at) => Err(Error::LayersChanged { cell: shape.cell(at) }),
        None => Ok(()),
    }
}
