//! How far the rules reach beyond a chunk.

use crate::base::Shape;
use crate::graph::Layer;
use crate::grid::Grid;

/// The most rows or columns that a step leads out of a chunk.
pub fn step_reach(grid: &Grid) -> usize {
    grid.0.graph.steps.reach()
}

/// How many rows and columns away a wall can matter to a cell, in a raster of `shape`.
pub fn wall_reach(grid: &Grid, shape: Shape) -> (usize, usize) {
    grid.0.graph.wall_reach(shape)
}

/// The names of the rules in use that look at such walls. A chunk leaves them out, and takes its
/// open cells and its [costs](derived_costs) from a wider grid, which holds the walls around it.
pub fn wall_rules(grid: &Grid) -> Vec<&'static str> {
    grid.0.graph.wall_rule_names()
}

/// The costs under those rules, if they change any.
pub fn derived_costs<'g>(grid: &'g Grid) -> Option<&'g Layer<'g>> {
    grid.0.graph.derived_costs()
}
