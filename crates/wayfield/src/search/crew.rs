//! Working through the agenda, on one thread or on many.
//!
//! Threads start only once enough tiles are waiting. They are scoped to the search: no pool
//! outlives it to hang a forked child.

use std::thread::{self, Scope};
use std::time::Duration;

use super::agenda::Agenda;
use super::bands::Bands;
use super::desk::{Budget, Desk, Hand};
use super::lock::Lock;
use super::visit::Visitor;
use super::watch::Watch;
use super::{Distance, Job};
use crate::Result;
use crate::tile::Lane;

/// Waiting tiles for each thread, below which more threads would only repeat each other's work.
const TILES_PER_THREAD: usize = 12;
/// The most tiles taken under one lock, when threads compete for it.
const BATCH: usize = 8;
/// How long a thread with too little to do sleeps.
const NAP: Duration = Duration::from_micros(200);

struct Crew<'a, D> {
    job: &'a Job<'a>,
    field: Bands<'a, D>,
    desk: Lock<Desk<'a>>,
    tiles_per_thread: usize,
}

/// Visits tiles until none within the limit is waiting, or the budget is spent.
pub(super) fn work<D: Distance, T: Lane, const N: usize>(
    job: &Job,
    field: &mut [D],
    agenda: &mut Agenda,
    budget: Budget,
    watch: &mut Watch,
) -> Result<()> {
    let field = Bands::new(field, agenda.tiling.down, job.map.shape.cols)?;
    let desk = Lock::new(Desk::new(agenda, budget, watch.limit));
    let tiles_per_thread = if job.map.tuning.eager_threads { 0 } else { TILES_PER_THREAD };
    let crew = Crew { job, field, desk, tiles_per_thread };
    thread::scope(|scope| crew.lead::<T, N>(scope, watch));
    crew.desk.hold().failure.take().map_or(Ok(()), Err)
}

impl<D: Distance> Crew<'_, D> {
    /// The calling thread's part: it alone talks to the watch, and starts the others.
    fn lead<'s, T: Lane, const N: usize>(&'s self, scope: &'s Scope<'s, '_>, watch: &mut Watch) {
        let mut shift = Shift::<D, T, N>::new(self, 0);
        let mut helpers = Vec::new();
        let mut most_helpers = self.job.threads - 1;
        loop {
            let mut desk = self.desk.hold();
            desk.collect(&mut shift.hand);
            if desk.is_over {
                break;
            }
            desk.limit = watch.limit;
            let waiting = desk.agenda.len();
            let batch = if helpers.is_empty() { 1 } else { self.batch(waiting).max(1) };
            desk.deal(&mut shift.hand, batch);
            if desk.is_idle() {
                break;
            }
            let (rows, reached) = std::mem::take(&mut desk.unreported);
            let has_work = waiting >= self.tiles_per_thread * (helpers.len() + 2);
            let seat = (has_work && helpers.len() < most_helpers).then(|| desk.add_seat());
            drop(desk);
            if let Some(seat) = seat {
                match thread::Builder::new().spawn_scoped(scope, move || self.help::<T, N>(seat)) {
                    Ok(helper) => helpers.push(helper),
                    Err(_) => most_helpers = helpers.len(),
                }
            }
            if shift.hand.tiles.is_empty() {
                thread::yield_now();
            }
            shift.visit();
            // Sweeping a row takes about as long as a queue takes for a quarter of a cell.
            if let Err(error) = watch.note(rows / 4, reached, |cell| self.field.get(cell).to_f64())
            {
                self.desk.hold().fail(error);
            }
        }
        drop(shift);
        helpers.iter().for_each(|helper| helper.thread().unpark());
    }

    fn help<T: Lane, const N: usize>(&self, seat: usize) {
        let mut shift = Shift::<D, T, N>::new(self, seat);
        loop {
            let mut desk = self.desk.hold();
            desk.collect(&mut shift.hand);
            if desk.is_over {
                return;
            }
            // Where there is work for one thread only, it goes back to the one that never sleeps.
            let batch = if desk.is_idle() { 0 } else { self.batch(desk.agenda.len()) };
            desk.deal(&mut shift.hand, batch);
            drop(desk);
            if shift.hand.tiles.is_empty() {
                thread::park_timeout(NAP);
            }
            shift.visit();
        }
    }

    fn batch(&self, waiting: usize) -> usize {
        (waiting / self.tiles_per_thread.max(1)).min(BATCH)
    }
}

/// One thread's work. When any shift ends, even by a panic, the others end too.
struct Shift<'c, 'a, D, T, const N: usize> {
    crew: &'c Crew<'a, D>,
    visitor: Visitor<'a, T, N>,
    hand: Hand,
}

impl<'c, 'a, D: Distance, T: Lane, const N: usize> Shift<'c, 'a, D, T, N> {
    fn new(crew: &'c Crew<'a, D>, seat: usize) -> Self {
        let tiling = crew.desk.hold().agenda.tiling;
        let visitor = Visitor::new(crew.job.map, crew.job.heading, tiling);
        Self { crew, visitor, hand: Hand { seat, ..Hand::default() } }
    }

    fn visit(&mut self) {
        let Hand { tiles, likely_next, limit, outcome, .. } = &mut self.hand;
        for (at, &wake) in tiles.iter().enumerate() {
            let next = tiles.get(at + 1).map(|wake| wake.tile).or(*likely_next);
            self.visitor.visit(&self.crew.field, (wake, next), *limit, outcome);
        }
    }
}

impl<D, T, const N: usize> Drop for Shift<'_, '_, D, T, N> {
    fn drop(&mut self) {
        self.crew.desk.hold().is_over = true;
    }
}
