//! Turns classes of cells into polygons that are valid by the OGC's rules.
//!
//! Each patch of cells that are joined by their sides becomes one polygon. Its rings follow the
//! cells' edges. The only choice arises where two cells of a class meet at a corner:
//!
//! ```text
//! A .     If both belong to one patch, the ring passes from one to the other, and so goes round
//! . A     the hole that they close. Otherwise it stays with its own patch.
//! ```
//!
//! Either way no ring touches itself, and no hole cuts a polygon's interior in two.

use std::collections::BTreeMap;

use wayfield::support::{UnionFind, filled, push};
use wayfield::{Result, Shape};

use crate::work::Work;

/// The corners at which a ring turns, as (row, col). The first is not repeated at the end.
///
/// With row 0 at the top, an outer ring runs anticlockwise and a hole clockwise.
pub type Ring = Vec<(u32, u32)>;

/// The cells of one class, as polygons.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    /// The class.
    pub class: u32,
    /// Each polygon's outer ring, followed by its holes.
    pub polygons: Vec<Vec<Ring>>,
}

/// Outlines each class that some cell has, in rising order. `class` takes a cell's index.
pub fn outline(
    shape: Shape,
    class: impl Fn(usize) -> Option<u32>,
    work: Work,
) -> Result<Vec<Outline>> {
    let mut runs = Runs::find(shape, &class, work)?;
    let mut is_traced = filled(false, runs.runs.len())?;
    let mut classes: BTreeMap<u32, Vec<Vec<Ring>>> = BTreeMap::new();
    // For the first run of each patch, the index of its polygon among those of its class.
    let mut polygon_of_patch = filled(0_u32, runs.runs.len())?;
    // Every ring has the left edge of some run. A patch's first run is on its outer ring.
    for row in 0..shape.rows {
        work.report_item(row, shape.rows, shape.cols)?;
        for run in runs.row_starts[row]..runs.row_starts[row + 1] {
            if is_traced[run] {
                continue;
            }
            let ring = runs.trace(row, run, &class, &mut is_traced)?;
            let (patch, polygons) =
                (runs.patches.root(run), classes.entry(runs.runs[run].class).or_default());
            if patch == run {
                polygon_of_patch[patch] = polygons.len() as u32;
                push(polygons, Vec::new())?;
            }
            push(&mut polygons[polygon_of_patch[patch] as usize], ring)?;
        }
    }
    Ok(classes.into_iter().map(|(class, polygons)| Outline { class, polygons }).collect())
}

/// Cells of one class that follow each other in a row, from `start` up to `end`.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    class: u32,
}

/// All the runs of a grid in row-major order, joined into patches.
struct Runs {
    shape: Shape,
    runs: Vec<Run>,
    /// The index of each row's first run, and then the number of runs.
    row_starts: Vec<usize>,
    patches: UnionFind,
}

/// A row and a column, which may be just off the grid.
type Position = (isize, isize);

impl Runs {
    fn find(shape: Shape, class: impl Fn(usize) -> Option<u32>, work: Work) -> Result<Self> {
        let (mut runs, mut row_starts, mut patches) =
            (Vec::<Run>::new(), vec![0], UnionFind::default());
        for row in 0..shape.rows {
            work.report_item(row, 2 * shape.rows, shape.cols)?;
            let (mut above, first) = (row_starts[row.saturating_sub(1)], runs.len());
            let mut start = 0;
            while start < shape.cols {
                let own = class(row * shape.cols + start);
                let differs = |col: &usize| class(row * shape.cols + col) != own;
                let end = (start + 1..shape.cols).find(differs).unwrap_or(shape.cols);
                if let Some(class) = own {
                    let (run, index) =
                        (Run { start: start as u32, end: end as u32, class }, patches.add()?);
                    while above < first && runs[above].end <= run.start {
                        above += 1;
                    }
                    let touching = (above..first).take_while(|&other| runs[other].start < run.end);
                    for other in touching.filter(|&other| runs[other].class == class) {
                        patches.join(index, other);
                    }
                    push(&mut runs, run)?;
                }
                start = end;
            }
            push(&mut row_starts, runs.len())?;
        }
        Ok(Self { shape, runs, row_starts, patches })
    }

    /// The index of the run that holds a cell, which must have a class.
    fn run_at(&self, (row, col): Position) -> usize {
        let (first, end) = (self.row_starts[row as usize], self.row_starts[row as usize + 1]);
        first + self.runs[first..end].partition_point(|run| run.end <= col as u32)
    }

    /// Follows the ring that has the left edge of a run, with the patch always on its left hand.
    fn trace(
        &mut self,
        row: usize,
        run: usize,
        class: impl Fn(usize) -> Option<u32>,
        is_traced: &mut [bool],
    ) -> Result<Ring> {
        const DOWN: Position = (1, 0);
        let (shape, own, patch) = (self.shape, self.runs[run].class, self.patches.root(run));
        let has_class = |(row, col): Position| {
            let on_grid = (row as usize) < shape.rows && (col as usize) < shape.cols;
            on_grid && class(row as usize * shape.cols + col as usize) == Some(own)
        };
        let start = ((row as isize, self.runs[run].start as isize), DOWN);
        // The ring is on the edge of `cell` that is to the right of one who faces `heading`.
        let ((mut cell, mut heading), mut ring) = (start, Vec::new());
        loop {
            if heading == DOWN {
                is_traced[self.run_at(cell)] = true;
            }
            let right = (heading.1, -heading.0);
            let ahead = (cell.0 + heading.0, cell.1 + heading.1);
            let diagonal = (ahead.0 + right.0, ahead.1 + right.1);
            let corner = (cell.0.max(diagonal.0) as u32, cell.1.max(diagonal.1) as u32);
            let goes_on = has_class(ahead);
            if has_class(diagonal) && (goes_on || self.patches.root(self.run_at(diagonal)) == patch)
            {
                push(&mut ring, corner)?;
                (cell, heading) = (diagonal, right);
            } else if goes_on {
                cell = ahead;
            } else {
                push(&mut ring, corner)?;
                heading = (-right.0, -right.1);
            }
            if (cell, heading) == start {
                return Ok(ring);
            }
        }
    }
}
