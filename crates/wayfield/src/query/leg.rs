//! Finding one leg of a route, by the search that suits it.
//!
//! Jump point search runs on grids where nearly all cells cost the same. Elsewhere A* starts, and
//! hands over to the tiled search once that promises to be faster, or at once where there are links.
//! The choice never rests on time or on earlier queries. So until a grid is changed or prepared, a
//! query always gets the same route.
//!
//! With any-angle moves, the steps that a search finds are only the first guess at a polyline. On a
//! uniform grid, a search over the corners of walls then makes that exactly shortest.
//!
//! Each function that finds a leg leaves its steps or its runs in the router's scratch space.

use super::descent::Descent;
use crate::base::{Cell, Error, Result, collect, push};
use crate::graph::{Orientation, PlainSteps, Scheme, Seed, reverse_steps, seed_at};
use crate::index::BitGrid;
use crate::solve::dense_astar::{self, Drawn};
use crate::solve::{LegEnds, Router, Scratch, SearchResult, StepRun, astar, jps, visibility};
use crate::trace::{Route, cells_along, pull_taut, straighten, straighten_by_cost};

/// Start values this many times a leg's cost may have rounded some of that cost away.
const LARGE_START: f64 = 100.0;
/// On slopes, lines are traced to at most so many ends, whose distances are within this ratio.
const MOST_LINES: usize = 4;
const NEAR_ENOUGH: f64 = 1.5;

/// Whether one field from so many `cells` is faster than a search for each of so many `legs`.
pub(super) fn prefers_field(router: &Router, cells: usize, legs: usize) -> Result<bool> {
    let bits = if cells == 1 && legs > 2 { router.indexes.bits(router.stepper)? } else { None };
    Ok(legs > bits.map_or(2, |bits| bits.legs_per_field))
}

/// Finds the best leg from any of `starts` to any of `goals`. Both lists are sorted, and the least
/// start value in each is 0.
pub(super) fn find(
    router: &mut Router,
    starts: &[Seed],
    goals: &[Seed],
) -> Result<Option<LegEnds>> {
    router.scratch.runs.clear();
    if starts.is_empty() || goals.is_empty() || router.are_known_apart(starts, goals)? {
        return Ok(None);
    }
    let (fewer, more) = (starts.len().min(goals.len()), starts.len().max(goals.len()));
    let most = jps::most_starts(router.stepper.graph);
    let suits_jps = fewer == 1 && more <= most && all_zero(starts) && all_zero(goals);
    let found = if suits_jps && let Some(bits) = router.indexes.bits(router.stepper)? {
        by_jps(router, bits, starts, goals)?
    } else if is_any_angle(router) || !router.stepper.graph.links.is_empty() {
        by_tiles(router, starts, goals)?
    } else if let (&[start], &[goal]) = (starts, goals)
        && let Some(result) = by_dense_nodes(router, [start.cell, goal.cell])?
    {
        match result {
            SearchResult::Found(_) => Some(LegEnds { start, goal }),
            SearchResult::NotConnected => return Ok(None),
            SearchResult::GaveUp => by_tiles(router, starts, goals)?,
        }
    } else {
        match astar::search(router, starts, goals)? {
            SearchResult::Found(ends) if router.stepper.graph.properties.has_free_cells => {
                let ends = shorten(router, starts, goals, ends)?;
                Some(finish(router, ends)?)
            }
            SearchResult::Found(ends) => {
                straighten_by_cost(router, ends.start.cell)?;
                Some(finish(router, ends)?)
            }
            SearchResult::NotConnected => return Ok(None),
            SearchResult::GaveUp => by_tiles(router, starts, goals)?,
        }
    };
    router.count_work(router.scratch.steps.len())?;
    Ok(found)
}

/// The route along the last leg that was found.
pub(super) fn route(router: &Router, ends: LegEnds) -> Result<Route> {
    match &router.scratch.runs[..] {
        [] => Route::along(router.stepper, ends.start.cell, &router.scratch.steps),
        runs => Route::of_runs(router.stepper, runs),
    }
}

