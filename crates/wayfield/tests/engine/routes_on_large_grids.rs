//! What shows only on a grid of many tiles.

use wayfield::{Cell, Moves, Rules, Searcher, Shape, Tuning, Wrap};
use wayfield_testkit::{Oracle, Rng, Way, World, random_cell, seeds};

/// Ground that mostly costs 1, so that the estimate is good, with dearer and blocked patches.
fn patchy_world(seed: u64, side: usize, rng: &mut Rng) -> World {
    let shape = Shape::new(side + rng.usize(..40), side + rng.usize(..40));
    let mut costs = vec![1.0; shape.cells()];
    for _ in 0..shape.cells() / 150 {
        let (corner, cost) = (random_cell(shape, rng), [2.0, 7.0, f64::INFINITY][rng.usize(..3)]);
        for row in (corner.row..shape.rows).take(rng.usize(1..12)) {
            costs[row * shape.cols..][corner.col..(corner.col + 6).min(shape.cols)].fill(cost);
        }
    }
    let moves = [Moves::Four, Moves::Eight, Moves::Sixteen][seed as usize % 3];
    let rules = Rules::new().moves(moves).wrap([Wrap::None, Wrap::Xy][seed as usize % 2]);
    World { cost: Some(costs), storage_seed: Some(seed), ..World::bare(shape, rules) }
}

#[test]
fn tiles_led_to_the_goal_find_one_shortest_route_on_any_number_of_threads() {
    for seed in seeds(6) {
        let mut rng = Rng::with_seed(seed);
        let world = patchy_world(seed, 200, &mut rng);
        let (oracle, shape) = (Oracle::new(&world), world.shape);
        let tuning = Tuning { eager_threads: true, ..Tuning::default() };
        let grid = world.builder().tuning(tuning).build().unwrap();
        let cells = std::iter::repeat_with(|| random_cell(shape, &mut rng));
        let cells: Vec<Cell> = cells.filter(|&cell| oracle.is_open(cell)).take(25).collect();
        let field = oracle.field(&[(cells[0], 0.0)], Way::From, f64::INFINITY);
        for goals in cells[1..].chunks(1).chain(cells[1..].chunks(3)).chain([&cells[1..]]) {
            let query = grid.best_route([cells[0]], goals.iter().copied());
            let routed = query.clone().threads(1).solve().unwrap();
            assert_eq!(query.threads(3).solve().unwrap(), routed, "seed {seed}");
            let right = goals.iter().map(|&goal| field[shape.index(goal)]).reduce(f64::min);
            match (routed, right.filter(|right| right.is_finite())) {
                (Ok(route), Some(right)) if (route.cost() - right).abs() <= 1e-9 * right => {
                    oracle.check_route(&route);
                }
                (Err(_), None) => {}
                (routed, _) => {
                    panic!("seed {seed}: {:?}, not {right:?}", routed.map(|it| it.cost()))
                }
            }
        }
    }
}

/// Only patches of the field are wiped between searches.
#[test]
fn a_search_leaves_no_trace_for_the_next() {
    for seed in seeds(6) {
        let (mut rng, mut searcher) = (Rng::with_seed(seed), Searcher::new());
        let world = patchy_world(seed, 500, &mut rng);
        let tuning = Tuning { budget_scale: 0.1, ..Tuning::default() };
        let (grid, shape) = (world.builder().tuning(tuning).build().unwrap(), world.shape);
        let mut start = Cell::new(0, 0);
        for _ in 0..25 {
            let mut near = |at: usize, len| (at + len + rng.usize(..=80) - 40) % len;
            let goal = Cell::new(near(start.row, shape.rows), near(start.col, shape.cols));
            let fresh = grid.route(start, goal).solve_with(&mut Searcher::new());
            assert_eq!(grid.route(start, goal).solve_with(&mut searcher), fresh, "seed {seed}");
            start = goal;
        }
    }
}
