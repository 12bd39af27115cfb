//! Hexagons, times, factors on steps and soft walls: known answers, and what is refused.

use wayfield::{
    Cell, Charge, Compass, Grid, GridBuilder, Hex, Knight, Layer, Moves, Rules, Shape, Spacing,
    Walk, WalkTable, Wrap,
};
use wayfield_testkit::{Oracle, Rng, Way, World, random_cell, random_world, seeds};

const INF: f64 = f64::INFINITY;
const LAYOUTS: [Hex; 5] = [Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ, Hex::Axial];

fn row<T: wayfield::Sample>(values: &[T]) -> Layer<'static> {
    Layer::new(1, values.len(), values.to_vec())
}

fn open(rows: usize, cols: usize, rules: Rules) -> GridBuilder<'static> {
    Grid::builder().passable(Layer::new(rows, cols, vec![true; rows * cols])).rules(rules)
}

fn from(builder: GridBuilder, cell: (usize, usize)) -> Vec<f64> {
    builder.build().unwrap().field_from([cell]).solve().unwrap().distances().to_vec()
}

#[track_caller]
fn assert_close(found: &[f64], right: &[f64]) {
    let is_close = |(a, b): (&f64, &f64)| a == b || (a / b - 1.0).abs() < 1e-12;
    assert!(found.len() == right.len() && found.iter().zip(right).all(is_close), "{found:?}");
}

#[test]
fn a_knights_step_climbs_the_ridge_that_it_crosses() {
    let seconds = |knight| {
        let rules = Rules::new().moves(Moves::Sixteen).spacing(Spacing::square(30.0));
        let heights = Layer::new(3, 5, [0, 0, 100, 0, 0].repeat(3));
        let builder =
            Grid::builder().height(heights).rules(rules.walk(Walk::Tobler).knight(knight));
        from(builder, (0, 0))[9].round()
    };
    assert_eq!([seconds(Knight::Halves), seconds(Knight::Ends)], [15_129.0, 91.0]);
}

#[test]
fn on_a_plane_the_halves_of_a_knights_step_change_nothing() {
    let heights: Vec<_> =
        (0..81).map(|at| f64::from(at / 9) * 0.1 - f64::from(at % 9) * 0.27).collect();
    for walk in [Walk::Tobler, Walk::Langmuir] {
        let [halves, ends] = [Knight::Halves, Knight::Ends].map(|knight| {
            let rules =
                Rules::new().moves(Moves::Sixteen).walk(walk).max_slope(14.0).knight(knight);
            from(Grid::builder().height(Layer::new(9, 9, &heights)).rules(rules), (4, 4))
        });
        assert_close(&halves, &ends);
    }
}

#[test]
fn a_table_is_interpolated_and_forbids_steps_beyond_its_ends() {
    let table = WalkTable::new([(0.5, 1.0), (-0.5, 4.0), (0.0, 2.0)]).unwrap();
    let heights = row(&[-1.0, -0.25, 0.0, 0.25, 0.75, 1.5]);
    let builder = Grid::builder().height(heights).rules(Rules::new().walk_table(table));
    assert_close(&from(builder, (0, 2)), &[INF, 1.0 / 3.0, 0.0, 1.0 / 1.5, 1.0 / 1.5 + 1.0, INF]);
}

#[test]
fn only_the_cells_crossed_on_foot_feel_the_slope() {
    let builder = Grid::builder().cost(row(&[2.0, 1.0, 1.0])).height(row(&[0.0, 0.2, 900.0]));
    let builder =
        builder.on_foot(row(&[true, false, false])).rules(Rules::new().charge(Charge::Mean));
    let first = (2.0 * 0.7_f64.exp() + 1.0) / 2.0;
    assert_close(&from(builder, (0, 0)), &[0.0, first, first + 1.0]);
}

