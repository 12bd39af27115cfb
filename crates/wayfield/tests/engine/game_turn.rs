//! A turn of a game: places to avoid and to stop at, a chase, neighbours, sight, snap and floors.

use wayfield::{
    Blockage, Cell, Charge, Corners, Error, Grid, Hex, Layer, Moves, NoRoute, Role, Rules, Shape,
    Spacing,
};
use wayfield_testkit::{
    FieldCase, Oracle, Rng, Way, World, pick, plain_world_of, random_cell, random_world,
    random_world_of, seeds, uniform_world, with_links,
};

use crate::tunings;

const INF: f64 = f64::INFINITY;

fn linked_at_times(world: World, rng: &mut Rng) -> World {
    if rng.u8(..3) == 0 { with_links(world, rng) } else { world }
}

fn small_world(rng: &mut Rng) -> World {
    linked_at_times(random_world_of(Shape::new(rng.usize(1..14), rng.usize(2..14)), rng), rng)
}

/// Places to avoid, and places to stop at. Some are among `ends`.
fn overlay(shape: Shape, ends: &[Cell], rng: &mut Rng) -> [Vec<Cell>; 2] {
    [(); 2].map(|()| {
        let count = pick(rng, &[0, 1, 3, 1 + shape.cells() / 20, 1 + shape.cells() / 6]).min(200);
        let mut cells: Vec<Cell> = (0..count).map(|_| random_cell(shape, rng)).collect();
        cells.extend(ends.iter().filter(|_| rng.u8(..6) == 0));
        cells
    })
}

fn is_close(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-9 * a.abs().min(b.abs()).max(1.0)
}

#[test]
fn fields_with_an_overlay_equal_the_oracle() {
    let mut changed = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let case = FieldCase::random(linked_at_times(random_world(rng), rng), rng);
        let own: Vec<Cell> = case.sources.iter().map(|it| it.0).collect();
        let [avoid, stop_at] = overlay(case.world.shape, &own, rng);
        let plain = Oracle::new(&case.world);
        let oracle = plain.overlaid(&own, case.way, &avoid, &stop_at);
        let right = oracle.field(&case.sources, case.way, case.limit);
        changed += u64::from(right != plain.field(&case.sources, case.way, case.limit));
        for (name, tuning) in tunings::for_fields(seed) {
            let grid = case.world.builder().tuning(tuning).build().unwrap();
            let query = case.query(&grid).avoid(avoid.clone()).stop_at(stop_at.clone());
            let field = query.solve().unwrap();
            for (at, (&found, &right)) in field.distances().iter().zip(&right).enumerate() {
                let agrees =
                    if oracle.is_exact() { found == right } else { is_close(found, right) };
                assert!(agrees, "seed {seed}, {name}: {found} at {at}, not {right}");
            }
            let (distances, codes) = (field.distances(), field.direction().unwrap());
            let checked = oracle.check_directions(&case.sources, case.way, distances, codes);
            assert_eq!(checked.err(), None, "seed {seed}, {name}");
            let route = field.route(random_cell(grid.shape(), rng)).unwrap();
            route.inspect(|route| oracle.check_route(route));
        }
        let grid = case.world.grid();
        let query = case.query(&grid).avoid(avoid.clone()).stop_at(stop_at.clone());
        if let Ok(field) = query.solve_into(vec![0_f32; right.len()])
            && oracle.is_exact()
        {
            let singles =
                Oracle::in_singles(&case.world).overlaid(&own, case.way, &avoid, &stop_at);
            let right = singles.field(&case.sources, case.way, case.limit);
            assert!(field.distances().iter().map(|&it| f64::from(it)).eq(right), "seed {seed}");
        }
    }
    assert!(changed > seeds(300).end / 3);
}

