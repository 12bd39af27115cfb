//! Routes on seeded random worlds, found in every way that the engine has, against the oracle.

use std::collections::HashSet;

use wayfield::{
    Cell, Charge, Corners, Grid, Moves, NoRoute, Role, Route, Routed, Rules, Searcher, Shape,
    Source,
};
use wayfield_testkit::{
    Oracle, Rng, Way, World, dead_end_world, edge_world, hall_world, pick, random_cell,
    random_world, seeds, uniform_world, with_links,
};

use crate::tunings;

const INF: f64 = f64::INFINITY;

/// A point or an area, with its start value.
#[derive(Clone, Debug)]
struct Place(Vec<Cell>, f64);

impl From<&Place> for Source {
    fn from(Place(cells, start): &Place) -> Self {
        let source = if let [cell] = cells[..] { cell.into() } else { Self::area(cells.clone()) };
        source.start(*start)
    }
}

struct Case<'w> {
    seed: u64,
    rng: Rng,
    world: &'w World,
    oracle: Oracle<'w>,
    grids: [Grid<'static>; 3],
}

fn for_cases(count: u64, make: fn(&mut Rng) -> World, mut check: impl FnMut(&mut Case)) {
    for seed in seeds(count) {
        let mut rng = Rng::with_seed(seed);
        let world = &make(&mut rng);
        check(&mut Case {
            seed,
            rng,
            world,
            oracle: Oracle::new(world),
            grids: tunings::for_routes(seed).map(|it| world.builder().tuning(it).build().unwrap()),
        });
    }
}

fn any_world(rng: &mut Rng) -> World {
    match rng.u8(..8) {
        0 | 1 => uniform_world(rng),
        2 => edge_world(rng),
        3 | 4 => with_links(any_world(rng), rng),
        _ => random_world(rng),
    }
}

impl Case<'_> {
    fn cell(&mut self) -> Cell {
        random_cell(self.world.shape, &mut self.rng)
    }

    fn places(&mut self, counts: &[usize]) -> Vec<Place> {
        let (has_values, has_areas) = (self.rng.u8(..3) == 0, self.rng.u8(..3) == 0);
        let count = counts[self.rng.usize(..counts.len())];
        let place = |_| {
            let (first, shape) = (self.cell(), self.world.shape);
            let [rows, cols] = [0; 2].map(|_| if has_areas { self.rng.usize(1..5) } else { 1 });
            let block =
                (0..rows * cols).map(|n| Cell::new(first.row + n / cols, first.col + n % cols));
            let start = if has_values { self.rng.f64() * 20.0 - 10.0 } else { 0.0 };
            Place(block.filter(|&cell| shape.contains(cell)).collect(), start)
        };
        (0..count).map(place).collect()
    }

    fn open(&self, places: &[Place]) -> Vec<(Cell, f64)> {
        let cells = places.iter().flat_map(|place| place.0.iter().map(|&cell| (cell, place.1)));
        cells.filter(|&(cell, _)| self.oracle.is_open(cell)).collect()
    }

    fn field(&self, places: &[Place], way: Way) -> Vec<f64> {
        self.oracle.field(&self.open(places), way, INF)
    }

    /// The least sum of a distance and a start value.
    fn best(&self, field: &[f64], places: &[Place]) -> f64 {
        let totals = self.open(places).into_iter();
        totals.map(|(cell, start)| field[self.world.shape.index(cell)] + start).fold(INF, f64::min)
    }

    /// `scale` is the size of any start values in the sums.
    #[track_caller]
    fn assert_close(&self, found: f64, right: f64, scale: f64) {
        let World { shape, rules, .. } = self.world;
        let is_close = (found - right).abs() <= 1e-9 * (right.abs() + scale) && right < INF;
        assert!(
            found == right || is_close,
            "seed {}: {found}, not {right}; {shape}, {rules:?}",
            self.seed
        );
    }

    /// Checks a route's steps and ends, and gives its cost with their start values.
    #[track_caller]
    fn total(&self, routed: &Routed, starts: &[Place], goals: &[Place]) -> f64 {
        let Ok(route) = routed else { return INF };
        self.oracle.check_route(route);
        let (start, goal) = (&starts[route.start_index()], &goals[route.goal_index()]);
        assert!(start.0.contains(&route.cells()[0]), "seed {}", self.seed);
        assert_eq!(goal.0.contains(&last(route)), route.arrived(), "seed {}", self.seed);
        start.1 + route.cost() + if route.arrived() { goal.1 } else { 0.0 }
    }

    /// Routes from one start to many goals, with one searcher for all grids.
    fn check_pairs(&mut self, goals: usize, searcher: &mut Searcher) {
        let start = self.cell();
        let field = self.field(&[Place(vec![start], 0.0)], Way::From);
        for _ in 0..goals {
            let goal = self.cell();
            for grid in &self.grids {
                let routed = grid.route(start, goal).solve_with(searcher).unwrap();
                let cost = routed.as_ref().map_or(INF, Route::cost);
                self.assert_close(cost, field[self.world.shape.index(goal)], 0.0);
                let is_open = [start, goal].map(|cell| self.oracle.is_open(cell));
                match (routed, is_open) {
                    (Ok(route), _) => {
                        self.oracle.check_route(&route);
                        assert_eq!((route.cells()[0], last(&route)), (start, goal));
                        let distinct: HashSet<_> = route.cells().iter().collect();
                        assert_eq!(distinct.len(), route.cells().len(), "seed {}", self.seed);
                    }
                    (Err(NoRoute::Blocked { role: Role::Start, .. }), [false, _])
                    | (Err(NoRoute::Blocked { role: Role::Goal, .. }), [true, false])
                    | (Err(NoRoute::NotConnected { leg: 0, .. }), [true, true]) => {}
                    wrong => panic!("seed {}: {wrong:?}", self.seed),
                }
            }
        }
    }
}

