//! Repairing a field's directions and nearest sources, around the cells that have changed.

use super::descent::step_down;
use super::directions::Directions;
use super::solved::{AT_SOURCE, SolvedField, UNREACHED};
use crate::base::{Cell, Result, collect, push, sort_by, sort_by_key};
use crate::graph::{BY_LINK, Graph, Seed, Step};
use crate::solve::FieldSearch;

/// Working out every cell anew is faster than repairing more than one in so many.
const CELLS_PER_REPAIR: usize = 256;
/// But this many are always repaired.
const FEW: usize = 256;

/// Repairs `directions`, and the `labels` of the nearest sources, given the cells whose values,
/// starts, links or distances `changed`. It tells whether it could. If not, they are to be dropped.
pub(crate) fn repair_directions(
    field: &SolvedField,
    changed: &[Cell],
    directions: &mut Directions,
    labels: Option<&mut [i32]>,
) -> Result<bool> {
    let FieldSearch { graph, orientation, .. } = field.search;
    let most = FEW + graph.shape.cells() / CELLS_PER_REPAIR;
    if changed.len() > most {
        return Ok(false);
    }
    let mut cells = around(field, changed)?;
    // The way across a flat depends on all of the flat.
    let (least_step, stepper) = (field.search.least_step_cost(), field.search.stepper());
    let least_step =
        graph.links.all(orientation).iter().fold(least_step, |least, it| least.min(it.cost));
    let may_be_flat = |distance: f64| {
        distance.is_finite() && stepper.precision.sum(distance, least_step) == distance
    };
    if least_step == 0.0 || cells.iter().any(|&cell| may_be_flat(field.at(cell))) {
        return Ok(false);
    }

    let mut roots = collect(field.roots().copied())?;
    sort_by_key(&mut roots, |seed| (seed.cell, seed.source));
    let root_at = |cell| {
        roots.get(roots.partition_point(|seed| seed.cell < cell)).filter(|it| it.cell == cell)
    };
    directions.links.retain(|link| cells.binary_search(&link.0).is_err());
    for &cell in &cells {
        let is_root = root_at(cell).is_some();
        if is_root || field.at(cell).is_infinite() {
            directions.codes[graph.shape.index(cell)] = if is_root { AT_SOURCE } else { UNREACHED };
        } else if let Some(onward) =
            step_down(&stepper, (orientation, false), cell, |cell| field.at(cell))
        {
            directions.set(graph, cell, onward)?;
        } else {
            return Ok(false);
        }
    }
    sort_by(&mut directions.links, Ord::cmp);
    let Some(labels) = labels else { return Ok(true) };
    // From the nearest on, so that most cells are labelled once.
    sort_by(&mut cells, |&a, &b| field.at(b).total_cmp(&field.at(a)));
    relabel(field, directions, labels, cells, root_at, 16 * most)
}

/// The cells whose way onward may lead to or past a `changed` one, and those too. They are sorted.
fn around(field: &SolvedField, changed: &[Cell]) -> Result<Vec<Cell>> {
    let (graph, mut cells) = (field.search.graph, Vec::new());
    let reach = graph.steps.reach() as isize;
    for &cell in changed {
        let square =
            (-reach..=reach).flat_map(|rows| (-reach..=reach).map(move |cols| (rows, cols)));
        let near = square.filter_map(|(rows, cols)| graph.offset(cell, rows, cols));
        let linked = graph.links.at(cell, field.search.orientation).iter().map(|link| link.to);
        near.chain(linked).try_for_each(|cell| push(&mut cells, cell))?;
    }
    cells.sort_unstable();
    cells.dedup();
    Ok(cells)
}

/// Labels the `pending` cells from the last on, and passes each new label to the cells behind. It
/// gives up after the `most` changes.
fn relabel<'s>(
    field: &SolvedField,
    directions: &Directions,
    labels: &mut [i32],
    mut pending: Vec<Cell>,
    root_at: impl Fn(Cell) -> Option<&'s Seed>,
    mut most: usize,
) -> Result<bool> {
    let graph: &Graph = field.search.graph;
    while let Some(cell) = pending.pop() {
        let label = match directions.onward(graph, cell) {
            Some((_, next)) => Some(labels[graph.shape.index(next)]),
            None => root_at(cell).map_or(Some(-1), |seed| i32::try_from(seed.source).ok()),
        };
        let (Some(label), 1..) = (label, most) else { return Ok(false) };
        if std::mem::replace(&mut labels[graph.shape.index(cell)], label) == label {
            continue;
        }
        most -= 1;
        let steps = (0..8 * graph.steps.reach() as u8).map(Step::of);
        let stepped =
            steps.filter_map(|step| Some((graph.neighbour(cell, step)?, step.reversed().code)));
        let linked =
            graph.links.at(cell, field.search.orientation).iter().map(|it| (it.to, BY_LINK));
        for (behind, code) in stepped.chain(linked) {
            if directions.codes[graph.shape.index(behind)] == code {
                push(&mut pending, behind)?;
            }
        }
    }
    Ok(true)
}
