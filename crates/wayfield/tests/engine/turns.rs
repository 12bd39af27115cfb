//! Turns that cost by their angle, and the headings at a route's ends.

use wayfield::{
    Cell, Compass, Error, Grid, Hex, Moves, NoRoute, Route, RouteQuery, Rules, Shape, Source, Ties,
    Tuning, TurnCost,
};
use wayfield_testkit::{
    Oracle, Rng, Turning, Way, World, pick, random_cell, random_world_of, seeds, with_links,
};

use crate::tunings;

const INF: f64 = f64::INFINITY;

/// On a narrower grid that wraps, a route's cells would not tell its headings.
fn small_world(rng: &mut Rng) -> World {
    let world = random_world_of(Shape::new(rng.usize(5..16), rng.usize(5..16)), rng);
    if rng.u8(..4) == 0 { with_links(world, rng) } else { world }
}

/// So many open cells, unless there are none.
fn open_cells(world: &World, count: usize, rng: &mut Rng) -> Option<Vec<Cell>> {
    let oracle = Oracle::new(world);
    let open: Vec<Cell> = world.cells().filter(|&cell| oracle.is_open(cell)).collect();
    (0..count).map(|_| rng.choice(&open).copied()).collect()
}

fn grids(world: &World, seed: u64) -> [Grid<'static>; 3] {
    tunings::for_routes(seed).map(|tuning| world.builder().tuning(tuning).build().unwrap())
}

fn turning<'g>(query: RouteQuery<'g>, turning: &Turning) -> RouteQuery<'g> {
    query.turn_cost(turning.turn_cost()).facing(turning.facing).arrive_facing(turning.arrive_facing)
}

#[track_caller]
fn assert_close(found: f64, right: f64, seed: u64) {
    let is_close = found == right || (found - right).abs() <= 1e-9 * found.min(right);
    assert!(is_close, "seed {seed}: {found}, not {right}");
}

fn by_angle<const N: usize>(costs: [(u16, f64); N]) -> TurnCost {
    TurnCost::by_angle(costs).unwrap()
}

#[test]
fn routes_with_angles_headings_and_an_overlay_equal_the_oracle() {
    let (mut found, mut forbidden) = (0, 0);
    for seed in seeds(900) {
        let rng = &mut Rng::with_seed(seed);
        let world = small_world(rng);
        let count = pick(rng, &[2, 2, 3, 5]);
        let Some(places) = open_cells(&world, count, rng) else { continue };
        let (start, goal, via) = (places[0], places[1], &places[2..]);
        let [avoid, stop_at] = [(); 2].map(|()| {
            Vec::from_iter((0..pick(rng, &[0, 0, 4])).map(|_| random_cell(world.shape, rng)))
        });
        let oracle = Oracle::new(&world).overlaid(&[start], Way::From, &avoid, &stop_at);
        let (turns, ties) = (Turning::random(&world, rng), [Ties::Straight, Ties::FewestTurns]);
        let right = oracle.cost_with_turns(start, via, goal, turns.clone());
        let is_joined = oracle.cost_with_turns(start, via, goal, 0.0) < INF;
        for grid in &grids(&world, seed) {
            let query = grid.route(start, goal).via(via).ties(pick(rng, &ties));
            let query = turning(query.avoid(avoid.clone()).stop_at(stop_at.clone()), &turns);
            let routed = query.clone().solve().unwrap();
            assert_close(routed.as_ref().map_or(INF, Route::cost), right, seed);
            let Ok(route) = routed else {
                assert_eq!(routed == Err(NoRoute::ForbiddenTurn), is_joined, "seed {seed}");
                forbidden += u64::from(is_joined);
                continue;
            };
            assert_close(oracle.price_with_turns(&route, turns.clone()), right, seed);
            assert_eq!(route.facing(), oracle.last_facing(&route, &turns), "seed {seed}");
            let onward = |from: usize, place| {
                Some(from + route.cells()[from..].iter().position(|cell| cell == place)?)
            };
            assert!(via.iter().try_fold(0, onward).is_some(), "seed {seed}");
            assert_close(query.limit(right).find().unwrap().cost(), right, seed);
            found += 1;
        }
    }
    assert!(found > seeds(900).end && forbidden > seeds(900).end / 20, "{found}, {forbidden}");
}

