//! A field under repair, with copies of the parts that may have been overwritten.

use std::ops::Range;

use crate::base::{Cell, Result, Shape, filled, push, reserve};
use crate::kernel::Distance;
use crate::tile::Window;

/// The side of the squares that are copied.
const PATCH: usize = 16;

pub(super) struct Journal<'f, D> {
    /// A cell must be [kept](Self::keep) before it is written here.
    pub field: &'f mut [D],
    shape: Shape,
    /// A bit for each patch of the grid, which is set once it is kept.
    is_kept: Vec<u64>,
    /// The first cells of the patches that are kept, and their distances in the same order.
    corners: Vec<Cell>,
    distances: Vec<D>,
}

impl<'f, D: Distance> Journal<'f, D> {
    pub fn new(shape: Shape, field: &'f mut [D]) -> Self {
        Self { field, shape, is_kept: Vec::new(), corners: Vec::new(), distances: Vec::new() }
    }

    /// Copies the patch that has `cell`, unless it is kept already.
    #[inline]
    pub fn keep(&mut self, cell: Cell) -> Result<()> {
        let patches = Shape::new(self.shape.rows.div_ceil(PATCH), self.shape.cols.div_ceil(PATCH));
        if self.is_kept.is_empty() {
            self.is_kept = filled(0, patches.cells().div_ceil(64))?;
        }
        let patch = Cell::new(cell.row / PATCH, cell.col / PATCH);
        let at = patches.index(patch);
        if self.is_kept[at / 64] >> (at % 64) & 1 == 0 {
            let corner = Cell::new(patch.row * PATCH, patch.col * PATCH);
            reserve(&mut self.distances, PATCH * PATCH)?;
            push(&mut self.corners, corner)?;
            rows_of(self.shape, corner).for_each(|row| self.distances.extend(&self.field[row]));
            self.is_kept[at / 64] |= 1 << (at % 64);
        }
        Ok(())
    }

    /// Keeps every cell of a tile.
    pub fn keep_window(&mut self, window: &Window) -> Result<()> {
        // One position in each patch. A seam starts a new one.
        let firsts = |origin: isize, span: &Range<usize>, len: usize| {
            let first = span.start;
            let positions = span.clone().map(move |at| (at, (origin as usize + at) % len));
            positions.filter(move |&(at, on)| at == first || on % PATCH == 0).map(|it| it.1)
        };
        let cols: Vec<usize> = firsts(window.left, &window.cols, self.shape.cols).collect();
        for row in firsts(window.top, &window.rows, self.shape.rows) {
            cols.iter().try_for_each(|&col| self.keep(Cell::new(row, col)))?;
        }
        Ok(())
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, distance: D) -> Result<()> {
        self.keep(cell)?;
        self.field[self.shape.index(cell)] = distance;
        Ok(())
    }

    /// The cells whose distances differ from what they were.
    pub fn changed_cells(&self) -> Result<Vec<Cell>> {
        let (mut changed, mut kept) = (Vec::new(), &self.distances[..]);
        for &corner in &self.corners {
            for (row, indexes) in (corner.row..).zip(rows_of(self.shape, corner)) {
                let old;
                (old, kept) = kept.split_at(indexes.len());
                reserve(&mut changed, PATCH)?;
                let pairs = (corner.col..).zip(old.iter().zip(&self.field[indexes]));
                changed.extend(
                    pairs.filter(|(_, (old, new))| old != new).map(|it| Cell::new(row, it.0)),
                );
            }
        }
        Ok(changed)
    }

    /// Puts every distance back as it was.
    pub fn roll_back(self) {
        let mut kept = &self.distances[..];
        for indexes in self.corners.iter().flat_map(|&corner| rows_of(self.shape, corner)) {
            let old;
            (old, kept) = kept.split_at(indexes.len());
            self.field[indexes].copy_from_slice(old);
        }
    }
}

/// The indexes of each row of the patch that starts at `corner`.
fn rows_of(shape: Shape, corner: Cell) -> impl Iterator<Item = Range<usize>> {
    let len = PATCH.min(shape.cols - corner.col);
    let firsts = (corner.row..shape.rows.min(corner.row + PATCH))
        .map(move |row| row * shape.cols + corner.col);
    firsts.map(move |first| first..first + len)
}
