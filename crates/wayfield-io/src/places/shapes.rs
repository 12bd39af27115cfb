//! Gathers the cells that points, lines and polygons cover.

use std::ops::Range;

use wayfield::{Cell, Shape};
use wayfield_gis::{Point, fill_polygon, line_cells};

use crate::error::Result;
use crate::memory::{self, push};
use crate::vector::Shapes;

/// Cells of a grid, as runs of their indices, so that a large area is counted before it is stored.
pub(super) struct Cover {
    shape: Shape,
    runs: Vec<Range<usize>>,
}

impl Cover {
    pub fn new(shape: Shape) -> Self {
        Self { shape, runs: Vec::new() }
    }

    pub fn add(&mut self, cell: Cell) -> Result<()> {
        let index = self.shape.index(cell);
        push(&mut self.runs, index..index + 1)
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
            if added.is_ok() {
                added = push(&mut self.runs, run);
            }
        })?;
        added
    }

    /// The cells in row-major order, each once.
    pub fn into_cells(mut self) -> Result<Vec<Cell>> {
        self.runs.sort_unstable_by_key(|run| run.start);
        self.runs.dedup_by(|run, kept| {
            let overlaps = run.start <= kept.end;
            kept.end = if overlaps { kept.end.max(run.end) } else { kept.end };
            overlaps
        });
        let mut cells = memory::with_capacity(self.runs.iter().map(Range::len).sum())?;
        cells.extend(self.runs.into_iter().flatten().map(|index| self.shape.cell(index)));
        Ok(cells)
    }
}
