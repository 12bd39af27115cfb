//! Every query ends, after work that does not depend on the size of its values, and stops when it
//! is cancelled. Work is counted in calls to the monitor, which come after so many cells or steps.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wayfield::{Cell, Error, Moves, Result, Rules, Shape, Spacing, Ties};
use wayfield_testkit::{Rng, World, pick};

use super::case::{Answer, Case, INF, Kind, Place};
use super::{MOVES, for_seeds};

/// A query on a small grid that calls its monitor more often than this has run away.
const MOST_CALLS: usize = 100;
const SCALES: [f64; 6] = [1e-16, 1e-9, 1e-3, 1e3, 1e9, 1e16];

/// The answers to a query that is cancelled after so many calls, and how many calls it made.
fn solve_within(case: &Case, allowed: usize) -> (Result<Vec<Answer>>, usize) {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let monitor = move |_| match counted.fetch_add(1, Relaxed) < allowed {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let answers = case.grid().and_then(|grid| case.solve(&grid, Some(Arc::new(monitor))));
    (answers, calls.load(Relaxed))
}

/// The same query with all its costs in another unit.
fn scaled(mut case: Case, scale: f64) -> Case {
    let cost = case.world.cost.get_or_insert(vec![1.0; case.world.shape.cells()]);
    cost.iter_mut().for_each(|cost| *cost *= scale);
    case.world.links.iter_mut().for_each(|link| link.cost *= scale);
    case.places().for_each(|place| place.1 *= scale);
    (case.turn_cost, case.limit) = (case.turn_cost * scale, case.limit * scale);
    case
}

/// The same query with some of its values, of any sort, far larger or smaller than the rest.
fn distorted(mut case: Case, rng: &mut Rng) -> Case {
    let share = pick(rng, &[0.1, 0.5, 1.0]);
    let scales = [pick(rng, &SCALES), pick(rng, &SCALES)];
    let (sorts, mut sort) = (rng.u8(1..), 0);
    let mut distort = |values: &mut dyn Iterator<Item = &mut f64>| {
        for value in values.filter(|_| sorts >> sort & 1 == 1) {
            *value *= if rng.f64() < share { pick(rng, &scales) } else { 1.0 };
        }
        sort += 1;
    };
    distort(&mut case.places().map(|place| &mut place.1));
    distort(&mut [&mut case.turn_cost, &mut case.limit, &mut case.snap].into_iter());
    let World { cost, height, current, steps, links, rules, .. } = &mut case.world;
    distort(&mut cost.iter_mut().flatten());
    distort(&mut height.iter_mut().flatten());
    distort(&mut current.iter_mut().flatten().flatten().chain(&mut rules.speed));
    distort(&mut steps.iter_mut().flat_map(|step| &mut step.1));
    distort(&mut links.iter_mut().map(|link| &mut link.cost));
    let mut size = 1.0;
    let inflate = rules.inflate.iter_mut().flat_map(|(radius, weight)| [radius, weight]);
    distort(&mut [&mut size, &mut rules.clearance].into_iter().chain(inflate));
    if let Some((y, x)) = rules.spacing.uniform() {
        rules.spacing = Spacing::new(y * size, x * size);
    }
    case
}

#[test]
fn every_query_ends_whatever_the_size_of_its_values() {
    for_seeds(Kind::ALL.len(), |rng, tally| {
        let case = distorted(Case::random(rng), rng);
        match solve_within(&case, MOST_CALLS).0 {
            Ok(_) => tally.count(case.kind),
            Err(Error::Overflow { .. }) => {}
            Err(error) if case.may_be_refused(&error) => {}
            Err(error) => return Err(format!("{error}, for {case:?}")),
        }
        Ok(())
    });
}

#[test]
fn costs_in_another_unit_give_the_same_answers_in_that_unit() {
    for_seeds(Kind::ALL.len(), |rng, tally| {
        // A blocked end costs 1 in any unit.
        let (case, scale) = (Case { blocked_ends: false, ..Case::random(rng) }, pick(rng, &SCALES));
        // A bicycle's cost is a real pace, which sets its power and its drag.
        if case.world.by_bicycle.is_some() {
            return Ok(());
        }
        let Some(before) = case.answers()? else { return Ok(()) };
        // Rounding decides between any-angle lines that tie, and a power of two rounds alike.
        let scale = if case.is_any_angle() { scale.log2().round().exp2() } else { scale };
        let other = scaled(case.clone(), scale);
        let after =
            solve_within(&other, MOST_CALLS).0.map_err(|it| format!("{it}, for {other:?}"))?;
        // Rounding may break a tie between pairs, and only one of them may be within a limit.
        let may_tie = case.values() > 0.0 && case.limit < INF;
        for (at, (was, is)) in before.iter().zip(&after).enumerate() {
            if !case.is_same(was.total, is.total / scale) && !may_tie {
                return Err(format!(
                    "{scale:e} made answer {at} {is:?}, from {was:?}, in {case:?}"
                ));
            }
        }
        tally.count(case.kind);
        Ok(())
    });
}

/// Every kind of query, and routes with each option, across a grid of random costs with a wall
/// round its last corner.
fn long_queries(side: usize, moves: Moves) -> Vec<Case> {
    let (rng, shape) = (&mut Rng::with_seed(1), Shape::new(side, side));
    let mut cost: Vec<f64> = (0..shape.cells()).map(|_| 1.0 + 8.0 * rng.f64()).collect();
    for (row, col) in [(2, 1), (2, 2), (1, 2)] {
        cost[shape.index(Cell::new(side - row, side - col))] = INF;
    }
    let world = World { cost: Some(cost), ..World::bare(shape, Rules::new().moves(moves)) };
    let place = |row, col| Place(vec![Cell::new(row, col)], 0.0);
    let of_kind = |kind| Case {
        starts: (0..3).map(|col| place(0, col)).collect(),
        goals: (5..8).map(|back| place(side - 1, side - back)).collect(),
        ..Case::plain(world.clone(), kind)
    };
    let (route, shut_in) = (|| of_kind(Kind::Route), || vec![place(side - 1, side - 1)]);
    let mut cases = Kind::ALL.map(of_kind).to_vec();
    cases.retain(|case| moves != Moves::Any || case.kind != Kind::Network);
    cases.extend([
        Case { via: vec![place(side - 1, 0)], ..route() },
        Case { limit: 1e9, ..route() },
        Case { closest: true, goals: shut_in(), ..route() },
        Case { blocked_ends: true, goals: vec![place(side - 2, side - 2)], ..route() },
    ]);
    if moves != Moves::Any {
        cases.extend([
            Case { closest: true, limit: 1e9, goals: shut_in(), ..route() },
            Case { turn_cost: 3.0, ..route() },
            Case { ties: Ties::FewestTurns, ..route() },
        ]);
    }
    cases
}

#[test]
fn the_work_of_a_long_query_does_not_grow_with_the_size_of_its_values() {
    let mut all_calls = 0;
    for (at, case) in MOVES.iter().flat_map(|&moves| long_queries(400, moves)).enumerate() {
        // These call the monitor by the clock. Their searches are those of the other kinds.
        if matches!(case.kind, Kind::Routes | Kind::AllRoutes | Kind::Matrix | Kind::Network) {
            continue;
        }
        let calls = solve_within(&case, usize::MAX).1;
        all_calls += calls;
        for scale in [1e-16, 1e16] {
            let answers = solve_within(&scaled(case.clone(), scale), 2 * calls + 2).0;
            assert_eq!(answers.err(), None, "query {at} at {scale:e}, after {calls} calls at 1");
        }
    }
    assert!(all_calls > 20, "{all_calls}");
}

#[test]
fn every_kind_of_long_query_stops_as_soon_as_it_is_cancelled() {
    for (at, case) in MOVES.iter().flat_map(|&moves| long_queries(600, moves)).enumerate() {
        for allowed in [0, 1] {
            let (answers, calls) = solve_within(&case, allowed);
            assert_eq!((answers.err(), calls), (Some(Error::Cancelled), allowed + 1), "query {at}");
        }
    }
}
