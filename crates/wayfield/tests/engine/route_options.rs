//! Routes with turns to pay for, blocked ends or a limit, and single steps down a field.

use wayfield::{
    Cell, Corners, Error, Grid, Moves, NoRoute, Route, Routed, Rules, Shape, Source, Ties,
};
use wayfield_testkit::{
    Oracle, Rng, Way, World, pick, random_cell, random_world, random_world_of, seeds,
    uniform_world, with_links,
};

use crate::tunings;

const INF: f64 = f64::INFINITY;

/// Calls `check` with a world, its oracle, its grid under each tuning, and three cells.
fn for_cases(
    count: u64,
    make: fn(&mut Rng) -> World,
    check: impl Fn(&Oracle, &[Grid; 3], [Cell; 3], &mut Rng),
) {
    for seed in seeds(count) {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let world = make(rng);
        let grids = tunings::for_routes(seed).map(|it| world.builder().tuning(it).build().unwrap());
        let oracle = Oracle::new(&world);
        let cells = (0..30).map(|_| random_cell(world.shape, rng));
        if let [a, b, c, ..] = cells.filter(|&cell| oracle.is_open(cell)).collect::<Vec<_>>()[..] {
            check(&oracle, &grids, [a, b, c], rng);
        }
    }
}

/// On a narrower grid that wraps, a route's cells would not tell its headings.
fn small_world(rng: &mut Rng) -> World {
    let world = random_world_of(Shape::new(rng.usize(5..36), rng.usize(5..36)), rng);
    if rng.u8(..3) == 0 { with_links(world, rng) } else { world }
}

fn cost(routed: &Routed) -> f64 {
    routed.as_ref().map_or(INF, Route::cost)
}

#[track_caller]
fn assert_close(found: f64, right: f64) {
    assert!(
        found == right || (found - right).abs() <= 1e-9 * found.min(right),
        "{found}, not {right}"
    );
}

fn drawn(rows: &[&str]) -> Grid<'static> {
    World::drawn(rows, Rules::new()).grid()
}

#[test]
fn a_route_with_a_turn_cost_equals_the_oracle() {
    for_cases(250, small_world, |oracle, grids, [start, stop, goal], rng| {
        let (turn, via) = (pick(rng, &[0.3, 1.0, 5.0, 1000.0]), &[stop][..rng.usize(..3) / 2]);
        let right = oracle.cost_with_turns(start, via, goal, turn);
        for grid in grids {
            let routed = grid.route(start, goal).via(via).turn_cost(turn).solve().unwrap();
            assert_close(cost(&routed), right);
            assert_close(routed.map_or(INF, |route| oracle.price_with_turns(&route, turn)), right);
            let each = grid.route_each([start], [goal]).via(via).turn_cost(turn).solve().unwrap();
            assert_close(cost(&each[0]), right);
            if via.is_empty() {
                let matrix = grid.matrix([start, stop, goal], [goal]).turn_cost(turn).solve();
                assert_close(matrix.unwrap().costs()[0], right);
            }
        }
    });
}

#[test]
fn the_route_with_the_fewest_turns_equals_the_oracle() {
    for_cases(250, small_world, |oracle, grids, [start, _, goal], _| {
        let least = oracle.cost_with_turns(start, &[], goal, 0.0);
        for grid in grids {
            let routed = grid.route(start, goal).ties(Ties::FewestTurns).solve().unwrap();
            assert_close(cost(&routed), least);
            let Ok(route) = routed else { return };
            let weight = least.max(1.0);
            let turns = (oracle.price_with_turns(&route, weight) - route.cost()) / weight;
            // It may have fewer, by way of a route that is dearer only in its last digits.
            assert!(turns.round() <= oracle.fewest_turns(start, goal));
        }
    });
}

#[test]
fn a_turn_cost_buys_a_detour_and_counts_at_a_place_to_pass() {
    let grid = drawn(&["..##", "...#", ".#..", ".##.", "...."]);
    let query = || grid.route((0, 0), (3, 3));
    assert_eq!(query().find().unwrap().cost(), 6.0);
    let route = query().turn_cost(10.0).find().unwrap();
    assert_eq!((route.cost(), route.turns().len(), route.costs()[5]), (28.0, 4, 15.0));
    let there_and_back = grid.route((0, 0), (0, 0)).via([(4, 0)]).turn_cost(10.0);
    assert_eq!(there_and_back.find().unwrap().cost(), 18.0);
    let near = grid.route((0, 0), (3, 1)).closest(true).turn_cost(10.0).find().unwrap();
    assert_eq!((near.cost(), near.arrived()), (3.0, false));
}

#[test]
fn a_limit_gives_the_same_route_or_none() {
    let any_world = |rng: &mut Rng| match rng.u8(..4) {
        0 => uniform_world(rng),
        1 => with_links(random_world(rng), rng),
        _ => random_world(rng),
    };
    for_cases(200, any_world, |_, grids, [start, stop, goal], rng| {
        let (turn, via) = (pick(rng, &[0.0, 0.0, 2.0]), &[stop][..rng.usize(..4) / 3]);
        let goals = [Source::from(goal), Source::from(stop).start(2.5)];
        let goals = &goals[..rng.usize(1..=2)];
        for grid in grids {
            let query = || grid.best_route([start], goals).via(via).turn_cost(turn);
            let least = cost(&query().solve().unwrap());
            assert_close(cost(&query().limit(least).solve().unwrap()), least);
            if goals.len() == 1 && least > 0.0 {
                let limit = 0.999 * least.min(1e300);
                assert_eq!(query().limit(limit).solve().unwrap(), Err(NoRoute::BeyondLimit));
            }
        }
    });
}

