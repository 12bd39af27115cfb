//! Writes seeded maps and queries, and the answers of the engine's own Rust interface. The programs
//! in `tests/c` replay them through C, C++ and C#, and must give the same bits.
//!
//! `c-cases CALLS ANSWERS` writes both files, and prints where each answer begins. A call is a line
//! `command|name|word|count`, and then so many doubles. The answers are one run of doubles.

use std::fs::File;
use std::io::{BufWriter, Write};

use wayfield::{Cell, Grid, Link, Moves, Order, Result, Route, Spacing, Ties, Volume, Voxel};
use wayfield_request::{Listing, RuleValue, Walking};
use wayfield_testkit::{
    FieldCase, Rng, Way, World, pick, random_cell, random_volume, random_world, seeds, with_links,
};

/// How many ticks a crowd is moved.
const TICKS: usize = 5;

struct Script {
    calls: BufWriter<File>,
    answers: Vec<f64>,
    seed: u64,
}

impl Script {
    fn write(&mut self, [command, name, word]: [&str; 3], numbers: &[f64]) {
        writeln!(self.calls, "{command}|{name}|{word}|{}", numbers.len()).unwrap();
        self.calls.write_all(bytemuck::cast_slice(numbers)).unwrap();
    }

    fn call(&mut self, command: &str, name: &str, numbers: &[f64]) {
        self.write([command, name, "-"], numbers);
    }

    /// A query, unless the engine refuses it under this map's rules.
    fn query(&mut self, command: &str, name: &str, numbers: &[f64], answer: Result<Vec<f64>>) {
        let Ok(answer) = answer else { return };
        self.call(command, name, numbers);
        println!("{} {} {} {command} {name}", self.answers.len(), answer.len(), self.seed);
        self.answers.extend(answer);
    }

    /// Starts the options of the next query. Any-angle results depend on the threads.
    fn new_options(&mut self, threads: usize) {
        self.call("clear", "-", &[]);
        self.call("option", "threads", &[threads as f64]);
    }
}

fn flat(cells: &[Cell]) -> Vec<f64> {
    cells.iter().flat_map(|cell| [cell.row as f64, cell.col as f64]).collect()
}

fn flat_voxels(cells: &[Voxel]) -> Vec<f64> {
    cells.as_flattened().iter().map(|&index| index as f64).collect()
}

