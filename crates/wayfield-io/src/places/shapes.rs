//! Gathers the cells that points, lines and polygons cover.

use std::ops::Range;

use wayfield::{Cell, Shape};
use wayfield_gis::{Point, fill_polygon, line_cells};

use crate::error::Result;
use crate::memory::{self, push};
use crate::vector::Shapes;

/// Cells of a grid, as runs along its rows, so that a large area is counted before it is stored.
pub(super) struct Cover {
    shape: Shape,
    runs: Vec<(usize, Range<usize>)>,
}

impl Cover {
    pub fn new(shape: Shape) -> Self {
        Self { shape, runs: Vec::new() }
    }

    pub fn add(&mut self, Cell { row, col }: Cell) -> Result<()> {
        push(&mut self.runs, (row, col..col + 1))
    }

    /// Adds each cell that a line runs through, or whose centre is inside a polygon. A polygon too
    /// small to hold any centre takes the cells that its outline runs through.
    pub fn add_shapes(&mut self, shapes: &Shapes) -> Result<()> {
        let (shape, before) = (self.shape, self.runs.len());
        shapes.polygons.iter().try_for_each(|rings| self.fill(rings))?;
        if self.runs.len() > before {
            return Ok(());
        }
        shapes
            .strokes()
            .flat_map(|line| line_cells(shape, line))
            .try_for_each(|cell| self.add(cell))
    }

    fn fill(&mut self, rings: &[Vec<Point>]) -> Result<()> {
        let mut added = Ok(());
        fill_polygon(self.shape, rings, |run| {
            let Cell { row, col } = self.shape.cell(run.start);
            if added.is_ok() {
                added = push(&mut self.runs, (row, col..col + run.len()));
            }
        })?;
        added
    }

    /// The cells in row-major order, each once.
    pub fn into_cells(mut self) -> Result<Vec<Cell>> {
        self.runs.sort_unstable_by_key(|(row, cols)| (*row, cols.start));
        self.runs.dedup_by(|(row, cols), (kept_row, kept)| {
            let overlaps = row == kept_row && cols.start <= kept.end;
            kept.end = if overlaps { kept.end.max(cols.end) } else { kept.end };
            overlaps
        });
        let mut cells = memory::with_capacity(self.runs.iter().map(|run| run.1.len()).sum())?;
        for (row, cols) in self.runs {
            cells.extend(cols.map(|col| Cell::new(row, col)));
        }
        Ok(cells)
    }
}
