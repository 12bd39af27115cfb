//! Seeded random worlds, solved in every way that the engine has, against the oracle.
//!
//! `WAYFIELD_SEEDS=100000` runs more of them.

use wayfield::{Cell, Error, FieldQuery, Grid, Rules, Shape, Source, Tuning, Walk, Wrap};
use wayfield_testkit::{Oracle, Rng, Way, World, random_cell, random_world, random_world_of};

use crate::routes_against_oracle::seeds;

/// Every SIMD level with sweeps alone, then the queues taking over at once or soon, then threads.
fn tunings() -> Vec<(String, Tuning)> {
    let sweeps = Tuning { budget_scale: 1e9, ..Tuning::default() };
    let levels =
        Tuning::levels().into_iter().map(|(name, level)| (name, Tuning { level, ..sweeps }));
    let others = [
        ("queues at once", Tuning { budget_scale: 0.0, ..sweeps }),
        ("queues soon", Tuning { budget_scale: 0.1, ..sweeps }),
        ("threads", Tuning { eager_threads: true, ..sweeps }),
        ("threads and queues", Tuning { eager_threads: true, budget_scale: 0.1, ..sweeps }),
    ];
    levels.chain(others).map(|(name, tuning)| (name.to_owned(), tuning)).collect()
}

struct Case {
    seed: u64,
    world: World,
    sources: Vec<(Cell, f64)>,
    way: Way,
    limit: f64,
}

impl Case {
    fn new(seed: u64, make: impl Fn(&mut Rng) -> World) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let world = make(rng);
        let oracle = Oracle::new(&world);
        let kind = rng.u8(..8);
        let mut sources = Vec::new();
        for _ in 0..[1, 2, 5, 40][rng.usize(..4)] {
            let start = match kind {
                0 => f64::from(rng.i8(-20..20)),
                1 => rng.f64() * 20.0 - 10.0,
                2 => f64::from(rng.u32(..200_000)),
                3 => f64::from(rng.u8(..30)),
                _ => 0.0,
            };
            sources.push((random_cell(world.shape, rng), start));
        }
        sources.retain(|&(cell, _)| oracle.is_open(cell));
        let limit = if rng.u8(..4) == 0 { f64::from(rng.u8(..80)) / 2.0 } else { f64::INFINITY };
        Self { seed, world, sources, way: if rng.bool() { Way::From } else { Way::To }, limit }
    }

    fn query<'a>(&self, grid: &Grid<'a>) -> FieldQuery<'a> {
        let sources = self.sources.iter().map(|&(cell, start)| Source::from(cell).start(start));
        let query =
            if self.way == Way::From { grid.field_from(sources) } else { grid.field_to(sources) };
        query.limit(self.limit).threads(3)
    }

    #[track_caller]
    fn assert_same<T: PartialEq + std::fmt::Debug>(&self, what: &str, found: &[T], right: &[T]) {
        if let Some(at) = (0..right.len()).find(|&at| found[at] != right[at]) {
            let Self { seed, world: World { shape, rules, .. }, .. } = self;
            let (cell, found, right) = (shape.cell(at), &found[at], &right[at]);
            panic!("seed {seed}, {what}: {found:?} at {cell}, not {right:?}; {shape}, {rules:?}");
        }
    }

    fn check(&self) {
        let oracle = Oracle::new(&self.world);
        let mut distances = oracle.field(&self.sources, self.way, self.limit);
        let first = self.query(&self.world.grid()).solve().unwrap();
        let mut direction = first.direction().unwrap().to_vec();
        if self.world.rules.walk == Some(Walk::Tobler) {
            // The engine has its own exp, so here alone the oracle is matched to a tolerance.
            for (right, &found) in distances.iter_mut().zip(first.distances()) {
                *right = if (*right - found).abs() <= 1e-12 * (1.0 + found.abs()) {
                    found
                } else {
                    *right
                };
            }
        } else {
            direction = oracle.direction(&self.sources, self.way, &distances);
        }
        let nearest = oracle.nearest(&self.sources, &distances, &direction);

        for (name, tuning) in tunings() {
            let grid = self.world.builder().tuning(tuning).build().unwrap();
            let field = self.query(&grid).solve().unwrap();
            self.assert_same(&format!("{name}, distance"), field.distances(), &distances);
            self.assert_same(&format!("{name}, direction"), field.direction().unwrap(), &direction);
            self.assert_same(&format!("{name}, nearest"), field.nearest().unwrap(), &nearest);

            let fits = distances.iter().all(|&d| d.is_infinite() || d < f64::from(u32::MAX));
            match self.query(&grid).solve_into(vec![7_u32; distances.len()]) {
                Ok(whole) => {
                    let widen = |&d: &u32| if d == u32::MAX { f64::INFINITY } else { d.into() };
                    let found: Vec<f64> = whole.distances().iter().map(widen).collect();
                    self.assert_same(&format!("{name}, whole"), &found, &distances);
                    self.assert_same(
                        &format!("{name}, whole direction"),
                        whole.direction().unwrap(),
                        &direction,
                    );
                }
                Err(Error::Overflow { .. }) => assert!(!fits, "seed {}: it fits", self.seed),
                Err(error) => assert!(matches!(error, Error::NotWhole { .. }), "{error}"),
            }
        }
        self.check_routes(&oracle, &distances, &nearest);
    }

    fn check_routes(&self, oracle: &Oracle, distances: &[f64], nearest: &[i32]) {
        let field = self.query(&self.world.grid()).solve().unwrap();
        let rng = &mut Rng::with_seed(self.seed);
        for cell in (0..4).map(|_| random_cell(self.world.shape, rng)) {
            let at = self.world.shape.index(cell);
            let route = field.route(cell).unwrap();
            assert_eq!(route.is_some(), distances[at].is_finite(), "seed {}", self.seed);
            let Some(route) = route else { continue };
            let (source, start) = self.sources[nearest[at] as usize];
            let ends = [route.cells()[0], *route.cells().last().unwrap()];
            let right = if self.way == Way::From { [source, cell] } else { [cell, source] };
            assert_eq!(ends, right, "seed {}", self.seed);
            let error = (start + route.cost() - distances[at]).abs();
            assert!(error <= 1e-9 * (start.abs() + route.cost()), "seed {}", self.seed);
            // Round a grid of one or two cells, a start's rounding can hide the cheaper of two steps.
            if self.world.shape.rows.min(self.world.shape.cols) > 4
                || self.world.rules.wrap == Wrap::None
            {
                oracle.check_route(&route);
            }
        }
    }
}

