//! Telling a distance that does not fit from a cell that cannot be reached.
//!
//! Searches leave out whatever does not fit, so both look unreached. They differ in that a step
//! leads from a reached cell to the first kind.

use super::{Distance, Job};
use crate::{Cell, Error, Result};

/// Refuses starts and steps that the output type cannot hold.
pub(super) fn check_before<D: Distance>(job: &Job) -> Result<()> {
    if !D::WHOLE {
        return Ok(());
    }
    let start = |is_bad: fn(f64) -> bool| job.seeds.iter().find(|seed| is_bad(seed.start));
    let reason = (job.map.traits.fraction)
        .or(start(|start| start != start.floor()).map(|_| "a start is not a whole number"))
        .or(start(|start| start < 0.0).map(|_| "a start is negative"));
    reason.map_or(Ok(()), |reason| Err(Error::NotWhole { reason }))
}

/// Fails if the finished field lacks a distance within the limit because it did not fit.
pub(super) fn check_after<D: Distance>(job: &Job, field: &[D]) -> Result<()> {
    let (map, shape) = (job.map, job.map.shape);
    // Only a float holds a walk. With that little to go on, its overflow looks unreached, as does
    // a step up a cliff that would take longer than any float.
    let step = if map.traits.dearest_step.is_finite() { map.traits.dearest_step } else { 0.0 };
    let highest_start = job.seeds.iter().map(|seed| seed.start).fold(0.0, f64::max);
    if job.limit <= D::MOST || highest_start + step * field.len() as f64 <= D::MOST {
        return Ok(());
    }
    let is_unreached = |field: &&[D], cell| field[shape.index(cell)] == D::UNREACHED;
    let mut seeds = job.seeds.iter().filter(|seed| seed.start <= job.limit);
    let mut lost: Option<Cell> =
        seeds.find(|seed| is_unreached(&field, seed.cell)).map(|seed| seed.cell);
    let (grid, mut field) = (map.stepper(), field);
    let safe = D::from_f64((D::MOST - step).max(0.0));
    for (at, &distance) in field.iter().enumerate() {
        if distance >= safe && distance != D::UNREACHED && lost.is_none() {
            grid.expand(
                shape.cell(at),
                job.heading,
                &mut field,
                is_unreached,
                |_, _, next, cost| {
                    lost = lost.or((distance.to_f64() + cost <= job.limit).then_some(next));
                },
            );
        }
    }
    let advice = if D::WHOLE { "ask for 64-bit floats" } else { "scale the costs down" };
    lost.map_or(Ok(()), |cell| Err(Error::Overflow { cell, output: D::NAME, advice }))
}
