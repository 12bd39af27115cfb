//! Links: jumps between any two cells.

use wayfield::{AT_SOURCE, BY_LINK, Cell, Error, Grid, Link, Moves, Point, Rules, UNREACHED};
use wayfield_testkit::{
    FieldCase, Lines, Oracle, Rng, World, random_cell, random_world, seeds, with_links,
};

use crate::tunings;

/// Two floors, with stairs that lead only down.
fn floors(rules: Rules) -> Grid<'static> {
    let links = vec![Link::new((1, 3), (3, 0), 2.0)];
    World { links, ..World::drawn(&["....", "....", "####", "...."], rules) }.grid()
}

#[test]
fn a_link_leads_one_way_at_its_own_cost() {
    let grid = floors(Rules::new());
    let route = grid.route((1, 0), (3, 2)).find().unwrap();
    assert_eq!((route.cost(), route.length()), (7.0, 5.0));
    assert_eq!(route.jumps().collect::<Vec<_>>(), [3]);
    assert_eq!(route.turns(), [(1, 0), (1, 3), (3, 0), (3, 2)].map(Cell::from));
    assert!(grid.route((3, 2), (1, 0)).solve().unwrap().is_err());

    let field = grid.field_to([(3, 2)]).solve().unwrap();
    assert_eq!(field.step((1, 3), |_| false), Ok(Some(Cell::new(3, 0))));
    assert_eq!((field.direction().unwrap()[7], field.nearest().unwrap()[0]), (BY_LINK, 0));
}

#[test]
fn an_any_angle_route_jumps_between_two_waypoints() {
    let grid = floors(Rules::new().moves(Moves::Any));
    let route = grid.route((0, 0), (3, 2)).find().unwrap();
    let points = [(0.0, 0.0), (1.0, 3.0), (3.0, 0.0), (3.0, 2.0)].map(Point::from);
    assert_eq!((route.points(), route.waypoints(&grid).unwrap()), (points.into(), points.into()));
    assert!((route.cost() - (10_f64.sqrt() + 4.0)).abs() < 1e-12);
    assert_eq!(grid.field_to([(3, 2)]).solve().unwrap().heading((1.2, 2.9)), Ok(Point::default()));
}

#[test]
fn a_route_finds_a_short_cut_that_lies_behind_it() {
    let row = ".".repeat(400);
    let links = vec![Link::new((50, 0), (50, 399), 1.0)];
    let grid =
        World { links, ..World::drawn(&[&*row; 100], Rules::new().moves(Moves::Eight)) }.grid();
    assert_eq!(grid.route((50, 100), (50, 330)).find().unwrap().cost(), 170.0);
    assert_eq!(grid.route((50, 100), (50, 330)).turn_cost(5.0).find().unwrap().cost(), 170.0);
}

#[test]
fn a_bad_link_is_refused_by_its_number() {
    let good = Link::new((0, 0), (0, 1), 1.0);
    for (to, cost) in [((0, 2), 1.0), ((0, 1), -1.0), ((0, 1), f64::NAN), ((0, 1), f64::INFINITY)] {
        let links = vec![good, Link::new((0, 0), to, cost)];
        let error = World { links, ..World::drawn(&[".."], Rules::new()) }.builder().build();
        assert!(matches!(error, Err(Error::BadLink { index: 1, .. })));
    }
}

#[test]
fn any_angle_fields_and_routes_take_links() {
    for seed in seeds(120) {
        let rng = &mut Rng::with_seed(seed);
        let case = FieldCase::random(with_links(random_world(rng).at_any_angle(), rng), rng);
        let case = FieldCase { limit: f64::INFINITY, ..case };
        let (steps, lines) = (case.world.with_moves(Moves::Eight), Lines::new(&case.world));
        let by_steps = Oracle::new(&steps).field(&case.sources, case.way, case.limit);
        let grid = case.world.grid();
        let field = case.query(&grid).solve().unwrap();
        let (codes, nearest) = (field.direction().unwrap(), field.nearest().unwrap());
        for (at, (&found, steps)) in field.distances().iter().zip(by_steps).enumerate() {
            assert!(
                found == steps || found <= steps + 1e-12 * steps.abs() && steps.is_finite(),
                "seed {seed}"
            );
            let next = field.step(grid.shape().cell(at), |_| false).unwrap();
            assert_eq!(next.is_none(), matches!(codes[at], AT_SOURCE | UNREACHED), "seed {seed}");
            assert!(
                next.is_none_or(|it| nearest[grid.shape().index(it)] == nearest[at]),
                "seed {seed}"
            );
        }
        for (name, tuning) in tunings::for_fields(seed).into_iter().rev().take(4) {
            let other =
                case.query(&case.world.builder().tuning(tuning).build().unwrap()).solve().unwrap();
            let is_close = |(a, b): (&f64, &f64)| {
                a == b || (a - b).abs() <= 1e-9 * a.abs().min(b.abs()).max(1.0)
            };
            assert!(
                other.distances().iter().zip(field.distances()).all(is_close),
                "seed {seed}, {name}"
            );
        }

        let [start, goal] = [(); 2].map(|()| random_cell(grid.shape(), rng));
        let routes = [field.route(goal).unwrap(), grid.route(start, goal).solve().unwrap().ok()];
        for route in
            routes.into_iter().flatten().filter(|_| grid.shape().rows.min(grid.shape().cols) > 4)
        {
            let jumps = route.jumps().map(|at| [route.cells()[at], route.cells()[at + 1]]);
            let (mut jumps, mut cost) = (jumps.peekable(), 0.0);
            for leg in route.points().windows(2) {
                cost += match jumps.next_if(|ends| ends.map(Point::from) == leg) {
                    Some(ends) => {
                        assert!(route.waypoints(&grid).unwrap().windows(2).any(|it| it == leg));
                        let links = case.world.links.iter().filter(|it| [it.from, it.to] == ends);
                        links.map(|link| link.cost).fold(f64::INFINITY, f64::min)
                    }
                    None => lines.price_all(leg).0,
                };
            }
            assert!(
                (route.cost() - cost).abs() <= 1e-9 * cost.min(route.cost()).max(1.0),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_link_adds_its_length_to_a_route_and_nothing_to_its_cost() {
    for moves in [Moves::Four, Moves::Any] {
        let link = |cost, length| Link::new((0, 1), (0, 3), cost).with_length(length);
        let links = vec![link(3.0, 1.0), link(2.0, 90.0), link(2.0, 70.0)];
        let grid = World { links, ..World::drawn(&["..#.."], Rules::new().moves(moves)) }.grid();
        let by_field = grid.field_to([(0, 4)]).solve().unwrap().route((0, 0)).unwrap().unwrap();
        for route in [grid.route((0, 0), (0, 4)).find().unwrap(), by_field] {
            assert_eq!((route.cost(), route.length()), (4.0, 72.0));
        }
        let error = grid.to_builder().links([link(1.0, -1.0)]).build();
        assert!(matches!(error, Err(Error::BadLink { index: 0, .. })));
    }
}
