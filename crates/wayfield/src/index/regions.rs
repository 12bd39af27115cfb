//! Connected regions: no route joins two cells with different labels.
//!
//! Rows are cut into runs of cells that steps join, and runs that touch are merged by union-find.
//! A step or a link joins its cells whichever way it leads, so where steps are two-way the converse holds too.
//! Knight's steps join nothing new: each needs a walk of two shorter steps to be allowed.

use super::bit_grid::pack;
use crate::base::{Cell, Error, Monitor, Result, filled, push, report, sort_by};
use crate::graph::{Corners, Orientation, Seed, Step, Stepper};

/// Cells between two calls to the monitor.
const CELLS_PER_REPORT: usize = 1 << 18;

/// Connected cells side by side: the columns `first..end` of one row.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub first: u32,
    pub end: u32,
    /// The region's number. While labelling, it is the index of an earlier run of the same region,
    /// or of this one.
    pub label: u32,
}

pub(crate) struct Regions {
    runs: Vec<Run>,
    /// Where each row's runs begin, and where the last row's end.
    rows: Vec<usize>,
}

impl Regions {
    /// Labels the regions. If heights can separate two open neighbours, this must check single
    /// steps, and takes longer than a field does.
    pub fn label(stepper: &Stepper, monitor: Option<&dyn Monitor>) -> Result<Self> {
        let (graph, shape) = (stepper.graph, stepper.graph.shape);
        let mut regions = Self { runs: Vec::new(), rows: vec![0] };
        let mut open = filled(0, (shape.cols + 1).next_multiple_of(64))?;
        for row in 0..shape.rows {
            if (row + 1).is_multiple_of(CELLS_PER_REPORT.div_ceil(shape.cols)) {
                report(monitor, 0.0)?;
            }
            stepper.mark_open(row * shape.cols, &mut open[..shape.cols]);
            regions.cut(stepper, row, &open)?;
            push(&mut regions.rows, regions.runs.len())?;
            if row > 0 {
                regions.join_rows(stepper, row - 1, row);
            }
        }
        if graph.wrap.y() {
            regions.join_rows(stepper, shape.rows - 1, 0);
        }
        if graph.wrap.x() {
            regions.join_seam(stepper);
        }
        for link in graph.links.all(Orientation::Forward) {
            if let Some((from, to)) = regions.run_at(link.from).zip(regions.run_at(link.to)) {
                regions.merge(from, to);
            }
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
        sort_by(labels, Ord::cmp);
        Ok(())
    }

    /// Whether `cell` has one of the sorted `labels`.
    pub fn is_among(&self, cell: Cell, labels: &[u32]) -> bool {
        self.label_at(cell).is_some_and(|label| labels.binary_search(&label).is_ok())
    }

    /// The label of `cell`, if it is open.
    pub fn label_at(&self, cell: Cell) -> Option<u32> {
        self.run_at(cell).map(|at| self.runs[at].label)
    }

    fn run_at(&self, cell: Cell) -> Option<usize> {
        let runs = self.row(cell.row);
        let at = runs.partition_point(|run| run.end as usize <= cell.col);
        (runs.get(at)?.first as usize <= cell.col).then_some(self.rows[cell.row] + at)
    }

    /// Adds the runs of a row whose cells are `open`, which ends with a blocked cell.
    fn cut(&mut self, stepper: &Stepper, row: usize, open: &[u8]) -> Result<()> {
        let checks_steps = !stepper.graph.properties.fast.wall_regions;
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
                if checks_steps {
                    for at in from + 1..col {
                        if !joins(stepper, Cell::new(row, at), Step::by(0, -1)) {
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
    fn join_rows(&mut self, stepper: &Stepper, upper: usize, lower: usize) {
        let properties = &stepper.graph.properties;
        let checks_steps = !properties.fast.wall_regions;
        // Where only walls block, a diagonal step joins nothing new unless it squeezes between two.
        let joins_more = |corners| corners == Corners::Squeeze || checks_steps;
        let reach = usize::from(properties.corners.is_some_and(joins_more));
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
                            && joins(stepper, Cell::new(upper, col), Step::by(1, across))
                    })
                };
                let mut shared = top.start.max(bottom.start.saturating_sub(reach))
                    ..top.end.min(bottom.end + reach);
                if !checks_steps || shared.any(leads_down) {
                    self.merge(above, below);
                }
            }
        }
    }

    /// Merges the runs that steps join across the seam between the last column and the first.
    fn join_seam(&mut self, stepper: &Stepper) {
        let graph = stepper.graph;
        for cell in (0..graph.shape.rows).map(|row| Cell::new(row, graph.shape.cols - 1)) {
            for step in graph.steps.iter().filter(|step| step.cols == 1 && !step.is_knight()) {
                if joins(stepper, cell, step)
                    && let Some(here) = self.run_at(cell)
                    && let Some(there) = graph.neighbour(cell, step).and_then(|it| self.run_at(it))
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
fn joins(stepper: &Stepper, cell: Cell, step: Step) -> bool {
    stepper.permits(cell, step)
        || stepper
            .graph
            .neighbour(cell, step)
            .is_some_and(|next| stepper.permits(next, step.reversed()))
}
