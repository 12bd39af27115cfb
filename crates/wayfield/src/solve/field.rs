//! Solving a field: by sweeping tiles, and by a queue wherever sweeps are slow.
//!
//! Every method only lowers a distance to `distance + step`, and stops when no step lowers any.
//! Floating-point addition is monotone, so all end at the very values that Dijkstra's algorithm
//! gives, bit for bit, in whatever order and on however many threads they ran.

use super::dijkstra::Dijkstra;
use super::line_starts::for_each_line_start;
use super::search::{FieldSearch, Goals};
use super::stop_condition::StopCondition;
use super::tiled::{FieldVisitor, Visitor, tile_queue, tiling};
use super::{bit_flood, flood, overflow};
use crate::base::{Cell, Result, for_each_parallel, push, vectorized};
use crate::graph::{Scheme, Seed};
use crate::kernel::{
    Budget, Distance, DistancesMut, Precision, SharedField, Threads, TileQueue, Tiling, Visit,
    visit_tiles, with_distances,
};
use crate::tile::Lane;

/// The sides of tiles, with `u16` lanes and with floats.
pub(super) const WHOLE_SIDE: usize = 64;
pub(super) const REAL_SIDE: usize = 32;
/// The greatest step cost for `u16` lanes. The range of a tile's distances should fit them many
/// times.
const MOST_WHOLE_STEP: f64 = 1000.0;
/// 32-bit floats hold every whole number up to this one.
const MOST_WHOLE_SINGLE: f64 = (1 << f32::MANTISSA_DIGITS) as f64;
/// A grid thinner than this would leave tiles nearly empty, so Dijkstra's algorithm solves it.
pub(super) const LEAST_SIDE: usize = 4;