fn is_any_angle(router: &Router) -> bool {
    router.stepper.graph.properties.any_angle.is_some()
}

/// Reads from the router's last field, which was solved from `seeds`, the leg to the best of `ends`.
pub(super) fn read_best(
    router: &mut Router,
    orientation: Orientation,
    seeds: &[Seed],
    ends: &[Seed],
) -> Result<Option<LegEnds>> {
    read(router, &mut Descent::new(orientation, seeds), ends)
}

/// The same, by a `descent` that may serve many legs.
pub(super) fn read(
    router: &mut Router,
    descent: &mut Descent,
    ends: &[Seed],
) -> Result<Option<LegEnds>> {
    let is_sampled = router.stepper.graph.properties.any_angle == Some(Scheme::Sampled);
    let found = if is_sampled && ends.len() > 1 {
        best_line(router, descent, ends)?
    } else {
        descent.in_field(router, ends)?
    };
    let Some(mut found) = found else { return Ok(None) };
    if is_any_angle(router)
        && let Some(bits) = router.indexes.bits(router.stepper)?
    {
        found = match descent.orientation {
            Orientation::Forward => {
                visibility::shorten(router, bits, [descent.seeds, ends], found)?
            }
            Orientation::Backward => {
                visibility::shorten(router, bits, [ends, descent.seeds], found)?
            }
        };
    }
    finish(router, found).map(Some)
}

/// The best of the lines to the few `ends` that the field puts nearest. Over a few cells of steep
/// ground, a line's cost can differ widely from the field's distance.
fn best_line(router: &mut Router, descent: &mut Descent, ends: &[Seed]) -> Result<Option<LegEnds>> {
    let total = |end: &Seed| router.distance(end.cell) + end.start;
    let least = ends.iter().map(total).fold(f64::MAX, f64::min);
    let mut near = collect(
        ends.iter().map(|end| (total(end), *end)).filter(|it| it.0 / NEAR_ENOUGH <= least),
    )?;
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut best = None::<(f64, LegEnds, Vec<StepRun>)>;
    for (_, end) in near.into_iter().take(MOST_LINES) {
        let Some(found) = descent.in_field(router, &[end])? else { continue };
        let total = route(router, found)?.cost() + found.start.start + found.goal.start;
        if best.as_ref().is_none_or(|best| total < best.0) {
            best = Some((total, found, std::mem::take(&mut router.scratch.runs)));
        }
    }
    let Some((_, found, runs)) = best else { return Ok(None) };
    router.scratch.runs = runs;
    Ok(Some(found))
}

/// Replaces the leg that A* has found across free ground by the shortest one that is as cheap.
fn shorten(router: &mut Router, starts: &[Seed], goals: &[Seed], ends: LegEnds) -> Result<LegEnds> {
    let total = f64::from_bits(router.scratch.nodes.cost(ends.goal.cell)) + ends.goal.start;
    let found = Descent::new(Orientation::Forward, starts).in_nodes(router, goals, total)?;
    found.ok_or(Error::LayersChanged { cell: ends.goal.cell })
}

/// Runs jump point search. If it is slow or fails, labels the connected regions, so that later
/// goals that cannot be reached are refused at once.
fn by_jps(
    router: &mut Router,
    bits: &BitGrid,
    starts: &[Seed],
    goals: &[Seed],
) -> Result<Option<LegEnds>> {
    let graph = router.stepper.graph;
    // The search runs from whichever side has several cells.
    let is_reversed = goals.len() > 1;
    let (many, one) = if is_reversed { (goals, starts[0]) } else { (starts, goals[0]) };
    let orientation = if is_reversed { Orientation::Backward } else { Orientation::Forward };
    let needs_regions = router.indexes.known_regions().is_none() && router.limit.is_infinite();
    let mut budget = if needs_regions { 256 + graph.shape.cells() / 256 } else { usize::MAX };
    let cell = loop {
        let result = jps::search(bits, router, (many, one), orientation, budget)?;
        if let SearchResult::Found(cell) = result {
            break cell;
        }
        if needs_regions {
            router.regions()?;
        }
        if matches!(result, SearchResult::NotConnected) || router.are_known_apart(starts, goals)? {
            return Ok(None);
        }
        budget = usize::MAX;
    };
    let first = seed_at(many, cell).ok_or(Error::LayersChanged { cell })?;
    let ends = in_order_of_travel(router, first, one, is_reversed);
    if is_any_angle(router) {
        let cells = cells_along(ends.start.cell, &router.scratch.steps)?;
        let line = pull_taut(router.stepper, Some(bits), &cells)?;
        push(&mut router.scratch.runs, StepRun::along(graph, line))?;
        return visibility::shorten(router, bits, [starts, goals], ends).map(Some);
    }
    let fits = |cell, _: &[u8], line| bits.is_clear(cell, line);
    straighten(graph, ends.start.cell, &mut router.scratch.steps, fits);
    Ok(Some(ends))
}

