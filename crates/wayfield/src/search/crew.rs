//! Working through the agenda, on one thread or on many.
//!
//! Any order of visits ends at the same field, so threads simply take the lowest tiles at once.
//! They are scoped to the search: no pool outlives it to hang a forked child.

use std::sync::Mutex;
use std::thread::{self, Scope};
use std::time::Duration;

use super::agenda::{Agenda, Wake};
use super::bands::{Bands, lock};
use super::tiling::Tile;
use super::visit::{Outcome, Visitor};
use super::watch::Watch;
use super::{Distance, Job};
use crate::tile::Lane;
use crate::{Error, Result};

/// Waiting tiles for each thread, below which more threads would only repeat each other's work.
const TILES_PER_THREAD: usize = 12;
/// The most tiles taken under one lock, when threads compete for it.
const BATCH: usize = 8;
/// How long a thread with too little to do sleeps.
const NAP: Duration = Duration::from_micros(200);

/// The work that sweeps may spend before a queue takes over, in rows swept.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub credit: f64,
    /// What each newly reached cell adds to the credit.
    pub per_cell: f64,
}

/// What the threads share, under one lock.
struct Desk<'a> {
    agenda: &'a mut Agenda,
    budget: Budget,
    limit: f64,
    /// How many threads hold tiles.
    busy: usize,
    reached: usize,
    rows: usize,
    is_over: bool,
    failure: Option<Error>,
}

struct Crew<'a, D> {
    job: &'a Job<'a>,
    field: Bands<'a, D>,
    desk: Mutex<Desk<'a>>,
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
    let limit = watch.limit;
    let desk =
        Desk { agenda, budget, limit, busy: 0, reached: 0, rows: 0, is_over: false, failure: None };
    let tiles_per_thread = if job.map.tuning.eager_threads { 0 } else { TILES_PER_THREAD };
    let crew = Crew { job, field, desk: Mutex::new(desk), tiles_per_thread };
    thread::scope(|scope| crew.lead::<T, N>(scope, watch));
    lock(&crew.desk).failure.take().map_or(Ok(()), Err)
}

impl<D: Distance> Crew<'_, D> {
    /// The calling thread's part: it alone talks to the watch, and starts the others.
    fn lead<'s, T: Lane, const N: usize>(&'s self, scope: &'s Scope<'s, '_>, watch: &mut Watch) {
        let mut shift = Shift::<D, T, N>::new(self);
        let mut helpers = Vec::new();
        let mut most_helpers = self.job.threads - 1;
        loop {
            let mut desk = lock(&self.desk);
            shift.hand_in(&mut desk);
            if desk.is_over {
                break;
            }
            desk.limit = watch.limit;
            let (waiting, busy) = (desk.agenda.len(), desk.busy);
            let batch = if helpers.is_empty() { 1 } else { self.batch(waiting).max(1) };
            shift.take(&mut desk, batch);
            let (rows, reached) =
                (std::mem::take(&mut desk.rows), std::mem::take(&mut desk.reached));
            drop(desk);
            if shift.tiles.is_empty() && busy == 0 {
                break;
            }
            if helpers.len() < most_helpers
                && waiting >= self.tiles_per_thread * (helpers.len() + 2)
            {
                match thread::Builder::new().spawn_scoped(scope, || self.help::<T, N>()) {
                    Ok(helper) => helpers.push(helper),
                    Err(_) => most_helpers = helpers.len(),
                }
            }
            if shift.tiles.is_empty() {
                thread::yield_now();
            }
            shift.visit();
            // Sweeping a row takes about as long as a queue takes for a quarter of a cell.
            if let Err(error) = watch.note(rows / 4, reached, |cell| self.field.get(cell).to_f64())
            {
                lock(&self.desk).fail(error);
            }
        }
        drop(shift);
        helpers.iter().for_each(|helper| helper.thread().unpark());
    }

    fn help<T: Lane, const N: usize>(&self) {
        let mut shift = Shift::<D, T, N>::new(self);
        loop {
            let mut desk = lock(&self.desk);
            shift.hand_in(&mut desk);
            if desk.is_over {
                return;
            }
            let batch = self.batch(desk.agenda.len());
            shift.take(&mut desk, batch);
            drop(desk);
            if shift.tiles.is_empty() {
                thread::park_timeout(NAP);
            }
            shift.visit();
        }
    }

    fn batch(&self, waiting: usize) -> usize {
        (waiting / self.tiles_per_thread.max(1)).min(BATCH)
    }
}

impl Desk<'_> {
    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
        self.is_over = true;
    }
}

/// One thread's tiles in hand. When any shift ends, even by a panic, the others end too.
struct Shift<'c, 'a, D, T, const N: usize> {
    crew: &'c Crew<'a, D>,
    visitor: Visitor<'a, T, N>,
    tiles: Vec<Wake>,
    likely_next: Option<Tile>,
    limit: f64,
    outcome: Outcome,
}

impl<'c, 'a, D: Distance, T: Lane, const N: usize> Shift<'c, 'a, D, T, N> {
    fn new(crew: &'c Crew<'a, D>) -> Self {
        let tiling = lock(&crew.desk).agenda.tiling;
        let visitor = Visitor::new(crew.job.map, crew.job.heading, tiling);
        Self {
            crew,
            visitor,
            tiles: Vec::new(),
            likely_next: None,
            limit: 0.0,
            outcome: Outcome::default(),
        }
    }

    fn take(&mut self, desk: &mut Desk, most: usize) {
        self.limit = desk.limit;
        self.tiles.extend(std::iter::from_fn(|| desk.agenda.pop(self.limit)).take(most));
        self.likely_next = desk.agenda.peek().map(|(tile, _)| tile);
        desk.busy += usize::from(!self.tiles.is_empty());
    }

    fn visit(&mut self) {
        for (at, &wake) in self.tiles.iter().enumerate() {
            let next = self.tiles.get(at + 1).map(|wake| wake.tile).or(self.likely_next);
            self.visitor.visit(&self.crew.field, (wake, next), self.limit, &mut self.outcome);
        }
    }

    fn hand_in(&mut self, desk: &mut Desk) {
        if self.tiles.is_empty() {
            return;
        }
        self.tiles.clear();
        desk.busy -= 1;
        if let Err(error) = self.outcome.wakes.drain(..).try_for_each(|wake| desk.agenda.wake(wake))
        {
            desk.fail(error);
        }
        let Outcome { rows, reached, .. } = &mut self.outcome;
        let (rows, reached) = (std::mem::take(rows), std::mem::take(reached));
        desk.rows += rows;
        desk.reached += reached;
        desk.budget.credit += reached as f64 * desk.budget.per_cell - rows as f64;
        desk.is_over |= desk.budget.credit < 0.0;
    }
}

impl<D, T, const N: usize> Drop for Shift<'_, '_, D, T, N> {
    fn drop(&mut self) {
        lock(&self.crew.desk).is_over = true;
    }
}
