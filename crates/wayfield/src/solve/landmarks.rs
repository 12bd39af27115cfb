//! Choosing landmarks and solving their fields. Each lies as far as can be from those before it.

use std::sync::Arc;

use super::router::Router;
use super::search::FieldSearch;
use crate::base::{Buffer, Cell, Result, report, sort_by, vectorized};
use crate::graph::{Graph, Orientation, Seed};
use crate::index::{GROUP, Landmarks, LandmarksBuilder, Levels, MOST_COLUMNS};
use crate::kernel::Either;

/// The cells that are looked at to find the largest region, and the range of the distances.
const SAMPLES: usize = 1021;

/// How many columns of landmarks fit in `memory` bytes, or suit the grid if that is not given.
/// Any-angle routes use none, since their fields are only approximate.
pub(crate) fn landmark_columns(graph: &Graph, memory: Option<usize>) -> usize {
    let usual = if graph.properties.uniform_costs.is_some() && is_symmetric_without_links(graph) {
        16
    } else {
        24
    };
    let columns = memory.map_or(usual, |bytes| bytes / size_of::<u16>() / graph.shape.cells());
    if graph.properties.any_angle.is_some() { 0 } else { columns.min(MOST_COLUMNS) / GROUP * GROUP }
}

fn is_symmetric_without_links(graph: &Graph) -> bool {
    graph.properties.fast.symmetric && graph.links.is_empty()
}

impl Router<'_> {
    /// Replaces the grid's landmarks by new ones, with so many `columns`.
    pub fn build_landmarks(&self, columns: usize) -> Result<()> {
        let start = if columns > 0 { self.cell_in_largest_region()? } else { None };
        let landmarks = start.map(|start| self.landmarks_around(start, columns)).transpose()?;
        self.indexes.landmarks.set(columns, landmarks.map(Arc::new));
        Ok(())
    }

    /// Counts the work of a search without landmarks, in cells of a field. If an edit has spoilt the
    /// grid's landmarks, enough of that builds them again.
    pub fn count_unguided_work(&self, work: usize) -> Result<()> {
        let cells = self.stepper.graph.shape.cells();
        let due = self.indexes.landmarks.count_work(work.min(cells), cells);
        due.map_or(Ok(()), |columns| self.build_landmarks(columns))
    }

    fn cell_in_largest_region(&self) -> Result<Option<Cell>> {
        let (shape, regions) = (self.stepper.graph.shape, self.regions()?);
        let labelled = |at| Some((regions.label_at(shape.cell(at))?, shape.cell(at)));
        let mut found: Vec<_> = sample(shape.cells()).filter_map(labelled).collect();
        sort_by(&mut found, Ord::cmp);
        let largest = found.chunk_by(|a, b| a.0 == b.0).max_by_key(|region| region.len());
        Ok(largest.map(|region| region[region.len() / 2].1))
    }

    fn landmarks_around(&self, start: Cell, columns: usize) -> Result<Landmarks> {
        let graph = self.stepper.graph;
        let (cells, level) = (graph.shape.cells(), graph.tuning.level);
        let mut distances = Buffer::<f64>::zeroed(cells)?;
        let solve = |cell, orientation, distances: &mut [f64]| {
            let seeds = &[Seed { cell, start: 0.0, source: 0 }];
            let search = FieldSearch::new(graph, orientation, seeds, self.threads, self.monitor);
            // A distance that would overflow is left out, which does a bound no harm.
            FieldSearch { limit: f64::MAX, ..search }.solve(Either::Real(distances))
        };
        solve(start, Orientation::Forward, &mut distances)?;
        let scale = levels_for(graph, &distances);
        let mut builder = LandmarksBuilder::new(graph.shape, columns, scale)?;
        // Each cell's level from the nearest landmark, and 0 for those that the start does not reach.
        let (mut nearest, mut levels) =
            (Buffer::<u16>::zeroed(cells)?, Buffer::<u16>::zeroed(cells)?);
        for (nearest, &distance) in nearest.iter_mut().zip(&*distances) {
            *nearest = if distance.is_finite() { scale.of(distance) } else { 0 };
        }
        let ways: &[_] = match is_symmetric_without_links(graph) {
            true => &[(Orientation::Forward, [true, true])],
            false => {
                &[(Orientation::Forward, [true, false]), (Orientation::Backward, [false, true])]
            }
        };
        for column in (0..columns).step_by(ways.len()) {
            report(self.monitor, column as f64 / columns as f64)?;
            let so_far = &nearest[..];
            let landmark =
                vectorized!(level, farthest(so_far)).map_or(start, |at| graph.shape.cell(at));
            for &(orientation, kind) in ways {
                solve(landmark, orientation, &mut distances)?;
                let (written, nearest, distances) =
                    (&mut levels[..], &mut nearest[..], &distances[..]);
                vectorized!(level, {
                    for ((level, nearest), &distance) in
                        written.iter_mut().zip(nearest).zip(distances)
                    {
                        *level = scale.of(distance);
                        // The start is no landmark, so the first one's distances replace its own.
                        *nearest =
                            if column == 0 && *nearest > 0 { *level } else { *level.min(nearest) };
                    }
                });
                builder.add(&levels, kind);
            }
        }
        Ok(builder.finish())
    }
}

/// Indexes that are spread over so many cells, in no pattern that a map is likely to have.
fn sample(cells: usize) -> impl Iterator<Item = usize> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    (0..SAMPLES).map(move |at| ((at as f64 * GOLDEN).fract() * cells as f64) as usize)
}

/// Levels that span the grid, given the distances from one cell. No two cells that it reaches both
/// ways are more than twice as far apart. A few very dear cells do not count.
fn levels_for(graph: &Graph, distances: &[f64]) -> Levels {
    let mut found: Vec<_> =
        sample(distances.len()).map(|at| distances[at]).filter(|it| it.is_finite()).collect();
    sort_by(&mut found, f64::total_cmp);
    let far = found.get(found.len() * 49 / 50).copied().unwrap_or(0.0);
    let unit = (far / f64::from(u16::MAX) * 3.0).max(f64::MIN_POSITIVE);
    let is_exact = graph.properties.fraction.is_none() && unit <= 1.0;
    Levels { unit: if is_exact { 1.0 } else { unit }, is_exact }
}

/// The index of the highest level, unless all are 0.
#[inline(always)]
fn farthest(levels: &[u16]) -> Option<usize> {
    const PART: usize = 1024;
    let mut best = (0, 0);
    for (at, part) in levels.chunks(PART).enumerate() {
        best = best.max((part.iter().copied().fold(0, u16::max), at * PART));
    }
    let (highest, first) = Some(best).filter(|best| best.0 > 0)?;
    levels[first..].iter().position(|&level| level == highest).map(|at| first + at)
}
