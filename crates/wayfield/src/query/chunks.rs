//! Directions in one chunk of a field that is too large to hold whole. This serves the Python
//! package, and is no stable interface.
//!
//! The cells around the chunk are given as sources, at their final distances. That settles every
//! direction but those across flats, which take the fewest steps to a way down. A flat may go on
//! outside the chunk, so each source also has a *depth*: the steps that it has still to go there.

pub use super::any_angle_chunks::{
    LINE_REACH, line_starts, route_along_headings, search_limit, solve_chunk,
};
use std::sync::Arc;

use super::field::Field;
pub use super::field_arrays::{SharedArray, shared_direction, shared_nearest};
use crate::base::{Buffer, Cell, Error, Result, Shape, collect, filled};
use crate::graph::{Layer, Orientation, Stepper};
use crate::grid::Grid;
use crate::kernel::Distance;
use crate::solve::{FieldSearch, StepRun};
use crate::trace::{Route, cross_flats, downhill_directions};

/// The most rows or columns that a step leads out of a chunk.
pub fn step_reach(grid: &Grid) -> usize {
    grid.0.graph.steps.reach()
}

/// How many rows and columns away a wall can matter to a cell, in a raster of `shape`.
pub fn wall_reach(grid: &Grid, shape: Shape) -> (usize, usize) {
    let reach = grid.rules().reach(None);
    let (rows, cols) = grid.rules().cells_within(reach.length);
    let cells = |near: usize, block: usize, len| near.min(len) + block.min(len);
    (cells(rows, reach.block.0, shape.rows), cells(cols, reach.block.1, shape.cols))
}

/// The names of the rules in use that look at such walls. A chunk leaves them out, and takes its
/// open cells and its [costs](derived_costs) from a wider grid, which holds the walls around it.
pub fn wall_rules(grid: &Grid) -> Vec<&'static str> {
    grid.rules().wall_rules().map(|rule| rule.0).collect()
}

/// The costs under those rules, if they change any.
pub fn derived_costs<'g>(grid: &'g Grid) -> Option<&'g Layer<'g>> {
    grid.0.graph.derived_costs()
}

/// How deep the cells of a chunk lie in their flats.
#[derive(Debug)]
pub struct Depths {
    /// For each cell: 0 off the flats, and infinity if it depends on sources of unknown depth.
    pub cells: Buffer<f64>,
    /// For each source, the depth below which it would change some direction.
    pub matters_below: Vec<f64>,
}

/// Sets the directions of `field`, and so its `nearest` and routes, for sources that lie at
/// `depths` in their flats. There is one depth for each source, and infinity where it is unknown.
pub fn join_flats<D: Distance, B: AsRef<[D]>>(
    field: &mut Field<D, B>,
    depths: &[f64],
) -> Result<Depths> {
    let solved = field.solved();
    let FieldSearch { graph, orientation, seeds, .. } = solved.search;
    if seeds.iter().any(|seed| seed.source >= depths.len()) {
        return Err(Error::bad_rule("depths", "needs a value for each source"));
    }
    let (stepper, shape) = (Stepper::new(graph), graph.shape);
    let (mut directions, mut cells) =
        (downhill_directions(&solved)?, Buffer::zeroed(shape.cells())?);
    let deep = solved.roots().map(|seed| (depths[seed.source], seed.cell)).filter(|it| it.0 > 0.0);
    cross_flats(&solved, &mut directions, collect(deep)?, |cell, depth| {
        cells[shape.index(cell)] = depth
    })?;

    let codes = &directions.codes;
    let mut matters_below = filled(0.0, depths.len())?;
    for seed in solved.roots() {
        let (here, most) = (seed.start, &mut matters_below[seed.source]);
        let is_level = |_: &f64, next| codes[shape.index(next)] < 16 && solved.at(next) == here;
        stepper.expand(seed.cell, orientation, most, is_level, |most, _, next, cost| {
            if here + cost == here {
                *most = most.max(cells[shape.index(next)]);
            }
        });
    }
    field.derived.direction = Arc::new(directions).into();
    field.derived.nearest.take();
    field.derived.shortest.take();
    Ok(Depths { cells, matters_below })
}

/// The route between `cell` and its source that takes each cell's direction. Unlike
/// [`Field::route`], it does not depend on where the chunk ends.
pub fn route_along_directions<D: Distance, B: AsRef<[D]>>(
    field: &Field<D, B>,
    cell: Cell,
) -> Result<Option<Route>> {
    let stepper = field.grid().stepper();
    if field.distance(stepper.graph.check(cell)?).is_none() {
        return Ok(None);
    }
    let mut runs = field.directions()?.follow(stepper.graph, cell)?;
    if field.inputs.orientation == Orientation::Forward {
        StepRun::reverse_all(&mut runs);
    }
    Route::of_runs(&stepper, &runs).map(Some)
}
