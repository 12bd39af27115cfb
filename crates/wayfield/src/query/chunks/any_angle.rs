//! One chunk of an any-angle field that is too large to hold whole.
//!
//! The cells around the chunk are given as the last sources. They are no points that a front spreads
//! from, so they must get no straight lines as true sources do. The lines are therefore listed
//! beforehand by [`line_starts`], and given to [`solve_chunk`] as upper bounds.

use crate::base::{Cell, Result, Unwrapped, collect, push};
use crate::graph::{Orientation, Seed, Step, seed_at, with_slack};
use crate::grid::Grid;
use crate::kernel::{Either, Precision};
use crate::query::field::Field;
use crate::query::field_query::FieldQuery;
use crate::solve::{FieldSearch, LINE_RADIUS, for_each_line_start};
use crate::trace::{LineField, Route};

/// The rows and columns around a source within which layers and other sources affect its lines.
pub const LINE_REACH: usize = 2 * LINE_RADIUS as usize;

/// The cells near the first `own` sources, each with the distance that a straight line gives it.
/// The other sources only shorten those lines.
pub fn line_starts(query: FieldQuery, own: usize) -> Result<Vec<(Cell, f64)>> {
    let cells = query.grid.shape().cells();
    let (mut inputs, mut starts) = (query.into_inputs(cells, Precision::Double)?, Vec::new());
    let others = inputs.sources.open.iter_mut().filter(|seed| seed.source >= own);
    others.for_each(|seed| seed.start = f64::INFINITY);
    for_each_line_start(&inputs.search(), &mut |cell, distance| {
        push(&mut starts, (cell, distance))
    })?;
    Ok(starts)
}

/// How far a search must go to settle the distances up to `limit`, if the least start of any source
/// in the whole field is `least_start`.
pub fn search_limit(grid: &Grid, limit: f64, least_start: f64) -> f64 {
    let seeds = [Seed { cell: Cell::default(), start: least_start, source: 0 }];
    let search = FieldSearch::new(&grid.0.graph, Orientation::Forward, &seeds, 1, None);
    FieldSearch { limit: with_slack(limit), ..search }.overshot_limit()
}

/// Solves a chunk whose cells start at `line_starts`, as far as `search_limit`. Cells beyond the
/// query's own limit are then left unreached.
///
/// The sources from `first_final` on have their final distances, and keep them.
pub fn solve_chunk<'a, B: AsRef<[f64]> + AsMut<[f64]>>(
    query: FieldQuery<'a>,
    line_starts: &[(Cell, f64)],
    search_limit: f64,
    first_final: usize,
    mut buffer: B,
) -> Result<Field<'a, f64, B>> {
    let inputs = query.into_inputs(buffer.as_ref().len(), Precision::Double)?;
    let limit = inputs.limit;
    let (graph, mut seeds) =
        (&inputs.searched().0.graph, collect(inputs.sources.open.iter().copied())?);
    for &(cell, start) in line_starts {
        push(&mut seeds, Seed { cell: graph.check(cell)?, start, source: 0 })?;
    }
    let (distances, search) = (buffer.as_mut(), inputs.search());
    FieldSearch { seeds: &seeds, limit: search_limit, has_line_starts: false, ..search }
        .solve(Either::Real(distances))?;

    // Rounding may have lowered a final distance. It is restored, and so is the flat that it is on.
    let mut lowered = Vec::new();
    for seed in inputs.sources.open.iter().filter(|seed| seed.source >= first_final) {
        let found = std::mem::replace(&mut distances[graph.shape.index(seed.cell)], seed.start);
        if found < seed.start && graph.properties.has_free_steps {
            push(&mut lowered, (found, seed.start))?;
        }
    }
    lowered.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    for distance in distances {
        if let Ok(at) = lowered.binary_search_by(|pair| pair.0.total_cmp(distance)) {
            *distance = lowered[at].1;
        }
        *distance = if *distance > limit { f64::INFINITY } else { *distance };
    }
    Ok(Field::new(inputs, buffer))
}

/// The route between `cell` and the first source that the field's headings lead to. Directions would
/// leave the chunk far from the straight line, so they are followed only where there is a flat.
pub fn route_along_headings<B: AsRef<[f64]>>(
    field: &Field<f64, B>,
    cell: Cell,
) -> Result<Option<Route>> {
    if field.distance(cell).is_none() {
        return field.route(cell);
    }
    let (solved, roots, stepper) =
        (field.solved(), field.roots()?, field.inputs.searched().stepper());
    let FieldSearch { graph, orientation, monitor, .. } = solved.search;
    let (top, distance) = ((cell.row as isize, cell.col as isize), |cell| solved.at(cell));
    let is_root = |cell| seed_at(roots, cell).is_some();
    let lines = LineField { stepper: &stepper, orientation, distance: &distance, monitor };
    let Some((mut cells, _)) =
        lines.follow_headings(top, |at| graph.wrapped(at).is_some_and(is_root))?
    else {
        return field.route(cell);
    };
    if orientation == Orientation::Forward {
        cells.reverse();
    }
    let code =
        |it: &[Unwrapped]| Step::by((it[1].0 - it[0].0) as i8, (it[1].1 - it[0].1) as i8).code;
    let (start, codes) =
        (graph.wrapped(cells[0]).unwrap_or(cell), collect(cells.windows(2).map(code))?);
    let line = lines.line((start, &codes), &is_root)?;
    Route::through(&stepper, &line).map(Some)
}
