//! Any-angle fields and routes on random worlds, against the plain references.

use wayfield::{
    AT_SOURCE, Cell, Field, Moves, Point, Route, Routed, STEPS, Shape, Source, UNREACHED,
};
use wayfield_testkit::{
    FieldCase, Lines, Oracle, Rng, Way, World, any_angle_field, pick, random_cell, random_world,
    rough_world, seeds,
};

use crate::tunings;

fn random_case(seed: u64) -> FieldCase {
    let rng = &mut Rng::with_seed(seed);
    if seed % 3 == 2 {
        let shape = pick(rng, &[Shape::new(3, 20), Shape::new(9, 9), Shape::new(40, 36)]);
        return FieldCase::random(World { links: Vec::new(), ..rough_world(shape, rng) }, rng);
    }
    FieldCase::random(random_world(rng).at_any_angle(), rng)
}

fn is_close(found: f64, right: f64) -> bool {
    found == right || (found - right).abs() <= 1e-9 * found.abs().min(right.abs()).max(1.0)
}

#[test]
fn fields_equal_the_plain_solver_on_every_path_and_are_never_above_eight_moves() {
    for seed in seeds(100) {
        let case = random_case(seed);

        let right = any_angle_field(&case.world, &case.sources, case.way);
        let steps = Oracle::new(&case.world.with_moves(Moves::Eight)).field(
            &case.sources,
            case.way,
            f64::INFINITY,
        );
        for (name, tuning) in tunings::for_fields(seed) {
            let grid = case.world.builder().tuning(tuning).build().unwrap();
            let field = case.query(&grid).solve().unwrap();
            for (cell, &found) in case.world.cells().zip(field.distances()) {
                let (right, steps) =
                    (right[grid.shape().index(cell)], steps[grid.shape().index(cell)]);
                let context = || format!("seed {seed}, {name}: {found} at {cell}, not {right}");
                if right > case.limit * (1.0 + 2e-9) {
                    assert_eq!(found, f64::INFINITY, "{}", context());
                } else if right <= case.limit * (1.0 - 1e-9) {
                    assert!(is_close(found, right), "{}", context());
                    assert!(
                        found <= steps + 1e-13 * steps.abs() || found == steps,
                        "{}",
                        context()
                    );
                    assert_eq!(found.is_finite(), steps.is_finite(), "{}", context());
                }
            }
        }
    }
}

#[test]
fn directions_take_allowed_steps_down_to_the_nearest_source() {
    for seed in seeds(150) {
        let case = random_case(seed);
        let (grid, steps) = (case.world.grid(), case.world.with_any_angle_steps());
        let (field, oracle, lines) =
            (case.query(&grid).solve().unwrap(), Oracle::new(&steps), Lines::new(&case.world));
        let (codes, nearest) = (field.direction().unwrap(), field.nearest().unwrap());
        for (at, cell) in case.world.cells().enumerate() {
            let here = field.distances()[at];
            match codes[at] {
                UNREACHED => assert_eq!(here, f64::INFINITY, "seed {seed}"),
                AT_SOURCE => {
                    assert_eq!(case.sources[nearest[at] as usize], (cell, here), "seed {seed}")
                }
                code => {
                    let (rows, cols) = STEPS[usize::from(code)];
                    let next = lines
                        .cell(cell.row as f64 + rows as f64, cell.col as f64 + cols as f64)
                        .unwrap();
                    let cost = if case.way == Way::To {
                        oracle.step_cost(cell, code)
                    } else {
                        oracle.step_cost(next, code ^ 4)
                    };
                    let there = field.distance(next).unwrap();
                    assert!(
                        cost.is_finite() && (there < here || there + cost == here),
                        "seed {seed}: {cell}"
                    );
                    assert_eq!(nearest[grid.shape().index(next)], nearest[at], "seed {seed}");
                }
            }
        }
    }
}

/// Panics unless a route's cost and length are those of its line, and its cells are those passed.
#[track_caller]
fn check_route(lines: &Lines, route: &Route, seed: u64) {
    let (points, cells) = (route.points(), route.cells());
    // Where a grid wraps after two cells, points do not tell which way round a leg goes.
    if lines.nearest_copy(Point::new(2.0, 2.0), Point::default()) != Point::new(2.0, 2.0) {
        return;
    }
    let (cost, length) = lines.price_all(&points);
    assert!(is_close(route.cost(), cost), "seed {seed}: {} is not {cost}", route.cost());
    assert!(is_close(route.length(), length), "seed {seed}: {} is not {length}", route.length());
    let ends = [points[0], points[points.len() - 1]];
    assert_eq!(ends, [cells[0], cells[cells.len() - 1]].map(Point::from), "seed {seed}");
    assert!(route.costs().is_sorted() && route.costs()[0] == 0.0, "seed {seed}");
    for pair in cells.windows(2) {
        let step = lines.nearest_copy(pair[1].into(), pair[0].into()) - pair[0].into();
        assert!(step.row.abs().max(step.col.abs()) <= 1.0, "seed {seed}: {pair:?}");
        assert!(lines.cost_at(pair[1].into()).is_finite(), "seed {seed}: {pair:?}");
    }
}

