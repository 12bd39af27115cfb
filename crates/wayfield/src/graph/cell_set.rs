//! A set of cells, whose size and time follow its cells and not the grid.

use std::ops::Range;

use crate::base::{Result, Shape, filled, sort_by};
use crate::tile::Window;

/// The filter has at least so many bits, and so many for each cell of the set.
const LEAST_BITS: usize = 4096;
const BITS_PER_CELL: usize = 32;

/// Some cells, by their indexes in row-major order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CellSet {
    /// They are sorted, and each is listed once.
    indexes: Vec<usize>,
    /// A bit for each index modulo a power of two. It spares most other cells the binary search.
    filter: Vec<u64>,
    /// Whether no two cells of the grid share a bit.
    is_filter_exact: bool,
}

impl CellSet {
    pub fn new(mut indexes: Vec<usize>, shape: Shape) -> Result<Self> {
        if indexes.is_empty() {
            return Ok(Self::default());
        }
        let bits = LEAST_BITS.max(indexes.len().saturating_mul(BITS_PER_CELL)).min(shape.cells());
        let words = bits.div_ceil(64).next_power_of_two();
        let mut filter = filled(0_u64, words)?;
        indexes.iter().for_each(|index| filter[(index / 64) & (words - 1)] |= 1 << (index % 64));
        let is_filter_exact = bits == shape.cells();
        if is_filter_exact {
            // Reading the bits back is faster than sorting.
            indexes.clear();
            for (at, mut word) in filter.iter().copied().enumerate() {
                while word != 0 {
                    indexes.push(64 * at + word.trailing_zeros() as usize);
                    word &= word - 1;
                }
            }
        } else {
            sort_by(&mut indexes, Ord::cmp);
            indexes.dedup();
        }
        Ok(Self { indexes, filter, is_filter_exact })
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.indexes.is_empty()
    }

    pub fn indexes(&self) -> &[usize] {
        &self.indexes
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn contains(&self, index: usize) -> bool {
        let word = self.filter.get((index / 64) & self.filter.len().wrapping_sub(1));
        word.is_some_and(|word| word >> (index % 64) & 1 != 0)
            && (self.is_filter_exact || !self.within(index..index + 1).is_empty())
    }

    /// Those of its indexes that lie in `range`.
    #[inline(never)]
    pub fn within(&self, range: Range<usize>) -> &[usize] {
        let rest = &self.indexes[self.indexes.partition_point(|&index| index < range.start)..];
        &rest[..rest.iter().take_while(|&&index| index < range.end).count()]
    }

    /// Calls `visit` with each row and column of a tile where one of the cells lies.
    pub fn for_each_in(&self, window: &Window, shape: Shape, visit: &mut dyn FnMut(usize, usize)) {
        for row in window.rows.clone() {
            let mut col = window.cols.start;
            while col < window.cols.end {
                // The next cells, up to the tile's side or the seam.
                let first = window.cell(row, col);
                let (at, len) =
                    (shape.index(first), (window.cols.end - col).min(shape.cols - first.col));
                self.within(at..at + len).iter().for_each(|index| visit(row, col + index - at));
                col += len;
            }
        }
    }
}
