//! A limit on a search that differs from cell to cell.

use super::scratch::Blocks;
use crate::base::{Buffer, Cell, Result, collect, filled};
use crate::graph::with_slack;

/// A search need not go on from a cell whose distance is above that cell's base plus the `margin`.
///
/// Along any step of the search, the base may rise by no more than the step's cost, as is true of a
/// field. Then every cell on the way to a cell under the ceiling is under it too. So the distances
/// under it are final, and the others are too high or missing.
#[derive(Clone, Copy)]
pub(crate) struct Ceiling<'a> {
    pub bases: &'a Bases,
    pub margin: f64,
}

impl Ceiling<'_> {
    /// Whether `distance` may be under the ceiling of the cell at `index`.
    #[inline]
    pub fn admits(&self, index: usize, distance: f64) -> bool {
        // Reading the base misses the cache, and most cells need not.
        distance <= self.margin || distance <= with_slack(self.bases.at_most(index) + self.margin)
    }
}

/// The base of each cell, kept to six digits in half the memory.
///
/// Each is the upper half of an `f64` that is not negative. That has all of its range, and sorts as it does.
pub(crate) struct Bases(Buffer<u32>);

impl Bases {
    /// The `distances`, or `cap` where that is less.
    pub fn new(distances: &[f64], cap: f64) -> Result<Self> {
        let upper_half = |value: f64| (value.abs().to_bits() >> 32) as u32;
        let mut halves = Buffer::zeroed(distances.len())?;
        for (half, &distance) in halves.iter_mut().zip(distances) {
            *half = upper_half(distance).min(upper_half(cap));
        }
        Ok(Self(halves))
    }

    /// The base at `index` is no less than this.
    #[inline]
    pub fn at_least(&self, index: usize) -> f64 {
        f64::from_bits(u64::from(self.0[index]) << 32)
    }

    /// The base at `index` is no more than this, which is finite if the base is.
    #[inline]
    pub fn at_most(&self, index: usize) -> f64 {
        highest(self.0[index])
    }

    /// For each block, row after row, a value that none of its bases exceeds.
    pub fn at_most_by_block(&self, blocks: Blocks) -> Result<Vec<f64>> {
        let mut greatest = filled(0, blocks.count.cells())?;
        for (row, line) in self.0.chunks(blocks.grid.cols).enumerate() {
            let first = blocks.holding(Cell::new(row, 0));
            for block in (0..blocks.count.cols).map(|col| Cell { col, ..first }) {
                let own = &mut greatest[blocks.count.index(block)];
                *own = line[blocks.span(block).1].iter().copied().fold(*own, u32::max);
            }
        }
        collect(greatest.into_iter().map(highest))
    }
}

/// The highest number with this upper half.
#[inline(always)]
fn highest(upper_half: u32) -> f64 {
    let bits = u64::from(upper_half) << 32 | u64::from(u32::MAX);
    f64::from_bits(bits.min(f64::INFINITY.to_bits()))
}

#[cfg(test)]
mod tests {
    use super::Bases;

    #[test]
    fn bases_bracket_their_distances_over_the_whole_range() {
        let distances = [0.0, -0.0, 5e-324, 0.1, 1.0, 12_345.678, 1e300, f64::MAX, f64::INFINITY];
        for cap in [0.0, 0.7, f64::INFINITY] {
            let bases = Bases::new(&distances, cap).unwrap();
            for (index, base) in distances.iter().map(|it| it.min(cap)).enumerate() {
                let (low, high) = (bases.at_least(index), bases.at_most(index));
                assert!(low <= base && base <= high, "{base}");
                assert!(high <= low * 1.000_001 + f64::MIN_POSITIVE, "{base}");
                assert_eq!(high.is_finite(), base.is_finite());
            }
        }
    }
}
