//! Judges a field's direction codes by their definition.
//!
//! A step is *tight* if the neighbour's distance plus its cost is the cell's distance. A cell takes
//! the tight step to a nearer neighbour that has the lowest code. A cell with no such step lies on
//! a *flat*. It takes the tight step that leaves the flat in the fewest steps, and again the lowest
//! code among those. That number of steps is the cell's *depth*.
//!
//! Where the engine's costs may differ from the oracle's by rounding, a cell's step must be tight
//! for some cost within that error, and no better step may be tight for all of them.

use std::collections::BTreeSet;

use wayfield::Cell;

use super::{Edge, Oracle, Way};

const AT_SOURCE: u8 = 254;
const UNREACHED: u8 = 255;

/// What follows from a field's direction codes, for each cell.
#[derive(Debug)]
pub struct Directions {
    /// The index of the source where the codes lead, or -1.
    pub nearest: Vec<i32>,
    /// How many steps the codes take before the distance falls or they reach a source.
    pub depths: Vec<f64>,
}

impl Oracle<'_> {
    /// Follows the `codes` of a field with these `distances`, or tells which code is wrong.
    pub fn check_directions(
        &self,
        sources: &[(Cell, f64)],
        way: Way,
        distances: &[f64],
        codes: &[u8],
    ) -> Result<Directions, String> {
        let shape = self.world.shape;
        let edges = if way == Way::From { self.incoming() } else { self.outgoing() };
        let fault = |at: usize, why| format!("direction {} at {} {why}", codes[at], shape.cell(at));
        let error = self.movement.step_error();
        let sum = |edge: &Edge, error: f64| {
            self.movement.sum(distances[edge.other], edge.cost * (1.0 + error))
        };

        let mut nearest = vec![-1; shape.cells()];
        for (index, &(cell, start)) in sources.iter().enumerate().rev() {
            if distances[shape.index(cell)] == self.movement.round(start) {
                nearest[shape.index(cell)] = index as i32;
            }
        }

        let steps_off_flat = |level: f64, first: usize| {
            let mut cells = BTreeSet::from([first]);
            let is_off = |&at: &usize| distances[at] < level;
            let is_root = |&at: &usize| nearest[at] >= 0;
            (0..shape.cells())
                .find_map(|steps| {
                    if cells.iter().any(is_off) || cells.iter().any(is_root) {
                        return Some(steps + usize::from(!cells.iter().any(is_off)));
                    }
                    let onward = cells.iter().flat_map(|&at| &edges[at]);
                    cells =
                        onward.filter(|edge| sum(edge, 0.0) == level).map(|it| it.other).collect();
                    None
                })
                .unwrap_or(usize::MAX)
        };
        let mut taken: Vec<Option<&Edge>> = vec![None; shape.cells()];
        for (at, &distance) in distances.iter().enumerate() {
            if nearest[at] >= 0 || distance.is_infinite() {
                if codes[at] != if nearest[at] >= 0 { AT_SOURCE } else { UNREACHED } {
                    return Err(fault(at, "is at a source or an unreached cell"));
                }
                continue;
            }
            let may_be_tight = |it: &Edge| (sum(it, -error)..=sum(it, error)).contains(&distance);
            // Of several links, it is the one to a nearer cell or soonest off the flat, then the first.
            let steps =
                edges[at].iter().filter(|edge| edge.code == codes[at] && may_be_tight(edge));
            let rank = |edge: &Edge| (steps_off_flat(distance, edge.other), edge.other);
            let step = steps.min_by(|a, b| rank(a).cmp(&rank(b)));
            taken[at] = Some(step.ok_or_else(|| fault(at, "does not give the cell's distance"))?);
        }

        let mut depths = vec![0.0; shape.cells()];
        let depth_by = |depths: &[f64], at: usize, edge: &Edge| {
            if distances[edge.other] < distances[at] { 0.0 } else { depths[edge.other] + 1.0 }
        };
        for first in 0..shape.cells() {
            // Walks to a cell whose source is known, and fills in the cells on the way back.
            let (mut path, mut at) = (Vec::new(), first);
            while let Some(edge) = taken[at].filter(|_| nearest[at] < 0) {
                if path.len() == shape.cells() {
                    return Err(fault(at, "is part of a cycle"));
                }
                path.push((at, edge));
                at = edge.other;
            }
            for (at, edge) in path.into_iter().rev() {
                (nearest[at], depths[at]) = (nearest[edge.other], depth_by(&depths, at, edge));
            }
        }

        for at in (0..shape.cells()).filter(|&at| taken[at].is_some()) {
            let is_tight = |edge: &Edge| sum(edge, error) <= distances[at];
            let is_better =
                |it: &Edge| (depth_by(&depths, at, it), it.code) < (depths[at], codes[at]);
            if edges[at].iter().any(|edge| is_tight(edge) && is_better(edge)) {
                return Err(fault(at, "is not the first choice among equal steps"));
            }
        }
        Ok(Directions { nearest, depths })
    }
}
