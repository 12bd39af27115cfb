//! Finds the cells that lines and polygons cover. Here x is the column and y is the row, in
//! fractions of a cell.

use std::ops::Range;

use geo_types::{Coord, LineString, Polygon};
use wayfield::{Cell, Shape};

use crate::coordinates::cell_at;
use crate::error::Result;
use crate::memory::{self, push};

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

    /// Adds every cell that a line passes through.
    pub fn trace(&mut self, line: &LineString) -> Result<()> {
        let Shape { rows, cols } = self.shape;
        for edge in line.lines() {
            let (from, step) = (edge.start, edge.delta());
            // The edge is cut where it crosses the grid's lines, and each piece lies in one cell.
            let crossings = |start: f64, step: f64, count: usize| {
                let low = start.min(start + step).max(0.0).ceil() as usize;
                let high = start.max(start + step).min(count as f64).floor() as usize;
                (low..=high).map(move |line| (line as f64 - start) / step)
            };
            let crossed = crossings(from.y, step.y, rows).chain(crossings(from.x, step.x, cols));
            let mut cuts =
                memory::collect(crossed.filter(|cut| (0.0..1.0).contains(cut)).chain([0.0, 1.0]))?;
            cuts.sort_unstable_by(f64::total_cmp);
            for piece in cuts.windows(2).filter(|piece| piece[1] - piece[0] > 1e-12) {
                let Coord { x, y } = from + step * ((piece[0] + piece[1]) / 2.0);
                cell_at(self.shape, (y, x), false).map_or(Ok(()), |found| self.add(found.cell))?;
            }
        }
        Ok(())
    }

    /// Adds every cell whose centre is inside a polygon, and tells whether there was any.
    pub fn fill(&mut self, polygon: &Polygon) -> Result<bool> {
        let (Shape { rows, cols }, before) = (self.shape, self.runs.len());
        // This is the first row or column whose centre is at or after a position.
        let first = |at: f64, count: usize| ((at - 0.5).ceil() as usize).min(count);
        let mut crossings = Vec::new();
        for edge in rings(polygon).flat_map(LineString::lines) {
            let (a, b) = (edge.start, edge.end);
            for row in first(a.y.min(b.y), rows)..first(a.y.max(b.y), rows) {
                let x = a.x + (row as f64 + 0.5 - a.y) / (b.y - a.y) * (b.x - a.x);
                push(&mut crossings, (row, first(x, cols)))?;
            }
        }
        crossings.sort_unstable();
        for &[(row, enter), (_, leave)] in crossings.as_chunks().0 {
            if enter < leave {
                push(&mut self.runs, (row, enter..leave))?;
            }
        }
        Ok(self.runs.len() > before)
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

/// A polygon's outer ring, and then its holes.
pub(super) fn rings(polygon: &Polygon) -> impl Iterator<Item = &LineString> {
    [polygon.exterior()].into_iter().chain(polygon.interiors())
}
