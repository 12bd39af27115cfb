//! Long runs of seeded edits. After each, fields, routes and matrices are those of a fresh grid.

use wayfield::{Cell, Distance, Error, Field, FieldQuery, Grid, Moves, Shape, Source};
use wayfield_testkit::{
    FieldCase, Oracle, Rng, Way, World, dead_end_world, edge_world, hall_world, pick, random_cell,
    random_world, random_world_of, seeds, uniform_world, with_links,
};

use crate::tunings;

const INF: f64 = f64::INFINITY;

/// A grid that is edited, beside a plain record of what it should hold.
struct Run {
    seed: u64,
    rng: Rng,
    case: FieldCase,
    grid: Grid<'static>,
    /// Edits fall on these cells more often than on others.
    favourites: Vec<Cell>,
}

impl Run {
    fn new(seed: u64, make: impl Fn(&mut Rng) -> World) -> Self {
        let mut rng = Rng::with_seed(seed);
        let case = FieldCase::random(make(&mut rng), &mut rng);
        let tuning = pick(&mut rng, &tunings::for_routes(seed));
        let grid = case.world.builder().tuning(tuning).build().unwrap();
        let Shape { rows, cols } = grid.shape();
        let mut favourites = vec![Cell::new(0, cols / 2), Cell::new(rows - 1, cols - 1)];
        favourites.extend(case.sources.iter().take(2).map(|source| source.0));
        favourites.extend(case.world.links.iter().take(2).flat_map(|link| [link.from, link.to]));
        Self { seed, rng, case, grid, favourites }
    }

    fn cell(&mut self) -> Cell {
        random_cell(self.grid.shape(), &mut self.rng)
    }

    /// A block of cells, which goes on round the edges.
    fn block(&mut self, sides: &[usize]) -> Vec<Cell> {
        let first =
            if self.rng.u8(..4) == 0 { pick(&mut self.rng, &self.favourites) } else { self.cell() };
        let ([rows, cols], shape) = ([0; 2].map(|_| pick(&mut self.rng, sides)), self.grid.shape());
        let cell =
            |n| Cell::new((first.row + n / cols) % shape.rows, (first.col + n % cols) % shape.cols);
        (0..rows * cols).map(cell).collect()
    }

    /// Makes one edit, whose costs are among `costs`.
    fn edit(&mut self, costs: &[f64]) {
        let cells = self.block(&[1, 1, 1, 2, 3, 3, 9]);
        let (world, rng, shape) = (&mut self.case.world, &mut self.rng, self.grid.shape());
        let at = |cell: &Cell| cell.row * shape.cols + cell.col;
        let change = self.grid.set(cells.iter().copied());
        let change = match (rng.u8(..5), &mut world.height) {
            (0, Some(heights)) => {
                let rise = pick(rng, &[-2.0, 0.25, 1.0, f64::NAN]);
                let new: Vec<_> = cells.iter().map(|it| heights[at(it)].max(-5.0) + rise).collect();
                cells.iter().zip(&new).for_each(|(cell, &new)| heights[at(cell)] = new);
                change.height_each(new)
            }
            (0..3, _) => {
                let is_passable = rng.bool();
                for cell in &cells {
                    world.passable.get_or_insert_with(|| vec![true; shape.cells()])[at(cell)] =
                        is_passable;
                    world.unknown.iter_mut().for_each(|unknown| unknown[at(cell)] = false);
                }
                change.passable(is_passable)
            }
            _ => {
                let some = [pick(rng, costs), pick(rng, costs)];
                let new: Vec<_> = cells.iter().map(|_| pick(rng, &some)).collect();
                let layer = world.cost.get_or_insert_with(|| vec![1.0; shape.cells()]);
                cells.iter().zip(&new).for_each(|(cell, &new)| layer[at(cell)] = new);
                change.cost_each(new)
            }
        };
        change.apply().unwrap();
    }

    fn is_any_angle(&self) -> bool {
        self.case.world.rules.moves == Moves::Any
    }

