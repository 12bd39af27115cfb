//! Line of sight, waypoints and headings, on every kind of grid.

use wayfield::{Cell, Corners, Hex, Moves, Point, Rules, Shape, Wrap};
use wayfield_testkit::{FieldCase, Lines, Rng, World, pick, random_cell, random_world, seeds};

/// A random world, which has any-angle moves for one seed in three.
fn any_kind_of_world(seed: u64, rng: &mut Rng) -> World {
    let world = random_world(rng);
    if seed.is_multiple_of(3) { world.at_any_angle() } else { world }
}

#[test]
fn a_line_of_sight_may_touch_a_wall_but_not_pass_between_two() {
    let map = ["..#", ".#.", "..."];
    let grid = World::drawn(&map, Rules::new().moves(Moves::Eight)).grid();
    assert!(grid.line_of_sight((0, 1), (1, 0)).unwrap());
    assert!(!grid.line_of_sight((0, 1), (1, 2)).unwrap());
    assert!(!grid.line_of_sight((0, 0), (2, 1)).unwrap());
    assert!(!grid.line_of_sight((1, 1), (1, 1)).unwrap());
    assert!(grid.line_of_sight((0, 0), (3, 0)).is_err());
    let squeezing = World::drawn(&map, Rules::new().moves(Moves::Eight).corners(Corners::Squeeze));
    assert!(squeezing.grid().line_of_sight((0, 1), (1, 2)).unwrap());
    let wrapping = World::drawn(&[".###."], Rules::new().wrap(Wrap::X));
    assert!(wrapping.grid().line_of_sight((0, 0), (0, 4)).unwrap());
}

#[test]
fn lines_of_sight_equal_the_plain_reference() {
    let mut blocked_and_free = [0; 2];
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let world = any_kind_of_world(seed, rng);
        let (grid, lines) = (world.grid(), Lines::new(&world));
        for _ in 0..if world.rules.hex.is_some() { 0 } else { 50 } {
            let a = Point::from(random_cell(world.shape, rng));
            let mut half = || f64::from(rng.i8(-9..=9)) / 2.0;
            let (a, b) =
                (a + Point::new(half() % 1.0, half() % 1.0), a + Point::new(half(), half()));
            let is_short = 2.0 * (a.row - b.row).abs() < world.shape.rows as f64
                && 2.0 * (a.col - b.col).abs() < world.shape.cols as f64;
            if let Some(found) = grid.line_of_sight(a, b).ok().filter(|_| is_short && a != b) {
                assert_eq!(found, lines.mean_cost(a, b).is_finite(), "seed {seed}: {a:?} to {b:?}");
                blocked_and_free[usize::from(found)] += 1;
            }
        }
    }
    assert!(blocked_and_free.iter().all(|&count| count >= seeds(200).end), "{blocked_and_free:?}");
}

#[test]
fn lines_of_sight_on_hexagons_cross_those_whose_centres_are_nearest() {
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let hex = pick(rng, &[Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ, Hex::Axial]);
        let (shape, inner) =
            (Shape::new(12, 12), |rng: &mut Rng| Cell::new(rng.usize(1..11), rng.usize(1..11)));
        let passable = Some((0..shape.cells()).map(|_| rng.u8(..6) > 0).collect());
        let world = World { passable, ..World::bare(shape, Rules::new().hex(hex)) };
        let (grid, a, b) = (world.grid(), inner(rng), inner(rng));
        let is_free = |at: u32| {
            let point = hex.centre(a) + (hex.centre(b) - hex.centre(a)) * (f64::from(at) / 2000.0);
            let gap = |cell| (hex.centre(cell) - point).row.hypot((hex.centre(cell) - point).col);
            let least = world.cells().map(gap).fold(f64::INFINITY, f64::min);
            world.cells().any(|cell| gap(cell) <= least + 1e-9 && grid.is_open(cell))
        };
        assert_eq!(grid.line_of_sight(a, b).unwrap(), (0..=2000).all(is_free), "seed {seed}");
    }
}

