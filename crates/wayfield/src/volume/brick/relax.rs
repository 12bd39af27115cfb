//! Sweeping a brick along all three axes, until no distance in it falls.
//!
//! Every step crosses some axis, so it is in one of the six sweeps. Each sweep remembers the planes
//! that it has yet to relax from. The two along the rows run on a transposed copy.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::buffer::{Brick, Copies, PLANE, SIDE, members};
use super::sweep::{Factors, Pricing, Sweep, sweep};
use crate::tile::{Lane, transpose};
use crate::volume::graph::{Payer, Stepper};

/// For a sweep along each axis: the axes of its planes, its rows and its lanes.
const AXES: [[usize; 3]; 3] = [[0, 1, 2], [1, 0, 2], [2, 0, 1]];
const STRIDES: [[usize; 2]; 3] = [[PLANE, 1], [1, PLANE], [1, PLANE]];

/// For the sweep forward and the one backward along each axis, the planes that it must relax from.
pub(super) type Due = [[u16; 2]; 3];

/// What [`Sweeper::relax`] did.
#[derive(Default)]
pub(super) struct Relaxed {
    /// Along each axis, a bit for each place at which a distance fell.
    pub fallen: [u16; 3],
    /// How many rows were swept, as a measure of the work.
    pub rows: usize,
}

pub(super) struct Sweeper<T> {
    level: Level,
    pub upright: Copies<T>,
    transposed: Copies<T>,
    factors: [Factors<T>; 3],
}

impl<T: Lane> Sweeper<T> {
    pub fn new(stepper: &Stepper) -> Self {
        let share = if stepper.payer == Payer::Both { 0.5 } else { 1.0 };
        let across = |axes: &[usize]| T::from_f64(share * stepper.graph.length_across(axes));
        let factors = AXES.map(|[planes, rows, lanes]| Factors {
            level: [across(&[planes]), across(&[planes, lanes])],
            slanted: [across(&[planes, rows]), across(&[planes, rows, lanes])],
            sideways: [across(&[rows]), across(&[lanes])],
        });
        let level = stepper.graph.tuning.level;
        Self { level, upright: Copies::new(), transposed: Copies::new(), factors }
    }

    /// Lowers the upright distances until no step improves any. Only the places in `spans` have
    /// open cells, and only those planes are filled. It calls `between` after each sweep.
    pub fn relax(
        &mut self,
        spans: &[Range<usize>; 3],
        mut due: Due,
        pricing: &Pricing<T>,
        mut between: impl FnMut(),
    ) -> Relaxed {
        let Self { level, upright, transposed, factors } = self;
        let inside = spans.each_ref().map(|span| ((1_u32 << span.end) - (1 << span.start)) as u16);
        let mut relaxed = Relaxed::default();
        // The planes that have changed since they were last copied to the other layout.
        let (mut unshared, mut has_layers) = (inside[0], false);
        // Along each axis, the sweep away from a fallen face goes first.
        let leads_backward = due.map(|[forward, backward]| forward == 0 && backward != 0);
        let mut round = 0;
        loop {
            due = [0, 1, 2].map(|axis| due[axis].map(|planes| planes & inside[axis]));
            if due == [[0; 2]; 3] {
                return relaxed;
            }
            for axis in 0..3 {
                if due[axis].iter().all(|planes| planes & inside[axis] == 0) {
                    continue;
                }
                if axis == 2 {
                    if !std::mem::replace(&mut has_layers, true) {
                        transpose_planes(*level, &upright.costs, &mut transposed.costs, inside[0]);
                        if pricing.contrast.is_some() {
                            transpose_planes(
                                *level,
                                &upright.image,
                                &mut transposed.image,
                                inside[0],
                            );
                        }
                    }
                    let planes = std::mem::take(&mut unshared);
                    transpose_planes(*level, &upright.distances, &mut transposed.distances, planes);
                }
                for is_backward in [leads_backward[axis], !leads_backward[axis]] {
                    let [_, rows, _] = AXES[axis];
                    let way = Sweep {
                        strides: STRIDES[axis],
                        planes: spans[axis].clone(),
                        rows: spans[rows].clone(),
                        is_backward,
                        are_rows_backward: leads_backward[rows] ^ (round % 2 == 1),
                        due: std::mem::take(&mut due[axis][usize::from(is_backward)])
                            & inside[axis],
                        factors: factors[axis],
                    };
                    if way.due == 0 {
                        continue;
                    }
                    let brick = if axis == 2 { &mut *transposed } else { &mut *upright };
                    let swept = sweep(*level, brick, &way, pricing);
                    for (along, fallen) in AXES[axis].into_iter().zip(swept.fallen) {
                        due[along] = due[along].map(|planes| planes | fallen);
                        relaxed.fallen[along] |= fallen;
                        unshared |= if along == 0 { fallen } else { 0 };
                    }
                    due[axis][usize::from(is_backward)] = 0;
                    relaxed.rows += swept.rows;
                    between();
                }
                if axis == 2 {
                    let planes = std::mem::take(&mut unshared);
                    transpose_planes(*level, &transposed.distances, &mut upright.distances, planes);
                }
            }
            round += 1;
        }
    }
}

#[inline(never)]
fn transpose_planes<T: Lane>(level: Level, from: &Brick<T>, to: &mut Brick<T>, planes: u16) {
    dispatch!(level, simd => for plane in members(planes) {
        transpose::<_, T, SIDE>(simd, from.plane(plane), to.plane_mut(plane), u64::MAX, u64::MAX);
    });
}
