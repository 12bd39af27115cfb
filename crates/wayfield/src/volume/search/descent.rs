//! Following a finished field down to its sources.
//!
//! A step is *tight* if the search could have reached its end by it. A cell goes on by a tight step
//! from a lower cell. A *flat* cell has none, as where steps cost nothing: it goes on by the fewest
//! tight steps to a cell that is not flat.

use super::field::Seed;
use crate::base::{Buffer, Monitor, REPORT_EVERY, Result, VolumeError, push, report};
use crate::kernel::Distances;
use crate::volume::graph::{Lattice, Position, Step, Stepper};

/// A first cell, and the steps from there.
pub(crate) struct Path {
    pub first: Position,
    pub steps: Vec<Step>,
}

impl Path {
    /// The same cells, from the last to the first.
    pub fn reversed(self, lattice: &Lattice) -> Self {
        let Self { first, mut steps } = self;
        let last = steps.iter().fold(first, |at, &step| lattice.around(at).end(step).0);
        steps.reverse();
        steps.iter_mut().for_each(|step| *step = step.reversed());
        Self { first: last, steps }
    }
}

/// The marks of flat cells. All others are a step's code, plus this.
const UNSEEN: u8 = 0;
const SEEN: u8 = 1;
const FIRST_STEP: u8 = 2;

pub(crate) struct Descent<'d> {
    stepper: Stepper<'d>,
    field: Distances<'d>,
    /// In order of position, and then of start.
    seeds: &'d [Seed],
    monitor: Option<&'d dyn Monitor>,
    /// A mark for each cell, once a flat one is met.
    marks: Option<Buffer<u8>>,
    work: usize,
}

impl<'d> Descent<'d> {
    pub fn new(
        stepper: Stepper<'d>,
        field: Distances<'d>,
        seeds: &'d [Seed],
        monitor: Option<&'d dyn Monitor>,
    ) -> Self {
        Self { stepper, field, seeds, monitor, marks: None, work: 0 }
    }

    /// The way from a reached cell to its source.
    pub fn path(&mut self, first: Position) -> Result<Path> {
        let (mut position, mut steps) = (first, Vec::new());
        while self.source_at(position).is_none() {
            let step = self.step_from(position)?;
            position = self.stepper.graph.lattice.around(position).end(step).0;
            push(&mut steps, step)?;
        }
        Ok(Path { first, steps })
    }

    /// For each cell, the number of the source where its path ends, or -1.
    pub fn nearest(&mut self) -> Result<Buffer<i32>> {
        const UNKNOWN: i32 = -1;
        let lattice = &self.stepper.graph.lattice;
        let (mut nearest, mut trail) = (Buffer::zeroed(lattice.cells())?, Vec::new());
        nearest.fill(UNKNOWN);
        let labels = &mut *nearest;
        let is_alone = self.seeds.iter().all(|seed| seed.source == self.seeds[0].source);
        for (mut index, mut position) in lattice.positions().enumerate() {
            if (index + 1) % (32 * REPORT_EVERY) == 0 {
                report(self.monitor, index as f64 / labels.len() as f64)?;
            }
            if self.field.at(index).is_infinite() {
                continue;
            }
            while labels[index] == UNKNOWN {
                let only = self.seeds.first().filter(|_| is_alone).map(|seed| seed.source);
                if let Some(source) = only.or_else(|| self.source_at(position)) {
                    labels[index] = source as i32;
                } else {
                    push(&mut trail, index)?;
                    (position, index) = lattice.around(position).end(self.step_from(position)?);
                }
            }
            let label = labels[index];
            trail.drain(..).for_each(|index| labels[index] = label);
        }
        Ok(nearest)
    }

    /// The source whose start is this cell's distance, if there is one.
    fn source_at(&self, position: Position) -> Option<u32> {
        let seed = self.seeds.get(self.seeds.partition_point(|seed| seed.position < position))?;
        let distance = self.field.at(self.stepper.graph.lattice.index(position));
        (seed.position == position && seed.start == distance).then_some(seed.source)
    }

    /// The step toward the source, from a reached cell that is none.
    fn step_from(&mut self, position: Position) -> Result<Step> {
        self.count_work()?;
        if let Some(step) = self.step_down(position) {
            return Ok(step);
        }
        let lattice = &self.stepper.graph.lattice;
        let mut marks = self.marks.take().map_or_else(|| Buffer::zeroed(lattice.cells()), Ok)?;
        if marks[lattice.index(position)] == UNSEEN {
            self.mark_flat(position, &mut marks)?;
        }
        let code = self.marks.insert(marks)[lattice.index(position)].checked_sub(FIRST_STEP);
        code.map(Step).ok_or(VolumeError::LayersChanged { cell: lattice.voxel(position) }.into())
    }

    /// The first step to a lower cell, from which the step back is tight.
    #[inline(always)]
    fn step_down(&self, position: Position) -> Option<Step> {
        let around = self.stepper.graph.lattice.around(position);
        let distance = self.field.at(around.index);
        self.stepper.steps(position).find(|&step| {
            let index = around.end(step).1;
            self.field.at(index) < distance && self.is_tight(step, index, around.index)
        })
    }

    #[inline(always)]
    fn is_tight(&self, step: Step, previous: usize, next: usize) -> bool {
        self.stepper.after(self.field.at(previous), step, previous, next) == self.field.at(next)
    }

    /// Marks all the flat cells that are joined to this one at its distance. The marks do not depend
    /// on which of them came first, so routes and [`Self::nearest`] agree.
    fn mark_flat(&mut self, first: Position, marks: &mut [u8]) -> Result<()> {
        let (stepper, lattice) = (self.stepper, &self.stepper.graph.lattice);
        let distance = self.field.at(lattice.index(first));
        let (mut flat, mut queue) = (vec![first], Vec::new());
        marks[lattice.index(first)] = SEEN;
        while let Some(position) = flat.pop() {
            self.count_work()?;
            let around = lattice.around(position);
            let mut way_out = None;
            for step in stepper.steps(position) {
                let (end, index) = around.end(step);
                if self.field.at(index) != distance || marks[index] != UNSEEN {
                    continue;
                }
                if self.source_at(end).is_none() && self.step_down(end).is_none() {
                    marks[index] = SEEN;
                    push(&mut flat, end)?;
                } else if self.is_tight(step, index, around.index) {
                    way_out = way_out.or(Some(step));
                }
            }
            if let Some(step) = way_out {
                marks[around.index] = FIRST_STEP + step.0;
                push(&mut queue, position)?;
            }
        }
        queue.sort_unstable();
        let mut next = Vec::new();
        while !queue.is_empty() {
            for position in queue.drain(..) {
                self.count_work()?;
                let around = lattice.around(position);
                for step in stepper.steps(position) {
                    let (end, index) = around.end(step);
                    let is_waiting = marks[index] == SEEN && self.field.at(index) == distance;
                    if is_waiting && self.is_tight(step, around.index, index) {
                        marks[index] = FIRST_STEP + step.reversed().0;
                        push(&mut next, end)?;
                    }
                }
            }
            std::mem::swap(&mut queue, &mut next);
        }
        Ok(())
    }

    fn count_work(&mut self) -> Result<()> {
        self.work += 1;
        if !self.work.is_multiple_of(REPORT_EVERY) {
            return Ok(());
        }
        report(self.monitor, self.work as f64 / self.stepper.graph.lattice.cells() as f64)
    }
}