fn check_field_route(case: &FieldCase, field: &Field, cell: Cell, seed: u64) {
    let route = field.route(cell).unwrap();
    assert_eq!(route.is_some(), field.distance(cell).is_some(), "seed {seed}");
    if let Some(route) = route {
        check_route(&Lines::new(&case.world), &route, seed);
        let source = case.sources[field.nearest().unwrap()[field.shape().index(cell)] as usize].0;
        let ends = if case.way == Way::From { [source, cell] } else { [cell, source] };
        assert_eq!([route.cells()[0], *route.cells().last().unwrap()], ends, "seed {seed}");
    }
}

#[test]
fn every_kind_of_route_costs_what_its_line_does() {
    let mut found = 0;
    for seed in seeds(200) {
        let (case, rng) = (random_case(seed), &mut Rng::with_seed(!seed));
        let (grid, lines) = (case.world.grid(), Lines::new(&case.world));
        let [start, via, goal] = [(); 3].map(|()| random_cell(grid.shape(), rng));
        check_field_route(&case, &case.query(&grid).solve().unwrap(), goal, seed);

        let field = grid.is_open(start).then(|| grid.field_from([start]).solve().unwrap());
        let distance = field.and_then(|field| field.distance(goal));
        let matrix = grid.matrix([start], [goal]).solve().unwrap().costs()[0];
        assert!(
            is_close(matrix, distance.unwrap_or(f64::INFINITY)),
            "seed {seed}: {matrix}, {distance:?}"
        );
        let direct = grid.route(start, goal).solve().unwrap();
        assert_eq!(direct.is_ok(), distance.is_some(), "seed {seed}");
        for tuning in tunings::for_routes(seed).into_iter().filter(|it| it.budget_scale == 1.0) {
            let grid = case
                .world
                .builder()
                .tuning(wayfield::Tuning { eager_threads: true, ..tuning })
                .build()
                .unwrap();
            assert_eq!(grid.route(start, goal).solve().unwrap(), direct, "seed {seed}");
        }
        let detour = grid.route(start, goal).via([via]).closest(true).solve().unwrap();
        if let Ok(route) = &detour {
            assert!(route.points().contains(&via.into()), "seed {seed}");
            assert!(route.waypoints(&grid).unwrap().contains(&via.into()), "seed {seed}");
        }
        let each = grid.route_each([start, via, goal, start], [via, goal]).solve().unwrap();
        for route in [direct, detour].into_iter().chain(each).flatten() {
            check_route(&lines, &route, seed);
            found += u64::from(route.cells().len() > 1);
        }
    }
    assert!(found >= seeds(200).end / 2, "only {found} routes were checked");
}

fn random_walls(rng: &mut Rng) -> World {
    let shape =
        pick(rng, &[Shape::new(12, 12), Shape::new(20, 16), Shape::new(5, 130), Shape::new(70, 4)]);
    let corners = pick(rng, &[wayfield::Corners::Avoid, wayfield::Corners::Squeeze]);
    let mut open = vec![true; shape.cells()];
    let longest = pick(rng, &[1, 1, 3, 6]);
    for _ in 0..rng.usize(..shape.cells() / 3 / longest) {
        let (at, stride) = (rng.usize(..shape.cells()), pick(rng, &[1, shape.cols]));
        open[at..]
            .iter_mut()
            .step_by(stride)
            .take(rng.usize(1..=longest))
            .for_each(|it| *it = false);
    }
    let rules = wayfield::Rules::new().moves(Moves::Any).corners(corners);
    World { passable: Some(open), ..World::bare(shape, rules) }
}

