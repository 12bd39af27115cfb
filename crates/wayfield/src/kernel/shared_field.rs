//! The field under construction, shared between threads in bands of rows.
//!
//! A band is locked only while a tile is copied out of it or merged into it. Merging keeps the
//! lower value, so tiles may overlap, or even be visited by two threads at once.

use std::ops::Range;

use super::distance::Distance;
use super::queue::Tile;
use super::tiling::Axis;
use crate::base::{Cell, Error, Lock, Result};
use crate::tile::Address;

pub(crate) struct SharedField<'f, D> {
    /// The rows from each row of tiles' start to the next one's, then any rows left over.
    bands: Vec<Lock<&'f mut [D]>>,
    down: Axis,
    cols: usize,
    pub address: Address,
}

impl<'f, D: Distance> SharedField<'f, D> {
    pub fn new(mut field: &'f mut [D], down: Axis, cols: usize) -> Result<Self> {
        let (mut bands, address) = (Vec::new(), Address::of(field));
        let no_memory = |_| Error::no_memory_for::<Lock<&[D]>>(down.count);
        bands.try_reserve_exact(down.count + 1).map_err(no_memory)?;
        for band in 0..down.count {
            let (rows, rest) = field.split_at_mut((down.start(band + 1) - down.start(band)) * cols);
            bands.push(Lock::new(rows));
            field = rest;
        }
        if !field.is_empty() {
            bands.push(Lock::new(field));
        }
        Ok(Self { bands, down, cols, address })
    }

    /// The distance of `cell` so far.
    pub fn get(&self, cell: Cell) -> D {
        let (band, at) = self.locate(cell);
        self.bands[band].lock()[at]
    }

    /// Lowers `cell` to `distance` if that is less, and returns what it was.
    pub fn lower(&self, cell: Cell, distance: D) -> D {
        let (band, at) = self.locate(cell);
        let stored = &mut self.bands[band].lock()[at];
        std::mem::replace(stored, stored.lesser(distance))
    }

    /// A cell's band, and its index in there.
    fn locate(&self, cell: Cell) -> (usize, usize) {
        let is_left_over = cell.row >= self.down.start(self.down.count);
        let band = if is_left_over { self.down.count } else { self.down.owner(cell.row) };
        (band, (cell.row - self.down.start(band)) * self.cols + cell.col)
    }

    /// Calls `each(rows, field)` for the parts of a tile's `rows` that lie in each band, where
    /// `field` starts with the first of them.
    #[inline(always)]
    pub fn for_parts(
        &self,
        tile: Tile,
        rows: Range<usize>,
        mut each: impl FnMut(Range<usize>, &mut [D]),
    ) {
        let own = self.down.start(tile.row + 1) - self.down.start(tile.row);
        let mut row = rows.start;
        while row < rows.end {
            let (band, first, end) = match row < own {
                true => (tile.row, row, own.min(rows.end)),
                false if tile.row + 1 < self.bands.len() => (tile.row + 1, row - own, rows.end),
                false => (0, row - own, rows.end),
            };
            each(row..end, &mut self.bands[band].lock()[first * self.cols..]);
            row = end;
        }
    }
}
