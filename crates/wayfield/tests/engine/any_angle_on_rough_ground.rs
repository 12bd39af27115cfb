//! Any-angle moves where they are hardest: on cliffs, in towns, on extreme costs and near walls.

use wayfield::{
    Cell, Corners, Grid, Moves, NoRoute, Point, Routed, Rules, Shape, Source, Spacing, Walk,
};
use wayfield_testkit::{Lines, Rng, World, pick, random_cell, random_world_of, rough_world, seeds};

fn any() -> Rules {
    Rules::new().moves(Moves::Any)
}

fn of_heights(rows: &[&[f64]], rules: Rules) -> World {
    let World { cost: height, shape, rules, .. } = World::costing(rows, rules);
    World { height, ..World::bare(shape, rules) }
}

fn field(world: &World, source: (usize, usize)) -> Vec<f64> {
    world.grid().field_to([source]).solve().unwrap().distances().to_vec()
}

#[test]
fn a_field_beside_a_cliff_ends_and_does_not_climb_it_by_tiny_switchbacks() {
    let world = of_heights(&[&[0.0, 30.0, 30.0], &[0.0, 30.0, 0.0]], any().walk(Walk::Tobler));
    let solve =
        |world: &World| world.grid().field_from([(0, 0)]).solve().unwrap().distances().to_vec();
    for (found, by_steps) in solve(&world).into_iter().zip(solve(&world.with_moves(Moves::Eight))) {
        assert!(found <= by_steps && found >= by_steps / 2.0, "{found}, {by_steps}");
    }
}

#[test]
fn a_limit_refuses_only_a_route_that_costs_more() {
    let rows: [&[f64]; 3] = [&[1.0, 0.0, 1.0, 1.0], &[0.0, 1.0, 0.0, 1.0], &[0.0, 0.0, 1.0, 0.0]];
    let grid = of_heights(&rows, any().max_slope(40.0)).grid();
    let within =
        |limit| grid.route((0, 0), (2, 3)).limit(limit).solve().unwrap().map(|it| it.cost());
    assert!((within(4.4).unwrap() - 13.0_f64.sqrt()).abs() < 1e-12);
    assert_eq!(within(3.6), Err(NoRoute::BeyondLimit));
}

#[test]
fn a_route_is_found_where_small_costs_vanish_beside_huge_ones() {
    const B: f64 = 1e16;
    let rows: [&[f64]; 4] =
        [&[B, 1.0, 1.0, B, 1.0], &[B, 1.0, B, B, 1.0], &[1.0, B, B, 1.0, B], &[1.0, B, 1.0, B, B]];
    let grid = World::costing(&rows, any()).grid();
    let by_field = grid.field_from([(1, 1)]).solve().unwrap().route((3, 4)).unwrap().unwrap();
    for route in [grid.route((1, 1), (3, 4)).find().unwrap(), by_field] {
        assert!((B..=2.0 * B).contains(&route.cost()), "{}", route.cost());
    }
}

#[test]
fn a_field_reaches_just_the_cells_that_eight_moves_do() {
    let heights = of_heights(&[&[0.0, 1.0, 2.0], &[1.0, 1.0, 2.0]], any().max_slope(40.0)).height;
    let world = World { height: heights, ..World::drawn(&["..#", "#.."], any().max_slope(40.0)) };
    assert_eq!(field(&world, (0, 0)).iter().filter(|it| it.is_finite()).count(), 1);
    assert_eq!(field(&world, (0, 0)), field(&world.with_moves(Moves::Eight), (0, 0)));
}

/// The least distance from a polyline to a square around the centre of any of `walls`, with this `half`
/// side.
fn gap(line: &[Point], walls: &[Cell], half: f64) -> f64 {
    let along = |leg: &[Point]| {
        let (from, span) = (leg[0], leg[1] - leg[0]);
        (0..=240).map(move |at| from + span * (f64::from(at) / 240.0))
    };
    let to_wall = |point: Point, wall: Cell| {
        let offset = point - wall.into();
        (offset.row.abs() - half).max(0.0).hypot((offset.col.abs() - half).max(0.0))
    };
    let points = line.windows(2).flat_map(along);
    points
        .flat_map(|point| walls.iter().map(move |&wall| to_wall(point, wall)))
        .fold(f64::INFINITY, f64::min)
}

#[test]
fn a_line_round_one_wall_keeps_its_clearance() {
    for moves in [Moves::Four, Moves::Eight, Moves::Sixteen, Moves::Any] {
        let map = [".......", ".......", "...#...", ".......", "......."];
        let grid = World::drawn(&map, Rules::new().moves(moves).clearance(2.0)).grid();
        let route = grid.route((2, 0), (2, 6)).find().unwrap();
        for line in [route.waypoints(&grid).unwrap(), route.points()] {
            assert!(gap(&line, &[Cell::new(2, 3)], 0.5) >= 2.0 - 0.71, "{moves}: {line:?}");
        }
    }
}

