//! Directions in one piece of a field that is too large to hold whole.
//!
//! The cells round the piece are given as sources, at their final distances. That settles every
//! direction but those across [flats](super::flats), which take the fewest steps to a way down.
//! A flat may run on outside the piece, so each source also tells its *depth*: how many steps it
//! has still to go on its flat.

use std::collections::VecDeque;
use std::sync::OnceLock;

use super::{Derived, Distances, Field, Origin, direction};
use crate::buffer::push;
use crate::monitor::report;
use crate::rules::Step;
use crate::{Buffer, Cell, Distance, Error, Result};

/// How deep the cells of a piece lie in their flats. It serves the Python package's chunks, and is
/// no part of the stable API.
#[doc(hidden)]
#[derive(Debug)]
pub struct Depths {
    /// For each cell: 0 off the flats, and infinity if it hangs on sources of unknown depth.
    pub cells: Buffer<f64>,
    /// For each source, the depth below which it would have a say in some direction.
    pub matters_below: Vec<f64>,
}

impl<D: Distance, B: AsRef<[D]>> Field<'_, D, B> {
    /// Sets the directions, and so `nearest` and routes, for sources that lie at `depths` in their
    /// flats: one for each source, and infinity where it is not known.
    #[doc(hidden)]
    pub fn join_flats(&mut self, depths: &[f64]) -> Result<Depths> {
        let (origin, distances) = (&self.origin, D::either(self.buffer.as_ref()));
        if origin.seeds.iter().any(|seed| seed.source >= depths.len()) {
            return Err(Error::bad_rule("depths", "needs a value for each source"));
        }
        let mut codes = direction::point(origin, distances)?;
        let mut cells = Buffer::zeroed(codes.len())?;
        let flats = Flats { origin, distances };
        let shape = origin.grid.shape();
        for seed in origin.standing(distances).filter(|seed| depths[seed.source] > 0.0) {
            cells[shape.index(seed.cell)] = depths[seed.source];
        }
        let flat_cells = flats.find(&codes)?;
        flats.sound(&flat_cells, &mut codes, &mut cells)?;

        let mut matters_below = vec![0.0; depths.len()];
        let grid = origin.grid.0.stepper();
        for seed in origin.standing(distances).filter(|_| !flat_cells.is_empty()) {
            let (here, most) = (seed.start, &mut matters_below[seed.source]);
            let is_level = |_: &f64, next| codes[shape.index(next)] < 16 && flats.at(next) == here;
            grid.expand(seed.cell, origin.heading, most, is_level, |most, _, next, cost| {
                if here + cost == here {
                    *most = most.max(cells[shape.index(next)]);
                }
            });
        }
        self.derived = Derived { direction: OnceLock::from(codes), ..Derived::default() };
        Ok(Depths { cells, matters_below })
    }
}

struct Flats<'f> {
    origin: &'f Origin<'f>,
    distances: Distances<'f>,
}

impl Flats<'_> {
    fn at(&self, cell: Cell) -> f64 {
        self.distances.at(self.origin.grid.shape().index(cell))
    }

    /// The cells whose direction leads to a neighbour that is no nearer.
    fn find(&self, codes: &[u8]) -> Result<Vec<usize>> {
        let map = &*self.origin.grid.0;
        let mut found = Vec::new();
        for (row, codes) in codes.chunks(map.shape.cols).enumerate() {
            for (col, &code) in codes.iter().enumerate().filter(|&(_, &code)| code < 16) {
                let cell = Cell::new(row, col);
                let next = map.neighbour(cell, Step::of(code));
                if next.is_some_and(|next| self.at(next) == self.at(cell)) {
                    push(&mut found, map.shape.index(cell))?;
                }
            }
        }
        Ok(found)
    }

    /// A breadth-first search over `flat_cells`, which each shore joins at its own depth. Cells
    /// that it does not reach keep their codes, which lead to sources of unknown depth.
    fn sound(&self, flat_cells: &[usize], codes: &mut [u8], depths: &mut [f64]) -> Result<()> {
        let Origin { grid, heading, monitor, .. } = self.origin;
        let (shape, grid) = (grid.shape(), grid.0.stepper());
        // The depth that a cell gets from its shallowest neighbour, and the lowest step to one.
        let way_out = |depths: &[f64], cell: Cell| {
            let (here, mut best) = (self.at(cell), (f64::INFINITY, 0));
            let is_better = |best: &(f64, u8), next| {
                depths[shape.index(next)] + 1.0 < best.0 && self.at(next) == here
            };
            grid.expand(
                cell,
                heading.reversed(),
                &mut best,
                is_better,
                |best, step, next, cost| {
                    if here + cost == here {
                        *best = (depths[shape.index(next)] + 1.0, step.code);
                    }
                },
            );
            best
        };

        flat_cells.iter().for_each(|&at| depths[at] = f64::INFINITY);
        let mut shores = Vec::new();
        for &at in flat_cells {
            let (depth, _) = way_out(depths, shape.cell(at));
            if depth.is_finite() {
                push(&mut shores, (depth, at))?;
            }
        }
        shores.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        shores.iter().for_each(|&(depth, at)| depths[at] = depth);

        let mut queue = VecDeque::<(f64, usize)>::new();
        for taken in 1_usize.. {
            let is_due = |shore: &mut (f64, _)| queue.front().is_none_or(|next| shore.0 <= next.0);
            let Some((depth, at)) = shores.pop_if(is_due).or_else(|| queue.pop_front()) else {
                break;
            };
            if taken.is_multiple_of(1 << 16) {
                report(monitor.as_deref(), 1.0)?;
            }
            if depth > depths[at] {
                continue;
            }
            let cell = shape.cell(at);
            codes[at] = way_out(depths, cell).1;
            queue.try_reserve(16).map_err(|_| Error::no_memory_for::<Cell>(queue.len()))?;
            let here = self.at(cell);
            let is_deeper = |depths: &[f64], next| {
                let at = shape.index(next);
                depths[at] > depth + 1.0 && codes[at] < 16 && self.at(next) == here
            };
            grid.expand(cell, *heading, depths, is_deeper, |depths, _, next, cost| {
                if here + cost == here {
                    depths[shape.index(next)] = depth + 1.0;
                    queue.push_back((depth + 1.0, shape.index(next)));
                }
            });
        }
        Ok(())
    }
}