#[test]
fn move_ranges_equal_the_oracle() {
    let mut cut_short = 0;
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let rules = match rng.u8(..4) {
            0 => Rules::new().spacing(Spacing::new(pick(rng, &[1.0, 0.7]), 1.0)),
            1 => Rules::new().moves(Moves::Eight).diagonal(pick(rng, &[1.0, 1.5])),
            _ => Rules::new()
                .hex(pick(rng, &[Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ, Hex::Axial])),
        };
        let rules = rules.corners(pick(rng, &[Corners::Avoid, Corners::Cut, Corners::Squeeze]));
        let rules = rules.charge(pick(rng, &[Charge::Enter, Charge::Mean]));
        let mut world = World::bare(Shape::new(rng.usize(1..30), rng.usize(1..30)), rules);
        let costs = pick(rng, &[[1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 2.0, 3.0], [0.9, 1.1, 7.3, INF]]);
        world.cost = Some(world.cells().map(|_| pick(rng, &costs)).collect());
        world.passable = Some(world.cells().map(|_| rng.u8(..10) > 0).collect());
        let (source, way) = (random_cell(world.shape, rng), pick(rng, &[Way::From, Way::To]));
        let start = pick(rng, &[0.0, 0.0, -2.5, 3.0]);
        let (sources, limit) = (vec![(source, start)], f64::from(rng.u8(..14)));
        let case = FieldCase { world, sources, way, limit };
        let (plain, grid) = (Oracle::new(&case.world), case.world.grid());
        if !plain.is_open(source) {
            continue;
        }
        let [avoid, stop_at] = overlay(grid.shape(), &[source], rng);
        let oracle = plain.overlaid(&[source], way, &avoid, &stop_at);
        let right = oracle.field(&case.sources, way, limit);
        cut_short += u64::from(right != oracle.field(&case.sources, way, INF));
        let query = case.query(&grid).avoid(avoid).stop_at(stop_at);
        assert!(query.clone().solve().unwrap().distances() == right, "seed {seed}");
        if let Ok(whole) = query.solve_into(vec![0_u32; right.len()]) {
            assert!(whole.distances().iter().zip(right).all(|(&a, b)| a == b as u32), "{seed}");
        }
    }
    assert!(cut_short > seeds(600).end / 2);
}

#[test]
fn routes_with_an_overlay_equal_the_oracle_and_leave_the_grid_as_it_was() {
    let mut detours = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let world = if seed % 4 == 0 { uniform_world(rng) } else { small_world(rng) };
        let plain = Oracle::new(&world);
        let grid = world.builder().tuning(pick(rng, &tunings::for_routes(seed))).build().unwrap();
        if rng.u8(..4) == 0 {
            grid.prepare().run().unwrap();
        }
        for _ in 0..3 {
            let ends @ [start, goal] = [(); 2].map(|()| random_cell(world.shape, rng));
            if !plain.is_open(start) {
                continue;
            }
            let [avoid, stop_at] = overlay(world.shape, &ends, rng);
            let oracle = plain.overlaid(&[start], Way::From, &avoid, &stop_at);
            let [right, free] = [&oracle, &plain]
                .map(|it| it.field(&[(start, 0.0)], Way::From, INF)[world.shape.index(goal)]);
            detours += u64::from(right > free);
            let query = grid.route(start, goal).avoid(avoid).stop_at(stop_at);
            let found = query.clone().solve().unwrap().inspect(|route| oracle.check_route(route));
            assert!(is_close(found.map_or(INF, |it| it.cost()), right), "seed {seed}");
            if seed % 4 != 0 && right < INF {
                let found = query.turn_cost(0.7).find().unwrap().cost();
                assert!(is_close(found, oracle.cost_with_turns(start, &[], goal, 0.7)), "{seed}");
            }
            let after = grid.route(start, goal).solve().unwrap();
            assert!(is_close(after.map_or(INF, |it| it.cost()), free), "seed {seed}");
        }
    }
    assert!(detours > seeds(300).end / 4);
}

