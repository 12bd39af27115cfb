//! Fields on seeded random worlds, solved in every way that the engine has, against the oracle.

use std::fmt::Debug;

use wayfield::{Error, Field, Grid, Rules, Shape, Tuning, Wrap};
use wayfield_testkit::{
    FieldCase, Oracle, Rng, Way, World, edge_case, random_cell, random_world, random_world_of,
    seeds, with_links,
};

use crate::tunings;

/// A field with the right answers for it.
struct Check<'c> {
    seed: u64,
    case: &'c FieldCase,
    oracle: Oracle<'c>,
    distances: Vec<f64>,
    direction: Vec<u8>,
    nearest: Vec<i32>,
}

/// Checks the cases that `make` draws from each of `count` seeds, under every tuning.
fn check_cases(count: u64, make: impl Fn(&mut Rng) -> FieldCase) {
    for seed in seeds(count) {
        let case = make(&mut Rng::with_seed(seed));
        let check = Check::new(seed, &case);
        for (name, tuning) in tunings::for_fields(seed) {
            check.assert_same_with(name, tuning);
        }
    }
}

fn check_worlds(count: u64, make: impl Fn(&mut Rng) -> World) {
    check_cases(count, |rng| FieldCase::random(make(rng), rng));
}

impl<'c> Check<'c> {
    /// Solves the case with the default tuning, and has the oracle judge all of that field.
    fn new(seed: u64, case: &'c FieldCase) -> Self {
        let FieldCase { world, sources, way, limit } = case;
        let field = case.query(&world.grid()).threads(3).solve().unwrap();
        let check = Self {
            seed,
            case,
            oracle: Oracle::new(world),
            distances: field.distances().to_vec(),
            direction: field.direction().unwrap().to_vec(),
            nearest: field.nearest().unwrap().to_vec(),
        };
        let mut right = check.oracle.field(sources, *way, *limit);
        if !check.oracle.is_exact() {
            let scale = sources.iter().fold(1.0, |most, source| source.1.abs().max(most));
            for (right, &found) in right.iter_mut().zip(&check.distances) {
                if right.is_finite() && (*right - found).abs() <= 1e-12 * (scale + right.abs()) {
                    *right = found;
                }
            }
        }
        check.assert_same("distance", &check.distances, &right);
        match check.oracle.check_directions(sources, *way, &check.distances, &check.direction) {
            Ok(directions) => check.assert_same("nearest", &check.nearest, &directions.nearest),
            Err(fault) => check.fail(&fault),
        }
        check.assert_routes_are_right(&field);
        check
    }

    fn assert_same_with(&self, name: &str, tuning: Tuning) {
        let grid = self.case.world.builder().tuning(tuning).build().unwrap();
        let field = self.case.query(&grid).threads(3).solve().unwrap();
        self.assert_same(&format!("{name}, distance"), field.distances(), &self.distances);
        self.assert_same(
            &format!("{name}, direction"),
            field.direction().unwrap(),
            &self.direction,
        );
        self.assert_same(&format!("{name}, nearest"), field.nearest().unwrap(), &self.nearest);
        self.assert_same_in_whole_numbers(name, &grid);
    }

    /// A field of `u32` is the same too, and is refused just when the manual says.
    fn assert_same_in_whole_numbers(&self, name: &str, grid: &Grid) {
        let is_allowed = self.oracle.allows_whole_field(&self.case.sources);
        let fits = self.distances.iter().all(|&d| d.is_infinite() || d < f64::from(u32::MAX));
        match self.case.query(grid).threads(3).solve_into(vec![7_u32; self.distances.len()]) {
            Ok(field) if is_allowed => {
                let widen = |&d: &u32| if d == u32::MAX { f64::INFINITY } else { d.into() };
                let distances: Vec<f64> = field.distances().iter().map(widen).collect();
                let direction = field.direction().unwrap();
                self.assert_same(&format!("{name}, u32"), &distances, &self.distances);
                self.assert_same(&format!("{name}, u32 direction"), direction, &self.direction);
            }
            Err(Error::NotWhole { .. }) if !is_allowed => {}
            Err(Error::Overflow { .. }) if is_allowed && !fits => {}
            other => self.fail(&format!("{name}, u32: {other:?}")),
        }
    }

