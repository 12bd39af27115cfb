//! Telling a distance that does not fit from a cell that cannot be reached.
//!
//! Searches leave out whatever does not fit, so both look unreached. They differ in that a step
//! leads from a reached cell to the first kind.

use super::search::FieldSearch;
use crate::base::{Cell, Error, Result};
use crate::kernel::{Distance, Precision};

/// Refuses starts and steps that the output type cannot hold.
pub(super) fn check_before<D: Distance>(search: &FieldSearch) -> Result<()> {
    if D::PRECISION == Precision::Single {
        return check_singles(search);
    }
    if !D::WHOLE {
        return Ok(());
    }
    let start = |is_bad: fn(f64) -> bool| search.seeds.iter().find(|seed| is_bad(seed.start));
    let reason = (search.graph.properties.fraction)
        .or(start(|start| start != start.floor()).map(|_| "a start is not a whole number"))
        .or(start(|start| start < 0.0).map(|_| "a start is negative"));
    reason.map_or(Ok(()), |reason| Err(Error::NotWhole { reason }))
}

/// Refuses what 32-bit floats cannot solve.
fn check_singles(search: &FieldSearch) -> Result<()> {
    let (graph, properties) = (search.graph, &search.graph.properties);
    let dearest = [properties.costs.most, properties.max_step_cost, properties.max_link_cost];
    let lengths = || graph.steps.iter().map(|step| graph.least_length(step));
    let cheapest = lengths().chain([properties.costs.least, graph.least_step_cost()]);
    let mut sizes = dearest.into_iter().chain(cheapest).filter(|&it| it > 0.0 && it.is_finite());
    // The margins leave room for the sum of two costs, and for half a length.
    let range = 4.0 * f64::from(f32::MIN_POSITIVE)..f64::from(f32::MAX) / 4.0;
    let reason = if properties.any_angle.is_some() {
        "any-angle moves need more digits"
    } else if !sizes.all(|size| range.contains(&size)) {
        "a cost or a length lies outside their range"
    } else if search.seeds.iter().any(|seed| seed.start.is_infinite()) {
        "a start lies outside their range"
    } else {
        return Ok(());
    };
    Err(Error::NotSingle { reason })
}

/// Fails if the finished field lacks a distance within the limit because it did not fit.
pub(super) fn check_after<D: Distance>(search: &FieldSearch, field: &[D]) -> Result<()> {
    let (graph, shape) = (search.graph, search.graph.shape);
    // Only a float holds a walk. With that little to go on, its overflow looks unreached, as does
    // a step up a cliff that would take longer than any float.
    let step = if graph.properties.max_step_cost.is_finite() {
        graph.properties.max_step_cost
    } else {
        0.0
    };
    let step = step.max(graph.properties.max_link_cost);
    let highest_start = search.seeds.iter().map(|seed| seed.start).fold(0.0, f64::max);
    if search.limit <= D::MOST || highest_start + step * field.len() as f64 <= D::MOST {
        return Ok(());
    }
    let is_unreached = |field: &&[D], cell| field[shape.index(cell)] == D::UNREACHED;
    let mut seeds = search.seeds.iter().filter(|seed| seed.start <= search.limit);
    let mut lost: Option<Cell> =
        seeds.find(|seed| is_unreached(&field, seed.cell)).map(|seed| seed.cell);
    let (stepper, mut field) = (search.stepper(), field);
    let safe = D::from_f64((D::MOST - step).max(0.0));
    for (at, &distance) in field.iter().enumerate() {
        if distance >= safe && distance != D::UNREACHED && lost.is_none() {
            let mut check = |next, cost| {
                lost = lost.or((distance.to_f64() + cost <= search.limit).then_some(next));
            };
            let (cell, orientation) = (shape.cell(at), search.orientation);
            stepper.expand_with_links(
                cell,
                orientation,
                &mut field,
                is_unreached,
                |_, _, next, cost| check(next, cost),
            );
        }
    }
    lost.map_or(Ok(()), |cell| Err(overflow_error::<D>(cell)))
}

/// The error for a distance at `cell` that `D` cannot hold.
pub(crate) fn overflow_error<D: Distance>(cell: Cell) -> Error {
    let advice = if D::MOST < f64::MAX { "ask for 64-bit floats" } else { "scale the costs down" };
    Error::Overflow { cell, output: D::NAME, advice }
}
