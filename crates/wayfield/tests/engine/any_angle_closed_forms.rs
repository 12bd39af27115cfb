//! Any-angle fields and routes against answers that are known in closed form.

use wayfield::{Cell, Charge, Error, Moves, Point, Rules, Shape, Spacing, Walk, Wrap};
use wayfield_testkit::World;

fn any() -> Rules {
    Rules::new().moves(Moves::Any)
}

fn layer(shape: Shape, value: impl Fn(Point) -> f64) -> Option<Vec<f64>> {
    Some((0..shape.cells()).map(|at| value(shape.cell(at).into())).collect())
}

fn costing(side: usize, rules: Rules, cost: impl Fn(Point) -> f64) -> World {
    let shape = Shape::new(side, side);
    World { cost: layer(shape, cost), ..World::bare(shape, rules) }
}

fn norm(offset: Point) -> f64 {
    offset.row.hypot(offset.col)
}

/// The least and the greatest relative error of a field from `source`, beyond so many cells.
/// `right` gives the answer at a point, if it is known there.
fn errors(
    world: &World,
    source: Cell,
    beyond: f64,
    right: impl Fn(Point) -> Option<f64>,
) -> (f64, f64) {
    let field = world.grid().field_from([source]).solve().unwrap();
    let far = world.cells().filter(|&cell| norm(Point::from(cell) - source.into()) > beyond);
    let errors =
        far.filter_map(|cell| Some(field.distance(cell).unwrap() / right(cell.into())? - 1.0));
    let range = errors.fold((f64::MAX, f64::MIN), |(low, high), it| (it.min(low), it.max(high)));
    println!("errors from {:.3}% to {:.3}%", 100.0 * range.0, 100.0 * range.1);
    range
}

#[test]
fn a_field_on_open_ground_is_a_cone() {
    let (world, source) = (costing(301, any(), |_| 1.0), Cell::new(150, 150));
    let (low, high) = errors(&world, source, 0.0, |point| Some(norm(point - source.into())));
    assert!(low > -1e-12 && high < 0.0016);
    let field = world.grid().field_to([source]).solve().unwrap();
    let heading = field.heading((110.0, 250.0)).unwrap();
    assert!(norm(heading - Point::new(40.0, -100.0) * (1.0 / 40.0_f64.hypot(100.0))) < 0.02);
}

#[test]
fn oblong_cells_give_a_cone_too() {
    let (world, source) =
        (costing(201, any().spacing(Spacing::new(3.0, 1.0)), |_| 2.0), Cell::new(100, 100));
    let right = |point: Point| Some(2.0 * (3.0 * (point.row - 100.0)).hypot(point.col - 100.0));
    let (low, high) = errors(&world, source, 0.0, right);
    assert!(low > -1e-12 && high < 0.007);
}

/// The worst error where the speed doubles from the top row of a unit square to its bottom row.
fn error_on_a_speed_gradient(cells: usize) -> f64 {
    let (size, source) = (1.0 / cells as f64, Cell::new(cells / 4, cells / 2));
    let speed = |point: Point| 1.0 + point.row * size;
    let world = costing(cells + 1, any().spacing(Spacing::square(size)), |it| 1.0 / speed(it));
    let (low, high) = errors(&world, source, 0.3 * cells as f64, |point| {
        let length = norm(point - source.into()) * size;
        (point.row * size < 0.8)
            .then(|| (1.0 + length * length / (2.0 * speed(point) * speed(source.into()))).acosh())
    });
    high.max(-low)
}

#[test]
fn the_error_on_a_speed_gradient_shrinks_as_cells_do() {
    let [coarse, middle, fine] = [100, 400, 1200].map(error_on_a_speed_gradient);
    assert!(coarse < 0.004 && middle < 0.0017 && fine < 0.75 * middle);
}

#[test]
fn lines_refract_at_a_boundary_by_snells_law() {
    let (world, source) =
        (costing(160, any(), |it| if it.row < 80.0 { 1.0 } else { 2.0 }), Cell::new(20, 20));
    let right = |point: Point| {
        let via = |col: f64| {
            norm(Point::new(79.5, col) - source.into()) + 2.0 * norm(point - Point::new(79.5, col))
        };
        (point.row > 80.0)
            .then(|| (0..1600).map(|at| via(f64::from(at) / 10.0)).fold(f64::MAX, f64::min))
    };
    let (low, high) = errors(&world, source, 0.0, right);
    assert!(low > -0.003 && high < 0.004);
    let route = world.grid().route(source, (150, 140)).find().unwrap();
    assert!((route.cost() / right(Point::new(150.0, 140.0)).unwrap() - 1.0).abs() < 1e-4);
}

