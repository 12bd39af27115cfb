//! Repairing a field after its grid or its seeds have changed.
//!
//! First the distances that no route gives any more are cleared ([`raise`]). Every distance is then
//! no less than the true one, so the usual tile visits lower them to the very values that a fresh
//! search gives. A [`journal`] keeps what was overwritten, so that a repair that is cancelled, or
//! that takes too long, leaves the field as it was.

mod journal;
mod raise;

use super::field::{LEAST_SIDE, REAL_SIDE, WHOLE_SIDE};
use super::line_starts::for_each_line_start;
use super::overflow;
use super::search::FieldSearch;
use super::tiled::{Visitor, links_in, tile_queue, tiling};
use crate::base::{Buffer, Cell, Result, collect, push, report, sort_by};
use crate::graph::{Orientation, Scheme};
use crate::kernel::{
    Distance, DistancesMut, PendingTile, Precision, SharedField, VisitResults, with_distances,
};
use crate::tile::Lane;
use journal::Journal;
use raise::{Damage, Raiser};

/// A repair may sweep so many rows for each row of a tile of the grid, before a fresh search takes
/// over. That is about a quarter of what the fresh search sweeps.
const BUDGET: usize = 3;
/// And it may sweep this many on the smallest grid.
const LEAST_BUDGET: usize = 4096;
/// The visits between two calls to the monitor.
const VISITS_PER_REPORT: usize = 256;

/// The distance that each seed, or straight line from one, gives a cell. It is sorted by cell.
type Starts = Vec<(Cell, f64)>;

impl FieldSearch<'_> {
    /// Turns the `field` of the search `before` into this search's, where the two graphs differ in
    /// the `edited` cells. It lists the cells whose distance or start has changed, and counts the
    /// former. If it fails, or gives nothing because solving afresh is faster, the field is unchanged.
    pub fn repair(
        &self,
        before: &FieldSearch,
        edited: &[Cell],
        field: DistancesMut,
    ) -> Result<Option<(Vec<Cell>, usize)>> {
        let graph = self.graph;
        // Its cells may hold each other below what a fresh search rounds them to.
        let has_cycles = graph.properties.any_angle == Some(Scheme::Sampled);
        if has_cycles || graph.shape.rows.min(graph.shape.cols) < LEAST_SIDE {
            return Ok(None);
        }
        let starts = self.starts()?;
        let mut suspects = differing_cells(&before.starts()?, &starts)?;
        let restarted = suspects.len();
        for &cell in edited {
            push(&mut suspects, cell)?;
            for graph in [before.graph, graph] {
                let links = graph.links.at(cell, self.orientation);
                links.iter().try_for_each(|link| push(&mut suspects, link.to))?;
            }
        }
        // The old distances are read into the lanes too, so they must be whole as well.
        let is_exact = self.precision == Precision::Double;
        let side = if is_exact && self.fits_whole_lanes() && before.fits_whole_lanes() {
            WHOLE_SIDE
        } else {
            REAL_SIDE
        };
        let changed =
            with_distances!(field, field => self.repair_as(field, side, &starts, &suspects))?;
        let Some(mut changed) = changed else { return Ok(None) };
        let count = changed.len();
        suspects[..restarted].iter().try_for_each(|&cell| push(&mut changed, cell))?;
        Ok(Some((changed, count)))
    }

    /// Solves the field anew, and counts the distances that change. If it fails, none has changed.
    pub fn solve_again(&self, field: DistancesMut) -> Result<usize> {
        with_distances!(field, field => self.solve_again_as(field))
    }

    fn solve_again_as<D: Distance>(&self, field: &mut [D]) -> Result<usize> {
        let mut fresh = Buffer::<D>::zeroed(field.len())?;
        self.solve(D::either_mut(&mut fresh))?;
        let replace = |(old, &new): (&mut D, &D)| usize::from(std::mem::replace(old, new) != new);
        Ok(field.iter_mut().zip(&*fresh).map(replace).sum())
    }

    fn starts(&self) -> Result<Starts> {
        let mut starts = collect(self.seeds.iter().map(|seed| (seed.cell, seed.start)))?;
        if self.has_line_starts {
            for_each_line_start(self, &mut |cell, start| push(&mut starts, (cell, start)))?;
        }
        sort_by(&mut starts, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        starts.dedup_by_key(|start| start.0);
        Ok(starts)
    }

    fn repair_as<D: Distance>(
        &self,
        field: &mut [D],
        side: usize,
        starts: &Starts,
        suspects: &[Cell],
    ) -> Result<Option<Vec<Cell>>> {
        overflow::check_before::<D>(self)?;
        let mut repair = Repair {
            search: self,
            limit: self.limit.min(D::MOST),
            starts,
            journal: Journal::new(self.graph.shape, field),
            budget: LEAST_BUDGET + BUDGET * self.graph.shape.cells() / side,
            visits: 0,
        };
        let outcome = repair.run(suspects, side);
        if !matches!(outcome, Ok(Some(_))) {
            repair.journal.roll_back();
        }
        outcome
    }
}

