//! Directions, read from a finished field one tile at a time.
//!
//! A tile's planes give every step's cost, so each direction takes one vector pass: does the
//! neighbour's distance plus the step equal this cell's exactly? Only steps from a strictly nearer
//! neighbour count here, so that no cycle can form. [`flats`](super::flats) deals with the cells
//! left over.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::descent::{link_down, step_down};
use super::directions::Directions;
use super::flats::{PENDING, cross_flats};
use super::solved::{AT_SOURCE, SolvedField, UNREACHED};
use crate::base::{Buffer, Cell, Result, Shape, for_each_parallel, vectorized};
use crate::graph::{BY_LINK, Graph, Orientation, Planes, Step, Stepper};
use crate::kernel::{Distance, Layout, with_distances};
use crate::solve::FieldSearch;
use crate::tile::{Address, Lane, TileBuffer, Window, whole_part};

/// The side of a tile, including the rim of neighbours that its inner cells read.
const SIDE: usize = 32;

/// The direction of every cell of a whole field.
pub(crate) fn all_directions(field: &SolvedField) -> Result<Directions> {
    let mut directions = downhill_directions(field)?;
    cross_flats(field, &mut directions, Vec::new(), |_, _| {})?;
    Ok(directions)
}

/// The direction of every cell. Those on flats are left [`PENDING`](super::flats::PENDING).
pub(crate) fn downhill_directions(field: &SolvedField) -> Result<Directions> {
    let FieldSearch { graph, orientation, threads, monitor, .. } = field.search;
    let mut codes = Buffer::<u8>::zeroed(graph.shape.cells())?;
    let inside = SIDE - 2 * graph.steps.reach();
    let threads = graph.tuning.useful_threads(threads, 2 * codes.len());
    let bands = codes.chunks_mut(inside * graph.shape.cols).enumerate();
    let bands = bands.map(|(band, codes)| (band * inside, codes));
    for_each_parallel(bands, threads, (monitor, 1.0), |bands, _| {
        match graph.properties.any_angle {
            Some(_) => bands.for_each(|(top, codes)| any_angle_band(field, top, codes)),
            None => with_distances!(field.distances, distances => {
                fill_bands(&field.search, distances, bands)
            }),
        }
        Ok(())
    })?;
    field.roots().for_each(|seed| codes[graph.shape.index(seed.cell)] = AT_SOURCE);
    let (mut directions, stepper) = (Directions::new(codes), field.search.stepper());
    for links in graph.links.all(orientation.reversed()).chunk_by(|a, b| a.from == b.from) {
        let cell = links[0].from;
        if matches!(directions.codes[graph.shape.index(cell)], PENDING | BY_LINK)
            && let Some(next) = link_down(&stepper, orientation, cell, |cell| field.at(cell))
        {
            directions.set(graph, cell, (Step::LINK, next))?;
        }
    }
    Ok(directions)
}

/// Fills in the codes of some `bands` of rows, each of which comes with its first row.
fn fill_bands<D: Distance>(
    search: &FieldSearch,
    field: &[D],
    bands: &mut dyn Iterator<Item = (usize, &mut [u8])>,
) {
    let mut finder = DirectionFinder::<D::Float>::new(search.graph, search.orientation);
    bands.for_each(|(top, codes)| finder.band(field, top, codes));
}

/// Fills in the `codes` of an any-angle field's rows from `top` on, cell by cell.
fn any_angle_band(field: &SolvedField, top: usize, codes: &mut [u8]) {
    let FieldSearch { graph, orientation, .. } = field.search;
    let stepper = Stepper::new(graph);
    for (row, codes) in (top..).zip(codes.chunks_mut(graph.shape.cols)) {
        for (cell, code) in (0..).map(|col| Cell::new(row, col)).zip(codes) {
            let step = || step_down(&stepper, (orientation, false), cell, |cell| field.at(cell));
            *code = if field.at(cell).is_finite() {
                step().map_or(PENDING, |it| it.0.code)
            } else {
                UNREACHED
            };
        }
    }
}

/// One thread's scratch space.
struct DirectionFinder<'g, T> {
    planes: Planes<'g, T, SIDE>,
    distances: TileBuffer<T, SIDE>,
    /// The codes, as wide as distances so that one mask selects both.
    codes: TileBuffer<T, SIDE>,
}

impl<'g, T: Lane> DirectionFinder<'g, T> {
    fn new(graph: &'g Graph<'g>, orientation: Orientation) -> Self {
        Self {
            planes: Planes::new(graph, orientation),
            distances: TileBuffer::new(),
            codes: TileBuffer::new(),
        }
    }