    /// The case's query. Its sources are areas or are snapped, so that few edits make it fail.
    fn query(&self, grid: &Grid<'static>) -> FieldQuery<'static> {
        let source = |&(cell, start): &(Cell, f64)| match self.seed % 3 {
            0 => Source::area([cell]).start(start),
            _ => Source::from(cell).start(start),
        };
        let sources = self.case.sources.iter().map(source);
        let query = if self.case.way == Way::From {
            grid.field_from(sources)
        } else {
            grid.field_to(sources)
        };
        let snaps = self.seed % 3 == 1 && self.case.world.rules.hex.is_none();
        query.limit(self.case.limit).snap(if snaps { INF } else { 0.0 })
    }

    /// Returns whether the update changed any distance.
    fn check_update(&self, field: &mut Field<'static>, fresh: &Grid<'static>) -> bool {
        let (seed, before) = (self.seed, field.distances().to_vec());
        let (count, right) = match (field.update(&self.grid), self.query(fresh).solve()) {
            (Ok(count), Ok(right)) => (count, right),
            (found, right) => {
                assert_eq!(found.err(), right.err(), "seed {seed}");
                assert!(
                    field.distances() == before && !field.is_up_to_date(&self.grid),
                    "seed {seed}"
                );
                return false;
            }
        };
        assert_eq!(
            count,
            before.iter().zip(field.distances()).filter(|(a, b)| a != b).count(),
            "seed {seed}"
        );
        let share = if self.is_any_angle() { 1e-9 } else { 0.0 };
        let mut pairs = field.distances().iter().zip(right.distances()).enumerate();
        assert_eq!(pairs.find(|(_, (a, b))| !is_near(**a, **b, share)), None, "seed {seed}");
        assert_eq!(field.snapped(), right.snapped(), "seed {seed}");
        if field.distances() == right.distances() {
            assert!(field.direction() == right.direction(), "seed {seed}");
            assert!(field.nearest() == right.nearest(), "seed {seed}");
        }
        count > 0
    }

    fn check_routes(&mut self, count: usize) {
        for _ in 0..count {
            let (start, goals) = (self.cell(), self.block(&[1, 1, 1, 2, 7]));
            let (seed, oracle) = (self.seed, Oracle::new(&self.case.world));
            if !oracle.is_open(start) {
                continue;
            }
            for way in [Way::From, Way::To] {
                let field = oracle.field(&[(start, 0.0)], way, INF);
                let at = |goal: &Cell| field[goal.row * self.grid.shape().cols + goal.col];
                let (right, area) =
                    (goals.iter().map(at).fold(INF, f64::min), Source::area(goals.clone()));
                let query = if way == Way::From {
                    self.grid.route(start, area)
                } else {
                    self.grid.route(area, start)
                };
                let found = match query.find() {
                    Ok(route) => {
                        oracle.check_route(&route);
                        route.cost()
                    }
                    Err(Error::NoRoute(_)) => INF,
                    Err(error) => panic!("seed {seed}: {error}"),
                };
                assert!(is_near(found, right, 1e-9), "seed {seed}: {found}, not {right}");
            }
        }
    }

    fn check_matrix(&mut self, fresh: &Grid) {
        let places: Vec<_> = (0..3).map(|_| self.cell()).collect();
        let [found, right] =
            [&self.grid, fresh].map(|grid| grid.matrix(&places, &places).solve().unwrap());
        let is_same = found.costs().iter().zip(right.costs()).all(|(&a, &b)| is_near(a, b, 1e-9));
        assert!(is_same, "seed {}: {found:?}, not {right:?}", self.seed);
    }
}

fn is_near(found: f64, right: f64, share: f64) -> bool {
    found == right || (right.is_finite() && (found - right).abs() <= share * right.abs().max(1.0))
}

fn any_world(rng: &mut Rng) -> World {
    match rng.u8(..8) {
        0 => uniform_world(rng),
        1 => edge_world(rng),
        2 | 3 => with_links(any_world(rng), rng),
        _ => random_world(rng),
    }
}

fn large_world(rng: &mut Rng) -> World {
    let world = random_world_of(Shape::new(rng.usize(60..130), rng.usize(60..130)), rng);
    if rng.u8(..4) == 0 { with_links(world, rng) } else { world }
}

/// Costs for one run: whole ones, so that fast paths last, or any.
fn costs_for(seed: u64) -> &'static [f64] {
    [&[1.0, 2.0, 7.0, INF][..], &[1.0, 3.0, 300.0], &[0.0, 0.3, 1.0, 2.5, 1e4, INF, f64::NAN]]
        [seed as usize / 3 % 3]
}