#[test]
fn an_updated_field_keeps_its_overlay() {
    let mut changed = 0;
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let case = FieldCase::random(linked_at_times(random_world(rng), rng), rng);
        let ([avoid, stop_at], mut grid) = (overlay(case.world.shape, &[], rng), case.world.grid());
        let solve = |grid: &Grid<'static>| {
            case.query(grid).avoid(avoid.clone()).stop_at(stop_at.clone()).snap(3.0).solve()
        };
        let mut field = solve(&grid).unwrap();
        for _ in 0..3 {
            field.nearest().unwrap();
            let cells = [(); 3].map(|()| random_cell(grid.shape(), rng));
            grid.set(cells).passable(rng.bool()).apply().unwrap();
            let Ok(fresh) = solve(&grid) else { break };
            changed += u64::from(field.update(&grid).unwrap() > 0);
            assert!(field.distances() == fresh.distances(), "seed {seed}");
            assert!(field.direction() == fresh.direction(), "seed {seed}");
            assert!(field.nearest() == fresh.nearest(), "seed {seed}");
        }
    }
    assert!(changed > seeds(150).end / 2);
}

#[test]
fn a_step_is_the_first_of_the_route_and_steps_always_arrive() {
    let mut off_direction = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let shape = Shape::new(rng.usize(3..24), rng.usize(3..24));
        let world = if rng.bool() { plain_world_of(shape, rng) } else { small_world(rng) };
        let case = FieldCase::random(world, rng);
        let ([avoid, stop_at], grid) = (overlay(case.world.shape, &[], rng), case.world.grid());
        let query = case.query(&grid);
        let query = if rng.bool() { query.avoid(avoid).stop_at(stop_at) } else { query };
        let (field, mut cells) = (query.solve().unwrap(), Vec::from_iter(case.world.cells()));
        field.step_all(&mut cells, |_| false).unwrap();
        for (cell, &next) in case.world.cells().zip(&cells) {
            assert_eq!(field.step(cell, |_| false).unwrap().unwrap_or(cell), next, "seed {seed}");
            let Some(route) = field.route(cell).unwrap() else {
                assert_eq!(next, cell);
                continue;
            };
            let mut way = route.cells().to_vec();
            if case.way == Way::From {
                way.reverse();
            }
            let is_level = |pair: &[Cell]| field.distance(pair[0]) == field.distance(pair[1]);
            if !way.windows(2).any(is_level) {
                assert_eq!(next, *way.get(1).unwrap_or(&cell), "seed {seed}, from {cell}");
            }
            let code = usize::from(field.direction().unwrap()[grid.shape().index(cell)]);
            let span =
                (next.row as isize - cell.row as isize, next.col as isize - cell.col as isize);
            off_direction += u64::from(wayfield::STEPS.get(code).is_some_and(|&it| it != span));
        }
        let onward = cells.clone();
        for _ in 0..onward.len() {
            cells.iter_mut().for_each(|cell| *cell = onward[grid.shape().index(*cell)]);
        }
        let is_source = |cell| case.sources.iter().any(|it| it.0 == cell);
        assert!(cells.iter().all(|&it| is_source(it) || field.distance(it).is_none()), "{seed}");
    }
    assert!(off_direction > seeds(300).end);
}

#[test]
fn neighbours_are_the_cheapest_moves_of_the_oracle() {
    for seed in seeds(200) {
        let world = small_world(&mut Rng::with_seed(seed));
        let (oracle, grid) = (Oracle::new(&world), world.grid());
        for cell in world.cells() {
            let mut right = oracle.steps(cell);
            right.retain(|it| it.0 != cell);
            right.sort_by(|a, b| a.partial_cmp(b).unwrap());
            right.dedup_by_key(|it| it.0);
            let found = grid.neighbours(cell).unwrap();
            assert_eq!(found.len(), right.len(), "seed {seed}");
            assert!(found.iter().zip(right).all(|(a, b)| a.0 == b.0 && is_close(a.1, b.1)));
        }
    }
}

#[test]
fn blocked_ends_are_seen_as_if_they_were_open() {
    let mut walls_seen = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let corners = pick(rng, &[Corners::Avoid, Corners::Squeeze]);
        let rules = match rng.bool() {
            true => Rules::new().hex(pick(rng, &[Hex::OddR, Hex::EvenQ, Hex::Axial])),
            false => Rules::new().moves(Moves::Eight).corners(corners),
        };
        let mut world = World::bare(Shape::new(7, 7), rules);
        let mut open: Vec<bool> = world.cells().map(|_| rng.u8(..4) > 0).collect();
        let [a, b] = [(); 2].map(|()| random_cell(world.shape, rng));
        world.passable = Some(open.clone());
        let grid = world.grid();
        [a, b].into_iter().for_each(|end| open[world.shape.index(end)] = true);
        let opened = World { passable: Some(open), ..world }.grid();
        let is_seen = grid.line_of_sight_with(a, b, true).unwrap();
        assert_eq!(is_seen, opened.line_of_sight(a, b).unwrap(), "seed {seed}");
        walls_seen += u64::from(is_seen && !grid.line_of_sight(a, b).unwrap());
    }
    assert!(walls_seen > seeds(300).end / 20);
}