fn last(route: &Route) -> Cell {
    *route.cells().last().unwrap()
}

#[test]
fn a_route_costs_what_the_oracle_says_under_every_rule() {
    let mut searcher = Searcher::new();
    for_cases(400, random_world, |case| case.check_pairs(4, &mut searcher));
}

#[test]
fn a_route_costs_what_the_oracle_says_at_the_edges_of_lanes_and_tiles() {
    let mut searcher = Searcher::new();
    for_cases(200, edge_world, |case| case.check_pairs(6, &mut searcher));
}

#[test]
fn a_route_with_links_costs_what_the_oracle_says() {
    let mut searcher = Searcher::new();
    for_cases(
        200,
        |rng| with_links(any_world(rng), rng),
        |case| case.check_pairs(4, &mut searcher),
    );
}

#[test]
fn jump_point_search_finds_shortest_routes() {
    let mut searcher = Searcher::new();
    for_cases(300, uniform_world, |case| case.check_pairs(8, &mut searcher));
}

#[test]
fn jumps_see_the_ends_of_walls_from_afar() {
    let mut searcher = Searcher::new();
    for_cases(30, hall_world, |case| case.check_pairs(60, &mut searcher));
}

#[test]
fn jumps_leave_out_only_true_dead_ends() {
    let mut searcher = Searcher::new();
    for_cases(200, dead_end_world, |case| {
        (0..10).for_each(|_| case.check_pairs(10, &mut searcher))
    });
}

#[test]
fn a_route_is_the_same_whatever_the_grid_has_learnt() {
    for_cases(300, uniform_world, |case| {
        for _ in 0..30 {
            let (start, goal) = (case.cell(), case.cell());
            let route = |grid: &Grid| grid.route(start, goal).solve().unwrap();
            assert_eq!(route(&case.grids[1]), route(&case.grids[2]), "seed {}", case.seed);
        }
    });
}

#[test]
fn the_best_pair_is_joined() {
    for_cases(300, any_world, |case| {
        let (starts, goals) = (case.places(&[1, 1, 3, 12]), case.places(&[1, 1, 3, 12]));
        let right = case.best(&case.field(&starts, Way::From), &goals);
        for grid in &case.grids {
            let routed = grid.best_route(&starts, &goals).solve().unwrap();
            case.assert_close(case.total(&routed, &starts, &goals), right, 20.0);
        }
    });
}

#[test]
fn places_on_the_way_are_passed_in_order_at_the_least_cost() {
    for_cases(200, any_world, |case| {
        let (starts, goals) = (case.places(&[1, 3]), case.places(&[1, 3]));
        let via: Vec<Place> = (0..case.rng.usize(1..4)).flat_map(|_| case.places(&[1])).collect();
        let mut field = case.field(&starts, Way::From);
        for place in via.chunks(1) {
            let cells = case.open(place).into_iter();
            let cells = cells.map(|(cell, _)| (cell, field[case.world.shape.index(cell)]));
            let reached: Vec<_> = cells.filter(|(_, so_far)| so_far.is_finite()).collect();
            field = case.oracle.field(&reached, Way::From, INF);
        }
        for grid in &case.grids {
            let routed = grid.best_route(&starts, &goals).via(&via).solve().unwrap();
            case.assert_close(
                case.total(&routed, &starts, &goals),
                case.best(&field, &goals),
                20.0,
            );
            let Ok(route) = routed else { continue };
            let mut rest = route.cells();
            for place in &via {
                rest = &rest[rest.iter().position(|cell| place.0.contains(cell)).unwrap()..];
            }
        }
    });
}

