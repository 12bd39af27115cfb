//! Reading one route from a field, by stepping down from a cell to a source.

use super::heading::Surroundings;
use super::solved::AT_SOURCE;
use crate::base::{Cell, Error, Result, push};
use crate::graph::{Graph, Orientation, Step, Stepper};

/// A step to a nearer neighbour that gives `cell` exactly its distance. There is none at a source,
/// nor on a flat. The lowest code wins, but with `straight_first` any straight step beats a
/// diagonal one. With any-angle moves, it is the step that is closest to the heading.
pub(crate) fn step_down(
    stepper: &Stepper,
    (orientation, straight_first): (Orientation, bool),
    cell: Cell,
    distance: impl Fn(Cell) -> f64,
) -> Option<Step> {
    if stepper.graph.properties.any_angle.is_some() {
        return Surroundings::new(stepper, orientation, cell, distance).closest_step();
    }
    let (here, mut found) = (distance(cell), None);
    let may_be_better = |found: &Option<Step>, next| {
        found.is_none_or(|step| straight_first && step.is_diagonal()) && distance(next) < here
    };
    let back = orientation.reversed();
    stepper.expand(cell, back, &mut found, may_be_better, |found, step, next, cost| {
        if distance(next) + cost == here && (found.is_none() || !step.is_diagonal()) {
            *found = Some(step);
        }
    });
    found
}

/// Lists the `steps` that the direction `code` of each cell leads along from `cell`, and returns
/// the source where they end. It is `None` if a cell on the way has no code.
pub(crate) fn follow_directions(
    graph: &Graph,
    mut cell: Cell,
    steps: &mut Vec<u8>,
    code: impl Fn(Cell) -> Option<u8>,
) -> Result<Option<Cell>> {
    steps.clear();
    loop {
        let step = match code(cell) {
            None => return Ok(None),
            Some(AT_SOURCE) => return Ok(Some(cell)),
            Some(code) if code < 16 && steps.len() < graph.shape.cells() => Step::of(code),
            Some(_) => return Err(Error::LayersChanged { cell }),
        };
        push(steps, step.code)?;
        cell = graph.neighbour(cell, step).ok_or(Error::LayersChanged { cell })?;
    }
}