#[test]
fn lines_keep_as_much_clearance_as_steps_do() {
    let mut found = 0;
    for seed in seeds(300) {
        let (rng, shape) = (&mut Rng::with_seed(seed), Shape::new(16, 18));
        let walls: Vec<Cell> = (0..rng.usize(1..6)).map(|_| random_cell(shape, rng)).collect();
        let clearance = pick(rng, &[0.8, 0.95, 1.0, 1.2, 1.5, 2.0, 2.2, 2.5, 3.0]);
        let moves = pick(rng, &[Moves::Four, Moves::Eight, Moves::Sixteen, Moves::Any, Moves::Any]);
        let corners = pick(rng, &[Corners::Avoid, Corners::Avoid, Corners::Cut, Corners::Squeeze]);
        let mut world =
            World::bare(shape, Rules::new().moves(moves).corners(corners).clearance(clearance));
        world.passable = Some(world.cells().map(|cell| !walls.contains(&cell)).collect());
        world.cost = rng.bool().then(|| world.cells().map(|_| 1.0 + rng.f64()).collect());
        let (grid, start, goal) = (world.grid(), random_cell(shape, rng), random_cell(shape, rng));
        let Ok(route) = grid.route(start, goal).solve().unwrap() else { continue };
        let by_field = grid.field_to([goal]).solve().unwrap().route(start).unwrap().unwrap();
        let mut lines = vec![route.waypoints(&grid).unwrap(), by_field.waypoints(&grid).unwrap()];
        lines.extend(
            [route.points(), by_field.points()].into_iter().filter(|_| moves == Moves::Any),
        );
        for line in lines {
            let (gap, least) = match corners {
                Corners::Avoid => (gap(&line, &walls, 0.5), clearance - 0.71),
                // A diagonal step is a chord of the circle that its two ends keep out of.
                _ => (gap(&line, &walls, 0.0), (clearance * clearance - 0.5).sqrt() - 1e-6),
            };
            assert!(gap >= least, "seed {seed}: {gap} from a wall, along {line:?}");
        }
        found += 1;
    }
    assert!(found > seeds(300).end / 3);
}

#[test]
fn no_route_is_dearer_than_the_line_of_the_route_of_steps() {
    let mut found = 0;
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let shape = Shape::new(rng.usize(5..14), pick(rng, &[5, 9, 14, 14, 40]));
        let world = if rng.bool() {
            rough_world(shape, rng)
        } else {
            random_world_of(shape, rng).at_any_angle()
        };
        let area = |rng: &mut Rng| {
            Source::area(
                (0..pick(rng, &[1, 1, 3])).map(|_| random_cell(shape, rng)).collect::<Vec<_>>(),
            )
        };
        let places: Vec<Source> = (0..4).map(|_| area(rng)).collect();
        let queries = |grid: &Grid| -> Vec<Routed> {
            let (start, goal) = (|| places[0].clone(), || places[1].clone());
            let mut routes = grid.all_routes(places.clone()).solve().unwrap();
            routes.extend(grid.routes([(start(), goal()), (goal(), start())]).solve().unwrap());
            routes.extend(grid.route_each(places.clone(), [goal()]).solve().unwrap());
            routes.push(grid.route(start(), goal()).via([places[2].clone()]).solve().unwrap());
            routes
        };
        let from_field = |grid: &Grid| -> Vec<Routed> {
            let Ok(field) = grid.field_to([places[0].clone()]).solve() else { return Vec::new() };
            let cells = world.cells().step_by(17);
            cells.map(|cell| field.route(cell).unwrap().ok_or(NoRoute::BeyondLimit)).collect()
        };
        let [grid, sixteen, eight] =
            [world.clone(), world.with_moves(Moves::Sixteen), world.with_moves(Moves::Eight)]
                .map(|it| it.grid());
        let lines = Lines::new(&world);
        let bounds = queries(&sixteen).into_iter().chain(from_field(&eight));
        for (at, (route, steps)) in
            queries(&grid).into_iter().chain(from_field(&grid)).zip(bounds).enumerate()
        {
            let Ok(steps) = steps else { continue };
            let (cost, most) = (route.unwrap().cost(), lines.cost_of_steps(&steps));
            assert!(cost <= most * (1.0 + 1e-9), "seed {seed}, route {at}: {cost} is over {most}");
            found += 1;
        }
    }
    assert!(found > 5 * seeds(200).end);
}

#[test]
fn a_route_takes_a_step_on_which_the_craft_only_just_holds_its_course() {
    let rules = any().corners(Corners::Squeeze).spacing(Spacing::new(3.0, 4.0)).speed(0.7);
    let world =
        World { current: Some([vec![0.5; 4], vec![0.5; 4]]), ..World::drawn(&[".#", "#."], rules) };
    let (grid, distance) = (world.grid(), field(&world, (1, 1))[0]);
    assert!((distance - 50.0).abs() < 1e-4);
    assert_eq!(grid.route((0, 0), (1, 1)).find().unwrap().cost(), distance);
}

#[test]
fn threads_that_visit_one_tile_at_once_end_at_the_same_field() {
    let (rng, shape) = (&mut Rng::with_seed(1), Shape::new(114, 75));
    let height = Some((0..shape.cells()).map(|_| rng.f64()).collect());
    let world = World { height, ..World::bare(shape, any().walk(Walk::Langmuir)) };
    let tuning = wayfield::Tuning { eager_threads: true, ..Default::default() };
    let grid = world.builder().tuning(tuning).build().unwrap();
    let sources = [(); 5].map(|()| random_cell(shape, rng));
    let solve = |threads| grid.field_from(sources).threads(threads).solve().unwrap();
    let alone = solve(1);
    assert!(seeds(100).all(|_| solve(4).distances() == alone.distances()));
}
