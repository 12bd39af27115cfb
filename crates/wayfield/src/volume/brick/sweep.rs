//! The SIMD kernel: one sweep through a brick, which relaxes each plane from the one before it.
//!
//! A cell has 1, 5 or 9 neighbours in that plane. They lie in three rows, and each row gives three
//! by being shifted:
//!
//! ```text
//! above    corner  across rows  corner
//! level    lanes   straight     lanes
//! below    corner  across rows  corner
//! ```
//!
//! If a step pays only for the cell that it ends at, all of one kind cost the same. Rounding keeps
//! order, so the least of their distances is taken first, and the cost added once.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::buffer::{Copies, SIDE};
use super::row::Row;
use crate::tile::Lane;
use crate::volume::graph::{Payer, VolumeMoves};

/// How the steps in a brick are priced.
#[derive(Clone, Copy)]
pub(super) struct Pricing<T> {
    pub moves: VolumeMoves,
    pub payer: Payer,
    /// Whether the cells in a step's box need to be looked at.
    pub checks_corners: bool,
    /// The weight of the image, if there is one.
    pub contrast: Option<T>,
}

/// What multiplies the charge of each kind of step in a sweep.
#[derive(Clone, Copy)]
pub(super) struct Factors<T> {
    /// For the steps from the level row: straight, and across lanes.
    pub level: [T; 2],
    /// The same for those from the rows above and below.
    pub slanted: [T; 2],
    /// For the steps within the plane: across rows, and across lanes.
    pub sideways: [T; 2],
}

/// The way of one sweep through a brick's buffer.
pub(super) struct Sweep<T> {
    /// How far apart its planes and its rows lie, in rows of the buffer.
    pub strides: [usize; 2],
    /// The planes and the rows that have open cells.
    pub planes: Range<usize>,
    pub rows: Range<usize>,
    pub is_backward: bool,
    pub are_rows_backward: bool,
    /// A bit for each plane that it must relax from. They lie in `planes`.
    pub due: u16,
    pub factors: Factors<T>,
}

/// What a sweep did.
#[derive(Default)]
pub(super) struct Swept {
    /// A bit for each plane, row and lane in which a distance fell.
    pub fallen: [u16; 3],
    pub rows: usize,
}

#[inline(never)]
pub(super) fn sweep<T: Lane>(
    level: Level,
    brick: &mut Copies<T>,
    way: &Sweep<T>,
    pricing: &Pricing<T>,
) -> Swept {
    let is_plain =
        pricing.payer == Payer::Next && !pricing.checks_corners && pricing.contrast.is_none();
    match (is_plain, pricing.moves) {
        (true, VolumeMoves::Six) => {
            dispatch!(level, simd => sweep_as::<_, T, STRAIGHT>(simd, brick, way, pricing))
        }
        (true, _) => dispatch!(level, simd => sweep_as::<_, T, BY_KIND>(simd, brick, way, pricing)),
        (false, _) => {
            dispatch!(level, simd => sweep_as::<_, T, BY_STEP>(simd, brick, way, pricing))
        }
    }
}

/// The updates that a sweep is compiled for.
const STRAIGHT: u8 = 0;
const BY_KIND: u8 = 1;
const BY_STEP: u8 = 2;

#[inline(always)]
fn sweep_as<S: Simd, T: Lane, const UPDATE: u8>(
    simd: S,
    Copies { distances, costs, image }: &mut Copies<T>,
    way: &Sweep<T>,
    pricing: &Pricing<T>,
) -> Swept {
    let (distances, costs, image) = (&mut distances.0, &costs.0, &image.0);
    let (update, never) = (Update::new(simd, &way.factors, pricing), Row::splat(simd, T::NEVER));
    let [plane_stride, row_stride] = way.strides;
    let (onward, end) =
        if way.is_backward { (-1, way.planes.start) } else { (1, way.planes.end - 1) };
    let (row_step, first_row) =
        if way.are_rows_backward { (-1, way.rows.end - 1) } else { (1, way.rows.start) };
    let next_row = row_step * row_stride as isize;
    let rows = way.rows.len();
    let (mut due, mut swept) = (way.due & !(1 << end), Swept::default());
    let (mut fallen_rows, mut fallen_lanes) = (0, 0);
    while due != 0 {
        let before = if way.is_backward { due.ilog2() } else { due.trailing_zeros() } as usize;
        let plane = before.wrapping_add_signed(onward);
        let mut from = before * plane_stride + first_row * row_stride;
        let mut to = plane * plane_stride + first_row * row_stride;
        let (mut above, mut level) = (never, Row::load(simd, &distances[from]));
        let (mut last, mut changed) = (never, 0_u16);
        for left in (0..rows).rev() {
            let (old, cost) = (Row::load(simd, &distances[to]), Row::load(simd, &costs[to]));
            let from_next = from.wrapping_add_signed(next_row);
            let below = if left > 0 { Row::load(simd, &distances[from_next]) } else { never };
            let best = match UPDATE {
                STRAIGHT => update.straight(old, cost, level, last),
                BY_KIND => update.by_kind(old, cost, [above, level, below]),
                _ => {
                    let (layers, mut best) = ([costs, image], old);
                    let slanted = if pricing.moves == VolumeMoves::Six { 0 } else { 2 };
                    let rows = [
                        (level, 0),
                        (above, if left + 1 < rows { -next_row } else { 0 }),
                        (below, if left > 0 { next_row } else { 0 }),
                    ];
                    for (kind, &(distance, apart)) in rows[..1 + slanted].iter().enumerate() {
                        best = best.min(update.by_step(
                            simd,
                            layers,
                            [from, to],
                            apart,
                            distance,
                            kind > 0,
                        ));
                    }
                    best
                }
            };
            best.store(&mut distances[to]);
            let fallen = best.below(old);
            fallen_lanes |= fallen;
            changed = 2 * changed + u16::from(fallen != 0);
            (above, level, last) = (level, below, best);
            (from, to) = (from_next, to.wrapping_add_signed(next_row));
        }
        fallen_rows |= changed;
        let plane = u16::from(changed != 0) << plane;
        swept.fallen[0] |= plane;
        swept.rows += rows;
        due = (due | plane) & !(1 << before | 1 << end);
    }
    // The row that was swept last has the lowest bit.
    swept.fallen[1] = match way.are_rows_backward {
        true => fallen_rows << way.rows.start,
        false => fallen_rows.reverse_bits() >> (SIDE - way.rows.end),
    };
    swept.fallen[2] = fallen_lanes;
    swept
}