#[test]
fn an_area_is_passed_at_the_best_cell_and_heading() {
    let mut found = 0;
    for seed in seeds(120) {
        let rng = &mut Rng::with_seed(seed);
        let world = small_world(rng);
        let Some(cells) = open_cells(&world, 2 + pick(rng, &[3, 40]), rng) else { continue };
        let (start, goal, area) = (cells[0], cells[1], &cells[2..]);
        let (oracle, turns) = (Oracle::new(&world), Turning::random(&world, rng));
        let by_way_of = |&cell| oracle.cost_with_turns(start, &[cell], goal, turns.clone());
        let right = area.iter().map(by_way_of).fold(INF, f64::min);
        for grid in &grids(&world, seed) {
            let query = grid.route(start, goal).via([Source::area(area.iter().copied())]);
            let routed = turning(query, &turns).solve().unwrap();
            found += u64::from(routed.is_ok());
            let priced =
                routed.as_ref().map_or(INF, |it| oracle.price_with_turns(it, turns.clone()));
            assert_close(routed.map_or(INF, |route| route.cost()), right, seed);
            assert_close(priced, right, seed);
        }
    }
    assert!(found > seeds(120).end);
}

#[test]
fn a_matrix_with_turns_equals_the_oracle_whichever_side_is_searched_from() {
    let mut joined = 0;
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let world = small_world(rng);
        let Some(cells) = open_cells(&world, pick(rng, &[7, 7, 7, 21]), rng) else { continue };
        let (sources, targets) = cells.split_at(pick(rng, &[0, 1]) + cells.len() / 2);
        let turns = Turning { facing: None, arrive_facing: None, ..Turning::random(&world, rng) };
        let [avoid, stop_at] = [(); 2].map(|()| {
            Vec::from_iter((0..pick(rng, &[0, 0, 6])).map(|_| random_cell(world.shape, rng)))
        });
        let mut right = Vec::new();
        for &source in sources {
            let oracle = Oracle::new(&world).overlaid(&[source], Way::From, &avoid, &stop_at);
            let cost = |&target| match oracle.is_open(target) {
                true => oracle.cost_with_turns(source, &[], target, turns.clone()),
                false => INF,
            };
            right.extend(targets.iter().map(cost));
        }
        for grid in &grids(&world, seed) {
            let query = grid.matrix(sources, targets).turn_cost(turns.turn_cost());
            let matrix = query.avoid(avoid.clone()).stop_at(stop_at.clone()).solve().unwrap();
            matrix
                .costs()
                .iter()
                .zip(&right)
                .for_each(|(&it, &right)| assert_close(it, right, seed));
        }
        joined += right.iter().filter(|cost| cost.is_finite()).count() as u64;
    }
    assert!(joined > 3 * seeds(200).end);
}

#[test]
fn a_truck_that_turns_only_gently_drives_a_loop_to_face_back() {
    let grid = World::drawn(&["....."; 5], Rules::new().moves(Moves::Eight).diagonal(1.0)).grid();
    let query = grid.route((2, 2), (2, 2)).facing(Compass::E).arrive_facing(Compass::W);
    let on_the_spot = query.clone().turn_cost(by_angle([(45, 1.0), (180, 2.5)])).find().unwrap();
    assert_eq!((on_the_spot.costs(), on_the_spot.facing()), (&[2.5][..], Some(Compass::W)));
    let round = query.clone().turn_cost(by_angle([(45, 0.0), (90, 0.0)])).find().unwrap();
    assert_eq!((round.cost(), round.facing()), (4.0, Some(Compass::W)));
    assert_eq!(query.turn_cost(by_angle([])).solve().unwrap(), Err(NoRoute::ForbiddenTurn));
}