/// The cells whose starts differ between two lists.
fn differing_cells(old: &Starts, new: &Starts) -> Result<Vec<Cell>> {
    let lacks = |starts: &Starts, &(cell, start): &(Cell, f64)| {
        !starts.binary_search_by_key(&cell, |it| it.0).is_ok_and(|at| starts[at].1 == start)
    };
    if old == new {
        return Ok(Vec::new());
    }
    let (gone, come) =
        (old.iter().filter(|it| lacks(new, it)), new.iter().filter(|it| lacks(old, it)));
    collect(gone.chain(come).map(|start| start.0))
}

/// A repair under way.
struct Repair<'r, D> {
    search: &'r FieldSearch<'r>,
    limit: f64,
    starts: &'r Starts,
    journal: Journal<'r, D>,
    /// How many more rows it may sweep.
    budget: usize,
    visits: usize,
}

impl<D: Distance> Repair<'_, D> {
    fn run(&mut self, suspects: &[Cell], side: usize) -> Result<Option<Vec<Cell>>> {
        let Some(damage) = Raiser::<D::Float>::run(self, suspects)? else { return Ok(None) };
        let is_done = match side {
            _ if damage.is_empty() => true,
            WHOLE_SIDE if D::PRECISION == Precision::Double => {
                self.lower::<u16, WHOLE_SIDE>(&damage)?
            }
            _ => self.lower::<D::Float, REAL_SIDE>(&damage)?,
        };
        if !is_done {
            return Ok(None);
        }
        overflow::check_after(self.search, self.journal.field)?;
        self.journal.changed_cells().map(Some)
    }

    /// Counts a visit that swept so many rows, and tells whether the budget still holds.
    fn spend(&mut self, rows: usize) -> Result<bool> {
        if self.visits.is_multiple_of(VISITS_PER_REPORT) {
            report(self.search.monitor, 0.0)?;
        }
        (self.visits, self.budget) = (self.visits + 1, self.budget.saturating_sub(rows));
        Ok(self.budget > 0)
    }

    fn distance(&self, cell: Cell) -> f64 {
        self.journal.field[self.search.graph.shape.index(cell)].to_f64()
    }

    /// The distances that seeds and links offer the cells of `area`, each with the distance of the
    /// link's other end, or with -∞ for a seed.
    fn offers(&self, area: &raise::Area) -> Result<Vec<(Cell, f64, f64)>> {
        let (graph, mut offers) = (self.search.graph, Vec::new());
        let back: Orientation = self.search.orientation.reversed();
        for row in area.rows.clone() {
            let before = |col| self.starts.partition_point(|start| start.0 < Cell::new(row, col));
            for &(cell, start) in &self.starts[before(area.cols.start)..before(area.cols.end)] {
                push(&mut offers, (cell, start, f64::NEG_INFINITY))?;
            }
            for link in graph.links.in_row(row, area.cols.clone(), back) {
                let from = self.distance(link.to);
                push(&mut offers, (link.from, D::PRECISION.sum(from, link.cost), from))?;
            }
        }
        Ok(offers)
    }

    /// Visits tiles until no step lowers any distance. It tells whether the budget sufficed.
    fn lower<T: Lane, const N: usize>(&mut self, damage: &[Damage]) -> Result<bool> {
        let FieldSearch { graph, orientation, .. } = *self.search;
        let tiling = tiling(graph, N);
        let mut queue = tile_queue(tiling, 1, None)?;
        for &Damage { ref area, key } in damage {
            for tile in tiling.covering(&area.rows, &area.cols).filter(|_| key.is_finite()) {
                queue.wake(PendingTile::anywhere(tile, key))?;
            }
            for (cell, offer, _) in self.offers(area)? {
                if offer < self.distance(cell) && offer <= self.limit {
                    self.journal.set(cell, D::from_f64(offer))?;
                    tiling.wake_cell(&mut queue, cell, offer)?;
                }
            }
        }
        let mut visitor = Visitor::<T, N>::new(self.search, tiling);
        let mut results = VisitResults::default();
        while let Some(pending) = queue.pop_least(self.limit) {
            self.journal.keep_window(&tiling.window(pending.tile))?;
            for link in links_in(graph, &tiling, pending.tile, orientation) {
                self.journal.keep(link.to)?;
            }
            let field = SharedField::new(self.journal.field, tiling.down, graph.shape.cols)?;
            visitor.visit(&field, (pending, None), self.limit, &mut results);
            results.failure.take().map_or(Ok(()), Err)?;
            results.woken.drain(..).try_for_each(|woken| queue.wake(woken))?;
            if !self.spend(std::mem::take(&mut results.rows))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
