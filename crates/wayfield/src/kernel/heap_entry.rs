//! The entries of the binary heaps that order tiles and cells by distance.

use crate::base::Cell;

/// A key and a cell, packed so that one comparison orders them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HeapEntry(u128);

impl HeapEntry {
    #[inline(always)]
    pub fn new(key: f64, cell: Cell) -> Self {
        Self(u128::from(sortable(key)) << 64 | (cell.row as u128) << 32 | cell.col as u128)
    }

    #[inline(always)]
    pub fn key(self) -> f64 {
        from_sortable((self.0 >> 64) as u64)
    }

    #[inline(always)]
    pub fn cell(self) -> Cell {
        Cell::new((self.0 >> 32) as u32 as usize, self.0 as u32 as usize)
    }
}

/// A whole number that sorts as `distance` does.
#[inline(always)]
pub(crate) fn sortable(distance: f64) -> u64 {
    let bits = distance.to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The inverse of [`sortable`].
#[inline(always)]
fn from_sortable(key: u64) -> f64 {
    f64::from_bits(key ^ ((!key as i64 >> 63) as u64 | 1 << 63))
}