/// The ways to work out a row's new distances, with their constants in vectors.
struct Update<S: Simd, T: Lane> {
    pricing: Pricing<T>,
    level: [Row<S, T>; 2],
    slanted: [Row<S, T>; 2],
    sideways: [Row<S, T>; 2],
    contrast: Row<S, T>,
    zero: Row<S, T>,
    never: Row<S, T>,
}

impl<S: Simd, T: Lane> Update<S, T> {
    #[inline(always)]
    fn new(simd: S, factors: &Factors<T>, pricing: &Pricing<T>) -> Self {
        let Factors { level, slanted, sideways } = *factors;
        Self {
            pricing: *pricing,
            level: [Row::splat(simd, level[0]), Row::splat(simd, level[1])],
            slanted: [Row::splat(simd, slanted[0]), Row::splat(simd, slanted[1])],
            sideways: [Row::splat(simd, sideways[0]), Row::splat(simd, sideways[1])],
            contrast: Row::splat(simd, pricing.contrast.unwrap_or(T::zeroed())),
            zero: Row::splat(simd, T::zeroed()),
            never: Row::splat(simd, T::NEVER),
        }
    }

    /// With 6 moves, each bend in a route would take a sweep of its own. So this also tries a step
    /// along the row, and the step from the `last` row of the same plane.
    #[inline(always)]
    fn straight(
        &self,
        old: Row<S, T>,
        cost: Row<S, T>,
        level: Row<S, T>,
        last: Row<S, T>,
    ) -> Row<S, T> {
        let best = old.min(level + cost * self.level[0]);
        let best = best.min(best.beside(self.never) + cost * self.sideways[1]);
        best.min(last + cost * self.sideways[0])
    }

    #[inline(always)]
    fn by_kind(
        &self,
        old: Row<S, T>,
        cost: Row<S, T>,
        [above, level, below]: [Row<S, T>; 3],
    ) -> Row<S, T> {
        let slanted = above.min(below);
        let straight = (level + cost * self.level[0]).min(slanted + cost * self.slanted[0]);
        let best = old.min(straight).min(level.beside(self.never) + cost * self.level[1]);
        match self.pricing.moves {
            VolumeMoves::TwentySix => best.min(slanted.beside(self.never) + cost * self.slanted[1]),
            _ => best,
        }
    }

    /// The least over the steps into the row `to`, from the one that lies `apart` from row `from`
    /// and has these `distances`.
    #[inline(always)]
    fn by_step(
        &self,
        simd: S,
        [costs, image]: [&[[T; SIDE]; SIDE * super::buffer::PLANE]; 2],
        [from, to]: [usize; 2],
        apart: isize,
        mut distances: Row<S, T>,
        is_slanted: bool,
    ) -> Row<S, T> {
        let Self { pricing, zero, never, .. } = *self;
        let factors = if is_slanted { self.slanted } else { self.level };
        let source = from.wrapping_add_signed(apart);
        let (previous, next) = (Row::load(simd, &costs[source]), Row::load(simd, &costs[to]));
        // It is infinite in the lanes where a box that the steps span has a blocked cell.
        let mut walls = next;
        if pricing.checks_corners {
            let beside = Row::load(simd, &costs[to.wrapping_add_signed(apart)]);
            walls = previous.max(next).max(beside.max(Row::load(simd, &costs[from])));
            distances = walls.if_below(never, distances, never);
        }
        let previous = if pricing.payer == Payer::Next { zero } else { previous };
        let next = if pricing.payer == Payer::Previous { zero } else { next };
        let (mut shades, mut shade) = (zero, zero);
        let mut straight = (previous + next) * factors[0];
        if pricing.contrast.is_some() {
            (shades, shade) = (Row::load(simd, &image[source]), Row::load(simd, &image[to]));
            straight = straight + shades.abs_diff(shade) * self.contrast;
        }
        let mut best = distances + straight;
        if pricing.moves.axes() > 1 + u32::from(is_slanted) {
            let (distances, previous) = (distances.neighbours(never), previous.neighbours(zero));
            for side in 0..2 {
                let mut cost = (previous[side] + next) * factors[1];
                if pricing.contrast.is_some() {
                    cost = cost + shades.neighbours(zero)[side].abs_diff(shade) * self.contrast;
                }
                best = best.min(distances[side] + cost);
            }
        }
        walls.if_below(never, best, never)
    }
}
