//! Directions, read off a finished field one tile at a time.
//!
//! A tile's planes give every step's cost, so each direction takes one vector pass: does the
//! neighbour's distance plus the step make this cell's exactly? Only steps from a strictly nearer
//! neighbour count here, so that no cycle can form. [`flats`] deals with the cells left over.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::flats::{self, PENDING};
use super::{AT_SOURCE, Distances, Origin, UNREACHED};
use crate::grid::Map;
use crate::rules::Heading;
use crate::search::Either;
use crate::tile::{Address, Facing, Planes, Sheet, Window, whole_part};
use crate::tuning::vectorized;
use crate::{Buffer, Distance, Result, Shape, parallel};

/// The side of a tile, with the rim that its inside reads.
const SIDE: usize = 32;

pub(super) fn point(origin: &Origin, distances: Distances) -> Result<Buffer<u8>> {
    let map = &*origin.grid.0;
    let mut codes = Buffer::<u8>::zeroed(map.shape.cells())?;
    let inside = SIDE - 2 * map.rules.moves.reach();
    let bands = codes.chunks_mut(inside * map.shape.cols).enumerate();
    let threads = origin.threads.min(1 + (map.shape.cells() >> 18));
    parallel::for_each(
        bands,
        threads,
        origin.monitor.as_deref(),
        |done| done,
        |bands| {
            let mut pointer = Pointer::new(map, origin.heading);
            for (band, codes) in bands {
                match distances {
                    Either::Whole(field) => pointer.band(field, band * inside, codes),
                    Either::Real(field) => pointer.band(field, band * inside, codes),
                }
            }
        },
    )?;
    for seed in origin.standing(distances) {
        codes[map.shape.index(seed.cell)] = AT_SOURCE;
    }
    if codes.contains(&PENDING) {
        flats::cross(origin, distances, &mut codes)?;
    }
    Ok(codes)
}

/// One thread's scratch space.
struct Pointer<'g> {
    planes: Planes<'g, f64, SIDE>,
    distances: Sheet<f64, SIDE>,
    /// As wide as distances, so that one mask selects both.
    codes: Sheet<f64, SIDE>,
}

impl<'g> Pointer<'g> {
    fn new(map: &'g Map<'g>, heading: Heading) -> Self {
        Self { planes: Planes::new(map, heading), distances: Sheet::new(), codes: Sheet::new() }
    }

    /// Fills in the `codes` of the rows from `top` on.
    fn band<D: Distance>(&mut self, field: &[D], top: usize, codes: &mut [u8]) {
        let map = self.planes.map();
        let (rim, cols) = (map.rules.moves.reach(), map.shape.cols);
        let inside = SIDE - 2 * rim;
        let window_at = |left: usize| {
            let corner = (top as isize - rim as isize, left as isize - rim as isize);
            Window::new(map, corner, Shape::new(SIDE, SIDE))
        };
        codes.fill(UNREACHED);
        for left in (0..cols).step_by(inside) {
            let window = window_at(left);
            if !self.load(field, &window) {
                continue;
            }
            if left + inside < cols {
                let next = window_at(left + inside);
                next.prefetch(map.tuning.level, Address::of(field));
                self.planes.prefetch(&next);
            }
            self.compare(&window);
            let found = self.codes.shifted((rim as i8, rim as i8)).as_chunks::<SIDE>().0;
            let rows = codes.chunks_mut(cols).zip(found);
            vectorized(
                map.tuning.level,
                #[inline(always)]
                move || {
                    for (codes, found) in rows {
                        let mut bytes = [0; SIDE];
                        bytes
                            .iter_mut()
                            .zip(found)
                            .for_each(|(byte, &code)| *byte = whole_part(code) as u8);
                        let width = inside.min(cols - left);
                        codes[left..][..width].copy_from_slice(&bytes[..width]);
                    }
                },
            );
        }
    }

    /// Loads a tile's distances, and tells whether any cell is reached.
    fn load<D: Distance>(&mut self, field: &[D], window: &Window) -> bool {
        let (tile, codes) = (self.distances.rows_mut(), self.codes.cells_mut());
        vectorized(
            self.planes.map().tuning.level,
            #[inline(always)]
            move || {
                window.read(field, tile, |stored, _| stored.to_f64());
                window.blank(tile, f64::INFINITY);
                codes.fill(PENDING.into());
                tile.as_flattened().iter().any(|distance| distance.is_finite())
            },
        )
    }

    /// Tries the steps four at a time, from the highest code down, so that the lowest stays.
    fn compare(&mut self, window: &Window) {
        let map = self.planes.map();
        self.planes.open(window);
        let mut steps = map.rules.moves.steps().rev();
        while let [Some(a), Some(b), Some(c), Some(d)] = std::array::from_fn(|_| steps.next()) {
            let group = [a, b, c, d];
            group.iter().for_each(|back| self.planes.prepare(Facing::Upright, back.reversed()));
            let ways = group.map(|back| Way {
                code: back.code.into(),
                distances: self.distances.shifted((back.rows, back.cols)),
                costs: self.planes.get(Facing::Upright, back.reversed()).as_flattened(),
            });
            let (here, codes) = (self.distances.cells(), self.codes.cells_mut());
            dispatch!(map.tuning.level, simd => try_ways(simd, here, ways, codes));
        }
    }
}

/// For each cell of a tile, one neighbour's distance and the cost of the step from it.
struct Way<'t> {
    code: f64,
    distances: &'t [f64],
    costs: &'t [f64],
}

#[inline(always)]
fn try_ways<S: Simd>(simd: S, distances: &[f64], ways: [Way; 4], codes: &mut [f64]) {
    let lanes = S::f64s::LEN;
    for at in (0..SIDE * SIDE / lanes).map(|vector| vector * lanes) {
        let here = S::f64s::from_slice(simd, &distances[..SIDE * SIDE][at..at + lanes]);
        let mut code = S::f64s::from_slice(simd, &codes[..SIDE * SIDE][at..at + lanes]);
        for way in &ways {
            let there = S::f64s::from_slice(simd, &way.distances[..SIDE * SIDE][at..at + lanes]);
            let cost = S::f64s::from_slice(simd, &way.costs[..SIDE * SIDE][at..at + lanes]);
            let descends = there.simd_lt(here) & (there + cost).simd_eq(here);
            code = descends.select(S::f64s::splat(simd, way.code), code);
        }
        let code = here.simd_lt(f64::INFINITY).select(code, S::f64s::splat(simd, UNREACHED.into()));
        code.store_slice(&mut codes[..SIDE * SIDE][at..at + lanes]);
    }
}