#[test]
fn waypoints_round_a_wall_are_its_corners() {
    let grid = World::drawn(&["..#..", "..#..", "....."], Rules::new()).grid();
    let waypoints = grid.route((0, 0), (0, 4)).find().unwrap().waypoints(&grid).unwrap();
    assert_eq!(waypoints, [(0.0, 0.0), (1.5, 1.5), (1.5, 2.5), (0.0, 4.0)].map(Point::from));
}

#[test]
fn waypoints_do_not_cut_across_dear_ground() {
    let rows: [&[f64]; 3] = [&[1.0, 9.0, 9.0], &[1.0, 9.0, 9.0], &[1.0, 1.0, 1.0]];
    let grid = World::costing(&rows, Rules::new()).grid();
    let waypoints = grid.route((0, 0), (2, 2)).find().unwrap().waypoints(&grid).unwrap();
    let world = World::costing(&rows, Rules::new());
    assert!(Lines::new(&world).price_all(&waypoints).0 <= 4.0);
    assert!(waypoints.len() > 2);
}

#[test]
fn waypoints_are_free_and_cost_no_more_than_the_line_through_the_centres() {
    let mut priced = 0;
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let world = any_kind_of_world(seed, rng);
        let (grid, lines) = (world.grid(), Lines::new(&world));
        let [start, goal] = [(); 2].map(|()| random_cell(world.shape, rng));
        let Ok(route) = grid.route(start, goal).closest(true).solve().unwrap() else { continue };
        let (waypoints, cells) = (route.waypoints(&grid).unwrap(), route.cells());
        let centres: Vec<Point> = cells.iter().map(|&cell| cell.into()).collect();
        if !world.has_lines() {
            assert_eq!(waypoints, route.turns().into_iter().map(Point::from).collect::<Vec<_>>());
        } else if world.shape.rows.min(world.shape.cols) > 4 {
            // On a narrower grid, the centres do not tell which way round a step went.
            let (cost, most) = (lines.price_all(&waypoints).0, lines.price_all(&centres).0);
            assert!(cost <= most * (1.0 + 1e-9) + 1e-9, "seed {seed}: {cost} is over {most}");
            assert!(cost.is_finite() || world.rules.moves == Moves::Sixteen, "seed {seed}");
            priced += u64::from(cells.len() > 2);
        }
        assert_eq!(
            [waypoints[0], waypoints[waypoints.len() - 1]],
            [centres[0], centres[cells.len() - 1]]
        );
    }
    assert!(priced >= seeds(600).end / 10, "only {priced} routes were priced");
}

#[test]
fn following_the_heading_arrives_and_enters_no_wall() {
    let mut arrived = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let case = FieldCase::random(any_kind_of_world(seed, rng), rng);
        let (grid, lines) = (case.world.grid(), Lines::new(&case.world));
        let field = case.query(&grid).solve().unwrap();
        for _ in 0..5 {
            let (cell, stride) = (random_cell(grid.shape(), rng), 0.05 + 0.45 * rng.f64());
            let mut point = Point::from(cell) + Point::new(rng.f64() - 0.5, rng.f64() - 0.5);
            let mut strides = 0..40 * grid.shape().cells();
            while let heading = field.heading(point).unwrap()
                && heading != Point::default()
            {
                assert!((heading.row.hypot(heading.col) - 1.0).abs() < 1e-12, "seed {seed}");
                let next = point + heading * stride;
                assert!(
                    lines.mean_cost(point, next).is_finite(),
                    "seed {seed}: a wall at {next:?}"
                );
                assert!(strides.next().is_some(), "seed {seed}: stuck at {point:?}");
                point = next;
            }
            let end: Cell = lines.cell(point.row.round(), point.col.round()).unwrap();
            let has_arrived = case.sources.iter().any(|source| source.0 == end);
            assert_eq!(
                has_arrived && field.distance(end).is_some(),
                field.distance(cell).is_some(),
                "seed {seed}"
            );
            arrived += u64::from(has_arrived && end != cell);
        }
    }
    assert!(arrived >= seeds(300).end / 2, "only {arrived} walks arrived");
}
