//! The seam of a raster that goes round the globe.
//!
//! Such a raster may repeat its first column as its last. The grid leaves that column out, so that
//! crossing the seam costs one step and not two, and rasters that are written get it back.

use wayfield::{Cell, Shape, Wrap};

use super::georeference::Coordinates;

/// How the columns of a map's files correspond to those of its grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seam {
    grid: Shape,
    is_repeated: bool,
}

impl Seam {
    /// The seam of a grid whose files have one more column if `is_repeated`.
    pub fn new(grid: Shape, is_repeated: bool) -> Self {
        Self { grid, is_repeated }
    }

    /// The seam of a raster that has the shape `file`, and is travelled with this `wrap`.
    pub fn detect(coordinates: Option<&Coordinates>, file: Shape, wrap: Wrap) -> Self {
        let is_repeated = wrap.x() && coordinates.is_some_and(|c| c.spans_globe(file.cols - 1));
        Self::new(Shape::new(file.rows, file.cols - usize::from(is_repeated)), is_repeated)
    }

    /// How a raster with so many columns wraps by default: in x, if it goes round the globe.
    pub fn default_wrap(coordinates: &Coordinates, cols: usize) -> Wrap {
        let is_global = coordinates.spans_globe(cols) || coordinates.spans_globe(cols - 1);
        if is_global { Wrap::X } else { Wrap::None }
    }

    /// Whether the files' last column is the same ground as their first.
    pub fn is_repeated(self) -> bool {
        self.is_repeated
    }

    /// The shape of the grid.
    pub fn grid_shape(self) -> Shape {
        self.grid
    }

    /// The shape of the files, and of rasters that are written.
    pub fn file_shape(self) -> Shape {
        Shape::new(self.grid.rows, self.grid.cols + usize::from(self.is_repeated))
    }

    /// The grid's cell for a cell of the files. A cell outside the files stays as it is.
    #[inline]
    pub fn fold(self, cell: Cell) -> Cell {
        if self.is_repeated && cell.col == self.grid.cols { Cell::new(cell.row, 0) } else { cell }
    }
}