impl FieldSearch<'_> {
    /// Overwrites `field`, which has a value for each cell.
    pub fn solve(&self, field: DistancesMut) -> Result<()> {
        let threads = self.graph.tuning.useful_threads(self.threads, self.cells());
        let search = FieldSearch { threads, ..*self };
        with_distances!(field, field => search.solve_as(field))
    }

    fn cells(&self) -> usize {
        self.graph.shape.cells()
    }

    fn solve_as<D: Distance>(&self, field: &mut [D]) -> Result<()> {
        overflow::check_before::<D>(self)?;
        if self.solve_in_rounds(field)? {
            return Ok(());
        }
        let is_strip = self.graph.shape.rows.min(self.graph.shape.cols) < LEAST_SIDE;
        if is_strip || self.is_short_range() {
            self.solve_by_queue(field)?;
        } else if !self.fits_whole_lanes() || !self.solve_in_whole_lanes(field)? {
            self.solve_in_float_lanes(field)?;
        }
        overflow::check_after(self, field)
    }

    /// Solves a field that [fits whole lanes](Self::fits_whole_lanes). It tells whether it could,
    /// because 32-bit floats hold only the smaller whole numbers exactly.
    fn solve_in_whole_lanes<D: Distance>(&self, field: &mut [D]) -> Result<bool> {
        let properties = &self.graph.properties;
        let dearest = properties.max_step_cost.max(properties.max_link_cost);
        let is_single = D::PRECISION == Precision::Single;
        let exact = if is_single { MOST_WHOLE_SINGLE - dearest } else { f64::INFINITY };
        let farthest_start = self.seeds.iter().map(|seed| seed.start.abs()).fold(0.0, f64::max);
        if farthest_start >= exact {
            return Ok(false);
        }
        let limit = self.limit.min(D::MOST).min(exact + dearest);
        let mut stop = StopCondition::new(self, limit);
        match self.flood_step().filter(|_| bit_flood::suits(self)) {
            Some(step) => bit_flood::solve(self, field, step, &mut stop)?,
            None => self.solve_tiled::<D, u16, WHOLE_SIDE>(field, &mut stop)?,
        }
        if self.limit.min(farthest_start + dearest * self.cells() as f64) <= exact {
            return Ok(true);
        }
        let is_past = |distance: D| (distance > D::from_f64(exact)) & (distance != D::UNREACHED);
        let distances = &*field;
        let is_any_past = vectorized!(self.graph.tuning.level, {
            distances.iter().fold(false, |any, &distance| any | is_past(distance))
        });
        Ok(!is_any_past)
    }

    fn solve_in_float_lanes<D: Distance>(&self, field: &mut [D]) -> Result<()> {
        let mut stop = StopCondition::new(self, self.limit.min(D::MOST));
        self.solve_tiled::<D, D::Float, REAL_SIDE>(field, &mut stop)?;
        self.clear_overshoot(field);
        Ok(())
    }

    fn solve_by_queue<D: Distance>(&self, field: &mut [D]) -> Result<()> {
        self.clear(field)?;
        let mut stop = if self.is_sampled() {
            // A distance may rest on a far higher one beside it, which only a tile would settle.
            StopCondition::new(&FieldSearch { goals: Goals::Everywhere, ..*self }, D::MOST)
        } else {
            StopCondition::new(self, self.limit.min(D::MOST))
        };
        let mut starts = Vec::new();
        self.write_seeds(field, stop.limit, |cell, start| push(&mut starts, (cell, start)))?;
        let mut dijkstra = Dijkstra::new(self, field);
        starts.into_iter().try_for_each(|(cell, start)| dijkstra.push(cell, start))?;
        dijkstra.run(usize::MAX, &mut stop)?;
        self.clear_overshoot(field);
        Ok(())
    }

    fn is_sampled(&self) -> bool {
        self.graph.properties.any_angle == Some(Scheme::Sampled)
    }

    /// Marks as unreached what a sampled any-angle search found past its limit.
    fn clear_overshoot<D: Distance>(&self, field: &mut [D]) {
        if self.is_sampled() && self.limit.is_finite() {
            let past = field.iter_mut().filter(|it| it.to_f64() > self.limit);
            past.for_each(|it| *it = D::UNREACHED);
        }
    }

    /// Marks every cell unreached. Fresh memory faults as it is touched, so threads share this.
    pub(super) fn clear<D: Distance>(&self, field: &mut [D]) -> Result<()> {
        if self.is_clear {
            return Ok(());
        }
        let parts = field.chunks_mut(1 << 20);
        for_each_parallel(parts, self.threads, (self.monitor, 0.0), |parts, _| {
            parts.for_each(|part| part.fill(D::UNREACHED));
            Ok(())
        })
    }

    /// Writes the seeds' starts into the field, and calls `lowered` for each that lowers its cell.
    fn write_seeds<D: Distance>(
        &self,
        field: &mut [D],
        limit: f64,
        mut lowered: impl FnMut(Cell, f64) -> Result<()>,
    ) -> Result<()> {
        let mut write = |cell, start: f64| {
            let distance = &mut field[self.graph.shape.index(cell)];
            if start < distance.to_f64() && start <= limit {
                *distance = D::from_f64(start);
                lowered(cell, start)?;
            }
            Ok(())
        };
        self.seeds.iter().try_for_each(|seed| write(seed.cell, seed.start))?;
        if self.has_line_starts { for_each_line_start(self, &mut write) } else { Ok(()) }
    }

    /// Whether steps are small whole numbers, and all sums are exact.
    pub(super) fn fits_whole_lanes(&self) -> bool {
        let properties = &self.graph.properties;
        let dearest = properties.max_step_cost.max(properties.max_link_cost);
        let room = (1_u64 << 52) as f64 - dearest * self.cells() as f64;
        let is_exact = |seed: &Seed| seed.start == seed.start.floor() && seed.start.abs() < room;
        properties.fraction.is_none()
            && properties.max_step_cost <= MOST_WHOLE_STEP
            && properties.fast.whole_lanes
            && self.seeds.iter().all(is_exact)
    }

    /// The cost of every step, if the field's distances come in levels that a flood can find.
    fn flood_step(&self) -> Option<f64> {
        let in_levels =
            |&step: &f64| step > 0.0 && self.seeds.iter().all(|seed| seed.start % step == 0.0);
        self.graph.properties.flood_step.filter(|_| self.ceiling.is_none()).filter(in_levels)
    }

    /// Sweeps tiles until their budget runs out. A flood then finishes the field if it can.
    /// Otherwise Dijkstra's algorithm takes a quota of cells, twice as many each time, and hands
    /// back to the tiles. So the time lost to slow sweeps is a bounded share of the whole.
    fn solve_tiled<D: Distance, T: Lane, const N: usize>(
        &self,
        field: &mut [D],
        stop: &mut StopCondition,
    ) -> Result<()> {
        self.clear(field)?;
        let flood_step = self.flood_step().filter(|_| T::WHOLE);
        // A flood takes over from a field that is final up to the least key.
        let heuristic = self.heuristic.filter(|_| flood_step.is_none());
        let search =
            &FieldSearch { landmarks: self.landmarks.filter(|_| flood_step.is_none()), ..*self };
        let tiling = tiling(self.graph, N);
        let mut tile_queue = tile_queue(tiling, self.threads, heuristic)?;
        self.write_seeds(field, stop.limit, |cell, start| {
            tiling.wake_cell(&mut tile_queue, cell, start)
        })?;
        let budget = self.budget::<T, N>(flood_step.is_some(), tile_queue.len());
        let mut quota = if self.graph.tuning.budget_scale < 1.0 { 1 } else { 1 << 16 };
        loop {
            search.sweep::<D, T, N>(field, (tiling, &mut tile_queue), budget, stop)?;
            let Some((settled, _)) = tile_queue.least().filter(|&(key, _)| key <= stop.limit)
            else {
                return Ok(());
            };
            if let Some(step) = flood_step {
                return flood::finish(self, field, (settled, step), stop);
            }
            let mut dijkstra = Dijkstra::new(self, field);
            let looked_at = dijkstra.take_over(&tiling, &mut tile_queue, stop)?;
            quota =
                (2 * quota).max((4.0 * self.graph.tuning.budget_scale * looked_at as f64) as usize);
            dijkstra.run(quota, stop)?;
            dijkstra.hand_back(&tiling, &mut tile_queue)?;
        }
    }

    /// Visits tiles until none within the limit is waiting, or the budget is spent.
    fn sweep<D: Distance, T: Lane, const N: usize>(
        &self,
        field: &mut [D],
        (tiling, queue): (Tiling, &mut TileQueue),
        budget: Budget,
        stop: &mut StopCondition,
    ) -> Result<()> {
        let (field, limit) =
            (&SharedField::new(field, tiling.down, self.graph.shape.cols)?, stop.limit);
        let new_visitor = &|| -> Box<dyn Visit> {
            Box::new(FieldVisitor(Visitor::<T, N>::new(self, tiling), field))
        };
        let threads =
            Threads { most: self.threads, are_eager: self.graph.tuning.eager_threads, new_visitor };
        // Sweeping a row takes about as long as a queue takes for a quarter of a cell.
        let progress = &mut |rows, reached| {
            stop.note(rows / 4, reached, |cell| field.get(cell).to_f64()).map(|()| stop.limit)
        };
        visit_tiles(threads, queue, budget, (limit, progress))
    }

    /// The budget of the sweeps. They may spend on each cell about what the queue that would
    /// replace them takes.
    fn budget<T: Lane, const N: usize>(&self, can_flood: bool, seeded_tiles: usize) -> Budget {
        let per_cell = match (can_flood, T::WHOLE, self.graph.properties.any_angle) {
            (true, ..) => 1.3,
            (false, true, _) => 10.0,
            (.., None) => 8.0,
            (.., Some(Scheme::Isotropic)) => 12.0,
            // A queue would price each line anew for every update, so it never pays.
            (.., Some(Scheme::Sampled)) => return Budget { credit: f64::INFINITY, per_cell: 0.0 },
        };
        // Enough to get under way, and to outweigh a flood's pass over the whole grid.
        let head_start = if can_flood { 16 * N } else { 64 * N };
        let credit = (head_start + 4 * N * seeded_tiles + self.cells() / 32) as f64;
        let budget_scale = self.graph.tuning.budget_scale;
        Budget { credit: credit * budget_scale, per_cell: per_cell * budget_scale }
    }
}
