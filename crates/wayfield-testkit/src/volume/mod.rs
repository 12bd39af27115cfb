//! Volumes for tests: plain values, the oracle that solves them, and random ones.

mod oracle;
mod random;

use fastrand::Rng;
pub use oracle::{Float, VolumeOracle};
pub use random::random_volume;
use wayfield::{Order, Shape, Volume, VolumeBuilder, VolumeRules, Voxel};

use crate::Storage;

/// A volume as plain values, with the last index running fastest.
#[derive(Clone, Debug)]
pub struct VolumeWorld {
    /// How many cells lie along each axis.
    pub shape: [usize; 3],
    /// The layer `passable`, as 0 and 1.
    pub passable: Option<Vec<f64>>,
    /// The layer `cost`.
    pub cost: Option<Vec<f64>>,
    /// The layer `image`.
    pub image: Option<Vec<f64>>,
    /// The rules of movement.
    pub rules: VolumeRules,
}

impl VolumeWorld {
    /// Every cell, as it lies in memory in this `order`.
    pub fn cells(&self, order: Order) -> Vec<Voxel> {
        let [a, b, c] = self.shape;
        let cell = |at: usize| match order {
            Order::C => [at / c / b, at / c % b, at % c],
            Order::Fortran => [at % a, at / a % b, at / a / b],
        };
        (0..a * b * c).map(cell).collect()
    }

    /// Where a cell stands in this world's layers.
    pub fn index(&self, [i, j, k]: Voxel) -> usize {
        (i * self.shape[1] + j) * self.shape[2] + k
    }

    /// Any of its cells.
    pub fn random_cell(&self, rng: &mut Rng) -> Voxel {
        self.shape.map(|side| rng.usize(..side))
    }

    /// The engine's volume, ready to build, with each layer in a random [`Storage`].
    pub fn builder(&self, order: Order, rng: &mut Rng) -> VolumeBuilder<'static> {
        let cells = self.cells(order);
        let mut layer = |values: &[f64], may_scale| {
            let values: Vec<f64> = cells.iter().map(|&cell| values[self.index(cell)]).collect();
            Storage::random(Shape::new(1, values.len()), &values, may_scale, rng).1
        };
        let mut builder = Volume::builder(self.shape).order(order).rules(self.rules.clone());
        if let Some(values) = &self.passable {
            builder = builder.passable(layer(values, false));
        }
        if let Some(values) = &self.cost {
            builder = builder.cost(layer(values, true));
        }
        if let Some(values) = &self.image {
            builder = builder.image(layer(values, true));
        }
        builder
    }
}