#[test]
fn a_walk_on_a_tilted_plane_takes_switchbacks_where_they_pay() {
    let tobler = |slope: f64| 0.6 * (3.5 * (slope + 0.05).abs()).exp();
    let langmuir = |slope: f64| {
        0.72 + slope
            * if slope >= 0.0 {
                6.0
            } else if slope >= -0.2125 {
                1.9998
            } else {
                -1.9998
            }
    };
    for (walk, pace) in
        [(Walk::Tobler, &tobler as &dyn Fn(f64) -> f64), (Walk::Langmuir, &langmuir)]
    {
        for (steepness, most) in [(0.0, 0.004), (0.1, 0.013), (0.4, 0.11)] {
            let (shape, source, tilt) =
                (Shape::new(161, 161), Cell::new(80, 80), Point::new(0.8, 0.6) * steepness);
            let height = |point: Point| point.row * tilt.row + point.col * tilt.col;
            let world =
                World { height: layer(shape, height), ..World::bare(shape, any().walk(walk)) };
            // The time is the greatest of w · offset / (the fastest progress along w), over all w.
            let unit = |at: i32, count: i32| {
                Point::from((f64::from(at) * std::f64::consts::TAU / f64::from(count)).sin_cos())
            };
            let dot = |a: Point, b: Point| a.row * b.row + a.col * b.col;
            let velocities: Vec<_> = (0..3600)
                .map(|at| unit(at, 3600))
                .map(|it| it * (1.0 / pace(height(it))))
                .collect();
            let fastest =
                |way: Point| velocities.iter().map(|&it| dot(it, way)).fold(0.0, f64::max);
            let ways: Vec<_> =
                (0..720).map(|at| unit(at, 720)).map(|way| way * (1.0 / fastest(way))).collect();
            let right = |point: Point| {
                ways.iter().map(|&way| dot(way, point - source.into())).reduce(f64::max)
            };
            let (low, high) = errors(&world, source, 50.0, right);
            assert!(low > -1e-3 && high < most, "{walk} at {steepness}");

            // Straight up the slope, and straight down it.
            let grid = world.grid();
            for goal in [Cell::new(120, 110), Cell::new(40, 50)] {
                let cost = grid.route(source, goal).find().unwrap().cost();
                let error = cost / right(goal.into()).unwrap() - 1.0;
                assert!((-1e-3..0.02).contains(&error), "{walk} at {steepness}: {error}");
            }
        }
    }
}

#[test]
fn distances_on_a_globe_are_within_two_percent_of_the_great_circle() {
    const RADIUS: f64 = 6371.0;
    let (shape, size) = (Shape::new(281, 720), 0.5_f64.to_radians());
    let latitude = |row: f64| (140.0 - row) * size;
    let sizes: Vec<_> = (0..shape.rows)
        .map(|row| (RADIUS * size, RADIUS * size * latitude(row as f64).cos()))
        .collect();
    let world = World {
        cost: layer(shape, |_| 1.0),
        ..World::bare(shape, any().spacing(Spacing::by_row(sizes)).wrap(Wrap::X))
    };
    let (low, high) = errors(&world, Cell::new(20, 10), 0.0, |point| {
        let (a, b, across) = (latitude(20.0), latitude(point.row), (point.col - 10.0) * size);
        let angle = (a.sin() * b.sin() + a.cos() * b.cos() * across.cos()).acos();
        // The great circles to these points stay on the map.
        (across.cos() > 0.5 && angle * RADIUS > 500.0 && point.row >= 20.0)
            .then_some(angle * RADIUS)
    });
    assert!(low > -0.002 && high < 0.02);
}

#[test]
fn nothing_leaks_through_a_line_one_cell_thick() {
    for slope in [0.0, 0.1, 0.37, 0.5, 0.8, 1.0] {
        // The line's cells share edges.
        let top = |col: f64| (20.0 + slope * col).floor();
        let is_line = |it: Point| top(it.col) <= it.row && it.row <= top(it.col + 1.0);
        for source in [Cell::new(0, 20), Cell::new(19, 3)] {
            for rules in [
                any(),
                any().walk(Walk::Tobler).spacing(Spacing::square(1.0 / 0.6 / 0.175_f64.exp())),
            ] {
                let height = rules.walk.and(layer(Shape::new(70, 70), |_| 0.0));
                let solve = |cost: f64| {
                    let world = World {
                        height: height.clone(),
                        ..costing(70, rules.clone(), |it| if is_line(it) { cost } else { 1.0 })
                    };
                    world.grid().field_from([source]).solve().unwrap()
                };
                let (wall, dear) = (solve(f64::INFINITY), solve(1000.0));
                for cell in (0..70 * 70)
                    .map(|at| Cell::new(at / 70, at % 70))
                    .filter(|it| it.row as f64 > top(it.col as f64 + 1.0))
                {
                    assert_eq!(wall.distance(cell), None);
                    assert!(dear.distance(cell).unwrap() >= 1000.0, "slope {slope}: {cell}");
                }
            }
        }
    }
}

#[test]
fn rules_about_whole_steps_and_whole_distances_are_refused() {
    let world = |rules| World { height: Some(vec![0.0; 4]), ..World::drawn(&["..", ".."], rules) };
    for (rule, rules) in [
        ("diagonal", any().diagonal(1.0).max_slope(9.0)),
        ("max_climb", any().max_climb(1.0)),
        ("max_drop", any().max_drop(1.0)),
    ] {
        let error = world(rules).builder().build().unwrap_err().to_string();
        assert!(error.starts_with(&format!("{rule} is about whole steps")), "{error}");
    }
    let grid = World::drawn(&["..", ".."], any()).grid();
    assert_eq!(grid.rules().charge, Charge::Mean);
    let error = grid.field_from([(0, 0)]).solve_into([0_u32; 4]).unwrap_err();
    assert!(matches!(error, Error::NotWhole { .. }));
}
