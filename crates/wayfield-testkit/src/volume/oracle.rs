//! Dijkstra's algorithm on a volume's graph, which is built straight from `docs/volumes.md`.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::ops::{Add, Mul, Sub};

use wayfield::{Charge, Corners, Order, Voxel};

use super::VolumeWorld;

/// The arithmetic of a field.
pub trait Float:
    Copy + PartialOrd + Into<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// The nearest number of this type.
    fn of(value: f64) -> Self;
}

impl Float for f32 {
    fn of(value: f64) -> Self {
        value as Self
    }
}

impl Float for f64 {
    fn of(value: f64) -> Self {
        value
    }
}

#[derive(PartialEq)]
struct Key(f64);

impl Eq for Key {}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The right answers for one [`VolumeWorld`].
pub struct VolumeOracle<'w> {
    world: &'w VolumeWorld,
    /// Whether each cell is open.
    pub open: Vec<bool>,
    /// For each cell, the steps out of it: where they end, and their lengths.
    steps: Vec<Vec<(usize, f64)>>,
}

/// Every offset of up to `reach` cells along each axis.
fn offsets([a, b, c]: [isize; 3]) -> impl Iterator<Item = [isize; 3]> {
    (-a..=a).flat_map(move |i| (-b..=b).flat_map(move |j| (-c..=c).map(move |k| [i, j, k])))
}

impl<'w> VolumeOracle<'w> {
    /// Builds the graph.
    pub fn new(world: &'w VolumeWorld) -> Self {
        let (rules, cells) = (&world.rules, world.cells(Order::C));
        let shifted = |cell: Voxel, offset: [isize; 3]| {
            let along = |axis: usize| {
                let (at, side) = (cell[axis] as isize + offset[axis], world.shape[axis] as isize);
                (rules.wrap[axis] || (0..side).contains(&at)).then(|| at.rem_euclid(side) as usize)
            };
            Some(world.index([along(0)?, along(1)?, along(2)?]))
        };
        let length = |offset: [isize; 3]| {
            let [i, j, k] = [0, 1, 2].map(|axis| offset[axis] as f64 * rules.spacing[axis]);
            (i * i + j * j + k * k).sqrt()
        };
        let is_wall = |at: usize| {
            world.passable.as_ref().is_some_and(|it| it[at] != 1.0)
                || [&world.cost, &world.image].into_iter().flatten().any(|it| !it[at].is_finite())
        };
        let mut open: Vec<bool> = (0..cells.len()).map(|at| !is_wall(at)).collect();
        let near: Vec<_> = offsets(rules.spacing.map(|size| (rules.clearance / size) as isize))
            .filter(|&offset| length(offset) < rules.clearance * (1.0 - 1e-9))
            .collect();
        for &wall in cells.iter().filter(|&&cell| is_wall(world.index(cell))) {
            near.iter().filter_map(|&offset| shifted(wall, offset)).for_each(|at| open[at] = false);
        }

        let most_axes = [6, 18, 26].iter().position(|&it| it == rules.moves as u8).unwrap() + 1;
        let axes = |offset: &[isize; 3]| offset.iter().filter(|&&it| it != 0).count();
        let moves: Vec<_> =
            offsets([1; 3]).filter(|it| (1..=most_axes).contains(&axes(it))).collect();
        let step = |cell: Voxel, offset: [isize; 3]| {
            let is_open = |part: usize| {
                shifted(cell, [0, 1, 2].map(|axis| offset[axis] * (part >> axis & 1) as isize))
                    .is_some_and(|at| open[at])
            };
            let is_allowed = is_open(0)
                && is_open(7)
                && (rules.corners == Corners::Squeeze || (1..7).all(is_open));
            let length = rules.diagonal.map_or(length(offset), |_| rules.spacing[0]);
            shifted(cell, offset).filter(|_| is_allowed).map(|end| (end, length))
        };
        let steps = cells
            .iter()
            .map(|&cell| moves.iter().filter_map(|&offset| step(cell, offset)).collect());
        Self { world, steps: steps.collect(), open }
    }

    fn cost<F: Float>(&self, from: usize, to: usize, length: f64) -> F {
        let VolumeWorld { cost, image, rules, .. } = self.world;
        let cost = |at: usize| F::of(cost.as_ref().map_or(1.0, |cost| cost[at]));
        let charged = match rules.charge {
            Charge::Mean => (cost(from) + cost(to)) * F::of(length / 2.0),
            _ => cost(to) * F::of(length),
        };
        let (Some(image), Some(contrast)) = (image, rules.contrast) else { return charged };
        let [low, high] = [f64::min, f64::max].map(|pick| F::of(pick(image[from], image[to])));
        charged + (high - low) * F::of(contrast)
    }

    /// The cost of the cheapest step from one cell to another, if there is one.
    pub fn step(&self, from: Voxel, to: Voxel) -> Option<f64> {
        let (from, to) = (self.world.index(from), self.world.index(to));
        let steps = self.steps[from].iter().filter(|step| step.0 == to);
        steps.map(|step| self.cost::<f64>(from, to, step.1)).reduce(f64::min)
    }

    /// The distances from some cells with their starts, or else to them, up to `limit`.
    pub fn field<F: Float>(&self, sources: &[(Voxel, f64)], is_to: bool, limit: f64) -> Vec<F> {
        let limit = F::of(limit + limit.abs() * 1e-9);
        let mut field = vec![F::of(f64::INFINITY); self.open.len()];
        let mut heap = BinaryHeap::new();
        let mut lower = |heap: &mut BinaryHeap<_>, at: usize, distance: F| {
            if self.open[at] && distance < field[at] && distance <= limit {
                field[at] = distance;
                heap.push(Reverse((Key(distance.into()), at)));
            }
        };
        sources
            .iter()
            .for_each(|&(cell, start)| lower(&mut heap, self.world.index(cell), F::of(start)));
        let mut is_done = vec![false; self.open.len()];
        while let Some(Reverse((Key(distance), at))) = heap.pop() {
            if !std::mem::replace(&mut is_done[at], true) {
                for &(end, length) in &self.steps[at] {
                    let cost =
                        if is_to { self.cost(end, at, length) } else { self.cost(at, end, length) };
                    lower(&mut heap, end, F::of(distance) + cost);
                }
            }
        }
        field
    }
}
