//! The searches of a textbook, written well: flat arrays, and each compiled for its own rule.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use wayfield::{Moves, Shape, Walk};

use crate::workload::{Ground, Workload};

/// Fills `field` for a workload whose distances are whole.
pub fn whole_field(work: &Workload, field: &mut [u32]) {
    match &work.ground {
        Ground::Walls(open) => breadth_first(work, field, |_, to| open[to]),
        Ground::Climb(heights) => {
            breadth_first(work, field, |from, to| can_climb(heights, from, to))
        }
        Ground::Digits(costs) => whole_dijkstra(work, field, costs),
        _ => panic!("these distances are not whole"),
    }
}

/// Fills `field` for any other workload.
pub fn real_field(work: &Workload, field: &mut [f64]) {
    let cols = work.shape.cols as isize;
    match &work.ground {
        Ground::Costs(costs, Moves::Four) => {
            dijkstra::<4>(work, field, |_, to, _| costs[to].into())
        }
        Ground::Costs(costs, Moves::Eight) => {
            dijkstra::<8>(work, field, |from, to, step| mean_step(costs, from, to, step));
        }
        Ground::Costs(costs, _) => {
            dijkstra::<16>(work, field, |from, to, step @ (down, across, length)| {
                if length < 2.0 {
                    return mean_step(costs, from, to, step);
                }
                let cost = |offset: isize| f64::from(costs[from.wrapping_add_signed(offset)]);
                let crossed = cost(down / 2 * cols + across / 2)
                    + cost(down.signum() * cols + across.signum());
                length * (cost(0) + f64::from(costs[to]) + crossed) / 4.0
            })
        }
        Ground::Hike(heights, Walk::Tobler) => {
            dijkstra::<8>(work, field, |from, to, (.., length)| {
                0.6 * length * (3.5 * (rise(heights, from, to) / length + 0.05).abs()).exp()
            })
        }
        Ground::Hike(heights, _) => dijkstra::<8>(work, field, |from, to, (.., length)| {
            let rise = rise(heights, from, to);
            let downhill = if rise / length >= -0.2125 { 1.9998 } else { -1.9998 };
            0.72 * length + rise * if rise >= 0.0 { 6.0 } else { downhill }
        }),
        _ => panic!("these distances are whole"),
    }
}

/// A step's rows, columns and length.
pub type Step = (isize, isize, f64);

const SQRT_5: f64 = 2.236_067_977_499_79;

#[rustfmt::skip]
const STEPS: [Step; 16] = [
    (0, 1, 1.0), (1, 0, 1.0), (0, -1, 1.0), (-1, 0, 1.0),
    (1, 1, SQRT_2), (1, -1, SQRT_2), (-1, 1, SQRT_2), (-1, -1, SQRT_2),
    (1, 2, SQRT_5), (1, -2, SQRT_5), (-1, 2, SQRT_5), (-1, -2, SQRT_5),
    (2, 1, SQRT_5), (2, -1, SQRT_5), (-2, 1, SQRT_5), (-2, -1, SQRT_5),
];

/// Calls `each` with every neighbour of the cell at index `at`, among 4, 8 or 16.
#[inline(always)]
pub fn neighbours<const MOVES: usize>(shape: Shape, at: u32, mut each: impl FnMut(usize, Step)) {
    let (row, col) = ((at / shape.cols as u32) as usize, (at % shape.cols as u32) as usize);
    for &step in &STEPS[..MOVES] {
        let (row, col) = (row.wrapping_add_signed(step.0), col.wrapping_add_signed(step.1));
        if row < shape.rows && col < shape.cols {
            each(row * shape.cols + col, step);
        }
    }
}

/// Whether a step climbs at most 1.
#[inline(always)]
pub fn can_climb(heights: &[f32], from: usize, to: usize) -> bool {
    rise(heights, from, to) <= 1.0 + 1e-9
}

/// A step's length times the mean of its two cells.
#[inline(always)]
pub fn mean_step(costs: &[f32], from: usize, to: usize, (.., length): Step) -> f64 {
    length * (f64::from(costs[from]) + f64::from(costs[to])) / 2.0
}

#[inline(always)]
fn rise(heights: &[f32], from: usize, to: usize) -> f64 {
    f64::from(heights[to]) - f64::from(heights[from])
}

fn plant<D: Copy + Default>(work: &Workload, field: &mut [D], unreached: D) -> Vec<u32> {
    field.fill(unreached);
    let sources: Vec<u32> =
        work.sources.iter().map(|&cell| work.shape.index(cell) as u32).collect();
    sources.iter().for_each(|&at| field[at as usize] = D::default());
    sources
}

fn breadth_first(work: &Workload, field: &mut [u32], allows: impl Fn(usize, usize) -> bool) {
    let (mut level, mut next) = (plant(work, field, u32::MAX), Vec::new());
    for distance in 1.. {
        for at in level.drain(..) {
            neighbours::<4>(work.shape, at, |to, _| {
                if field[to] == u32::MAX && allows(at as usize, to) {
                    field[to] = distance;
                    next.push(to as u32);
                }
            });
        }
        if next.is_empty() {
            return;
        }
        std::mem::swap(&mut level, &mut next);
    }
}

fn whole_dijkstra(work: &Workload, field: &mut [u32], costs: &[u8]) {
    let sources = plant(work, field, u32::MAX);
    let mut heap: BinaryHeap<_> = sources.into_iter().map(|at| Reverse((0, at))).collect();
    while let Some(Reverse((distance, at))) = heap.pop() {
        if distance == field[at as usize] {
            neighbours::<4>(work.shape, at, |to, _| {
                let further = distance + u32::from(costs[to]);
                if further < field[to] {
                    field[to] = further;
                    heap.push(Reverse((further, to as u32)));
                }
            });
        }
    }
}

/// Dijkstra's algorithm on a binary heap. Distances are never negative, so their bits sort as they do.
pub fn dijkstra<const MOVES: usize>(
    work: &Workload,
    field: &mut [f64],
    cost: impl Fn(usize, usize, Step) -> f64,
) {
    let sources = plant(work, field, f64::INFINITY);
    let mut heap: BinaryHeap<_> = sources.into_iter().map(|at| Reverse((0, at))).collect();
    while let Some(Reverse((bits, at))) = heap.pop() {
        let distance = f64::from_bits(bits);
        if distance == field[at as usize] {
            neighbours::<MOVES>(work.shape, at, |to, step| {
                let further = distance + cost(at as usize, to, step);
                if further < field[to] {
                    field[to] = further;
                    heap.push(Reverse((further.to_bits(), to as u32)));
                }
            });
        }
    }
}
