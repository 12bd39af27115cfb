//! One visit to a brick: copy it, sweep it, merge it back, and wake the neighbours whose faces,
//! edges or corners fell.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::buffer::{PLANE, SIDE, members};
use super::prefetch::Prefetcher;
use super::relax::{Due, Sweeper};
use super::row::Row;
use super::sweep::Pricing;
use super::tiling::{Bricks, FACES};
use super::window::Window;
use crate::kernel::{Distance, PendingTile, SharedField, Sides, Tile, Visit, VisitResults};
use crate::tile::Lane;
use crate::volume::graph::Stepper;

/// What copying a brick's row costs, and what a visit costs besides, in rows swept.
const WORK_PER_ROW_COPIED: usize = 6;
const WORK_PER_VISIT: usize = 400;
/// How many planes of the next brick are asked for after each sweep. 3 measured 5% slower.
const PLANES_PREFETCHED: usize = 2;

pub(crate) struct Visitor<'v, 'f, T> {
    stepper: &'v Stepper<'v>,
    bricks: Bricks,
    field: &'v SharedField<'f, T>,
    window: Window,
    prefetcher: Prefetcher,
    sweeper: Sweeper<T>,
}

/// What fell in the field when a brick was merged into it.
struct Fallen<T> {
    /// The least distances in each column: for the first, the inner and the last planes, and
    /// likewise for rows.
    least: [[[T; SIDE]; 3]; 3],
    /// How many cells got their first distance.
    reached: usize,
}

impl<'v, 'f, T: Lane + Distance> Visitor<'v, 'f, T> {
    pub fn new(stepper: &'v Stepper<'v>, bricks: Bricks, field: &'v SharedField<'f, T>) -> Self {
        let (prefetcher, sweeper) =
            (Prefetcher::new(stepper, field.address), Sweeper::new(stepper));
        Self { stepper, bricks, field, window: Window::default(), prefetcher, sweeper }
    }

    fn read(&mut self, tile: Tile) {
        let Self { stepper, window, field, .. } = self;
        let (level, brick) = (stepper.graph.tuning.level, &mut self.sweeper.upright);
        if let Some(cost) = &stepper.cost {
            window.read_layer(level, cost, &mut brick.costs);
        }
        let uniform = stepper.cost.is_none().then(|| <T as Lane>::from_f64(stepper.graph.costs[0]));
        window.mask(level, &mut brick.costs, uniform, [T::zeroed(), T::NEVER]);
        if let Some(image) = &stepper.image {
            window.read_layer(level, image, &mut brick.image);
            window.mask(
                level,
                &mut brick.image,
                None,
                [<T as Lane>::from_f64(-T::MOST), T::zeroed()],
            );
        }
        field.for_parts(tile, window.spans[0].clone(), |planes, field| {
            window.read_field(level, planes, field, &mut brick.distances);
        });
    }

    fn due(&self, sides: Sides) -> Due {
        [0, 1, 2].map(|axis| {
            let planes = [1, 1 << (self.window.extent[axis] - 1)];
            [0, 1].map(|face| match sides.has(Sides::ANYWHERE) {
                true => u16::MAX,
                false => u16::from(sides.has(FACES[axis][face])) * planes[face],
            })
        })
    }

    /// Lowers some `planes` of the `field`, which starts with the first of them, to the brick's
    /// distances below `bound`. Only the planes and rows in `changed` are looked at.
    #[inline(never)]
    fn merge(
        &self,
        (planes, field): (Range<usize>, &mut [T]),
        (changed, bound): ([u16; 3], T),
        fallen: &mut Fallen<T>,
    ) {
        let (window, distances) = (&self.window, &self.sweeper.upright.distances.0);
        let place = |at: usize, axis: usize| {
            usize::from(at > 0) + usize::from(at > 0 && at + 1 == window.extent[axis])
        };
        dispatch!(self.level(), simd => {
            let (never, bound) = (Row::splat(simd, T::NEVER), Row::splat(simd, bound));
            for plane in planes.clone().filter(|plane| changed[0] >> plane & 1 == 1) {
                let field = &mut field[window.offset(planes.start, plane)..];
                let least = &mut fallen.least[place(plane, 0)];
                for row in members(changed[1] & window.open_rows[plane]) {
                    let old = Row::load(simd, &window.read_row(field, row));
                    let new = Row::load(simd, &distances[plane * PLANE + row]);
                    let lowered = new.if_below(old.min(bound), new, never);
                    window.write_row(field, row, old.min(lowered));
                    fallen.reached += (lowered.below(never) & !old.below(never)).count_ones() as usize;
                    let least = &mut least[place(row, 1)];
                    Row::load(simd, least).min(lowered).store(least);
                }
            }
        });
    }

