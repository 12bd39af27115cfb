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
use super::flats::PENDING;
use super::solved::{AT_SOURCE, SolvedField, UNREACHED};
use crate::base::{Buffer, Cell, Result, Shape, for_each_parallel, vectorized};
use crate::graph::{BY_LINK, Graph, Orientation, Planes, Step, Stepper};
use crate::kernel::{Distance, Either, Layout};
use crate::solve::FieldSearch;
use crate::tile::{Address, TileBuffer, Window, whole_part};

/// The side of a tile, including the rim of neighbours that its inner cells read.
const SIDE: usize = 32;

/// The direction of every cell. Those on flats are left [`PENDING`](super::flats::PENDING).
pub(crate) fn downhill_directions(field: &SolvedField) -> Result<Directions> {
    let FieldSearch { graph, orientation, threads, monitor, .. } = field.search;
    let mut codes = Buffer::<u8>::zeroed(graph.shape.cells())?;
    let inside = SIDE - 2 * graph.steps.reach();
    let threads = graph.tuning.useful_threads(threads, 2 * codes.len());
    let bands = codes.chunks_mut(inside * graph.shape.cols).enumerate();
    for_each_parallel(bands, threads, (monitor, 1.0), |bands, _| {
        let mut finder = DirectionFinder::new(graph, orientation);
        bands.for_each(|(band, codes)| match field.distances {
            _ if graph.properties.any_angle.is_some() => {
                any_angle_band(field, band * inside, codes)
            }
            Either::Whole(field) => finder.band(field, band * inside, codes),
            Either::Real(field) => finder.band(field, band * inside, codes),
        });
        Ok(())
    })?;
    field.roots().for_each(|seed| codes[graph.shape.index(seed.cell)] = AT_SOURCE);
    let mut directions = Directions::new(codes);
    for links in graph.links.all(orientation.reversed()).chunk_by(|a, b| a.from == b.from) {
        let cell = links[0].from;
        if matches!(directions.codes[graph.shape.index(cell)], PENDING | BY_LINK)
            && let Some(next) = link_down(graph, orientation, cell, |cell| field.at(cell))
        {
            directions.set(graph, cell, (Step::LINK, next))?;
        }
    }
    Ok(directions)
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
struct DirectionFinder<'g> {
    planes: Planes<'g, f64, SIDE>,
    distances: TileBuffer<f64, SIDE>,
    /// The codes, as wide as distances so that one mask selects both.
    codes: TileBuffer<f64, SIDE>,
}

impl<'g> DirectionFinder<'g> {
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
                        *byte = whole_part(code) as u8;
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
            window.read(field, tile, |stored, _| stored.to_f64());
            window.pad(tile, f64::INFINITY);
            codes.fill(PENDING.into());
            tile.as_flattened().iter().any(|distance| distance.is_finite())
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
                code: back.code.into(),
                distances: self.distances.shifted((back.rows, back.cols)),
                costs: self.planes.get(Layout::Upright, back.reversed()).as_flattened(),
            });
            let (here, codes) = (self.distances.cells(), self.codes.cells_mut());
            dispatch!(graph.tuning.level, simd => try_neighbours(simd, here, neighbours, codes));
        }
    }
}

/// For each cell of a tile, one neighbour's distance and the cost of the step from it.
struct Neighbour<'t> {
    code: f64,
    distances: &'t [f64],
    costs: &'t [f64],
}

/// Sets `codes` wherever one of `neighbours` gives a cell its distance. The last one that does
/// wins.
#[inline(always)]
fn try_neighbours<S: Simd>(
    simd: S,
    distances: &[f64],
    neighbours: [Neighbour; 4],
    codes: &mut [f64],
) {
    let lanes = S::f64s::LEN;
    for at in (0..SIDE * SIDE / lanes).map(|vector| vector * lanes) {
        let here = S::f64s::from_slice(simd, &distances[..SIDE * SIDE][at..at + lanes]);
        let mut code = S::f64s::from_slice(simd, &codes[..SIDE * SIDE][at..at + lanes]);
        for neighbour in &neighbours {
            let there =
                S::f64s::from_slice(simd, &neighbour.distances[..SIDE * SIDE][at..at + lanes]);
            let cost = S::f64s::from_slice(simd, &neighbour.costs[..SIDE * SIDE][at..at + lanes]);
            let descends = there.simd_lt(here) & (there + cost).simd_eq(here);
            code = descends.select(S::f64s::splat(simd, neighbour.code), code);
        }
        let code = here.simd_lt(f64::INFINITY).select(code, S::f64s::splat(simd, UNREACHED.into()));
        code.store_slice(&mut codes[..SIDE * SIDE][at..at + lanes]);
    }
}
