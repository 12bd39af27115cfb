//! Fields of 32-bit floats against the oracle in that arithmetic, in every way that the engine has.

use wayfield::{Cell, Error, Field, Grid, Layer, Moves, Rules, Shape, Source};
use wayfield_testkit::{
    FieldCase, Oracle, Rng, Way, World, edge_case, random_cell, random_world, random_world_of,
    seeds, with_links,
};

use crate::tunings;

type Singles = Field<'static, f32, Vec<f32>>;

fn solve(case: &FieldCase, grid: &Grid<'static>) -> Result<Singles, Error> {
    case.query(grid).threads(3).solve_into(vec![7.0; grid.shape().cells()])
}

fn check_cases(count: u64, make: impl Fn(&mut Rng) -> FieldCase) {
    let mut solved = 0;
    for seed in seeds(count) {
        let rng = &mut Rng::with_seed(seed);
        let case = make(rng);
        let FieldCase { world, sources, way, limit } = &case;
        let field = match solve(&case, &world.grid()) {
            Err(Error::NotSingle { .. } | Error::Overflow { .. }) if has_extremes(world) => {
                continue;
            }
            other => other.unwrap_or_else(|error| panic!("seed {seed}: {error}")),
        };
        solved += 1;
        let oracle = Oracle::in_singles(world);
        let found: Vec<f64> = field.distances().iter().map(|&it| it.into()).collect();
        let right = oracle.field(sources, *way, *limit);
        let wrong = (0..right.len()).find(|&at| found[at] != right[at]);
        let wrong = wrong.map(|at| (world.shape.cell(at), found[at], right[at]));
        assert_eq!(wrong, None, "seed {seed}, {:?}", world.rules);
        let directions = oracle.check_directions(sources, *way, &found, field.direction().unwrap());
        let directions = directions.unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        assert!(field.nearest().unwrap() == directions.nearest, "seed {seed}");
        check_route(seed, &case, &field, random_cell(world.shape, rng));
        for (name, tuning) in tunings::for_fields(seed) {
            let other = solve(&case, &world.builder().tuning(tuning).build().unwrap()).unwrap();
            assert!(other.distances() == field.distances(), "seed {seed}, {name}");
            assert!(other.direction() == field.direction(), "seed {seed}, {name}");
        }
    }
    assert!(2 * solved > seeds(count).count(), "only {solved} fields were solved");
}

/// Whether some cost is near the ends of the range of 32-bit floats, or past them.
fn has_extremes(world: &World) -> bool {
    let links = world.links.iter().map(|link| &link.cost);
    let mut costs =
        world.cost.iter().flatten().chain(links).filter(|it| it.is_finite() && **it > 0.0);
    costs.any(|cost| !(1e-30..1e30).contains(cost))
}

/// The route and the steps from `cell` lead to a source, and the route costs the cell's distance.
fn check_route(seed: u64, case: &FieldCase, field: &Singles, cell: Cell) {
    let route = field.route(cell).unwrap();
    assert_eq!(route.is_some(), field.distance(cell).is_some(), "seed {seed}");
    let Some((route, distance)) = route.zip(field.distance(cell)) else { return };
    let (source, start) =
        case.sources[field.nearest().unwrap()[case.world.shape.index(cell)] as usize];
    let end = if case.way == Way::From { route.cells().first() } else { route.cells().last() };
    assert_eq!(end, Some(&source), "seed {seed}");
    let rounding = (route.cells().len() + 3) as f64 * f64::from(f32::EPSILON) / 2.0;
    let error = (start + route.cost() - f64::from(distance)).abs();
    assert!(error <= rounding * (start.abs() + route.cost()), "seed {seed}");
    let steps = std::iter::successors(Some(cell), |&at| field.step(at, |_| false).unwrap());
    let last = steps.take(case.world.shape.cells()).last();
    assert!(case.sources.iter().any(|source| Some(source.0) == last), "seed {seed}");
}

#[test]
fn fields_equal_the_oracle_under_every_combination_of_rules() {
    check_cases(500, |rng| FieldCase::random(random_world(rng), rng));
    check_cases(150, |rng| FieldCase::random(with_links(random_world(rng), rng), rng));
    check_cases(200, edge_case);
}

#[test]
fn fields_of_many_tiles_equal_the_oracle() {
    check_cases(12, |rng| {
        let shape = Shape::new(rng.usize(90..200), rng.usize(90..200));
        FieldCase::random(random_world_of(shape, rng), rng)
    });
}

/// From 2²⁴ on, whole numbers are rounded too, and a cheap step may add nothing.
#[test]
fn fields_that_run_out_of_digits_equal_the_oracle() {
    check_cases(200, |rng| {
        let mut case = FieldCase::random(random_world(rng), rng);
        let first = f64::from((1 << 24) - rng.i32(-40..200));
        case.sources.iter_mut().for_each(|source| source.1 += first);
        FieldCase { limit: case.limit + first, ..case }
    });
}

#[test]
fn fields_with_an_overlay_equal_the_oracle() {
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let case = FieldCase::random(random_world(rng), rng);
        let own: Vec<Cell> = case.sources.iter().map(|it| it.0).collect();
        let (shape, grid) = (case.world.shape, case.world.grid());
        let [avoid, stop_at] = [(); 2].map(|()| [(); 9].map(|()| random_cell(shape, rng)));
        let oracle = Oracle::in_singles(&case.world).overlaid(&own, case.way, &avoid, &stop_at);
        let query = case.query(&grid).avoid(avoid).stop_at(stop_at);
        match query.solve_into(vec![0_f32; shape.cells()]) {
            Ok(field) => {
                let found = field.distances().iter().map(|&it| f64::from(it));
                assert!(found.eq(oracle.field(&case.sources, case.way, case.limit)), "seed {seed}");
            }
            Err(error) => assert!(has_extremes(&case.world), "seed {seed}: {error}"),
        }
    }
}

#[test]
fn a_step_is_the_first_of_the_route() {
    let open = Grid::builder().passable(Layer::new(100, 100, vec![true; 10_000]));
    let grid = open.rules(Rules::new().moves(Moves::Eight)).build().unwrap();
    let field = grid.field_to([(0, 0)]).solve_into(vec![0_f32; 10_000]).unwrap();
    for cell in (1..10_000).map(|at| grid.shape().cell(at)) {
        let second = field.route(cell).unwrap().unwrap().cells()[1];
        assert_eq!(field.step(cell, |_| false).unwrap(), Some(second), "{cell}");
    }
}

#[test]
fn what_they_cannot_hold_is_refused() {
    let solve = |cost: f64, start: f64, moves| {
        let grid =
            Grid::builder().cost(Layer::new(1, 99, [cost; 99])).rules(Rules::new().moves(moves));
        let query = grid.build().unwrap().field_from([Source::from((0, 0)).start(start)]);
        query.solve_into(vec![0_f32; 99]).map(drop).unwrap_err().to_string()
    };
    assert!(solve(1.0, 0.0, Moves::Any).contains("any-angle moves"));
    assert!(solve(1e39, 0.0, Moves::Four).contains("outside their range"));
    assert!(solve(1e-46, 0.0, Moves::Four).contains("outside their range"));
    assert!(solve(1.0, 1e39, Moves::Four).contains("a start"));
    assert!(solve(1e37, 0.0, Moves::Four).contains("too large for a 32-bit float"));
}