#[test]
fn the_steps_at_blocked_ends_count_toward_the_headings() {
    let grid = World::drawn(&["#..#", "...."], Rules::new()).grid();
    let query = |facing, arrive_facing| {
        let query = grid.route((0, 0), (0, 3)).blocked_ends(true).turn_cost(by_angle([(90, 0.25)]));
        query.facing(facing).arrive_facing(arrive_facing).find().unwrap().cost()
    };
    assert_eq!(query(Compass::E, Compass::E), 3.0);
    assert_eq!(query(Compass::S, Compass::N), 3.5);
    assert_eq!(query(Compass::W, Compass::W), 6.0);
}

#[test]
fn angles_and_headings_that_do_not_suit_are_refused_by_name() {
    let rules = [Moves::Four, Moves::Sixteen, Moves::Any].map(|it| Rules::new().moves(it));
    let [four, sixteen, any] = rules.map(|rules| World::drawn(&["..", ".."], rules).grid());
    let hexagons = World::drawn(&["..", ".."], Rules::new().hex(Hex::OddR)).grid();
    let [four, sixteen, any, hexagons] =
        [&four, &sixteen, &any, &hexagons].map(|grid| grid.route((0, 0), (0, 1)));
    for (name, query) in [
        ("turn_cost", four.clone().turn_cost(by_angle([(60, 1.0)]))),
        ("turn_cost", hexagons.clone().turn_cost(by_angle([(90, 1.0)]))),
        ("turn_cost", sixteen.turn_cost(by_angle([(90, 1.0)]))),
        ("facing", four.clone().facing(Compass::NE)),
        ("arrive_facing", hexagons.arrive_facing(Compass::N)),
        ("facing", any.facing(Compass::E)),
        ("closest", four.turn_cost(by_angle([(90, 1.0)])).closest(true)),
    ] {
        assert!(
            matches!(query.solve(), Err(Error::BadRule { rule, .. }) if rule == name),
            "{name}"
        );
    }
    for costs in [&[(30, 1.0)][..], &[(90, -1.0)], &[(90, f64::NAN)], &[(90, 1.0), (90, 2.0)]] {
        assert!(TurnCost::by_angle(costs.iter().copied()).is_err());
    }
}

#[test]
fn a_swept_matrix_equals_its_routes_on_every_simd_level() {
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let shape = Shape::new(rng.usize(1..24), rng.usize(1..24));
        let rules = Rules::new().moves(pick(rng, &[Moves::Four, Moves::Eight]));
        let costs =
            (0..shape.cells()).map(|_| pick(rng, &[INF, 0.0, 0.7, 1.0, 1.0, 9.0])).collect();
        let world = World { cost: Some(costs), ..World::bare(shape, rules) };
        let [sources, targets] = [(); 2]
            .map(|()| Vec::from_iter((0..rng.usize(9..13)).map(|_| random_cell(shape, rng))));
        let (grid, turn) = (world.grid(), pick(rng, &[0.3, 4.0, 1e6]));
        let pairs = sources.iter().flat_map(|&from| targets.iter().map(move |&to| (from, to)));
        let right = grid.routes(pairs).turn_cost(turn).solve().unwrap();
        for (_, level) in Tuning::levels() {
            let tuning = Tuning { level, budget_scale: 1e-6, ..Tuning::default() };
            let grid = world.builder().tuning(tuning).build().unwrap();
            let matrix = grid.matrix(&sources, &targets).turn_cost(turn).solve().unwrap();
            for (&found, right) in matrix.costs().iter().zip(&right) {
                assert_close(found, right.as_ref().map_or(INF, Route::cost), seed);
            }
            let near =
                grid.matrix(&sources, &targets).turn_cost(turn).limit(12.345).solve().unwrap();
            for (&found, &cost) in near.costs().iter().zip(matrix.costs()) {
                assert_close(found, if cost < 12.345 { cost } else { INF }, seed);
            }
        }
    }
}