#[test]
fn a_cyclist_keeps_the_power_of_level_ground_up_to_twice_the_speed() {
    // 18 km/h takes 87.135 W. That gives 1.4951 m/s up a slope of 5%, and 8.4307 down one of 2%.
    let heights = row(&[0.0, 0.0, 5.0, 3.0, -7.0, 50.0]);
    let builder = Grid::builder().cost(row(&[0.2; 6])).height(heights);
    let builder = builder.by_bicycle(row(&[true, true, true, true, true, false]));
    let times = from(builder.rules(Rules::new().spacing(Spacing::square(100.0))), (0, 0));
    for (ends, right) in times.windows(2).zip([5.0, 1.4951, 8.4307, 10.0, 5.0]) {
        assert!((100.0 / (ends[1] - ends[0]) - right).abs() < 1e-3, "{times:?}");
    }
}

#[test]
fn a_current_helps_hinders_and_sets_a_craft_aside() {
    let craft = |east: f64, north: f64| open(3, 3, Rules::new().speed(5.0)).current(east, north);
    let around = |field: Vec<f64>| [field[5], field[3], field[1], field[7]];
    assert_close(&around(from(craft(3.0, 0.0), (1, 1))), &[1.0 / 8.0, 1.0 / 2.0, 0.25, 0.25]);
    assert_close(&around(from(craft(0.0, 5.0), (1, 1))), &[INF, INF, 0.1, INF]);
}

#[test]
fn false_forbids_a_step_and_zero_makes_it_free() {
    let east = |factors| from(open(1, 3, Rules::new()).step(Compass::E, factors), (0, 0));
    assert_eq!(east(row(&[true, false, true])), [0.0, 1.0, INF]);
    assert_eq!(east(row(&[3_u8, 0, 1])), [0.0, 3.0, 3.0]);
}

#[test]
fn steps_on_hexagons_are_named_as_they_are_drawn() {
    let grid = open(4, 4, Rules::new().hex(Hex::OddR)).step(Compass::SE, 0.125).build().unwrap();
    let route = grid.route((0, 0), (3, 1)).find().unwrap();
    assert_eq!(route.cells(), [(0, 0), (1, 0), (2, 1), (3, 1)].map(Cell::from));
    assert_eq!((route.cost(), route.turns().len()), (0.375, 2));
}

#[test]
fn a_route_on_open_hexagons_keeps_near_the_straight_line() {
    let rng = &mut Rng::with_seed(1);
    for hex in LAYOUTS.repeat(10) {
        let grid = open(40, 40, Rules::new().hex(hex)).build().unwrap();
        let [start, goal] = [0; 2].map(|_| random_cell(grid.shape(), rng));
        let (a, b) = (hex.centre(start), hex.centre(goal));
        for &cell in grid.route(start, goal).find().unwrap().cells() {
            let (at, length) = (hex.centre(cell), (b.row - a.row).hypot(b.col - a.col));
            let area = (at.row - a.row) * (b.col - a.col) - (at.col - a.col) * (b.row - a.row);
            assert!(area.abs() <= length, "{hex}: {cell} between {start} and {goal}");
        }
    }
}

#[test]
fn axial_hexagons_wrap() {
    for seed in seeds(30) {
        let rng = &mut Rng::with_seed(seed);
        let shape = Shape::new(rng.usize(5..70), rng.usize(5..70));
        let rules = Rules::new().hex(Hex::Axial).wrap([Wrap::X, Wrap::Y, Wrap::Xy][rng.usize(..3)]);
        let passable = Some((0..shape.cells()).map(|at| at == 0 || rng.f64() > 0.35).collect());
        let world = World { passable, ..World::bare(shape, rules) };
        let right = Oracle::new(&world).field(&[(Cell::new(0, 0), 0.0)], Way::From, INF);
        assert_eq!(from(world.builder(), (0, 0)), right, "seed {seed}");
        let goal = random_cell(shape, rng);
        let routed = world.grid().route((0, 0), goal).solve().unwrap();
        assert_eq!(routed.map_or(INF, |it| it.cost()), right[shape.index(goal)], "seed {seed}");
    }
}

#[test]
fn wall_distances_equal_the_oracle() {
    for seed in seeds(200) {
        let world = random_world(&mut Rng::with_seed(seed));
        if world.rules.spacing.uniform().is_some() && world.shape.cells() < 4000 {
            assert_close(&world.grid().wall_distance().unwrap(), &world.wall_distances());
        }
    }
}