    /// Lists the neighbours that share a fallen cell, if some step leads from there into them alone.
    fn wake(&self, tile: Tile, fallen: &Fallen<T>, woken: &mut Vec<PendingTile>) {
        // By the step to each neighbour, the least distance that it shares.
        let mut keys = [f64::INFINITY; 27];
        dispatch!(self.level(), simd => {
            for (keys, least) in keys.chunks_mut(3).zip(fallen.least.as_flattened()) {
                let ends = [least[0], Row::load(simd, least).least(), least[self.window.extent[2] - 1]];
                keys.copy_from_slice(&ends.map(Into::into));
            }
        });
        for (apart, firsts) in
            [(3, [0, 1, 2, 9, 10, 11, 18, 19, 20]), (9, [0, 1, 2, 3, 4, 5, 6, 7, 8])]
        {
            for first in firsts {
                keys[first + apart] =
                    keys[first].min(keys[first + apart]).min(keys[first + 2 * apart]);
            }
        }
        let brick = self.bricks.brick(tile);
        for step in self.stepper.graph.moves.filter(|step| keys[step.slot()].is_finite()) {
            let (offsets, key) = (step.offsets(), keys[step.slot()]);
            let beside =
                [0, 1, 2].map(|axis| self.bricks.axes[axis].beside(brick[axis], offsets[axis]));
            let [Some(layer), Some(row), Some(col)] = beside else { continue };
            let axis = offsets.iter().position(|&offset| offset != 0).unwrap_or(0);
            let sides = FACES[axis][usize::from(offsets[axis] < 0)];
            woken.push(PendingTile {
                tile: self.bricks.tile([layer, row, col]),
                key,
                sides,
                rank: key,
            });
        }
    }

    fn level(&self) -> Level {
        self.stepper.graph.tuning.level
    }
}

impl<T: Lane + Distance> Visit for Visitor<'_, '_, T> {
    fn visit(
        &mut self,
        (pending, next): (PendingTile, Option<Tile>),
        limit: f64,
        out: &mut VisitResults,
    ) {
        let (stepper, tile) = (self.stepper, pending.tile);
        self.window.open(stepper, &self.bricks.spans(tile));
        self.read(tile);
        let pricing = Pricing {
            moves: stepper.graph.rules.moves,
            payer: stepper.payer,
            checks_corners: stepper.graph.avoids_corners && self.window.has_walls,
            contrast: stepper.image.map(|_| <T as Lane>::from_f64(stepper.contrast)),
        };
        self.prefetcher.open(next.map(|next| self.bricks.spans(next)).unwrap_or_default());
        let relaxed =
            self.sweeper.relax(&self.window.spans, self.due(pending.sides), &pricing, || {
                for _ in 0..PLANES_PREFETCHED {
                    self.prefetcher.advance()
                }
            });
        let copied: u32 = self.window.open_rows[self.window.spans[0].clone()]
            .iter()
            .map(|rows| rows.count_ones())
            .sum();
        out.rows += relaxed.rows + WORK_PER_ROW_COPIED * copied as usize + WORK_PER_VISIT;
        if relaxed.fallen[0] == 0 {
            return;
        }
        // The least distance that lies past the limit.
        let bound = <T as Lane>::from_f64(match size_of::<T>() == size_of::<f32>() {
            true => (limit as f32).next_up().into(),
            false => limit.next_up(),
        });
        let mut fallen = Fallen { least: [[[T::NEVER; SIDE]; 3]; 3], reached: 0 };
        self.field.for_parts(tile, self.window.spans[0].clone(), |planes, field| {
            self.merge((planes, field), (relaxed.fallen, bound), &mut fallen);
        });
        out.reached += fallen.reached;
        self.wake(tile, &fallen, &mut out.woken);
    }
}