fn check_fields(count: u64, edits: usize, make: impl Fn(&mut Rng) -> World) {
    let mut changed = 0;
    for seed in seeds(count) {
        let mut run = Run::new(seed, &make);
        let Ok(mut field) = run.query(&run.grid).solve() else { continue };
        let mut laggard = field.clone();
        for done in 0..edits {
            run.edit(costs_for(seed));
            let fresh = run.case.world.grid();
            changed += u64::from(run.check_update(&mut field, &fresh));
            if done % 5 == 4 {
                run.check_update(&mut laggard, &fresh);
            }
        }
    }
    assert!(changed >= seeds(count).end, "only {changed} updates changed a field");
}

#[test]
fn fields_under_every_rule() {
    check_fields(300, 20, any_world);
}

#[test]
fn fields_of_many_tiles() {
    check_fields(40, 20, large_world);
}

#[test]
fn fields_at_any_angle() {
    check_fields(60, 10, |rng| any_world(rng).at_any_angle());
    check_fields(8, 10, |rng| large_world(rng).at_any_angle());
}

fn check_routes(
    count: u64,
    make: impl Fn(&mut Rng) -> World,
    costs: impl Fn(u64) -> &'static [f64],
) {
    for seed in seeds(count) {
        let mut run = Run::new(seed, &make);
        // A clone makes the next edit go to another copy of the grid.
        let mut _clone = None;
        for done in 0..12 {
            if seed % 2 == 0 && done % 4 == 0 {
                let memory = pick(&mut run.rng, &[0, 16, 48, 200]) * run.grid.shape().cells();
                run.grid.prepare().memory(memory).run().unwrap();
            }
            run.check_routes(2);
            _clone = (seed % 5 == 0).then(|| run.grid.clone());
            run.edit(costs(seed));
        }
        run.check_matrix(&run.case.world.grid());
    }
}

#[test]
fn routes_under_every_rule() {
    check_routes(120, any_world, costs_for);
    check_routes(8, large_world, costs_for);
}

#[test]
fn routes_among_a_few_dear_cells() {
    let world = |rng: &mut Rng| {
        let make = pick::<fn(&mut Rng) -> World>(rng, &[uniform_world, hall_world, dead_end_world]);
        World { cost: None, ..make(rng) }
    };
    check_routes(60, world, |_| &[1.0, 1.0, 1.1, 2.0, 50.0, INF]);
}

#[test]
fn fields_of_whole_numbers() {
    check_fields_of(0_u32);
}

#[test]
fn fields_of_32_bit_floats() {
    check_fields_of(0_f32);
}

fn check_fields_of<D: Distance>(zero: D) {
    let mut solved = 0;
    for seed in seeds(200) {
        let mut run = Run::new(seed, any_world);
        let solve = |run: &Run, grid: &Grid<'static>| {
            run.query(grid).solve_into(vec![zero; grid.shape().cells()])
        };
        let Ok(mut field) = solve(&run, &run.grid) else { continue };
        for _ in 0..20 {
            run.edit(costs_for(seed));
            let right = solve(&run, &run.case.world.grid()).map(Field::into_buffer);
            solved += u64::from(right.is_ok());
            assert!(
                field.update(&run.grid).map(|_| field.distances().to_vec()) == right,
                "seed {seed}"
            );
        }
    }
    assert!(solved >= seeds(200).end, "only {solved} fields were solved");
}
