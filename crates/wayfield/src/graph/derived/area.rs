//! A rectangle of a grid, and reading the walls in it.

use std::ops::Range;

use bytemuck::Pod;

use crate::base::{Buffer, Cell, Result, Shape};
use crate::graph::grid_graph::Graph;
use crate::graph::layer::{Layer, Reader, with_type};
use crate::graph::stepper::Stepper;

/// A rectangle of cells. Where the grid wraps, it may reach past the edges, and is then counted
/// round the seam. So the code that fills an area needs to know nothing of seams.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Area {
    pub rows: Range<isize>,
    pub cols: Range<isize>,
}

impl Area {
    pub fn whole(shape: Shape) -> Self {
        Self { rows: 0..shape.rows as isize, cols: 0..shape.cols as isize }
    }

    /// The least area that has all of `cells`.
    pub fn around(cells: &[Cell]) -> Self {
        let span = |axis: fn(&Cell) -> usize| {
            let (first, last) = (cells.iter().map(axis).min(), cells.iter().map(axis).max());
            first.unwrap_or(0) as isize..last.map_or(0, |last| last as isize + 1)
        };
        Self { rows: span(|cell| cell.row), cols: span(|cell| cell.col) }
    }

    /// The index in the grid of each of its cells, row after row.
    pub fn indexes(&self, grid: Shape) -> impl Iterator<Item = usize> {
        let on = |at: isize, len: usize| at.rem_euclid(len as isize) as usize;
        self.rows.clone().flat_map(move |row| {
            self.cols.clone().map(move |col| on(row, grid.rows) * grid.cols + on(col, grid.cols))
        })
    }

    pub fn shape(&self) -> Shape {
        Shape::new(self.rows.len(), self.cols.len())
    }

    /// This area with so many more `(rows, cols)` before and after it, as far as the grid goes.
    pub fn grown(&self, graph: &Graph, before: (usize, usize), after: (usize, usize)) -> Self {
        let grow = |axis: &Range<isize>, before: usize, after: usize, len: usize, wraps: bool| {
            let (start, end) = (axis.start - before as isize, axis.end + after as isize);
            if wraps { start..end } else { start.max(0)..end.min(len as isize) }
        };
        Self {
            rows: grow(&self.rows, before.0, after.0, graph.shape.rows, graph.wrap.y()),
            cols: grow(&self.cols, before.1, after.1, graph.shape.cols, graph.wrap.x()),
        }
    }

    /// This area with a margin that holds the nearest wall of each cell, if that is within
    /// `length`.
    pub fn with_reach(&self, graph: &Graph, length: f64) -> Self {
        let (rows, cols) = graph.rules.cells_within(length);
        let cut =
            |cells: usize, len: usize, wraps| cells.min(if wraps { len / 2 } else { len }) + 1;
        let margin = (
            cut(rows, graph.shape.rows, graph.wrap.y()),
            cut(cols, graph.shape.cols, graph.wrap.x()),
        );
        self.grown(graph, margin, margin)
    }

    /// The part of `values`, which has one for each cell of this area, that lies in `inner`.
    pub fn crop<T: Pod>(&self, values: Buffer<T>, inner: &Self) -> Result<Buffer<T>> {
        if self == inner {
            return Ok(values);
        }
        let mut part = Buffer::<T>::zeroed(inner.shape().cells())?;
        let rows =
            values.chunks(self.cols.len()).skip((inner.rows.start - self.rows.start) as usize);
        let left = (inner.cols.start - self.cols.start) as usize;
        for (part, row) in part.chunks_mut(inner.cols.len()).zip(rows) {
            part.copy_from_slice(&row[left..][..part.len()]);
        }
        Ok(part)
    }

    /// Cuts `values`, which has one for each cell of this area, into runs that cross no seam. It
    /// calls `visit` with each, and with the index in the grid of its first cell.
    pub fn for_runs<T>(
        &self,
        grid: Shape,
        values: &mut [T],
        mut visit: impl FnMut(usize, &mut [T]),
    ) {
        for (row, mut rest) in self.rows.clone().zip(values.chunks_mut(self.cols.len())) {
            let first = row.rem_euclid(grid.rows as isize) as usize * grid.cols;
            let mut col = self.cols.start.rem_euclid(grid.cols as isize) as usize;
            while !rest.is_empty() {
                let run;
                (run, rest) = rest.split_at_mut(rest.len().min(grid.cols - col));
                visit(first + col, run);
                col = 0;
            }
        }
    }
}

/// Reads the walls: the cells that a layer blocks, unless they are unknown.
pub(super) struct Walls<'g> {
    solid: Stepper<'g>,
    unknown: Option<Reader<'g>>,
}

impl<'g> Walls<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        let unknown = graph.layers.unknown.as_ref().map(Layer::reader);
        // Derived costs are worked out from the walls, so they cannot tell where those are.
        let cost = graph.layers.cost.as_ref().map(Layer::reader);
        Self { solid: Stepper { cost, ..Stepper::new(graph).without_clearance() }, unknown }
    }

    /// Sets `free` to 0 at the walls of one `row` of `area`, counted from its top, and to 1
    /// elsewhere.
    pub fn mark(&self, area: &Area, row: usize, free: &mut [u8]) {
        let row = area.rows.start + row as isize;
        let strip = Area { rows: row..row + 1, cols: area.cols.clone() };
        strip.for_runs(self.solid.graph.shape, free, |first, free| {
            self.solid.mark_open(first, free);
            if let Some(unknown) = self.unknown {
                with_type!(unknown.view, typed => {
                    for (free, &sample) in free.iter_mut().zip(&typed.values[first..]) {
                        *free |= u8::from(typed.is_true(sample));
                    }
                });
            }
        });
    }
}