fn doubles<T: Copy + Into<f64>>(values: &[T]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

fn described(route: Option<Route>) -> Vec<f64> {
    let Some(route) = route else { return vec![-1.0] };
    let points = route.points().into_iter().flat_map(|point| [point.row, point.col]).collect();
    let figures = vec![route.cost(), route.length(), route.arrived().into()];
    [figures, flat(route.cells()), route.costs().into(), flat(&route.turns()), points].concat()
}

/// Writes the calls that build `world`. A walk's table comes back as it was sent, in km/h.
fn build(script: &mut Script, world: &mut World) {
    let shape = world.shape;
    // C cannot tell the sizes of a lone row from those of all rows, which must not be 0.
    if shape.rows == 1 && world.rules.spacing.uniform().is_none() {
        world.rules.spacing = Spacing::new(1.7, 0.6);
    }
    script.call("builder", "grid", &[shape.rows as f64, shape.cols as f64]);
    for (name, value) in Listing::Changed.of(&world.rules, shape.rows) {
        let numbers = match &value {
            RuleValue::Number(number) => vec![*number],
            RuleValue::Pair(first, second) => vec![*first, *second],
            RuleValue::ByRow(rows) => rows.iter().flat_map(|row| [row.0, row.1]).collect(),
            _ => {
                script.write(["rule_text", name, &value.to_string()], &[]);
                continue;
            }
        };
        script.call("rule", name, &numbers);
        if let ("walk", RuleValue::ByRow(rows)) = (name, value) {
            world.rules.walk_table = Some(Walking::table(rows).unwrap());
        }
    }
    // The links of C have no length.
    world.links.iter_mut().for_each(|link| link.length = 0.0);
    let World { cost, height, current, steps, links, .. } = &*world;
    for (name, mask) in [
        ("passable", &world.passable),
        ("on_foot", &world.on_foot),
        ("by_bicycle", &world.by_bicycle),
        ("unknown", &world.unknown),
    ] {
        mask.iter().for_each(|mask| script.call("mask", name, &doubles(mask)));
    }
    for (name, layer) in [("cost", cost), ("height", height)] {
        layer.iter().for_each(|layer| script.call("layer", name, layer));
    }
    for (name, part) in wayfield_request::layers::CURRENT.iter().zip(current.iter().flatten()) {
        script.call("layer", name, part);
    }
    steps.iter().for_each(|(step, factors)| script.call("layer", &format!("step {step}"), factors));
    let link = |link: &Link| [flat(&[link.from, link.to]), vec![link.cost]].concat();
    script.call("links", "-", &Vec::from_iter(links.iter().flat_map(link)));
    script.call("build", "grid", &[]);
}

/// Fields in each type, what is read from one, and its update after an edit.
fn fields(script: &mut Script, case: &FieldCase, grid: &mut Grid, threads: usize, rng: &mut Rng) {
    let (cells, starts): (Vec<_>, Vec<_>) = case.sources.iter().copied().unzip();
    script.new_options(threads);
    script.call("option", "limit", &[case.limit]);
    script.call("option", "start", &starts);
    let (shape, sources) = (grid.shape(), flat(&cells));
    let query = case.query(grid).threads(threads);
    let way = if case.way == Way::From { "from" } else { "to" };
    let singles = query.clone().solve_into(vec![0_f32; shape.cells()]);
    script.query("singles", way, &sources, singles.map(|field| doubles(field.distances())));
    let wholes = query.clone().solve_into(vec![0_u32; shape.cells()]);
    script.query("wholes", way, &sources, wholes.map(|field| doubles(field.distances())));

    let Ok(mut field) = query.solve() else { return };
    let (direction, nearest) = (field.direction().unwrap(), field.nearest().unwrap());
    let all = [field.distances().into(), doubles(direction), doubles(nearest)].concat();
    script.query("field", way, &sources, Ok(all));
    let mut cells = [(); 4].map(|()| random_cell(shape, rng));
    let given = flat(&cells);
    script.query("field_route", "-", &given[..2], field.route(cells[0]).map(described));

    let cost = pick(rng, &[0.5, 3.0, f64::INFINITY]);
    let edited = grid.set(cells).cost(cost).apply();
    script.query("set", "cost", &[&given[..], &[cost]].concat(), edited.map(|()| Vec::new()));
    let updated = field.update(grid).map(|count| [&[count as f64], field.distances()].concat());
    script.query("update", "-", &[], updated);
    // After an update that failed, Rust would follow the old map, which C refuses.
    if field.is_up_to_date(grid) {
        let stepped = field.step_all(&mut cells, |_| false);
        script.query("step", "-", &given, stepped.map(|()| flat(&cells)));
    }
}

/// Routes under random options, a matrix, a plan and a crowd.
fn routes(script: &mut Script, grid: &Grid, threads: usize, rng: &mut Rng) {
    let mut places = Vec::from_iter((0..40).map(|_| random_cell(grid.shape(), rng)));
    places.retain(|&cell| grid.is_open(cell));
    places.sort();
    places.dedup();
    rng.shuffle(&mut places);
    let Some(places) = places.get(..6) else { return };

    script.new_options(threads);
    let mut query = grid.route(places[0], places[1]).threads(threads);
    if rng.bool() {
        script.write(["option_text", "closest", "true"], &[]);
        query = query.closest(true);
    }
    let query = match rng.u8(..8) {
        0 => {
            script.call("option", "turn_cost", &[0.25]);
            query.turn_cost(0.25)
        }
        1 => {
            script.call("cells", "via", &flat(&places[2..3]));
            query.via(&places[2..3])
        }
        2 => {
            script.call("cells", "avoid", &flat(&places[2..]));
            query.avoid(&places[2..])
        }
        3 => {
            script.call("option", "limit", &[20.0]);
            query.limit(20.0)
        }
        4 => {
            script.write(["option_text", "ties", "fewest_turns"], &[]);
            query.ties(Ties::FewestTurns)
        }
        _ => query,
    };
    script.query("route", "-", &flat(&places[..2]), query.solve().map(|it| described(it.ok())));

    script.new_options(threads);
    let ((starts, goals), both) = (places.split_at(3), flat(places));
    let batch = grid.routes(starts.iter().zip(goals)).threads(threads).solve();
    let batch = batch.map(|all| all.into_iter().flat_map(|it| described(it.ok())).collect());
    script.query("routes", "-", &both, batch);
    let matrix = grid.matrix(starts, goals).threads(threads).solve();
    script.query("matrix", "-", &both, matrix.map(|matrix| matrix.into_costs()));
    // A plan that is not found at once is left out, since its time may be any.
    if let Ok(Some(plan)) = grid.plan(starts, goals).timeout(0.05).solve() {
        let at = |tick| flat(&Vec::from_iter((0..3).map(|unit| plan.cell(unit, tick))));
        let figures = [plan.cost() as f64, plan.lower_bound() as f64].into_iter();
        script.query(
            "plan",
            "-",
            &both,
            Ok(figures.chain((0..=plan.ticks()).flat_map(at)).collect()),
        );
    }
    let moved = grid.crowd(starts, goals.iter().copied()).and_then(|mut crowd| {
        (0..TICKS).try_for_each(|_| crowd.step(grid))?;
        Ok([flat(&Vec::from_iter(crowd.cells())), doubles(crowd.arrived())].concat())
    });
    script.query("crowd", &TICKS.to_string(), &both, moved);
}

fn volume(script: &mut Script, rng: &mut Rng) {
    let world = random_volume(rng, 3000);
    let volume: Volume = world.builder(Order::C, rng).build().unwrap();
    let rules = &world.rules;
    script.call("builder", "volume", &flat_voxels(&[world.shape]));
    script.call("rule", "moves", &[f64::from(rules.moves as u8)]);
    script.write(["rule_text", "corners", &rules.corners.to_string()], &[]);
    script.write(["rule_text", "charge", &rules.charge.to_string()], &[]);
    script.call("rule", "spacing", &rules.spacing);
    script.call(
        "rule",
        "wrap",
        &Vec::from_iter((0..3_u8).filter(|&it| rules.wrap[it as usize]).map(f64::from)),
    );
    script.call("rule", "clearance", &[rules.clearance]);
    for (name, value) in [("diagonal", rules.diagonal), ("contrast", rules.contrast)] {
        value.iter().for_each(|&value| script.call("rule", name, &[value]));
    }
    for (name, layer) in
        [("passable", &world.passable), ("cost", &world.cost), ("image", &world.image)]
    {
        layer.iter().for_each(|layer| script.call("layer", name, layer));
    }
    script.call("build", "volume", &[]);

    script.new_options(0);
    let ends = [(); 2].map(|()| world.random_cell(rng));
    let both = flat_voxels(&ends);
    let field = volume.field_from(ends).solve();
    let all = field.and_then(|it| Ok([it.distances().into(), doubles(it.nearest()?)].concat()));
    script.query("volume_field", "from", &both, all);
    let route = volume.route(ends[0], ends[1]).solve().map(|route| {
        route.map_or(vec![-1.0], |it| {
            [vec![it.cost(), it.length()], flat_voxels(it.cells())].concat()
        })
    });
    script.query("volume_route", "-", &both, route);
    script.query("volume_matrix", "-", &both, volume.matrix(ends, ends).solve());
}

fn main() {
    let [calls, answers] = [1, 2].map(|at| std::env::args().nth(at).expect("give two files"));
    let calls = BufWriter::new(File::create(calls).unwrap());
    let mut script = Script { calls, answers: Vec::new(), seed: 0 };
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        script.seed = seed;
        let mut world = match (random_world(rng), rng.u8(..8)) {
            (world, 0) => world.at_any_angle(),
            (world, 1) => with_links(world, rng),
            (world, _) => world,
        };
        build(&mut script, &mut world);
        let threads = if world.rules.moves == Moves::Any { 1 } else { rng.usize(..3) };
        let mut grid = world.grid();
        let steps = World { rules: world.rules.clone().moves(Moves::Eight), ..world.clone() };
        let case =
            FieldCase::random(if world.rules.moves == Moves::Any { steps } else { world }, rng);
        fields(&mut script, &case, &mut grid, threads, rng);
        routes(&mut script, &grid, threads, rng);
        if seed % 4 == 0 {
            volume(&mut script, rng);
        }
    }
    script.calls.flush().unwrap();
    std::fs::write(answers, bytemuck::cast_slice(&script.answers)).unwrap();
}
