//! Solving a field: by sweeping bricks, and by a queue wherever sweeps are slow.
//!
//! As on a grid, both only lower a distance to `distance + step`. So they end at the very values
//! that Dijkstra's algorithm gives, in whatever order and on however many threads they ran.

use super::dijkstra::Dijkstra;
use crate::base::{
    Cell, Error, Monitor, REPORT_EVERY, Result, VolumeError, for_each_parallel, report,
};
use crate::graph::Orientation;
use crate::kernel::{
    Budget, Distance, DistancesMut, Either, Precision, SharedField, Threads, TileQueue, Visit,
    visit_tiles,
};
use crate::tile::Lane;
use crate::volume::brick::{Bricks, Visitor};
use crate::volume::graph::{Graph, Position, Stepper, VolumeMoves};

/// How many rows are swept between two looks at the goals and the monitor: about a millisecond.
const ROWS_PER_REPORT: usize = 1 << 19;

/// An open cell of a source.
#[derive(Clone, Copy)]
pub(crate) struct Seed {
    pub position: Position,
    /// In the precision of the search.
    pub start: f64,
    pub source: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct FieldSearch<'s> {
    pub graph: &'s Graph<'s>,
    pub orientation: Orientation,
    pub seeds: &'s [Seed],
    /// In the precision of the search, with its slack.
    pub limit: f64,
    /// If there are any, the search may stop once the best cell of each is final.
    pub goals: &'s [Vec<Position>],
    pub threads: usize,
    pub monitor: Option<&'s dyn Monitor>,
}

fn overflow<T: Distance>() -> Error {
    let advice = match T::PRECISION {
        Precision::Single => "ask for 64-bit floats",
        Precision::Double => "scale the costs down, and give a blocked cell an infinite one",
    };
    VolumeError::Overflow { output: T::NAME, advice }.into()
}

/// Fails unless every step's cost can be worked out in `T`.
pub(crate) fn check_steps_fit<T: Distance>(graph: &Graph) -> Result<()> {
    if graph.dearest_term() < T::MOST { Ok(()) } else { Err(overflow::<T>()) }
}

