//! Keeping the bits right around the cells that an edit changes.
//!
//! Stops are worked out anew. Pauses are only ever added: one too many costs a sweep a little time,
//! and nothing else.

use super::{BitGrid, rough};
use crate::base::{Cell, Result, collect, filled, push};
use crate::graph::{Step, Stepper};
use crate::index::move_set::MoveSet;

/// Building the bits anew is faster than editing more than one cell in so many, past the first few.
const CELLS_PER_EDIT: usize = 256;
const FEW: usize = 64;

impl BitGrid {
    /// Follows an edit that changed `cells`, and tells whether it could. If not, the bits are to be
    /// built anew.  The least cost of a cell is as it was.
    pub fn update(&mut self, stepper: &Stepper, cells: &[Cell]) -> Result<bool> {
        let graph = stepper.graph;
        if cells.len() > FEW + graph.shape.cells() / CELLS_PER_EDIT || !Self::may_suit(graph) {
            return Ok(false);
        }
        let mut near = collect(cells.iter().flat_map(|&cell| graph.square_around(cell)))?;
        near.sort_unstable();
        near.dedup();
        for &cell in cells {
            let position = self.position(cell);
            set_in_bytes(&mut self.open, position, stepper.is_open(cell));
        }
        if !self.update_rough(stepper, &near)? {
            return Ok(false);
        }
        let runs = if self.moves == MoveSet::Four { &[0, 4][..] } else { &[0, 2, 4, 6] };
        for &code in runs {
            // A run stops at a new jump point, or goes on to one through a cell that has opened.
            let mut news = Vec::new();
            for &cell in &near {
                let (position, place) = (self.position(cell), self.place(cell, code));
                let turns =
                    self.table[usize::from(code)][self.square(position)] & !(1 << code) != 0;
                let stops = !self.is_open(position) || turns || self.is_rough(position);
                let is_new = stops != (self.stops_from(place) & 1 != 0)
                    || cells.binary_search(&cell).is_ok();
                set_in_bytes(&mut self.stops, place, stops);
                self.pause(cell, code);
                self.pause(cell, code + 2);
                if is_new && self.is_open(position) {
                    push(&mut news, cell)?;
                }
            }
            news.into_iter().for_each(|cell| self.pause_before(stepper, cell, code));
        }
        Ok(true)
    }

    /// Marks which of `cells` are rough, and tells whether the grid still has few enough.
    fn update_rough(&mut self, stepper: &Stepper, cells: &[Cell]) -> Result<bool> {
        if stepper.graph.properties.uniform_costs.is_some() {
            self.spare_rough +=
                self.rough.iter().map(|word| word.count_ones() as usize).sum::<usize>();
            self.rough = Vec::new();
            return Ok(true);
        }
        if self.rough.is_empty() {
            self.rough = filled(0, self.open.len())?;
        }
        for &cell in cells {
            let position = self.position(cell);
            let is_rough = self.is_open(position) && rough::is_rough(stepper, cell);
            let spare = self.spare_rough + usize::from(self.is_rough(position));
            let Some(spare) = spare.checked_sub(is_rough.into()) else { return Ok(false) };
            let (word, bit) = (&mut self.rough[position / 64], position % 64);
            (*word, self.spare_rough) = (*word & !(1 << bit) | u64::from(is_rough) << bit, spare);
        }
        Ok(true)
    }

    /// Makes sweeps pause wherever their run by the straight step `code` leads to `cell`.
    fn pause_before(&mut self, stepper: &Stepper, mut cell: Cell, code: u8) {
        let (back, angle) = (Step::of(code).reversed(), self.moves.run_angle());
        while let Some(before) = stepper.graph.neighbour(cell, back) {
            cell = before;
            self.pause(cell, code + angle);
            self.pause(cell, code + 8 - angle);
            if self.stops_from(self.place(cell, code)) & 1 != 0 {
                return;
            }
        }
    }

    /// Makes the sweep `code` pause at `cell`.
    fn pause(&mut self, cell: Cell, code: u8) {
        let place = self.place(cell, code);
        self.pauses[place / 64] |= 1 << (place % 64);
    }
}

/// Sets a bit among words that are stored with their low byte first.
fn set_in_bytes(words: &mut [u64], bit: usize, value: bool) {
    let byte: &mut u8 = &mut bytemuck::cast_slice_mut(words)[bit / 8];
    *byte = *byte & !(1 << (bit % 8)) | u8::from(value) << (bit % 8);
}
