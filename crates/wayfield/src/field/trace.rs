//! Reading one route from a finished field.

use super::AT_SOURCE;
use crate::buffer::push;
use crate::grid::Stepper;
use crate::rules::{Heading, Step};
use crate::{Cell, Error, Result, Route};

/// The lowest step to a nearer neighbour that gives `cell` exactly its distance. There is none at
/// a source, nor where only steps that add nothing lead on.
pub(crate) fn descent(
    grid: &Stepper,
    heading: Heading,
    cell: Cell,
    distance: impl Fn(Cell) -> f64,
) -> Option<Step> {
    let (here, mut found) = (distance(cell), None);
    let is_nearer = |found: &Option<Step>, next| found.is_none() && distance(next) < here;
    grid.expand(cell, heading.reversed(), &mut found, is_nearer, |found, step, next, cost| {
        *found = (distance(next) + cost == here).then_some(step);
    });
    found
}

/// The route that direction codes lead along from `start`, in the order of travel.
pub(crate) fn follow(
    grid: &Stepper,
    heading: Heading,
    start: Cell,
    code: impl Fn(Cell) -> Result<u8>,
) -> Result<Route> {
    let (mut cell, mut steps) = (start, Vec::new());
    loop {
        let step = match code(cell)? {
            AT_SOURCE => break,
            code if code < 16 && steps.len() < grid.map.shape.cells() => Step::of(code),
            _ => return Err(Error::LayersChanged { cell }),
        };
        push(&mut steps, step)?;
        cell = grid.map.neighbour(cell, step).ok_or(Error::LayersChanged { cell })?;
    }
    match heading {
        Heading::To => Route::along(grid, start, steps.into_iter()),
        Heading::From => Route::along(grid, cell, steps.into_iter().rev().map(Step::reversed)),
    }
}
