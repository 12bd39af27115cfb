//! Solving a field: tiles and sweeps first, and a queue wherever they do not pay.
//!
//! Every method here only lowers a distance to `distance + step`, and stops when no step lowers
//! any. Floating-point addition is monotone, so all end at the very values that Dijkstra's
//! algorithm gives, bit for bit, in whatever order and on however many threads they ran.

mod agenda;
mod bands;
mod crew;
mod desk;
mod dijkstra;
mod distance;
mod flood;
mod lock;
mod overflow;
mod tiling;
mod visit;
mod watch;

use agenda::Agenda;
use desk::Budget;
use dijkstra::Dijkstra;
pub use distance::Distance;
pub(crate) use distance::Either;
use tiling::Tiling;
use watch::Watch;

use crate::grid::Map;
use crate::rules::Heading;
use crate::tile::Lane;
use crate::{Cell, Charge, Monitor, Result};

/// The sides of tiles, in whole and in real lanes.
const WHOLE_SIDE: usize = 64;
const REAL_SIDE: usize = 32;
/// The dearest step for whole lanes: a tile's spread of distances should fit them many times.
const MOST_WHOLE_STEP: f64 = 1000.0;
/// A grid thinner than this leaves tiles nearly empty.
const LEAST_SIDE: usize = 4;
/// A grid with fewer cells is solved before a thread could earn its start.
const CELLS_PER_THREAD: usize = 1 << 18;

/// An open cell where a search starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub cell: Cell,
    pub start: f64,
    /// The number of the source that it belongs to.
    pub source: usize,
}

/// The cells whose distances a search must settle. Once it has, it may stop: distances up to the
/// greatest one needed are then final, and the others are too high or missing.
#[derive(Clone, Copy)]
pub(crate) enum Goals<'a> {
    Everywhere,
    /// The nearest of these.
    Any(&'a [Cell]),
    All(&'a [Cell]),
}

/// The least that it can cost to reach a goal from any cell within so many rows and columns of one.
pub(crate) type Guide = std::sync::Arc<dyn Fn(Cell, (usize, usize)) -> f64 + Send + Sync>;

/// A field to solve.
pub(crate) struct Job<'a> {
    pub map: &'a Map<'a>,
    pub heading: Heading,
    pub seeds: &'a [Seed],
    /// The greatest distance wanted, slack included.
    pub limit: f64,
    pub goals: Goals<'a>,
    /// Leads the search towards the nearest of its goals. Only the cells on cheapest routes to
    /// that goal are then sure to be final.
    pub guide: Option<&'a Guide>,
    /// Whether every cell of the field is unreached already.
    pub is_clear: bool,
    /// At least 1.
    pub threads: usize,
    pub monitor: Option<&'a dyn Monitor>,
}

