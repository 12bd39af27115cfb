//! The routes of the pairs that a network may link.

use super::pair::Pair;
use crate::base::{Buffer, Result, Shape, collect, filled, push, sort_by, sort_by_key};
use crate::graph::{Endpoints, Orientation, Source, seed_at, with_slack};
use crate::grid::Grid;
use crate::query::itinerary::Itinerary;
use crate::query::leg;
use crate::query::options::Options;
use crate::solve::{Goals, Router};
use crate::trace::Route;

/// A pair, with the one of its places that the search for it starts from.
struct Task {
    origin: usize,
    pair: Pair,
}

/// The routes of those `pairs` that are joined within `limit`, sorted by their places.
pub(super) fn routes(
    grid: &Grid,
    places: &[Endpoints],
    (pairs, limit): (&[Pair], f64),
    options: &Options,
) -> Result<Vec<Route>> {
    let mut tasks = collect(pairs.iter().map(|&pair| Task { origin: pair.from, pair }))?;
    if grid.0.graph.is_two_way() {
        choose_origins(&mut tasks, places.len())?;
    }
    sort_by_key(&mut tasks, |task| (task.origin, task.pair.ends()));
    let by_place = collect(tasks.chunk_by(|a, b| a.origin == b.origin))?;
    let mut routes = filled(Vec::new(), by_place.len())?;
    options.for_each(grid, by_place.into_iter().zip(&mut routes), |router, (tasks, routes)| {
        let dearest = tasks.iter().map(|task| task.pair.bound).fold(0.0, f64::max);
        router.limit = with_slack(dearest.min(limit));
        around_one_place(router, places, tasks).map(|found| *routes = found)
    })?;
    let mut routes = collect(routes.into_iter().flatten())?;
    sort_by_key(&mut routes, |route| (route.start_index, route.goal_index));
    routes.iter_mut().for_each(|route| route.belong_to(grid));
    Ok(routes)
}

/// Picks each pair's end to search from. Where steps are two-way, either will do.
///
/// A search covers ground by the square of its dearest pair's bound, and its other pairs come free. So
/// a pair goes to an end whose search reaches it already, or else to the end with more ground to cover.
fn choose_origins(tasks: &mut [Task], places: usize) -> Result<()> {
    let (mut squared_bounds, mut reach) = (filled(0.0, places)?, filled(-1.0, places)?);
    for Task { pair, .. } in &*tasks {
        squared_bounds[pair.from] += pair.bound * pair.bound;
        squared_bounds[pair.to] += pair.bound * pair.bound;
    }
    sort_by(tasks, |Task { pair: a, .. }, Task { pair: b, .. }| {
        b.bound.total_cmp(&a.bound).then(a.ends().cmp(&b.ends()))
    });
    for task in tasks {
        let Pair { from, to, bound } = task.pair;
        let prefers_to = reach[to] >= bound || squared_bounds[to] > squared_bounds[from];
        task.origin = if reach[from] < bound && prefers_to { to } else { from };
        reach[task.origin] = bound.max(reach[task.origin]);
    }
    Ok(())
}

/// Reads from one field the routes of some pairs, which all have the same origin.
fn around_one_place(
    router: &mut Router,
    places: &[Endpoints],
    tasks: &[Task],
) -> Result<Vec<Route>> {
    let (place, mut routes) = (tasks[0].origin, Vec::new());
    let other_end = |pair: &Pair| match pair.from == place {
        true => (&places[pair.to].open, Orientation::Forward),
        // Steps are two-way, so the field from this place is also the field to it.
        false => (&places[pair.from].open, Orientation::Backward),
    };
    // Once any cell of an area is settled, so is its nearest.
    let firsts = tasks.iter().filter_map(|task| Some(other_end(&task.pair).0.first()?.cell));
    let (seeds, firsts) = (&places[place].open, collect(firsts)?);
    if seeds.is_empty() || firsts.is_empty() {
        return Ok(routes);
    }
    router.solve_field(Orientation::Forward, seeds, Goals::All(&firsts), None)?;
    for Task { pair, .. } in tasks {
        let (others, orientation) = other_end(pair);
        if let Some(ends) = leg::read_best(router, orientation, seeds, others)? {
            let (starts, goals) = (&places[pair.from], &places[pair.to]);
            let itinerary = Itinerary { starts, via: &[], goals, closest: false };
            push(&mut routes, itinerary.describe(leg::route(router, ends)?, ends, true)?)?;
        }
        router.count_work(others.len())?;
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

#[cfg(test)]
mod tests {
    use super::{Pair, Task, choose_origins};

    #[test]
    fn a_star_takes_one_search_from_its_hub() {
        let spoke = |from| Task { origin: from, pair: Pair { from, to: 4, bound: from as f64 } };
        let mut tasks = [0, 1, 2, 3].map(spoke);
        choose_origins(&mut tasks, 5).unwrap();
        assert_eq!(tasks.map(|task| task.origin), [4; 4]);
    }
}
