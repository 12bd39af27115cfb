//! Directions in one chunk of a field.
//!
//! The cells around the chunk are given as sources, at their final distances. That settles every
//! direction but those across flats, which take the fewest steps to a way down. A flat may go on
//! outside the chunk, so each source also has a *depth*: the steps that it has still to go there.

use std::sync::Arc;

use crate::base::{Buffer, Cell, Error, Result, collect, filled};
use crate::graph::Orientation;
use crate::kernel::Distance;
use crate::query::field::Field;
use crate::solve::{FieldSearch, StepRun};
use crate::trace::{Route, cross_flats, downhill_directions};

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
    let (stepper, shape) = (solved.search.stepper(), graph.shape);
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
            if stepper.precision.sum(here, cost) == here {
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
    let stepper = field.inputs.searched().stepper();
    if field.distance(stepper.graph.check(cell)?).is_none() {
        return Ok(None);
    }
    let mut runs = field.directions()?.follow(stepper.graph, cell)?;
    if field.inputs.orientation == Orientation::Forward {
        StepRun::reverse_all(&mut runs);
    }
    Route::of_runs(&stepper, &runs).map(Some)
}