#[test]
fn fields_equal_the_oracle_under_every_combination_of_rules() {
    seeds(1200).for_each(|seed| Case::new(seed, random_world).check());
}

#[test]
fn fields_of_many_tiles_equal_the_oracle() {
    let make =
        |rng: &mut Rng| random_world_of(Shape::new(rng.usize(90..200), rng.usize(90..200)), rng);
    seeds(1200).step_by(40).for_each(|seed| Case::new(seed, make).check());
}

#[test]
fn plain_mazes_equal_the_oracle() {
    let make = |rng: &mut Rng| {
        let World { shape, rules, .. } = random_world(rng);
        let passable = Some((0..shape.cells()).map(|_| rng.f64() > 0.33).collect());
        World { shape, passable, cost: None, height: None, rules: Rules::new().wrap(rules.wrap) }
    };
    seeds(1200).step_by(6).for_each(|seed| Case::new(seed, make).check());
}

#[test]
fn distances_that_outgrow_sixteen_bits_inside_one_tile_equal_the_oracle() {
    let snake = |rng: &mut Rng| {
        let shape = Shape::new(rng.usize(30..70), rng.usize(30..70));
        let is_open = |Cell { row, col }| row % 2 == 0 || col == [0, shape.cols - 1][row / 2 % 2];
        let passable = Some((0..shape.cells()).map(|at| is_open(shape.cell(at))).collect());
        let cost = Some((0..shape.cells()).map(|_| rng.u16(900..=1000).into()).collect());
        World { shape, passable, cost, height: None, rules: Rules::new() }
    };
    seeds(1200).step_by(40).for_each(|seed| Case::new(seed, snake).check());
}

#[test]
fn whole_distances_near_the_end_of_sixteen_bits_equal_the_oracle() {
    // Many walls make pockets, so that one tile holds distances from starts far apart.
    let pockets = |rng: &mut Rng| {
        let shape = Shape::new(rng.usize(4..70), rng.usize(4..70));
        let dear = [0.0, 1.0, 3.0, 1000.0][rng.usize(..4)];
        let costs = [f64::INFINITY, f64::INFINITY, 0.0, 0.0, dear];
        let cost = Some((0..shape.cells()).map(|_| costs[rng.usize(..5)]).collect());
        World { shape, passable: None, cost, height: None, rules: Rules::new() }
    };
    for seed in seeds(1200).step_by(10) {
        let (mut case, rng) = (Case::new(seed, pockets), &mut Rng::with_seed(seed));
        for (_, start) in &mut case.sources {
            *start = f64::from(rng.u32(..4) * 65_532 + rng.u32(..5));
        }
        case.limit = f64::INFINITY;
        case.check();
    }
}

#[test]
fn clearance_and_snap_equal_the_oracle() {
    for seed in seeds(1200).step_by(3) {
        let rng = &mut Rng::with_seed(seed);
        let world = random_world(rng);
        let (oracle, grid) = (Oracle::new(&world), world.grid());
        assert!(
            world.cells().all(|cell| grid.is_open(cell) == oracle.is_open(cell)),
            "seed {seed}"
        );

        let bare = World { rules: world.rules.clone().clearance(0.0), ..world.clone() };
        let bare = Oracle::new(&bare);
        for cell in world.cells().filter(|&cell| !bare.is_open(cell)).take(20) {
            let within = [1.0, 3.0, f64::INFINITY][rng.usize(..3)];
            let open = world.cells().filter(|&other| oracle.is_open(other));
            let least = open.map(|other| oracle.straight_line(cell, other)).reduce(f64::min);
            let found = grid.snap(cell, within).unwrap().filter(|&to| oracle.is_open(to));
            let right = least.filter(|&length| length <= within * (1.0 + 1e-9));
            assert_eq!(found.map(|to| oracle.straight_line(cell, to)), right, "seed {seed}");
        }
    }
}