    fn assert_routes_are_right(&self, field: &Field) {
        let (FieldCase { world, sources, way, .. }, seed) = (self.case, self.seed);
        let rng = &mut Rng::with_seed(seed);
        for cell in (0..4).map(|_| random_cell(world.shape, rng)) {
            let at = world.shape.index(cell);
            let route = field.route(cell).unwrap();
            assert_eq!(route.is_some(), self.distances[at].is_finite(), "seed {seed}");
            let Some(route) = route else { continue };
            let (source, start) = sources[self.nearest[at] as usize];
            let ends = [route.cells()[0], *route.cells().last().unwrap()];
            let right = if *way == Way::From { [source, cell] } else { [cell, source] };
            assert_eq!(ends, right, "seed {seed}");
            let error = (start + route.cost() - self.distances[at]).abs();
            assert!(error <= 1e-9 * (start.abs() + route.cost()), "seed {seed}");
            // On a narrow grid that wraps, two steps join the same cells, and a large start's
            // rounding can hide which is the cheaper.
            if world.shape.rows.min(world.shape.cols) > 4 || world.rules.wrap == Wrap::None {
                self.oracle.check_route(&route);
            }
        }
    }

    #[track_caller]
    fn assert_same<T: PartialEq + Debug>(&self, what: &str, found: &[T], right: &[T]) {
        if let Some(at) = (0..right.len()).find(|&at| found[at] != right[at]) {
            let cell = self.case.world.shape.cell(at);
            self.fail(&format!("{what}: {:?} at {cell}, not {:?}", found[at], right[at]));
        }
    }

    #[track_caller]
    fn fail(&self, fault: &str) -> ! {
        let World { shape, rules, .. } = &self.case.world;
        panic!("seed {}, {fault}; {shape}, {rules:?}", self.seed);
    }
}

#[test]
fn fields_equal_the_oracle_under_every_combination_of_rules() {
    check_worlds(1200, random_world);
}

#[test]
fn fields_equal_the_oracle_at_the_edges_of_lanes_and_tiles() {
    check_cases(600, edge_case);
}

#[test]
fn fields_with_links_equal_the_oracle() {
    check_worlds(300, |rng| with_links(random_world(rng), rng));
    check_cases(100, |rng| {
        let case = edge_case(rng);
        FieldCase { world: with_links(case.world, rng), ..case }
    });
}

#[test]
fn fields_of_many_tiles_equal_the_oracle() {
    check_worlds(30, |rng| {
        random_world_of(Shape::new(rng.usize(90..200), rng.usize(90..200)), rng)
    });
}

#[test]
fn plain_mazes_equal_the_oracle() {
    check_worlds(200, |rng| {
        let World { shape, rules, storage_seed, .. } = random_world(rng);
        let passable = Some((0..shape.cells()).map(|_| rng.f64() > 0.33).collect());
        World { passable, storage_seed, ..World::bare(shape, Rules::new().wrap(rules.wrap)) }
    });
}

/// With the default tuning, distances and directions both use threads from 2¹⁹ cells on.
#[test]
fn fields_large_enough_to_start_threads_equal_the_oracle() {
    for seed in seeds(2) {
        let rng = &mut Rng::with_seed(seed);
        let mut world = random_world_of(Shape::new(rng.usize(725..760), 725), rng);
        // The oracle is too slow for clearance on so many cells.
        world.rules.clearance = 0.0;
        let (oracle, shape) = (Oracle::new(&world), world.shape);
        let cells = (0..100).map(|_| random_cell(shape, rng));
        let sources = cells.filter(|&cell| oracle.is_open(cell)).map(|cell| (cell, 0.0)).collect();
        let way = [Way::From, Way::To][seed as usize % 2];
        Check::new(seed, &FieldCase { world, sources, way, limit: f64::INFINITY });
    }
}

#[test]
fn clearance_equals_the_oracle() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let world = random_world(rng);
        let (oracle, grid) = (Oracle::new(&world), world.grid());
        assert!(
            world.cells().all(|cell| grid.is_open(cell) == oracle.is_open(cell)),
            "seed {seed}"
        );
    }
}
