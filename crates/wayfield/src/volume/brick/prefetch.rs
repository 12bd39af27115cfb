//! Prefetching the next brick while this one is swept.
//!
//! Its rows lie far apart, so the CPU cannot predict them. They are asked for a few at a time,
//! because the CPU stalls if it is asked for many.

use std::ops::Range;

use fearless_simd::Level;

use crate::graph::with_type;
use crate::tile::Address;
use crate::volume::graph::Stepper;

pub(super) struct Prefetcher {
    level: Level,
    arrays: Vec<Address>,
    sides: [usize; 3],
    /// The cells of the brick along each axis. Planes are taken off as they are asked for.
    cells: [Range<usize>; 3],
}

impl Prefetcher {
    pub fn new(stepper: &Stepper, field: Address) -> Self {
        let layers = [stepper.cost, stepper.image].into_iter().flatten();
        let layers = layers.map(|layer| with_type!(layer.view, typed => Address::of(typed.values)));
        let (level, sides) = (stepper.graph.tuning.level, stepper.graph.lattice.sides);
        Self { level, arrays: layers.chain([field]).collect(), sides, cells: Default::default() }
    }

    /// Moves to the brick with these cells.
    pub fn open(&mut self, cells: [Range<usize>; 3]) {
        self.cells = cells;
    }

    /// Asks for its next plane, if any is left.
    #[inline(never)]
    pub fn advance(&mut self) {
        let [planes, rows, cols] = &mut self.cells;
        let Some(plane) = planes.next() else { return };
        for array in &self.arrays {
            for row in rows.clone() {
                array.prefetch_ends(
                    self.level,
                    (plane * self.sides[1] + row) * self.sides[2] + cols.start,
                    cols.len(),
                );
            }
        }
    }
}
