//! Which of several equally cheap routes is given.

use wayfield::{Cell, Moves, Route, Rules, Shape, Source};
use wayfield_testkit::{
    Oracle, Rng, Way, World, pick, random_cell, random_world, seeds, with_links,
};

use crate::tunings;

fn costing(side: usize, rules: Rules, cost: impl Fn(Cell) -> f64) -> World {
    let shape = Shape::new(side, side);
    let cost = Some((0..shape.cells()).map(|at| cost(shape.cell(at))).collect());
    World { cost, ..World::bare(shape, rules.moves(Moves::Eight)) }
}

#[test]
fn a_route_does_not_wander_where_it_is_free() {
    let grid =
        costing(41, Rules::new(), |it| if it == Cell::new(0, 0) { 100.0 } else { 0.0 }).grid();
    assert_eq!(grid.route((20, 0), (20, 40)).find().unwrap().length(), 40.0);
    let field = grid.field_to([(20, 40)]).solve().unwrap();
    assert_eq!(field.route((20, 0)).unwrap().unwrap().length(), 40.0);
}

#[test]
fn a_route_of_a_field_does_not_veer() {
    let grid = costing(15, Rules::new().diagonal(1.0), |_| 1.0).grid();
    let straight: Vec<Cell> = (0..15).map(|row| Cell::new(row, 7)).collect();
    for goal in [Source::from((14, 7)), Source::area((0..15).map(|col| (14, col)))] {
        let field = grid.field_to([goal]).solve().unwrap();
        assert_eq!(field.route((0, 7)).unwrap().unwrap().cells(), straight);
        assert_eq!(field.direction().unwrap()[7], 1);
    }
}

#[test]
fn a_straightened_route_of_a_field_still_ends_at_the_nearest_source() {
    let grid = costing(15, Rules::new().diagonal(1.0), |_| 1.0).grid();
    let field = grid.field_to([(14, 7), (14, 14)]).solve().unwrap();
    assert_eq!(field.nearest().unwrap()[7], 1);
    let route = field.route((0, 7)).unwrap().unwrap();
    assert_eq!(route.cells().last(), Some(&Cell::new(14, 14)));
    assert!(route.cells().is_sorted_by_key(|cell| cell.col));
}

#[test]
fn across_free_ground_a_route_is_the_shortest_of_the_cheapest() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let mut world = random_world(rng);
        world.rules.walk = world.rules.walk.map(|_| wayfield::Walk::Langmuir);
        let free = pick(rng, &[0.1, 0.5, 0.9]);
        let cost = |at| if at == 0 || rng.f64() < free { 0.0 } else { f64::from(rng.u8(1..3)) };
        world.cost = Some((0..world.shape.cells()).map(cost).collect());
        if seed % 4 == 0 {
            world = with_links(world, rng);
        }
        let oracle = Oracle::new(&world);
        let mut open_cells = |count| {
            let cells = (0..count).map(|_| random_cell(world.shape, rng));
            cells.filter(|&cell| oracle.is_open(cell)).collect::<Vec<_>>()
        };
        let (starts, goals) = (open_cells(6), open_cells(1 + seed % 3));
        let sources: Vec<_> = goals.iter().map(|&goal| (goal, 0.0)).collect();
        let costs = oracle.field(&sources, Way::To, f64::INFINITY);
        let lengths = oracle.least_lengths_to(&goals, &costs);
        let check = |route: Option<Route>, start: Cell| {
            let at = world.shape.index(start);
            let found = route.map_or([f64::INFINITY; 2], |route| [route.cost(), route.length()]);
            for (found, right) in found.into_iter().zip([costs[at], lengths[at]]) {
                let is_close = found == right || (found - right).abs() < 1e-9 * found.min(right);
                assert!(is_close, "seed {seed}: {found}, not {right}");
            }
        };
        for tuning in tunings::for_routes(seed) {
            let grid = world.builder().tuning(tuning).build().unwrap();
            let field = grid.field_to([goals.clone()]).solve().unwrap();
            let each = grid.route_each(&starts, &goals).solve().unwrap();
            for (&start, routed) in starts.iter().zip(each) {
                check(grid.best_route([start], &goals).solve().unwrap().ok(), start);
                check(routed.ok(), start);
                let route = field.route(start).unwrap();
                if route.as_ref().is_some_and(|route| route.cost() == 0.0) {
                    check(route, start);
                }
            }
        }
    }
}