/// Runs A* in dense nodes, if the rules and the length of the leg suit that.
fn by_dense_nodes(router: &mut Router, ends: [Cell; 2]) -> Result<Option<SearchResult<Drawn>>> {
    let Some(plain) = &PlainSteps::new(router.stepper) else { return Ok(None) };
    let result = dense_astar::search(router, plain, ends)?;
    if matches!(result, Some(SearchResult::Found(Drawn::AnyHow))) {
        let Scratch { dense, steps, .. } = &mut *router.scratch;
        straighten(router.stepper.graph, ends[0], steps, |cell, old, line| {
            dense_astar::is_no_dearer(dense, plain, (cell, old), line)
        });
    }
    Ok(result)
}

/// Solves a field as far as the goal, and reads the leg from it.
fn by_tiles(router: &mut Router, starts: &[Seed], goals: &[Seed]) -> Result<Option<LegEnds>> {
    router.label_regions_if_quick()?;
    if router.are_known_apart(starts, goals)? {
        return Ok(None);
    }
    // The first end that is reached is the best only among ends with equal start values.
    let (orientation, seeds, ends) = match all_zero(goals) {
        true => (Orientation::Forward, starts, goals),
        false => (Orientation::Backward, goals, starts),
    };
    match all_zero(ends) {
        true => router.settle_nearest(orientation, seeds, ends)?,
        false => router.settle_all(orientation, seeds, ends.iter())?,
    }
    let found = read_best(router, orientation, seeds, ends)?;
    if router.indexes.landmarks.get().is_none() {
        router.count_unguided_work(router.scratch.steps.len().saturating_pow(2))?;
    }
    // Regions that are slow to label are worth it once a search has failed for want of them.
    if found.is_none()
        && !router.stepper.graph.properties.fast.wall_regions
        && router.limit.is_infinite()
    {
        router.regions()?;
    }
    Ok(found)
}

/// The ends of steps that lead from `first` to `last`, after turning them round if `is_reversed`.
fn in_order_of_travel(router: &mut Router, first: Seed, last: Seed, is_reversed: bool) -> LegEnds {
    if !is_reversed {
        return LegEnds { start: first, goal: last };
    }
    reverse_steps(&mut router.scratch.steps);
    LegEnds { start: last, goal: first }
}

/// If a leg's start values dwarf its cost, finds it again without them.
fn finish(router: &mut Router, ends: LegEnds) -> Result<LegEnds> {
    let values = ends.start.start + ends.goal.start;
    if values > 0.0 && values > LARGE_START * route(router, ends)?.cost() {
        // The field is set aside, for whoever reads more legs from it.
        let field = router.scratch.field.take();
        let [start, goal] = [ends.start, ends.goal].map(|seed| [Seed { start: 0.0, ..seed }]);
        find(router, &start, &goal)?.ok_or(Error::LayersChanged { cell: ends.goal.cell })?;
        router.scratch.field = field;
    }
    Ok(ends)
}

/// Whether no seed has a start value.
fn all_zero(seeds: &[Seed]) -> bool {
    seeds.iter().all(|seed| seed.start == 0.0)
}
