//! How a grid is cut into tiles.
//!
//! Neighbouring tiles share their border cells: as many rows or columns as a step spans. So
//! every step lies wholly inside some tile, and a tile can be solved as a small closed grid. Where
//! the grid wraps, the last tile on an axis shares its end with the start of the first.
//!
//! ```text
//! cells   0 1 2 3 4 5 6 7 (0)
//! tiles   [-----]     [----]
//!               [-----]
//! ```

use std::ops::Range;

use super::queue::{PendingTile, Tile, TileQueue};
use crate::base::{Cell, Result, Shape, on_axis};
use crate::tile::Window;

/// The tiles along one axis.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub count: usize,
    stride: usize,
    shared: usize,
    /// Where the cells that the last tile shares, or would share, begin.
    end: usize,
    wraps: bool,
}

impl Axis {
    pub fn new(len: usize, wraps: bool, side: usize, shared: usize) -> Self {
        let (stride, end) = (side - shared, if wraps { len } else { len - shared });
        Self { count: end.div_ceil(stride).max(1), stride, shared, end, wraps }
    }

    /// Where a tile starts. Starts are at least `shared` apart, so no cell lies in three tiles.
    #[inline]
    pub fn start(&self, tile: usize) -> usize {
        let latest = self.end.saturating_sub(self.shared);
        if tile < self.count { (tile * self.stride).min(latest) } else { self.end }
    }

    #[inline]
    fn len(&self, tile: usize) -> usize {
        self.start(tile + 1) - self.start(tile) + self.shared
    }

    /// The cells of a tile, which may run past a seam.
    pub fn span(&self, tile: usize) -> Range<usize> {
        self.start(tile)..self.start(tile + 1) + self.shared
    }

    /// The tile before (-1) or after (1) `tile`, or itself (0).
    #[inline]
    pub fn beside(&self, tile: usize, side: isize) -> Option<usize> {
        on_axis(tile as isize + side, self.count, self.wraps)
    }

    /// The last tile that starts at or before `position`.
    #[inline]
    pub fn owner(&self, position: usize) -> usize {
        let last = self.count - 1;
        if position >= self.start(last) { last } else { position / self.stride }
    }

    /// The one or two tiles that contain `position`.
    pub fn holding(&self, position: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let owner = self.owner(position);
        let before = self.beside(owner, -1).filter(|_| position < self.start(owner) + self.shared);
        std::iter::once(owner).chain(before)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    grid: Shape,
    pub down: Axis,
    pub across: Axis,
    /// How many rows or columns neighbours share.
    pub shared: usize,
}

impl Tiling {
    /// Tiles of `side` × `side`, on a `grid` at least twice as long each way as they overlap.
    pub fn new(grid: Shape, wraps: [bool; 2], side: usize, shared: usize) -> Self {
        let down = Axis::new(grid.rows, wraps[0], side, shared);
        Self { grid, down, across: Axis::new(grid.cols, wraps[1], side, shared), shared }
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        Shape::new(self.down.count, self.across.count)
    }

    #[inline]
    pub fn window(&self, tile: Tile) -> Window {
        let origin = (self.down.start(tile.row) as isize, self.across.start(tile.col) as isize);
        let extent = Shape::new(self.down.len(tile.row), self.across.len(tile.col));
        Window::new(self.grid, [self.down.wraps, self.across.wraps], origin, extent)
    }

    #[inline]
    pub fn beside(&self, tile: Tile, rows: isize, cols: isize) -> Option<Tile> {
        Some(Tile::new(self.down.beside(tile.row, rows)?, self.across.beside(tile.col, cols)?))
    }

    /// A tile's middle, which may lie past a seam, and how far its other cells lie from there.
    #[inline]
    pub fn middle(&self, tile: Tile) -> (Cell, (usize, usize)) {
        let (rows, cols) = (self.down.len(tile.row) / 2, self.across.len(tile.col) / 2);
        let (top, left) = (self.down.start(tile.row), self.across.start(tile.col));
        (Cell::new(top + rows, left + cols), (rows, cols))
    }

    /// Queues the tiles that contain `cell`, whose distance has fallen to `key`.
    pub fn wake_cell(&self, queue: &mut TileQueue, cell: Cell, key: f64) -> Result<()> {
        self.holding(cell).try_for_each(|tile| queue.wake(PendingTile::anywhere(tile, key)))
    }

    /// The tiles that contain some cell of a rectangle, which is not empty. Some may come twice.
    pub fn covering(
        &self,
        rows: &Range<usize>,
        cols: &Range<usize>,
    ) -> impl Iterator<Item = Tile> + use<> {
        let along = |axis: Axis, span: &Range<usize>| {
            axis.holding(span.start).chain(axis.owner(span.start) + 1..=axis.owner(span.end - 1))
        };
        let cols = along(self.across, cols);
        along(self.down, rows).flat_map(move |row| cols.clone().map(move |col| Tile::new(row, col)))
    }

    /// The tiles that contain `cell`.
    pub fn holding(&self, cell: Cell) -> impl Iterator<Item = Tile> + use<> {
        let cols = self.across.holding(cell.col);
        let row_of = move |row| cols.clone().map(move |col| Tile::new(row, col));
        self.down.holding(cell.row).flat_map(row_of)
    }
}