#[test]
fn closest_goes_as_far_as_a_limit_allows() {
    let grid = drawn(&["........"]);
    let route = grid.route((0, 0), (0, 7)).limit(3.0).closest(true).find().unwrap();
    assert_eq!((route.cost(), route.arrived()), (3.0, false));
    let out_of_wall = drawn(&["#......."]);
    let query = out_of_wall.route((0, 0), (0, 7)).blocked_ends(true).limit(3.0).closest(true);
    assert_eq!(query.find().unwrap().cells().last(), Some(&Cell::new(0, 3)));
}

#[test]
fn blocked_ends_cost_what_they_would_if_they_were_open_at_a_cost_of_one() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let (shape, drawn) =
            (Shape::new(rng.usize(5..12), rng.usize(5..12)), random_world(rng).rules);
        // Under these rules, opening a cell changes only the steps into it and out of it.
        let moves = pick(rng, &[Moves::Four, Moves::Eight]);
        let rules = Rules::new()
            .moves(moves)
            .corners(Corners::Squeeze)
            .charge(drawn.charge)
            .wrap(drawn.wrap);
        let costs = (0..shape.cells()).map(|_| pick(rng, &[INF, INF, 0.5, 2.0, 3.0])).collect();
        let mut world = World { cost: Some(costs), ..World::bare(shape, rules) };
        let (grid, [start, goal]) = (world.grid(), [(); 2].map(|()| random_cell(shape, rng)));
        for end in [start, goal].into_iter().filter(|&end| !grid.is_open(end)) {
            world.cost.as_mut().unwrap()[shape.index(end)] = 1.0;
        }
        let (oracle, turn) = (Oracle::new(&world), pick(rng, &[0.0, 0.0, 1.5]));
        let right = oracle.cost_with_turns(start, &[], goal, turn);
        let query = grid.route(start, goal).blocked_ends(true).turn_cost(turn);
        let routed = query.clone().solve().unwrap();
        assert_close(cost(&routed), right);
        assert_close(cost(&query.limit(right).solve().unwrap()), right);
        match routed {
            Ok(route) => {
                assert_eq!([route.cells()[0], *route.cells().last().unwrap()], [start, goal]);
                assert_close(oracle.price_with_turns(&route, turn), right);
                assert_eq!(route.waypoints(&grid).unwrap().last(), Some(&goal.into()));
            }
            Err(reason) => {
                assert!(matches!(reason, NoRoute::NotConnected { leg: 0, .. }), "seed {seed}")
            }
        }
    }
}

#[test]
fn a_building_is_entered_at_its_best_blocked_cell() {
    for moves in [Moves::Four, Moves::Any] {
        let grid = World::drawn(&["#...##", "....##"], Rules::new().moves(moves)).grid();
        let building = Source::area([(0, 4), (0, 5), (1, 4), (1, 5)]);
        let route = grid.route((0, 0), building).blocked_ends(true).find().unwrap();
        assert_eq!((route.cost(), route.cells().last()), (4.0, Some(&Cell::new(0, 4))));
        assert_eq!(route.points().last(), Some(&Cell::new(0, 4).into()));
    }
}

#[test]
fn options_that_are_bad_or_do_not_go_together_are_refused_by_name() {
    let (steps, any) =
        (drawn(&[".."]), World::drawn(&[".."], Rules::new().moves(Moves::Any)).grid());
    let [by_steps, at_any_angle] = [&steps, &any].map(|grid| grid.route((0, 0), (0, 1)));
    for (name, query) in [
        ("turn_cost", by_steps.clone().turn_cost(-1.0)),
        ("turn_cost", by_steps.clone().turn_cost(f64::NAN)),
        ("limit", by_steps.clone().limit(f64::NAN)),
        ("limit", by_steps.limit(5.0).closest(true).via([(0, 0)])),
        ("turn_cost", at_any_angle.clone().turn_cost(1.0)),
        ("ties", at_any_angle.ties(Ties::FewestTurns)),
    ] {
        assert!(
            matches!(query.solve(), Err(Error::BadRule { rule, .. }) if rule == name),
            "{name}"
        );
    }
}

#[test]
fn a_step_goes_to_the_best_nearer_cell_that_is_not_avoided() {
    for_cases(100, small_world, |oracle, grids, [goal, cell, _], rng| {
        let (field, shape) = (grids[0].field_to([goal]).solve().unwrap(), grids[0].shape());
        let left = oracle.field(&[(goal, 0.0)], Way::To, INF);
        let Some(first) = field.step(cell, |_| false).unwrap() else {
            return assert!(cell == goal || left[shape.index(cell)] == INF);
        };
        let other = pick(rng, &oracle.steps(cell)).0;
        let avoid = |cell| cell == first || cell == other;
        let total = |&(next, cost): &(Cell, f64)| left[shape.index(next)] + cost;
        let best = |is_wanted: &dyn Fn(Cell) -> bool| {
            oracle.steps(cell).iter().filter(|it| is_wanted(it.0)).map(total).fold(INF, f64::min)
        };
        assert_close(best(&|next| next == first), left[shape.index(cell)]);
        let is_nearer =
            |next| field.distance(next).is_some_and(|it| Some(it) < field.distance(cell));
        let second = field.step(cell, avoid).unwrap();
        assert_close(
            best(&|next| Some(next) == second),
            best(&|next| is_nearer(next) && !avoid(next)),
        );
    });
}
