//! Connected regions: no route joins two cells with different labels.
//!
//! Rows are cut into runs of cells that steps join, and runs that touch are merged by union-find.
//! A step joins its cells whichever way it leads, so where steps are two-way the converse holds too.
//! Knight's steps join nothing new: each needs a walk of two shorter steps to be allowed.

use super::jump::pack;
use crate::buffer::{filled, push};
use crate::grid::{Map, Stepper};
use crate::monitor::report;
use crate::rules::Step;
use crate::search::Seed;
use crate::{Cell, Corners, Error, Monitor, Moves, Result};

/// Cells between two calls to the monitor.
const REPORT_EVERY: usize = 1 << 18;

/// The columns `first..end` of one row.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub first: u32,
    pub end: u32,
    /// While labelling, an earlier run of the same region, or this one.
    pub label: u32,
}

pub(super) struct Regions {
    runs: Vec<Run>,
    /// Where each row's runs begin, and where the last row's end.
    rows: Vec<usize>,
}

impl Regions {
    /// Whether heights may part two open neighbours both ways. Labelling then goes step by step,
    /// and takes longer than a field.
    pub fn follow_heights(map: &Map) -> bool {
        map.gates.limits_slope() || (map.rules.max_climb.is_some() && map.rules.max_drop.is_some())
    }

    pub fn label(grid: &Stepper, monitor: Option<&dyn Monitor>) -> Result<Self> {
        let (map, shape) = (grid.map, grid.map.shape);
        let mut regions = Self { runs: Vec::new(), rows: vec![0] };
        let mut open = filled(0, (shape.cols + 1).next_multiple_of(64))?;
        for row in 0..shape.rows {
            if (row + 1).is_multiple_of(REPORT_EVERY.div_ceil(shape.cols)) {
                report(monitor, 0.0)?;
            }
            grid.mark_open(row * shape.cols, &mut open[..shape.cols]);
            regions.cut(grid, row, &open)?;
            push(&mut regions.rows, regions.runs.len())?;
            if row > 0 {
                regions.join_rows(grid, row - 1, row);
            }
        }
        if map.rules.wrap.y() {
            regions.join_rows(grid, shape.rows - 1, 0);
        }
        if map.rules.wrap.x() {
            regions.join_seam(grid);
        }
        for at in 0..regions.runs.len() {
            regions.runs[at].label = regions.runs[regions.runs[at].label as usize].label;
        }
        Ok(regions)
    }

    pub fn row(&self, row: usize) -> &[Run] {
        &self.runs[self.rows[row]..self.rows[row + 1]]
    }

    /// Replaces `labels` by those of `seeds`, sorted.
    pub fn labels_of(&self, seeds: &[Seed], labels: &mut Vec<u32>) -> Result<()> {
        labels.clear();
        for at in seeds.iter().filter_map(|seed| self.run_at(seed.cell)) {
            if labels.last() != Some(&self.runs[at].label) {
                push(labels, self.runs[at].label)?;
            }
        }
        labels.sort_unstable();
        Ok(())
    }

    /// Whether `cell` has one of the sorted `labels`.
    pub fn is_among(&self, cell: Cell, labels: &[u32]) -> bool {
        self.run_at(cell).is_some_and(|at| labels.binary_search(&self.runs[at].label).is_ok())
    }

    fn run_at(&self, cell: Cell) -> Option<usize> {
        let runs = self.row(cell.row);
        let at = runs.partition_point(|run| run.end as usize <= cell.col);
        (runs.get(at)?.first as usize <= cell.col).then_some(self.rows[cell.row] + at)
    }

    /// Adds a row's runs. `open` ends with a blocked cell.
    fn cut(&mut self, grid: &Stepper, row: usize, open: &[u8]) -> Result<()> {
        let follow_heights = Self::follow_heights(grid.map);
        let (mut first, mut carry) = (None, 0);
        for (bytes, left) in open.as_chunks().0.iter().zip((0..).step_by(64)) {
            let bits = pack(bytes);
            let mut edges = bits ^ (bits << 1 | carry);
            carry = bits >> 63;
            while edges != 0 {
                let col = left + edges.trailing_zeros() as usize;
                edges &= edges - 1;
                let Some(mut from) = first.take() else {
                    first = Some(col);
                    continue;
                };
                if follow_heights {
                    for at in from + 1..col {
                        if !joins(grid, Cell::new(row, at), Step::by(0, -1)) {
                            self.add(std::mem::replace(&mut from, at), at)?;
                        }
                    }
                }
                self.add(from, col)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, first: usize, end: usize) -> Result<()> {
        let len = self.runs.len();
        let label = u32::try_from(len).map_err(|_| Error::no_memory_for::<Run>(len))?;
        push(&mut self.runs, Run { first: first as u32, end: end as u32, label })
    }

    /// Merges the runs of two neighbouring rows, apart from steps over the seam.
    fn join_rows(&mut self, grid: &Stepper, upper: usize, lower: usize) {
        let (rules, follow_heights) = (&grid.map.rules, Self::follow_heights(grid.map));
        // On level ground, any other diagonal step has two straight ones beside it.
        let squeezes = rules.corners == Corners::Squeeze;
        let reach = usize::from(rules.moves != Moves::Four && (squeezes || follow_heights));
        let cols = |run: Run| run.first as usize..run.end as usize;
        let (mut first_below, end_below) = (self.rows[lower], self.rows[lower + 1]);
        for above in self.rows[upper]..self.rows[upper + 1] {
            let top = cols(self.runs[above]);
            while first_below < end_below && cols(self.runs[first_below]).end + reach <= top.start {
                first_below += 1;
            }
            for below in first_below..end_below {
                let bottom = cols(self.runs[below]);
                if bottom.start >= top.end + reach {
                    break;
                }
                let leads_down = |col: usize| {
                    (-(reach as i8)..=reach as i8).any(|across| {
                        bottom.contains(&col.wrapping_add_signed(across.into()))
                            && joins(grid, Cell::new(upper, col), Step::by(1, across))
                    })
                };
                let mut shared = top.start.max(bottom.start.saturating_sub(reach))
                    ..top.end.min(bottom.end + reach);
                if !follow_heights || shared.any(leads_down) {
                    self.merge(above, below);
                }
            }
        }
    }

    fn join_seam(&mut self, grid: &Stepper) {
        let map = grid.map;
        for cell in (0..map.shape.rows).map(|row| Cell::new(row, map.shape.cols - 1)) {
            for step in map.rules.moves.steps().filter(|step| step.cols == 1 && !step.is_knight()) {
                if joins(grid, cell, step)
                    && let Some(here) = self.run_at(cell)
                    && let Some(there) = map.neighbour(cell, step).and_then(|it| self.run_at(it))
                {
                    self.merge(here, there);
                }
            }
        }
    }

    fn merge(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.runs[one.max(other)].label = one.min(other) as u32;
    }

    fn root(&mut self, mut at: usize) -> usize {
        loop {
            let parent = self.runs[at].label as usize;
            let grandparent = self.runs[parent].label;
            if grandparent as usize == parent {
                return parent;
            }
            self.runs[at].label = grandparent;
            at = grandparent as usize;
        }
    }
}

/// Whether `step` out of `cell` is allowed, or the step back.
fn joins(grid: &Stepper, cell: Cell, step: Step) -> bool {
    grid.permits(cell, step)
        || grid.map.neighbour(cell, step).is_some_and(|next| grid.permits(next, step.reversed()))
}