impl FieldSearch<'_> {
    /// Overwrites `field`, which has a value for each cell.
    pub fn solve(&self, field: DistancesMut) -> Result<()> {
        let threads = self.graph.tuning.useful_threads(self.threads, self.graph.lattice.cells());
        match field {
            Either::Single(field) => Self { threads, ..*self }.solve_as(field),
            Either::Real(field) => Self { threads, ..*self }.solve_as(field),
            Either::Whole(_) => Err(Error::bad_rule("dtype", "must be a float in a volume")),
        }
    }

    /// Sweeps bricks until their budget runs out. Dijkstra's algorithm then takes a quota of cells,
    /// twice as many each time, and hands back. So the time lost to either is a bounded share.
    fn solve_as<T: Lane + Distance>(&self, field: &mut [T]) -> Result<()> {
        let Graph { lattice, tuning, .. } = self.graph;
        check_steps_fit::<T>(self.graph)?;
        if self.seeds.iter().any(|seed| seed.start.is_infinite()) {
            return Err(overflow::<T>());
        }
        for_each_parallel(
            field.chunks_mut(1 << 20),
            self.threads,
            (self.monitor, 0.0),
            |parts, _| {
                parts.for_each(|part| part.fill(T::UNREACHED));
                Ok(())
            },
        )?;
        let stepper = &Stepper::new(self.graph, self.orientation, T::PRECISION);
        let bricks = Bricks::new(lattice);
        let mut queue = TileQueue::new(bricks.shape(), self.threads, None)?;
        let mut stop = Stop { search: self, limit: self.limit.min(T::MOST), reached: 0 };
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        for seed in self.seeds.iter().filter(|seed| seed.start <= stop.limit) {
            let distance = &mut field[lattice.index(seed.position)];
            *distance = <T as Lane>::from_f64(seed.start.min(distance.to_f64()));
            bricks.wake_cell(&mut queue, seed.position, seed.start)?;
            range = [range[0].min(seed.start), range[1].max(seed.start)];
        }
        range[1] += 2.0 * self.graph.dearest_term() * lattice.cells() as f64;

        let mut quota = if tuning.budget_scale < 1.0 { 1 } else { 1 << 16 };
        loop {
            self.sweep(stepper, field, (bricks, &mut queue), &mut stop)?;
            if queue.least().is_none_or(|(key, _)| key > stop.limit) {
                break;
            }
            let mut dijkstra = Dijkstra::new(stepper, field, range);
            let looked_at =
                dijkstra.take_over(&bricks, &mut queue, stop.limit, || stop.report())?;
            quota = (2 * quota).max((tuning.budget_scale * looked_at as f64) as usize);
            for taken in (0..quota).step_by(REPORT_EVERY) {
                stop.reached += dijkstra.run(REPORT_EVERY.min(quota - taken), stop.limit)?;
                stop.check(|position| dijkstra.field[lattice.index(position)].to_f64())?;
                if dijkstra.len() == 0 {
                    break;
                }
            }
            dijkstra.hand_back(&bricks, &mut queue)?;
        }
        if range[1] >= T::MOST && stop.limit == T::MOST {
            self.check_no_sum_overflowed(stepper, field)?;
        }
        Ok(())
    }

    /// Visits bricks until none within the limit is waiting, or the budget is spent.
    fn sweep<T: Lane + Distance>(
        &self,
        stepper: &Stepper,
        field: &mut [T],
        (bricks, queue): (Bricks, &mut TileQueue),
        stop: &mut Stop,
    ) -> Result<()> {
        let [_, rows, cols] = self.graph.lattice.sides;
        let field = &SharedField::new(field, bricks.axes[0], rows * cols)?;
        let new_visitor = &|| -> Box<dyn Visit> { Box::new(Visitor::new(stepper, bricks, field)) };
        let threads =
            Threads { most: self.threads, are_eager: self.graph.tuning.eager_threads, new_visitor };
        let (limit, budget, mut unreported) = (stop.limit, self.budget(queue.len()), 0);
        let progress = &mut |swept, reached| {
            (stop.reached, unreported) = (stop.reached + reached, unreported + swept);
            if unreported as f64 >= ROWS_PER_REPORT as f64 * self.graph.tuning.budget_scale.min(1.0)
            {
                unreported = 0;
                stop.check(|position| {
                    let [plane, row, col] = position.parts();
                    field.get(Cell::new(plane, row * cols + col)).to_f64()
                })?;
            }
            Ok(stop.limit)
        };
        visit_tiles(threads, queue, budget, (limit, progress))
    }

    /// The budget of the sweeps. They may spend on each cell about what the queue takes for it.
    fn budget(&self, waiting_bricks: usize) -> Budget {
        let per_cell = match self.graph.rules.moves {
            VolumeMoves::Six => 30.0,
            _ => 45.0,
        };
        let per_cell = per_cell * if self.graph.is_uniform() { 1.0 } else { 2.0 };
        let credit = ((32 + waiting_bricks) << 12) as f64;
        let scale = self.graph.tuning.budget_scale;
        Budget { credit: credit * scale, per_cell: per_cell * self.threads as f64 * scale }
    }

    /// With no limit, only a sum that was too large leaves an unreached cell beside a reached one.
    fn check_no_sum_overflowed<T: Distance>(&self, stepper: &Stepper, field: &[T]) -> Result<()> {
        let lattice = &self.graph.lattice;
        let safe = T::MOST - 2.0 * self.graph.dearest_term();
        for (index, distance) in field.iter().enumerate() {
            if (safe..=T::MOST).contains(&distance.to_f64()) {
                let position = lattice.at_index(index);
                let around = lattice.around(position);
                if stepper.steps(position).any(|step| field[around.end(step).1] == T::UNREACHED) {
                    return Err(overflow::<T>());
                }
            }
            if (index + 1) % (32 * REPORT_EVERY) == 0 {
                report(self.monitor, 1.0)?;
            }
        }
        Ok(())
    }
}

/// When a search may stop.
struct Stop<'s> {
    search: &'s FieldSearch<'s>,
    /// It falls once every goal is reached.
    limit: f64,
    reached: usize,
}

impl Stop<'_> {
    fn report(&self) -> Result<()> {
        report(self.search.monitor, self.reached as f64 / self.search.graph.lattice.cells() as f64)
    }

    fn check(&mut self, distance: impl Fn(Position) -> f64) -> Result<()> {
        // Any cell bounds its area's distance, so a sample will do.
        let best = |cells: &Vec<Position>| {
            let sample = cells.iter().step_by(1 + cells.len() / 4096);
            sample.map(|&cell| distance(cell)).fold(f64::INFINITY, f64::min)
        };
        let goals = self.search.goals.iter().filter(|cells| !cells.is_empty());
        let farthest = goals.map(best).try_fold(None, |most: Option<f64>, it| {
            it.is_finite().then(|| Some(most.map_or(it, |most| most.max(it))))
        });
        self.limit = self.limit.min(farthest.flatten().unwrap_or(f64::INFINITY));
        self.report()
    }
}