impl Job<'_> {
    /// Overwrites `field`, which has a value for each cell.
    pub fn solve(&self, field: Either<&mut [u32], &mut [f64]>) -> Result<()> {
        let useful =
            if self.map.tuning.eager_threads { 8 } else { self.cells() / CELLS_PER_THREAD };
        let job = Job { threads: self.threads.min(useful).max(1), ..*self };
        match field {
            Either::Whole(field) => job.solve_as(field),
            Either::Real(field) => job.solve_as(field),
        }
    }

    fn cells(&self) -> usize {
        self.map.shape.cells()
    }

    fn solve_as<D: Distance>(&self, field: &mut [D]) -> Result<()> {
        overflow::check_before::<D>(self)?;
        if !self.is_clear {
            self.clear(field)?;
        }
        let mut watch = Watch::new(self, self.limit.min(D::MOST));
        if self.map.shape.rows.min(self.map.shape.cols) < LEAST_SIDE {
            let limit = watch.limit;
            self.plant(field, limit, |_, _| Ok(()))?;
            let mut queue = Dijkstra::new(self, field);
            let mut seeds = self.seeds.iter().filter(|seed| seed.start <= limit);
            seeds.try_for_each(|seed| queue.queue(seed.cell, seed.start))?;
            queue.run(usize::MAX, &mut watch)?;
        } else if self.fits_whole_lanes() {
            self.sweep::<D, u16, WHOLE_SIDE>(field, &mut watch)?;
        } else {
            self.sweep::<D, f64, REAL_SIDE>(field, &mut watch)?;
        }
        overflow::check_after(self, field)
    }

    /// Marks every cell unreached. Fresh memory faults as it is touched, so threads share this.
    fn clear<D: Distance>(&self, field: &mut [D]) -> Result<()> {
        let parts = field.chunks_mut(1 << 20);
        crate::parallel::for_each(
            parts,
            self.threads,
            self.monitor,
            |_| 0.0,
            |parts| {
                parts.for_each(|part| part.fill(D::UNREACHED));
            },
        )
    }

    /// Writes the seeds' starts, and passes on those that are the lowest so far.
    fn plant<D: Distance>(
        &self,
        field: &mut [D],
        limit: f64,
        mut planted: impl FnMut(Cell, f64) -> Result<()>,
    ) -> Result<()> {
        for &Seed { cell, start, .. } in self.seeds {
            let distance = &mut field[self.map.shape.index(cell)];
            if start < distance.to_f64() && start <= limit {
                *distance = D::from_f64(start);
                planted(cell, start)?;
            }
        }
        Ok(())
    }

    /// Whether steps are small whole numbers, and all sums are exact.
    fn fits_whole_lanes(&self) -> bool {
        let traits = &self.map.traits;
        let room = (1_u64 << 52) as f64 - traits.dearest_step * self.cells() as f64;
        let is_exact = |seed: &Seed| seed.start == seed.start.floor() && seed.start.abs() < room;
        traits.fraction.is_none()
            && traits.dearest_step <= MOST_WHOLE_STEP
            && (traits.charge == Charge::Enter || traits.costs.least == traits.costs.most)
            && self.map.rules.spacing.uniform().is_some()
            && self.seeds.iter().all(is_exact)
    }

    /// Sweeps tiles while that pays. When the budget runs out, a flood finishes the field if it
    /// can. Otherwise Dijkstra's algorithm runs for a stint, twice as long each time, and the tiles
    /// get another chance; so the time lost to them is a bounded share of the whole.
    fn sweep<D: Distance, T: Lane, const N: usize>(
        &self,
        field: &mut [D],
        watch: &mut Watch,
    ) -> Result<()> {
        let in_levels =
            |&step: &f64| step > 0.0 && self.seeds.iter().all(|seed| seed.start % step == 0.0);
        let flood_step = self.map.traits.only_step.filter(|_| T::WHOLE).filter(in_levels);
        // A flood takes over from a field that is final up to the least key.
        let guide = self.guide.filter(|_| flood_step.is_none()).cloned();
        let mut agenda = Agenda::new(Tiling::new(self.map, N), self.threads, guide)?;
        self.plant(field, watch.limit, |cell, start| agenda.wake_cell(cell, start))?;
        let budget = self.budget::<T, N>(flood_step.is_some(), agenda.len());
        let mut stint = if self.map.tuning.patience < 1.0 { 1 } else { 1 << 16 };
        loop {
            crew::work::<D, T, N>(self, field, &mut agenda, budget, watch)?;
            let Some((settled, _)) = agenda.least().filter(|&(key, _)| key <= watch.limit) else {
                return Ok(());
            };
            if let Some(step) = flood_step {
                return flood::finish(self, field, (settled, step), watch);
            }
            let mut queue = Dijkstra::new(self, field);
            let looked_at = queue.take_over(&mut agenda, watch)?;
            stint = (2 * stint).max((4.0 * self.map.tuning.patience * looked_at as f64) as usize);
            queue.run(stint, watch)?;
            queue.hand_back(&mut agenda)?;
        }
    }

    /// Sweeps may spend on each cell about what the queue that would replace them takes.
    fn budget<T: Lane, const N: usize>(&self, can_flood: bool, seeded_tiles: usize) -> Budget {
        let per_cell = match (can_flood, T::WHOLE) {
            (true, _) => 1.3,
            (false, true) => 10.0,
            (false, false) => 8.0,
        };
        // Enough to get under way, and to outweigh a flood's pass over the whole grid.
        let credit = (64 * N + 4 * N * seeded_tiles + self.cells() / 16) as f64;
        let patience = self.map.tuning.patience;
        Budget { credit: credit * patience, per_cell: per_cell * patience }
    }
}
