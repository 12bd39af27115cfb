//! The routes of the pairs that a network may link.

use super::pair::Pair;
use crate::base::{Buffer, Result, Shape, collect, filled, push};
use crate::graph::{Endpoints, Orientation, Source, seed_at, with_slack};
use crate::grid::Grid;
use crate::query::itinerary::Itinerary;
use crate::query::leg;
use crate::query::options::Options;
use crate::solve::{Goals, Router};
use crate::trace::Route;

/// The routes of those of the sorted `pairs` that are joined within `limit`, in the same order.
pub(super) fn routes(
    grid: &Grid,
    places: &[Endpoints],
    (pairs, limit): (&[Pair], f64),
    options: &Options,
) -> Result<Vec<Route>> {
    let by_start = collect(pairs.chunk_by(|a, b| a.from == b.from))?;
    let mut routes = filled(Vec::new(), by_start.len())?;
    options.for_each(grid, by_start.into_iter().zip(&mut routes), |router, (pairs, routes)| {
        let dearest = pairs.iter().map(|pair| pair.bound).fold(0.0, f64::max);
        router.limit = with_slack(dearest.min(limit));
        from_one_place(router, places, pairs).map(|found| *routes = found)
    })?;
    let mut routes = collect(routes.into_iter().flatten())?;
    routes.iter_mut().for_each(|route| route.belong_to(grid));
    Ok(routes)
}

/// Reads from one field the routes of `pairs`, which all have the same start.
fn from_one_place(router: &mut Router, places: &[Endpoints], pairs: &[Pair]) -> Result<Vec<Route>> {
    let (starts, mut routes) = (&places[pairs[0].from], Vec::new());
    // Once any cell of an area is settled, so is its nearest.
    let ends = collect(pairs.iter().filter_map(|pair| Some(places[pair.to].open.first()?.cell)))?;
    if starts.open.is_empty() || ends.is_empty() {
        return Ok(routes);
    }
    router.solve_field(Orientation::Forward, &starts.open, Goals::All(&ends), None)?;
    for goals in pairs.iter().map(|pair| &places[pair.to]) {
        if let Some(ends) = leg::read_best(router, Orientation::Forward, &starts.open, &goals.open)?
        {
            let itinerary = Itinerary { starts, via: &[], goals, closest: false };
            push(&mut routes, itinerary.describe(leg::route(router, ends)?, ends, true)?)?;
        }
        router.count_work(goals.open.len())?;
    }
    Ok(routes)
}

/// Leaves out each route that passes through an area on its way between its own two places.
pub(super) fn drop_those_through_areas(
    routes: &mut Vec<Route>,
    (given, places): (&[Source], &[Endpoints]),
    shape: Shape,
) -> Result<()> {
    let mut is_area = Buffer::<u8>::zeroed(shape.cells())?;
    let areas = given.iter().zip(places).filter(|(given, _)| given.point().is_none());
    areas.flat_map(|it| &it.1.open).for_each(|seed| is_area[shape.index(seed.cell)] = 1);
    routes.retain(|route| {
        let ends = [route.start_index, route.goal_index].map(|place| &places[place].open);
        let is_own = |cell| ends.iter().any(|seeds| seed_at(seeds, cell).is_some());
        route.cells().iter().all(|&cell| is_area[shape.index(cell)] == 0 || is_own(cell))
    });
    Ok(())
}