#[test]
fn closest_ends_at_the_nearest_reachable_cell_by_the_cheapest_route() {
    let mut short = 0;
    for_cases(600, any_world, |case| {
        let (starts, mut goals) = (case.places(&[1, 1, 2]), case.places(&[1, 1, 2, 200]));
        let field = case.field(&starts, Way::From);
        if goals.len() > 2 {
            goals.retain(|goal| case.best(&field, std::slice::from_ref(goal)) == INF);
        }
        if case.best(&field, &goals) < INF || case.open(&starts).is_empty() || goals.is_empty() {
            return;
        }
        let gap = |cell| {
            let cells = goals.iter().flat_map(|goal| &goal.0);
            cells.map(|&goal| case.oracle.straight_line(goal, cell)).fold(INF, f64::min)
        };
        let reached = || case.world.cells().zip(field.iter().copied()).filter(|it| it.1 < INF);
        let least = reached().map(|(cell, _)| gap(cell)).fold(INF, f64::min);
        let ties = reached().filter(|&(cell, _)| gap(cell) <= least * (1.0 + 1e-13));
        let right = ties.map(|(_, distance)| distance).fold(INF, f64::min);
        for grid in &case.grids {
            let routed = grid.best_route(&starts, &goals).closest(true).solve().unwrap();
            case.assert_close(case.total(&routed, &starts, &goals), right, 20.0);
            case.assert_close(gap(last(&routed.unwrap())), least, 0.0);
        }
        short += 1;
    });
    assert!(short > 0);
}

#[test]
fn a_batch_gives_the_very_routes_of_single_queries_on_any_number_of_threads() {
    for_cases(60, any_world, |case| {
        let (starts, goals) = (case.places(&[9]), case.places(&[9]));
        let (closest, snap) = (case.rng.bool(), f64::from(case.rng.u8(..2)));
        let single = |(start, goal): (&Place, &Place)| {
            case.world.grid().route(start, goal).closest(closest).snap(snap).solve().unwrap()
        };
        let right: Vec<Routed> = starts.iter().zip(&goals).map(single).collect();
        for threads in [1, 3] {
            let batch = case.grids[0].routes(starts.iter().zip(&goals)).closest(closest).snap(snap);
            assert_eq!(batch.threads(threads).solve().unwrap(), right, "seed {}", case.seed);
        }
    });
}

#[test]
fn each_start_is_joined_to_its_best_goal() {
    for_cases(150, any_world, |case| {
        let (starts, goals) = (case.places(&[0, 2, 5, 12]), case.places(&[1, 4]));
        let (field, closest) = (case.field(&goals, Way::To), case.rng.bool());
        for grid in &case.grids {
            let routes = grid.route_each(&starts, &goals).closest(closest).solve().unwrap();
            assert_eq!(routes.len(), starts.len());
            for (routed, start) in routes.iter().zip(starts.chunks(1)) {
                let (total, right) =
                    (case.total(routed, &starts, &goals), case.best(&field, start));
                if right == INF && closest && !case.open(start).is_empty() {
                    assert!(!routed.as_ref().unwrap().arrived());
                } else {
                    case.assert_close(total, right, 20.0);
                }
            }
        }
    });
}

#[test]
fn each_start_gets_as_good_a_route_as_alone_by_way_of_places_or_to_the_closest() {
    for_cases(200, any_world, |case| {
        let (starts, goals) = (case.places(&[2, 12]), case.places(&[1, 4, 60]));
        let (via, closest) = (case.places(&[0, 0, 1, 3]), case.rng.u8(..3) > 0);
        let routes = case.grids[2].route_each(&starts, &goals).via(&via).closest(closest);
        for (routed, start) in routes.solve().unwrap().iter().zip(starts.chunks(1)) {
            let alone = case.grids[0].best_route(start, &goals).via(&via).closest(closest);
            let alone = alone.solve().unwrap();
            let right = case.total(&alone, start, &goals);
            case.assert_close(case.total(routed, &starts, &goals), right, 20.0);
            assert_eq!(
                routed.as_ref().is_ok_and(Route::arrived),
                alone.as_ref().is_ok_and(Route::arrived)
            );
            if let Err(NoRoute::NotConnected { .. }) = alone {
                assert_eq!(routed, &alone, "seed {}", case.seed);
            }
        }
    });
}

