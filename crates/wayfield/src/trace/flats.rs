//! Directions across flats: cells joined by steps or links that cost 0, or that vanish in rounding.
//!
//! Distances cannot order such cells, so a breadth-first search does. It starts from the cells
//! that have a direction already, and points each flat cell at a neighbour found one round
//! earlier. The round in which a cell is found is its *depth* in the flat.

use super::directions::Directions;
use super::solved::{AT_SOURCE, SolvedField};
use crate::base::{Cell, Error, REPORT_EVERY, Result, push, report, reserve, sort_by};
use crate::graph::{BY_LINK, STEPS};
use crate::solve::FieldSearch;

/// The code of a cell that is reached, but has no direction yet.
pub(super) const PENDING: u8 = 251;
/// The code of a pending cell that is listed for a later round.
const LISTED: u8 = 250;

/// Gives a direction to each cell that is still pending, and tells `found` its depth.
///
/// In a chunk of a larger field, a flat may go on beyond the chunk. The sources in `deep` stand
/// for such cells outside: each joins the search only in the round of its depth.
pub(crate) fn cross_flats(
    field: &SolvedField,
    directions: &mut Directions,
    mut deep: Vec<(f64, Cell)>,
    mut found: impl FnMut(Cell, f64),
) -> Result<()> {
    if deep.is_empty() && !directions.codes.contains(&PENDING) {
        sort_by(&mut directions.links, Ord::cmp);
        return Ok(());
    }
    let FieldSearch { graph, orientation, monitor, .. } = field.search;
    let (stepper, shape) = (field.search.stepper(), graph.shape);
    let is_free = |distance, cost| stepper.precision.sum(distance, cost) == distance;
    let Directions { codes, links } = directions;
    let (codes, most_moves) = (&mut **codes, STEPS.len() + graph.links.all(orientation).len());
    let mut taken = 0_usize;
    let mut count_cell = || {
        taken += 1;
        if taken.is_multiple_of(REPORT_EVERY) { report(monitor, 1.0) } else { Ok(()) }
    };
    // The step with the lowest code that leads for free to a neighbour with a direction.
    let mut way_out = |mut codes: &[u8], cell: Cell| {
        let (here, mut found) = (field.at(cell), None);
        let is_settled = |codes: &&[u8], next| {
            !matches!(codes[shape.index(next)], PENDING | LISTED) && field.at(next) == here
        };
        stepper.expand_with_links(
            cell,
            orientation.reversed(),
            &mut codes,
            is_settled,
            |_, step, next, cost| {
                found = found.or(is_free(here, cost).then_some((step.code, next)));
            },
        );
        if let Some((BY_LINK, next)) = found {
            push(links, (cell, next))?;
        }
        Ok::<_, Error>(found.map(|(code, _)| code))
    };

    sort_by(&mut deep, |a, b| b.0.total_cmp(&a.0));
    deep.iter().for_each(|&(_, cell)| codes[shape.index(cell)] = LISTED);
    let (mut round, mut next_round, mut depth) = (Vec::new(), Vec::new(), 1.0);
    for cell in (0..codes.len()).filter(|&at| codes[at] == PENDING).map(|at| shape.cell(at)) {
        count_cell()?;
        way_out(codes, cell)?.map_or(Ok(()), |code| push(&mut round, (cell, code)))?;
    }
    while let Some(now) = (!round.is_empty()).then_some(depth).or(deep.last().map(|it| it.0)) {
        while let Some((_, cell)) = deep.pop_if(|source| source.0 <= now) {
            push(&mut round, (cell, AT_SOURCE))?;
        }
        round.iter().for_each(|&(cell, code)| codes[shape.index(cell)] = code);
        for (cell, _) in round.drain(..) {
            count_cell()?;
            found(cell, now);
            reserve(&mut next_round, most_moves)?;
            let here = field.at(cell);
            let is_flat =
                |codes: &[u8], next| codes[shape.index(next)] == PENDING && field.at(next) == here;
            stepper.expand_with_links(cell, orientation, codes, is_flat, |codes, _, next, cost| {
                if is_free(here, cost) {
                    codes[shape.index(next)] = LISTED;
                    next_round.push(next);
                }
            });
        }
        for cell in next_round.drain(..) {
            push(&mut round, (cell, way_out(codes, cell)?.ok_or(Error::LayersChanged { cell })?))?;
        }
        depth = now + 1.0;
    }
    sort_by(links, Ord::cmp);
    let left = codes.iter().position(|&code| code == PENDING);
    left.map_or(Ok(()), |at| Err(Error::LayersChanged { cell: shape.cell(at) }))
}
