//! The best of the routes that are equally cheap.

use std::collections::BinaryHeap;

use wayfield::Cell;

use super::{Nearest, Oracle};

impl Oracle<'_> {
    /// For each cell, the least length of a cheapest route to any of `goals`. `costs` is the field
    /// to those goals.
    pub fn least_lengths_to(&self, goals: &[Cell], costs: &[f64]) -> Vec<f64> {
        let shape = self.world.shape;
        let mut cheapest_into = vec![Vec::new(); shape.cells()];
        for (from, cell) in self.world.cells().enumerate().filter(|it| costs[it.0].is_finite()) {
            for step in self.movement.steps(cell) {
                if costs[shape.index(step.to)] + step.cost <= costs[from] * (1.0 + 1e-13) {
                    cheapest_into[shape.index(step.to)].push((from, step.length));
                }
            }
        }
        let mut lengths = vec![f64::INFINITY; shape.cells()];
        let mut heap: BinaryHeap<_> =
            goals.iter().map(|&it| Nearest(0.0, shape.index(it))).collect();
        while let Some(Nearest(length, at)) = heap.pop() {
            if length < lengths[at] {
                lengths[at] = length;
                heap.extend(
                    cheapest_into[at].iter().map(|&(from, more)| Nearest(length + more, from)),
                );
            }
        }
        lengths
    }
}
