//! The layers that are worked out from the given ones when a grid is built: which cells stay open
//! under `unknown`, `clearance` and `footprint`, and what cells cost under `inflate`.
//!
//! Each function here works out any [`Area`] of its layer from the given layers alone, and reads
//! only the cells within the rule's reach of that area.

mod area;
mod blockage;
mod clearance;
mod distance_transform;
mod footprint;
mod patch;
mod wall_distance;

use area::Area;
pub(crate) use distance_transform::{Parabola, lower_to_envelope};

use super::grid_graph::Graph;
use super::layer::{Layer, PerCell, with_type};
use super::rules::DerivedLayer;
use crate::base::{Buffer, Result};

#[cfg(feature = "chunks")]
impl Graph<'_> {
    /// The costs that stand in for the given ones, if some rule changes those.
    pub fn derived_costs(&self) -> Option<&Layer<'_>> {
        self.derived.cost.as_ref()
    }

    /// How many rows and columns away a wall can matter to a cell, in a raster of `shape`.
    pub fn wall_reach(&self, shape: crate::base::Shape) -> (usize, usize) {
        let reach = self.rules.reach(None);
        let (rows, cols) = self.rules.cells_within(reach.length);
        let cells = |near: usize, block: usize, len| near.min(len) + block.min(len);
        (cells(rows, reach.block.0, shape.rows), cells(cols, reach.block.1, shape.cols))
    }

    /// The names of the rules in use that look at such walls.
    pub fn wall_rule_names(&self) -> Vec<&'static str> {
        self.rules.wall_rules().map(|rule| rule.0).collect()
    }
}

impl Graph<'_> {
    /// Whether some rule blocks cells that the layers leave open.
    fn needs_open_layer(&self) -> bool {
        let has_clearance = self.rules.clearance > 0.0 && self.properties.has_blocked;
        has_clearance || self.rules.footprint.is_some() || self.layers.unknown.is_some()
    }

    /// Works out the derived layers.
    pub(super) fn derive_layers(&mut self) -> Result<()> {
        let (area, shape) = (&Area::whole(self.shape), self.shape);
        let flags = |flags: Buffer<u8>| Some(Layer::owning(shape, flags));
        if self.properties.has_current_gaps {
            self.derived.passable = flags(passable_cells(self, area)?);
        }
        if self.needs_open_layer() {
            self.derived.open = flags(open_cells(self, area)?);
        }
        if self.rules.wall_rules().any(|rule| rule.1 == DerivedLayer::Cost) {
            self.derived.cost = Some(Layer::owning(shape, costs(self, area)?));
        }
        Ok(())
    }
}

/// 1 for each cell of `area` that is passable and has a current, and 0 for the others.
fn passable_cells(graph: &Graph, area: &Area) -> Result<Buffer<u8>> {
    let passable = graph.layers.passable.as_ref().map(Layer::reader);
    let parts = graph.layers.current.iter().flatten().map(PerCell::reader).collect::<Vec<_>>();
    let mut open = Buffer::<u8>::zeroed(area.shape().cells())?;
    area.for_runs(graph.shape, &mut open, |first, open| {
        for (open, at) in open.iter_mut().zip(first..) {
            let has_current = parts.iter().all(|part| !part.value(at).is_nan());
            *open = u8::from(has_current && passable.is_none_or(|layer| layer.is_true(at)));
        }
    });
    Ok(open)
}

/// 1 for each cell of `area` that is open under all the rules, and 0 for the others.
fn open_cells(graph: &Graph, area: &Area) -> Result<Buffer<u8>> {
    let clear_and_known = |area: &Area| {
        let mut open = clearance::cleared(graph, area)?;
        if let Some(unknown) = &graph.layers.unknown {
            with_type!(unknown.reader().view, typed => {
                area.for_runs(graph.shape, &mut open, |first, open| {
                    for (open, &sample) in open.iter_mut().zip(&typed.values[first..]) {
                        *open &= u8::from(!typed.is_true(sample));
                    }
                });
            });
        }
        Ok(open)
    };
    match graph.rules.footprint {
        Some(size) => footprint::fitting(graph, area, size, clear_and_known),
        None => clear_and_known(area),
    }
}

/// The cost of each cell of `area`, raised near walls.
fn costs(graph: &Graph, area: &Area) -> Result<Buffer<f64>> {
    let (radius, weight) = graph.rules.inflate.unwrap_or((1.0, 0.0));
    let mut costs = wall_distance::within(graph, area, radius)?;
    costs.iter_mut().for_each(|it| *it = 1.0 + weight * (1.0 - *it / radius).max(0.0));
    if let Some(layer) = graph.layers.cost.as_ref().map(Layer::reader) {
        with_type!(layer.view, typed => area.for_runs(graph.shape, &mut costs, |first, costs| {
            for (cost, &sample) in costs.iter_mut().zip(&typed.values[first..]) {
                *cost *= layer.scale.apply(typed.raw(sample));
            }
        }));
    }
    Ok(costs)
}