#[test]
fn a_matrix_holds_the_cost_of_every_pair() {
    for_cases(120, any_world, |case| {
        let (sources, targets) = (case.places(&[0, 1, 2, 4, 10]), case.places(&[0, 1, 2, 4, 10]));
        let bare = |place: &Place| [Place(place.0.clone(), 0.0)];
        let fields = sources.iter().map(|source| case.field(&bare(source), Way::From));
        let row = |field: Vec<f64>| -> Vec<f64> {
            targets.iter().map(|target| case.best(&field, &bare(target))).collect()
        };
        let right: Vec<f64> = fields.flat_map(row).collect();
        for grid in &case.grids {
            let matrix = grid.matrix(&sources, &targets).threads(3).solve().unwrap();
            assert_eq!(matrix.shape(), Shape::new(sources.len(), targets.len()));
            assert_eq!(matrix.costs().len(), right.len());
            for (&found, &right) in matrix.costs().iter().zip(&right) {
                case.assert_close(found, right, 0.0);
            }
            assert_eq!(grid.matrix(&sources, &targets).threads(1).solve().unwrap(), matrix);
        }
    });
}

#[test]
fn a_corridor_adds_the_way_there_to_the_way_on() {
    for_cases(60, any_world, |case| {
        let (starts, goals) = (case.places(&[1, 3]), case.places(&[1, 3]));
        let (there, on) = (case.field(&starts, Way::From), case.field(&goals, Way::To));
        let corridor = case.grids[0].corridor(&starts, &goals).solve().unwrap();
        let least = corridor.as_ref().map_or(INF, |corridor| corridor.least());
        case.assert_close(least, case.best(&there, &goals), 20.0);
        for (at, &cost) in corridor.iter().flat_map(|corridor| corridor.costs()).enumerate() {
            case.assert_close(cost, there[at] + on[at], 20.0);
        }
    });
}

#[test]
fn all_routes_join_each_ordered_pair_at_the_oracles_cost() {
    for_cases(100, any_world, |case| {
        let (starts, others) = (case.places(&[0, 1, 2, 5]), case.places(&[0, 1, 4]));
        let fields: Vec<Vec<f64>> = starts
            .iter()
            .map(|start| case.field(&[Place(start.0.clone(), 0.0)], Way::From))
            .collect();
        for grid in &case.grids {
            let count = starts.len();
            for (query, goals, pairs) in [
                (grid.all_routes(&starts), &starts, count * count - count),
                (grid.all_routes(&starts).to(&others), &others, count * others.len()),
            ] {
                let (ends, routes) = (query.pairs(), query.solve().unwrap());
                assert_eq!(routes.len(), pairs);
                for ((start, goal), routed) in ends.zip(&routes) {
                    case.total(routed, &starts, goals);
                    let right = case.best(&fields[start], &[Place(goals[goal].0.clone(), 0.0)]);
                    case.assert_close(routed.as_ref().map_or(INF, Route::cost), right, 0.0);
                    let found = routed.iter().map(|it| (it.start_index(), it.goal_index()));
                    assert!(found.into_iter().all(|found| found == (start, goal)));
                }
            }
        }
    });
}

#[test]
fn routes_along_a_strip_of_costs_equal_the_oracle() {
    let mut found = 0;
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let (wide, long) = (rng.usize(1..10), rng.usize(1..90));
        let shape = if rng.bool() { Shape::new(wide, long) } else { Shape::new(long, wide) };
        let rules = Rules::new()
            .moves(pick(rng, &[Moves::Four, Moves::Eight]))
            .corners(pick(rng, &[Corners::Avoid, Corners::Cut, Corners::Squeeze]))
            .charge(pick(rng, &[Charge::Enter, Charge::Mean]));
        // Dear cells make it pay to set out the wrong way.
        let palette = &[0.5, 0.5, 1.0, 3.0, 200.0, INF][..rng.usize(5..=6)];
        let costs = (0..shape.cells()).map(|_| pick(rng, palette)).collect();
        let world = World { cost: Some(costs), ..World::bare(shape, rules) };
        let (grid, oracle, start) = (world.grid(), Oracle::new(&world), random_cell(shape, rng));
        if !oracle.is_open(start) {
            continue;
        }
        let right = oracle.field(&[(start, 0.0)], Way::From, INF);
        for goal in (0..8).map(|_| random_cell(shape, rng)) {
            let routed =
                grid.route(start, goal).solve().unwrap().inspect(|it| oracle.check_route(it));
            let (cost, right) = (routed.map_or(INF, |it| it.cost()), right[shape.index(goal)]);
            assert!(cost == right || (cost - right).abs() <= 1e-9 * cost.min(right), "seed {seed}");
            found += u64::from(cost.is_finite());
        }
    }
    assert!(found > 3 * seeds(400).end);
}