    /// Fills in the `codes` of the rows from `top` on.
    fn band<D: Distance>(&mut self, field: &[D], top: usize, codes: &mut [u8]) {
        let graph = self.planes.graph();
        let (rim, cols) = (graph.steps.reach(), graph.shape.cols);
        let inside = SIDE - 2 * rim;
        let window_at = |left: usize| {
            let corner = (top as isize - rim as isize, left as isize - rim as isize);
            graph.window(corner, Shape::new(SIDE, SIDE))
        };
        codes.fill(UNREACHED);
        for left in (0..cols).step_by(inside) {
            let window = window_at(left);
            if !self.load(field, &window) {
                continue;
            }
            if left + inside < cols {
                self.planes.prefetcher.open(&window_at(left + inside), Address::of(field));
            }
            self.compare(&window);
            self.planes.prefetcher.finish();
            let found = self.codes.shifted((rim as i8, rim as i8)).as_chunks::<SIDE>().0;
            let rows = codes.chunks_mut(cols).zip(found);
            vectorized!(graph.tuning.level, {
                for (codes, found) in rows {
                    let mut bytes = [0; SIDE];
                    for (byte, &code) in bytes.iter_mut().zip(found) {
                        *byte = whole_part(code.into()) as u8;
                    }
                    let width = inside.min(cols - left);
                    codes[left..][..width].copy_from_slice(&bytes[..width]);
                }
            });
        }
    }

    /// Loads a tile's distances, and tells whether any cell is reached.
    fn load<D: Distance>(&mut self, field: &[D], window: &Window) -> bool {
        let (tile, codes) = (self.distances.rows_mut(), self.codes.cells_mut());
        vectorized!(self.planes.graph().tuning.level, {
            window.read(field, tile, |stored, _| T::from_f64(stored.to_f64()));
            window.pad(tile, T::NEVER);
            codes.fill(T::from(PENDING.into()));
            tile.as_flattened().iter().any(|&distance| distance < T::NEVER)
        })
    }

    /// Tries the steps four at a time, from the highest code down, so that the lowest stays.
    fn compare(&mut self, window: &Window) {
        let graph = self.planes.graph();
        self.planes.open(window);
        let mut steps = graph.steps.iter().rev();
        while let Some(first) = steps.next() {
            // A last group of fewer than four is filled up by repeating its last step.
            let mut group = [first; 4];
            (1..4).for_each(|at| group[at] = steps.next().unwrap_or(group[at - 1]));
            group.iter().for_each(|back| self.planes.prepare(Layout::Upright, back.reversed()));
            let neighbours = group.map(|back| Neighbour {
                code: T::from(back.code.into()),
                distances: self.distances.shifted((back.rows, back.cols)),
                costs: self.planes.get(Layout::Upright, back.reversed()).as_flattened(),
            });
            let (here, codes) = (self.distances.cells(), self.codes.cells_mut());
            dispatch!(graph.tuning.level, simd => try_neighbours(simd, here, neighbours, codes));
        }
    }
}

/// For each cell of a tile, one neighbour's distance and the cost of the step from it.
struct Neighbour<'t, T> {
    code: T,
    distances: &'t [T],
    costs: &'t [T],
}

/// Sets `codes` wherever one of `neighbours` gives a cell its distance. The last one that does
/// wins.
#[inline(always)]
fn try_neighbours<S: Simd, T: Lane>(
    simd: S,
    distances: &[T],
    neighbours: [Neighbour<T>; 4],
    codes: &mut [T],
) {
    let lanes = T::Vector::<S>::LEN;
    for at in (0..SIDE * SIDE / lanes).map(|vector| vector * lanes) {
        let here = T::Vector::<S>::from_slice(simd, &distances[..SIDE * SIDE][at..at + lanes]);
        let mut code = T::Vector::<S>::from_slice(simd, &codes[..SIDE * SIDE][at..at + lanes]);
        for neighbour in &neighbours {
            let there = T::Vector::<S>::from_slice(
                simd,
                &neighbour.distances[..SIDE * SIDE][at..at + lanes],
            );
            let cost =
                T::Vector::<S>::from_slice(simd, &neighbour.costs[..SIDE * SIDE][at..at + lanes]);
            let descends = there.simd_lt(here) & (there + cost).simd_eq(here);
            code = descends.select(T::Vector::<S>::splat(simd, neighbour.code), code);
        }
        let code = here
            .simd_lt(T::NEVER)
            .select(code, T::Vector::<S>::splat(simd, T::from(UNREACHED.into())));
        code.store_slice(&mut codes[..SIDE * SIDE][at..at + lanes]);
    }
}
