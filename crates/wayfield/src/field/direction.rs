//! Directions, read off a finished field one tile at a time.
//!
//! A tile's planes give every step's cost, so each direction takes one vector pass: does the
//! neighbour's distance plus the step make this cell's exactly? Only steps from a strictly nearer
//! neighbour count here, so that no cycle can form. [`flats`] deals with the cells left over.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{AT_SOURCE, Distances, Origin, UNREACHED, flats};
use crate::grid::Map;
use crate::rules::Heading;
use crate::search::Either;
use crate::tile::{Facing, Planes, Sheet, Window};
use crate::tuning::vectorized;
use crate::{Buffer, Distance, Result, Shape, parallel};

/// The side of a tile, with the rim that its inside reads.
const SIDE: usize = 32;

/// A cell that is reached, but has no direction yet.
pub(super) const PENDING: u8 = 253;

pub(super) fn point(origin: &Origin, distances: Distances) -> Result<Buffer<u8>> {
    let map = &*origin.grid.0;
    let mut codes = Buffer::<u8>::zeroed(map.shape.cells())?;
    codes.fill(UNREACHED);
    for seed in origin.standing(distances) {
        codes[map.shape.index(seed.cell)] = AT_SOURCE;
    }
    let inside = SIDE - 2 * map.rules.moves.reach();
    let bands = codes.chunks_mut(inside * map.shape.cols).enumerate();
    let threads = origin.threads.min(1 + (map.shape.cells() >> 18));
    let has_pending = AtomicBool::new(false);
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
                has_pending.fetch_or(codes.contains(&PENDING), Relaxed);
            }
        },
    )?;
    if has_pending.into_inner() {
        flats::cross(origin, distances, &mut codes)?;
    }
    Ok(codes)
}

/// One thread's scratch space.
struct Pointer<'g> {
    planes: Planes<'g, f64, SIDE>,
    distances: Sheet<f64, SIDE>,
    /// As wide as distances, so that one mask selects both.
    codes: Box<[u64; SIDE * SIDE]>,
}

impl<'g> Pointer<'g> {
    fn new(map: &'g Map<'g>, heading: Heading) -> Self {
        let codes = Box::new([0; SIDE * SIDE]);
        Self { planes: Planes::new(map, heading), distances: Sheet::new(), codes }
    }

    /// Fills in the `codes` of the rows from `top` on, leaving sources alone.
    fn band<D: Distance>(&mut self, field: &[D], top: usize, codes: &mut [u8]) {
        let map = self.planes.map();
        let (rim, cols) = (map.rules.moves.reach(), map.shape.cols);
        for left in (0..cols).step_by(SIDE - 2 * rim) {
            let corner = (top as isize - rim as isize, left as isize - rim as isize);
            let window = Window::new(map, corner, Shape::new(SIDE, SIDE));
            if !self.load(field, &window) {
                continue;
            }
            self.compare(&window);
            let width = (SIDE - 2 * rim).min(cols - left);
            let rows = codes.chunks_mut(cols).zip(&self.codes.as_chunks::<SIDE>().0[rim..]);
            vectorized(
                map.tuning.level,
                #[inline(always)]
                || {
                    for (codes, found) in rows {
                        let found = found.map(|code| code as u8);
                        for (code, &found) in codes[left..][..width].iter_mut().zip(&found[rim..]) {
                            *code = if *code == AT_SOURCE { AT_SOURCE } else { found };
                        }
                    }
                },
            );
        }
    }

    /// Loads a tile's distances, and tells whether any cell may be reached.
    fn load<D: Distance>(&mut self, field: &[D], window: &Window) -> bool {
        let map = self.planes.map();
        let (tile, codes) = (self.distances.rows_mut(), &mut *self.codes);
        vectorized(
            map.tuning.level,
            #[inline(always)]
            || {
                let mut spare = [D::UNREACHED; SIDE];
                for row in window.rows.clone() {
                    let stored =
                        *window.read(field, window.grid_row(row) * map.shape.cols, &mut spare);
                    for (distance, stored) in tile[row].iter_mut().zip(stored) {
                        *distance = stored.to_f64();
                    }
                }
                window.blank(tile, f64::INFINITY);
                let mut any_reached = false;
                for (code, &distance) in codes.iter_mut().zip(tile.as_flattened()) {
                    let is_reached = distance < f64::INFINITY;
                    *code = if is_reached { PENDING } else { UNREACHED }.into();
                    any_reached |= is_reached;
                }
                any_reached
            },
        )
    }

    fn compare(&mut self, window: &Window) {
        let map = self.planes.map();
        self.planes.open(window);
        for back in map.rules.moves.steps() {
            self.planes.prepare(Facing::Upright, back.reversed());
            let costs = self.planes.get(Facing::Upright, back.reversed()).as_flattened();
            let (here, there) =
                (self.distances.cells(), self.distances.shifted((back.rows, back.cols)));
            let codes = &mut *self.codes;
            vectorized(
                map.tuning.level,
                #[inline(always)]
                move || {
                    for (((code, &here), &there), &cost) in
                        codes.iter_mut().zip(here).zip(there).zip(costs)
                    {
                        let is_first = *code == u64::from(PENDING);
                        let descends = (there < here) & (there + cost == here);
                        *code = if is_first & descends { back.code.into() } else { *code };
                    }
                },
            );
        }
    }
}
