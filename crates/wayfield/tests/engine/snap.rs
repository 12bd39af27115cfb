//! Moving blocked places to open cells.

use std::ops::ControlFlow;
use std::sync::Arc;

use wayfield::{Cell, Error, Point, Rules, Shape, Source, Spacing};
use wayfield_testkit::{Oracle, Rng, World, pick, random_cell, random_world, seeds};

use crate::tunings;

fn walled(shape: Shape, rules: Rules, mut is_wall: impl FnMut(Cell) -> bool) -> World {
    let passable = Some((0..shape.cells()).map(|at| !is_wall(shape.cell(at))).collect());
    World { passable, ..World::bare(shape, rules) }
}

#[test]
fn a_point_in_a_river_is_moved_to_the_nearer_bank() {
    let grid = World::drawn(&["...#..."], Rules::new().spacing(Spacing::square(100.0))).grid();
    let (point, east) = (Point::new(0.0, 3.45), Cell::new(0, 4));
    assert_eq!(grid.snap_point(point, 100.0), Ok(Some(east)));
    assert_eq!(grid.snap_point(point, 70.0), Ok(Some(east)));
    assert_eq!(grid.snap_point(point, 50.0), Ok(None));

    let field = grid.field_from([point]).snap(70.0).solve().unwrap();
    assert_eq!((field.snapped()[0].from, field.snapped()[0].to), (Cell::new(0, 3), east));
    assert_eq!(grid.route(point, (0, 6)).snap(70.0).find().unwrap().cost(), 200.0);
}

#[test]
fn a_point_outside_the_grid_is_refused() {
    let grid = World::drawn(&["..."], Rules::new()).grid();
    assert_eq!(grid.snap_point(Point::new(-0.5, 2.5), 0.0), Ok(Some(Cell::new(0, 2))));
    for point in [(-0.6, 0.0), (0.0, 2.6), (f64::NAN, 0.0)].map(Point::from) {
        assert!(matches!(grid.field_from([point]).solve(), Err(Error::PointOutside { .. })));
    }
}

#[test]
fn a_list_of_cells_is_an_area() {
    let cells = vec![Cell::new(0, 0), Cell::new(0, 1)];
    assert_eq!(Source::from(cells.clone()), Source::area(cells));
}

#[test]
fn a_place_on_one_face_of_a_wall_is_not_moved_to_the_other() {
    let rules = Rules::new().spacing(Spacing::square(0.05)).clearance(0.25);
    let is_wall = |cell: Cell| cell.col == 12 || cell.col == 20 || cell == Cell::new(20, 19);
    let grid = walled(Shape::new(40, 40), rules, is_wall).grid();
    assert_eq!(grid.snap((20, 19), 0.5), Ok(None));
    assert_eq!(grid.snap((20, 20), 0.5), Ok(Some(Cell::new(20, 25))));
}

#[test]
fn snap_equals_the_oracle() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let mut world = random_world(rng);
        let (shape, rules) = (world.shape, world.rules.clone());
        let bare = Rules::new().wrap(rules.wrap).spacing(rules.spacing.clone());
        match (rng.u8(..3), rules.spacing.uniform()) {
            (0, _) => world = walled(shape, bare, |cell| cell.col > 3 && rng.u16(..1500) > 0),
            (1, Some((step, _))) => {
                let (radius, odds) = pick(rng, &[(1.5, 3), (2.0, 5), (3.0, 9), (5.0, 25)]);
                world = walled(shape, bare.clearance(radius * step), |_| rng.u8(..odds) == 0);
            }
            _ => {}
        }
        let oracle = Oracle::new(&world);
        let grids = tunings::for_routes(seed).map(|it| world.builder().tuning(it).build().unwrap());
        for _ in 0..12 {
            let centre = Point::from(random_cell(shape, rng));
            let [down, across] = [0; 2].map(|_| pick(rng, &[0.0, 0.0, -0.5, -0.125, 0.4375]));
            let point = Point::new(centre.row + down, centre.col + across);
            let within = pick(rng, &[1.0, 3.0, 20.0, f64::INFINITY, f64::INFINITY]);
            let right = Ok(oracle.snap(point, within));
            for grid in &grids {
                assert_eq!(grid.snap_point(point, within), right, "seed {seed}, {point:?}");
            }
        }
    }
}

#[test]
fn a_long_snap_can_be_cancelled() {
    let stop = Arc::new(|_| ControlFlow::Break(()));
    let shape = Shape::new(700, 700);
    let solid = walled(shape, Rules::new(), |_| true);
    let cramped = walled(shape, Rules::new().clearance(1e3), |cell| cell == Cell::new(0, 0));
    for world in [solid, cramped] {
        let query = world.grid().field_from([(350, 350)]).snap(f64::INFINITY);
        assert_eq!(query.monitor(stop.clone()).solve().err(), Some(Error::Cancelled));
    }
}
