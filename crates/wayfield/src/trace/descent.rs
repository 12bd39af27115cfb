//! Reading one route from a field, by stepping down from a cell to a source.

use super::heading::Surroundings;
use crate::base::{Cell, Error, Result, push};
use crate::graph::{Graph, Link, Orientation, Step, Stepper};
use crate::solve::StepRun;

/// A step or a [link](Step::LINK), and the cell that it leads to.
pub(crate) type Move = (Step, Cell);

/// A move to a nearer cell that gives `cell` exactly its distance. There is none at a source, nor on
/// a flat. The lowest code wins, but with `straight_first` any straight step beats a diagonal one.
/// With any-angle moves, it is such a link, or else the step that is closest to the heading.
pub(crate) fn step_down(
    stepper: &Stepper,
    (orientation, straight_first): (Orientation, bool),
    cell: Cell,
    distance: impl Fn(Cell) -> f64,
) -> Option<Move> {
    let graph = stepper.graph;
    let by_link = || Some((Step::LINK, link_down(stepper, orientation, cell, &distance)?));
    if graph.properties.any_angle.is_some() {
        return by_link().or_else(|| {
            let step = Surroundings::new(stepper, orientation, cell, &distance).closest_step()?;
            Some((step, graph.neighbour(cell, step)?))
        });
    }
    let (here, mut found) = (distance(cell), None);
    let may_be_better = |found: &Option<Move>, next| {
        found.is_none_or(|(step, _)| straight_first && step.is_diagonal()) && distance(next) < here
    };
    let back = orientation.reversed();
    stepper.expand(cell, back, &mut found, may_be_better, |found, step, next, cost| {
        if stepper.precision.sum(distance(next), cost) == here
            && (found.is_none() || !step.is_diagonal())
        {
            *found = Some((step, next));
        }
    });
    found.or_else(by_link)
}

/// The first nearer cell that gives `cell` exactly its distance by a link.
pub(super) fn link_down(
    stepper: &Stepper,
    orientation: Orientation,
    cell: Cell,
    distance: impl Fn(Cell) -> f64,
) -> Option<Cell> {
    let links = stepper.graph.links.at(cell, orientation.reversed()).iter();
    let mut nearer = links.filter(|link| distance(link.to) < distance(cell));
    let through = |link: &Link| stepper.precision.sum(distance(link.to), link.cost);
    nearer.find(|link| through(link) == distance(cell)).map(|link| link.to)
}

/// The runs from `cell` to a cell that `is_end`, by the move that `onward` gives at each. It is
/// `None` if a cell on the way has no move.
pub(crate) fn follow(
    graph: &Graph,
    cell: Cell,
    is_end: impl Fn(Cell) -> bool,
    mut onward: impl FnMut(Cell) -> Result<Option<Move>>,
) -> Result<Option<Vec<StepRun>>> {
    let (mut runs, mut run) = (Vec::new(), StepRun::at(cell));
    for _ in 0..graph.shape.cells() {
        if is_end(run.last) {
            return push(&mut runs, run).map(|()| Some(runs));
        }
        match onward(run.last)? {
            None => return Ok(None),
            Some((Step::LINK, next)) => {
                push(&mut runs, std::mem::replace(&mut run, StepRun::at(next)))?
            }
            Some((step, next)) => run.take(step, next)?,
        }
    }
    Err(Error::LayersChanged { cell })
}

/// The cell where some runs end. There is at least one.
pub(crate) fn end_of(runs: &[StepRun]) -> Cell {
    runs[runs.len() - 1].last
}