#[test]
fn routes_among_walls_equal_those_of_a_visibility_graph() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let world = random_walls(rng);
        let shape = world.shape;
        let (grid, lines) = (world.grid(), Lines::new(&world));
        let [start, goal] = [(); 2].map(|()| random_cell(shape, rng));
        let routed = grid.route(start, goal).solve().unwrap();
        let is_joined = grid.is_open(start) && lines.by_visibility_graph(start, goal).is_finite();
        assert_eq!(routed.is_ok(), is_joined, "seed {seed}");
        if let Ok(route) = routed {
            check_route(&lines, &route, seed);
            // This grid knows its dead ends from the first route on.
            let eager = world.builder().tuning(tunings::for_routes(seed)[2]).build().unwrap();
            (0..3).for_each(|_| drop(eager.route(goal, start).find()));
            assert_eq!(eager.route(start, goal).find().unwrap(), route, "seed {seed}");
            let shortest = lines.by_visibility_graph(start, goal);
            assert!(
                is_close(route.cost(), shortest),
                "seed {seed}: {}, not {shortest}",
                route.cost()
            );
            let distance = grid.field_from([start]).solve().unwrap().distance(goal).unwrap();
            assert!(distance >= 0.99 * shortest, "seed {seed}: {distance} is under {shortest}");
        }
    }
}

#[test]
fn among_walls_the_best_of_several_places_is_exact_for_every_kind_of_query() {
    let mut found = 0;
    for seed in seeds(25) {
        let rng = &mut Rng::with_seed(seed);
        let world = random_walls(rng);
        let (grid, lines) = (world.grid(), Lines::new(&world));
        let open: Vec<Cell> = world.cells().filter(|&cell| grid.is_open(cell)).collect();
        let most_value = pick(rng, &[0.0, 0.0, 4.0]);
        let mut places = |counts: &[usize]| -> Vec<(Cell, f64)> {
            (0..pick(rng, counts)).map(|_| (pick(rng, &open), most_value * rng.f64())).collect()
        };
        let (starts, goals) = (places(&[1, 1, 3]), places(&[1, 2, 12]));
        let exact: Vec<Vec<f64>> = (starts.iter())
            .map(|start| {
                goals.iter().map(|goal| lines.by_visibility_graph(start.0, goal.0)).collect()
            })
            .collect();
        let least = |totals: &mut dyn Iterator<Item = f64>| totals.fold(f64::INFINITY, f64::min);
        let best_from = |start: usize| {
            least(&mut exact[start].iter().zip(&goals).map(|(cost, goal)| cost + goal.1))
        };
        let sources = |all: &[(Cell, f64)]| -> Vec<_> {
            all.iter().map(|it| Source::from(it.0).start(it.1)).collect()
        };
        let onward = |routed: &Routed| {
            routed.as_ref().map_or(f64::INFINITY, |route| {
                check_route(&lines, route, seed);
                assert_eq!(route.cells().last(), Some(&goals[route.goal_index()].0), "seed {seed}");
                route.cost() + goals[route.goal_index()].1
            })
        };

        let routed = grid.best_route(sources(&starts), sources(&goals)).solve().unwrap();
        let total = onward(&routed) + routed.as_ref().map_or(0.0, |it| starts[it.start_index()].1);
        let best = least(&mut (0..starts.len()).map(|at| starts[at].1 + best_from(at)));
        assert!(is_close(total, best), "seed {seed}: {total}, not {best}");
        found += u64::from(routed.is_ok());
        let each = grid.route_each(sources(&starts), sources(&goals)).solve().unwrap();
        for (start, routed) in each.iter().enumerate() {
            assert!(is_close(onward(routed), best_from(start)), "seed {seed}: from start {start}");
        }
        let all = grid.all_routes(sources(&starts)).to(sources(&goals)).solve().unwrap();
        for (routed, &exact) in all.iter().zip(exact.iter().flatten()) {
            assert!(
                is_close(routed.as_ref().map_or(f64::INFINITY, Route::cost), exact),
                "seed {seed}"
            );
        }
    }
    assert!(found > seeds(25).end / 2);
}

#[test]
fn a_route_between_two_areas_is_the_best_between_any_of_their_cells() {
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let world = random_walls(rng);
        let grid = world.grid();
        let [starts, goals] = [(); 2].map(|()| {
            let middle = random_cell(world.shape, rng);
            let is_near =
                |it: &Cell| it.row.abs_diff(middle.row).max(it.col.abs_diff(middle.col)) <= 2;
            world.cells().filter(is_near).collect::<Vec<_>>()
        });
        let cost = |routed: Routed| routed.map_or(f64::INFINITY, |it| it.cost());
        let pairs = starts.iter().flat_map(|&start| goals.iter().map(move |&goal| (start, goal)));
        let best =
            grid.routes(pairs).solve().unwrap().into_iter().map(cost).fold(f64::INFINITY, f64::min);
        let found = cost(grid.route(Source::area(starts), Source::area(goals)).solve().unwrap());
        assert!(is_close(found, best), "seed {seed}: {found}, not {best}");
    }
}
