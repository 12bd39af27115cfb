//! A route through a volume.

use crate::base::{Result, with_capacity};
use crate::graph::Orientation;
use crate::kernel::Precision;
use crate::volume::graph::{Graph, Stepper, Voxel};
use crate::volume::search::Path;

/// One shortest path through a [`Volume`](crate::Volume).
#[derive(Clone, Debug, PartialEq)]
pub struct VolumeRoute {
    cells: Vec<Voxel>,
    costs: Vec<f64>,
    length: f64,
}

impl VolumeRoute {
    /// The route along a `path`, which is in the order of travel.
    pub(super) fn new(graph: &Graph, path: Path) -> Result<Self> {
        let (lattice, Path { first: mut position, steps }) = (&graph.lattice, path);
        let stepper = Stepper::new(graph, Orientation::Forward, Precision::Double);
        let (cells, costs) = (with_capacity(steps.len() + 1)?, with_capacity(steps.len() + 1)?);
        let mut route = Self { cells, costs, length: 0.0 };
        route.cells.push(lattice.voxel(position));
        route.costs.push(0.0);
        for step in steps {
            let around = lattice.around(position);
            let (end, index) = around.end(step);
            route.costs.push(stepper.after(route.cost(), step, around.index, index));
            route.cells.push(lattice.voxel(end));
            route.length += graph.lengths[step.slot()];
            position = end;
        }
        Ok(route)
    }

    /// A copy of the route that had these parts. It needs a cost for each cell, and at least one.
    pub fn from_parts(cells: Vec<Voxel>, costs: Vec<f64>, length: f64) -> Option<Self> {
        (!cells.is_empty() && cells.len() == costs.len()).then_some(Self { cells, costs, length })
    }

    /// Its cells in the order of travel, with both ends.
    pub fn cells(&self) -> &[Voxel] {
        &self.cells
    }

    /// The cost so far at each cell, from 0.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The sum of its steps' costs, in 64-bit floats.
    pub fn cost(&self) -> f64 {
        self.costs[self.costs.len() - 1]
    }

    /// The sum of its steps' lengths.
    pub fn length(&self) -> f64 {
        self.length
    }
}