#[test]
fn a_trip_to_a_fields_source_may_begin_at_a_stop_but_passes_none() {
    let grid = World::drawn(&["...."], Rules::new()).grid();
    let field = grid.field_to([(0, 0)]).stop_at([(0, 0), (0, 2)]).solve().unwrap();
    assert_eq!(field.distances(), [0.0, 1.0, 2.0, INF]);
}

#[test]
fn an_avoided_goal_is_named_as_such() {
    let grid = World::drawn(&["..."], Rules::new()).grid();
    let routed = grid.route((0, 0), (0, 2)).avoid([(0, 0), (0, 2)]).solve().unwrap();
    assert!(matches!(
        routed,
        Err(NoRoute::Blocked { role: Role::Goal, blockage: Blockage::Avoided, .. })
    ));
}

#[test]
fn waypoints_keep_off_avoided_cells() {
    let grid = World::drawn(&["....."; 3], Rules::new().moves(Moves::Eight)).grid();
    let walled =
        World::drawn(&["..#..", "..#..", "....."], Rules::new().moves(Moves::Eight)).grid();
    let route = grid.route((0, 0), (0, 4)).avoid([(0, 2), (1, 2)]).find().unwrap();
    let round_wall = walled.route((0, 0), (0, 4)).find().unwrap();
    assert_eq!(route.waypoints(&grid), round_wall.waypoints(&walled));
}

#[test]
fn bad_places_and_stops_at_any_angle_are_refused() {
    let grid = World::drawn(&["..."], Rules::new().moves(Moves::Any)).grid();
    let query = grid.route((0, 0), (0, 2));
    assert!(matches!(query.clone().avoid([(1, 0)]).solve(), Err(Error::Outside { .. })));
    assert!(matches!(query.stop_at([(0, 1)]).solve(), Err(Error::BadRule { rule: "stop_at", .. })));
}

#[test]
fn a_fields_route_snaps_as_a_grids_does() {
    let grid = World::drawn(&["...##"], Rules::new()).grid();
    let field = grid.field_from([(0, 0)]).solve().unwrap();
    assert_eq!(field.route_with_snap((0, 4), 1.0), Ok(None));
    let route = grid.route((0, 0), (0, 4)).snap(2.0).find().unwrap();
    assert_eq!(field.route_with_snap((0, 4), 2.0), Ok(Some(route)));
}

#[test]
fn each_floor_of_a_stack_is_as_it_is_alone() {
    let floors = [(2, 3), (3, 5), (2, 2)].map(|(r, c)| Layer::new(r, c, vec![1_u8; r * c]));
    let (stack, rules) =
        (wayfield::stack(&floors, Some(Hex::OddR)).unwrap(), Rules::new().hex(Hex::OddR));
    let field = |layer, source: Cell| {
        let grid = Grid::builder().passable(layer).rules(rules.clone()).build().unwrap();
        grid.field_from([source]).solve().unwrap()
    };
    for (number, floor) in floors.iter().enumerate() {
        let alone = field(floor.clone(), Cell::new(0, 0));
        let stacked = field(stack.layer(), stack.cell(number, (0, 0)).unwrap());
        for cell in (0..stacked.shape().cells()).map(|at| stacked.shape().cell(at)) {
            let own = stack.locate(cell).filter(|it| it.0 == number);
            assert_eq!(stacked.distance(cell), own.and_then(|it| alone.distance(it.1)));
        }
    }
    assert!(stack.cell(0, (2, 0)).is_err() && stack.cell(3, (0, 0)).is_err());
}
