//! Reading one route from a field, by stepping down from a cell to a source.

use super::route::Route;
use super::solved::AT_SOURCE;
use crate::base::{Cell, Error, Result, push};
use crate::graph::{Orientation, Seed, Step, Stepper, reverse_steps, seed_at};
use crate::solve::{Router, Scratch};

/// The step with the lowest code to a nearer neighbour that gives `cell` exactly its distance.
/// There is none at a source, nor on a flat.
pub(crate) fn step_down(
    stepper: &Stepper,
    orientation: Orientation,
    cell: Cell,
    distance: impl Fn(Cell) -> f64,
) -> Option<Step> {
    let (here, mut found) = (distance(cell), None);
    let is_nearer = |found: &Option<Step>, next| found.is_none() && distance(next) < here;
    stepper.expand(
        cell,
        orientation.reversed(),
        &mut found,
        is_nearer,
        |found, step, next, cost| {
            *found = (distance(next) + cost == here).then_some(step);
        },
    );
    found
}

/// The route that the direction `code` of each cell leads along from `start`, in order of travel.
pub(crate) fn follow_directions(
    stepper: &Stepper,
    orientation: Orientation,
    start: Cell,
    code: impl Fn(Cell) -> Result<u8>,
) -> Result<Route> {
    let (mut cell, mut steps) = (start, Vec::new());
    loop {
        let step = match code(cell)? {
            AT_SOURCE => break,
            code if code < 16 && steps.len() < stepper.graph.shape.cells() => Step::of(code),
            _ => return Err(Error::LayersChanged { cell }),
        };
        push(&mut steps, step.code)?;
        cell = stepper.graph.neighbour(cell, step).ok_or(Error::LayersChanged { cell })?;
    }
    if orientation == Orientation::Backward {
        return Route::along(stepper, start, &steps);
    }
    reverse_steps(&mut steps);
    Route::along(stepper, cell, &steps)
}

/// Lists in the router's scratch space the steps from `cell` down its last field, and returns the
/// one of the field's `seeds` where they end.
///
/// The distance falls in each round, so this ends even if borrowed layers have changed.
pub(crate) fn descend(
    router: &mut Router,
    orientation: Orientation,
    seeds: &[Seed],
    mut cell: Cell,
) -> Result<Seed> {
    router.scratch.steps.clear();
    let mut is_on_flat = false;
    loop {
        match predecessor(router, orientation, seeds, cell) {
            Some(Predecessor::Seed(seed)) => return Ok(seed),
            Some(Predecessor::Step(step)) => {
                push(&mut router.scratch.steps, step.code)?;
                let next = router.stepper.graph.neighbour(cell, step);
                (cell, is_on_flat) = (next.ok_or(Error::LayersChanged { cell })?, false);
            }
            None if is_on_flat => return Err(Error::LayersChanged { cell }),
            None => (cell, is_on_flat) = (leave_flat(router, orientation, seeds, cell)?, true),
        }
    }
}

/// Where a cell's distance comes from.
enum Predecessor {
    Seed(Seed),
    Step(Step),
}

fn predecessor(
    router: &Router,
    orientation: Orientation,
    seeds: &[Seed],
    cell: Cell,
) -> Option<Predecessor> {
    let (field, shape) = (&*router.scratch.field.as_ref()?.distances, router.stepper.graph.shape);
    let distance = |cell| field[shape.index(cell)];
    match seed_at(seeds, cell).filter(|seed| seed.start == distance(cell)) {
        Some(seed) => Some(Predecessor::Seed(seed)),
        None => step_down(router.stepper, orientation, cell, distance).map(Predecessor::Step),
    }
}

/// Lists the fewest free steps from `first` to a cell that has a predecessor, and returns that
/// cell. It is a breadth-first search, since distances show no way across a flat.
fn leave_flat(
    router: &mut Router,
    orientation: Orientation,
    seeds: &[Seed],
    first: Cell,
) -> Result<Cell> {
    let (stepper, level) = (router.stepper, router.distance(first));
    router.scratch.nodes.reset(stepper.graph.shape)?;
    router.scratch.nodes.at(first)?.cost = 0;
    router.scratch.cells.clear();
    push(&mut router.scratch.cells, first)?;
    for taken in 0.. {
        let Some(&cell) = router.scratch.cells.get(taken) else { break };
        router.count_work(0)?;
        if predecessor(router, orientation, seeds, cell).is_some() {
            let Scratch { steps, nodes, .. } = &mut *router.scratch;
            let (before, mut back) = (steps.len(), cell);
            while back != first {
                let step = Step::of(nodes.at(back)?.code);
                push(steps, step.code)?;
                back = stepper.graph.neighbour(back, step.reversed()).unwrap_or(first);
            }
            steps[before..].reverse();
            return Ok(cell);
        }
        let mut free = [None; 16];
        let is_level = |_: &_, next| router.distance(next) == level;
        stepper.expand(
            cell,
            orientation.reversed(),
            &mut free,
            is_level,
            |free, step, next, cost| {
                free[usize::from(step.code)] = (level + cost == level).then_some((step, next));
            },
        );
        for (step, next) in free.into_iter().flatten() {
            let node = router.scratch.nodes.at(next)?;
            if node.cost != 0 {
                (node.cost, node.code) = (0, step.code);
                push(&mut router.scratch.cells, next)?;
            }
        }
    }
    Err(Error::LayersChanged { cell: first })
}
