//! Footprint: the cells where a block of open cells has its top left corner.

use super::area::Area;
use crate::base::{Buffer, Result, Shape, filled};
use crate::graph::grid_graph::Graph;

/// 1 for each cell of `area` where a block of `size` fits, and 0 for the others. `open` tells the
/// same of single cells.
pub(super) fn fitting(
    graph: &Graph,
    area: &Area,
    size: Shape,
    open: impl Fn(&Area) -> Result<Buffer<u8>>,
) -> Result<Buffer<u8>> {
    // A block that is longer than an axis that wraps covers no further cell.
    let cut = |side: usize, len: usize| side.min(len + 1);
    let (rows, cols) = (cut(size.rows, graph.shape.rows), cut(size.cols, graph.shape.cols));
    let patch = area.grown(graph, (0, 0), (rows - 1, cols - 1));
    let mut fits = open(&patch)?;
    // For each column, how many rows from here down have enough open cells to its right.
    let mut heights = filled(0_usize, patch.cols.len())?;
    for row in fits.chunks_mut(patch.cols.len()).rev() {
        let mut width = 0;
        for (cell, height) in row.iter_mut().zip(&mut heights).rev() {
            width = (width + 1) * usize::from(*cell);
            *height = (*height + 1) * usize::from(width >= cols);
            *cell = u8::from(*height >= rows);
        }
    }
    patch.crop(fits, area)
}