#[test]
fn unknown_cells_are_blocked_but_are_no_walls() {
    let builder = Grid::builder().passable(row(&[false, true, true, true, false]));
    let builder = builder.unknown(row(&[false, false, false, false, true]));
    let grid = builder.rules(Rules::new().clearance(1.5).inflate(4.0, 2.0)).build().unwrap();
    assert_eq!(*grid.wall_distance().unwrap(), [0.0, 1.0, 2.0, 3.0, 4.0]);
    assert_eq!(grid.field_from([(0, 3)]).solve().unwrap().distances(), [INF, INF, 2.0, 0.0, INF]);
}

#[test]
fn a_footprint_must_fit_on_the_grid_unless_that_wraps() {
    let fits = |rules: Rules| {
        let grid = World::drawn(&["...", "..#", "..."], rules).grid();
        (0..9).filter(|at| grid.is_open((at / 3, at % 3))).collect::<Vec<_>>()
    };
    assert_eq!(fits(Rules::new().footprint(2, 2)), [0, 3]);
    assert_eq!(fits(Rules::new().footprint(2, 2).wrap(Wrap::Y)), [0, 3, 6, 7]);
    assert_eq!(fits(Rules::new().footprint(usize::MAX, 1)), []);
    assert_eq!(fits(Rules::new().footprint(usize::MAX, 2).wrap(Wrap::Y)), [0, 3, 6]);
}

#[test]
fn bad_rules_and_layers_are_refused_by_name() {
    let (new, with) = (Rules::new, |rules| open(1, 3, rules));
    let by_row = || Spacing::by_row(vec![(1.0, 1.0)]);
    for (builder, message) in [
        (with(new()).step(Compass::NE, 2.0), "steps names NE, but 4 moves have E, S, W, N"),
        (with(new().hex(Hex::OddR)).step(Compass::N, 2.0), "but odd-r hexagons have E, SE, SW,"),
        (with(new()).step(Compass::E, row(&[1, -2, 1])), "step E is -2.0 at (0, 1)"),
        (with(new()).step(Compass::E, row(&[1, 1])), "but steps is 1 × 2"),
        (with(new()).current(1.0, 0.0), "current needs the speed"),
        (with(new().speed(1.0)).current(row(&[0.0, -INF, 0.0]), 0.0), "current is -inf at (0, 1)"),
        (with(new().speed(1.0)).current(0.0, f64::NAN), "current must be finite"),
        (with(new().speed(0.0)), "speed must be finite and above 0"),
        (with(new().speed(1.0).walk(Walk::Tobler)), "walk and speed both give"),
        (with(new()).on_foot(row(&[true; 3])), "on_foot needs heights"),
        (with(new()).by_bicycle(row(&[true; 3])), "by_bicycle needs heights"),
        (with(new()).unknown(row(&[0, 2, 0])), "unknown is 2.0 at (0, 1)"),
        (with(new().hex(Hex::OddR).moves(Moves::Eight)), "hex has six steps"),
        (with(new().hex(Hex::OddQ).wrap(Wrap::X)), "needs an even number of columns"),
        (with(new().hex(Hex::OddR).spacing(by_row())), "hex needs a spacing of one number"),
        (with(new().hex(Hex::OddR).footprint(2, 2)), "hex does not go with footprint"),
        (with(new().hex(Hex::Axial).wrap(Wrap::X).clearance(1.0)), "clearance does not go with"),
        (with(new().inflate(0.0, 1.0)), "inflate must have a finite radius above 0"),
        (with(new().inflate(1.0, -1.0)), "inflate must have a finite weight"),
        (with(new().inflate(1.0, 1.0).spacing(by_row())), "inflate needs cells of one size"),
        (with(new().footprint(0, 2)), "footprint must be at least 1 × 1"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    for (rows, message) in [
        (vec![(0.0, 1.0)], "at least 2 slopes"),
        (vec![(0.0, 1.0), (0.0, 2.0)], "lists the slope 0 twice"),
        (vec![(0.0, 1.0), (f64::NAN, 2.0)], "finite slopes"),
        (vec![(0.0, 1.0), (1.0, -2.0)], "at the slope 1"),
    ] {
        assert!(WalkTable::new(rows).unwrap_err().to_string().contains(message));
    }
}
