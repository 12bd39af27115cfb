//! What a call costs from C, through the shared library, beside the same call from Rust.
//!
//! `cargo build --release -p wayfield-c && cargo bench -p wayfield-benches --bench c_calls`
//!
//! It compiles `calls.c` with `cc` and loads it, so that the two sides take turns in one process.
#![allow(unsafe_code, reason = "it calls C")]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::process::Command;

use libloading::Library;
use wayfield::{Cell, Grid, Layer, Moves, Result, Rules};
use wayfield_benches::timing::{heading, machine, seconds};

const SEEDS: u64 = 3;
const TURNS: usize = 41;
const SECONDS_A_TURN: f64 = 0.002;

/// A row of the table: its title, the function in `calls.c`, the grid's side, how many columns lie
/// between two places, and the number of places.
const CALLS: [(&str, &str, usize, usize, usize); 12] = [
    ("build and free a grid of 32², in 7 calls", "new_grid", 32, 1, 2),
    ("a field of 4²", "solve_field", 4, 1, 2),
    ("a field of 32²", "solve_field", 32, 9, 2),
    ("a field of 512²", "solve_field", 512, 9, 2),
    ("one step down a field", "step", 64, 9, 2),
    ("a route of 3 cells", "find_route", 64, 2, 2),
    ("a route of 30 cells", "find_route", 64, 29, 2),
    ("a route of 200 cells", "find_route", 512, 199, 2),
    ("no route, to a wall", "find_route", 64, WALL, 2),
    ("a matrix of 8 places", "matrix", 64, 4, 8),
    ("two edits, each with a field's update", "edit", 64, 9, 2),
    ("a tick of 30 units", "tick", 64, 1, 30),
];
/// The column of the one blocked cell, in the places' row.
const WALL: usize = 63;

/// The library, and `calls.c` linked to it.
fn load() -> [Library; 2] {
    let (benches, exe) = (Path::new(env!("CARGO_MANIFEST_DIR")), std::env::current_exe().unwrap());
    let library = exe.with_file_name(format!("../{DLL_PREFIX}wayfield_c{DLL_SUFFIX}"));
    assert!(library.exists(), "first run `cargo build --release -p wayfield-c`");
    let calls = exe.with_extension("calls");
    let mut cc = Command::new("cc");
    cc.args(["-O2", "-shared", "-fPIC", "-I"]).arg(benches.join("../crates/wayfield-c/include"));
    cc.arg(benches.join("c_calls/calls.c")).arg(&library).arg("-o").arg(&calls);
    assert!(cc.status().unwrap().success());
    // SAFETY: neither runs any code as it loads.
    [library, calls].map(|path| unsafe { Library::new(path) }.unwrap())
}

/// The least microseconds that a call of each side takes, in turns. They must give the same figure.
fn race(mut sides: [&mut dyn FnMut() -> f64; 2]) -> [f64; 2] {
    assert_eq!(sides[0](), sides[1]());
    let [first, _] = sides.each_mut().map(|call| seconds(|| _ = call()));
    let repeats = (SECONDS_A_TURN / first).ceil() as usize;
    let mut best = [f64::INFINITY; 2];
    for _ in 0..TURNS {
        for (call, best) in sides.iter_mut().zip(&mut best) {
            let taken = seconds(|| (0..repeats).for_each(|_| _ = call()));
            *best = best.min(1e6 * taken / repeats as f64);
        }
    }
    assert_eq!(sides[0](), sides[1]());
    best
}

fn time(c: &Library, function: &str, side: usize, places: &[Cell], seed: u64) -> Result<[f64; 2]> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut costs = Vec::from_iter((0..side * side).map(|_| 1.0 + 8.0 * rng.f32()));
    if side > WALL {
        costs[places[0].row * side + WALL] = f32::INFINITY;
    }
    let build = || {
        let rules = Rules::new().moves(Moves::Eight);
        Grid::builder().cost(Layer::new(side, side, &costs)).rules(rules).build()
    };
    let (mut grid, start, goal) = (build()?, places[0], places[1]);
    let solve = |grid: &Grid<'_>, out| {
        grid.field_to([start]).threads(1).solve_into::<f64, Vec<_>>(out).map(|it| it.into_buffer())
    };
    let mut field = grid.field_to([start]).threads(1).solve()?;
    let units = places.iter().filter(|&&cell| grid.is_open(cell));
    let (mut crowd, mut distances) = (grid.crowd(units, [start])?, vec![0.0; side * side]);
    let shape = grid.shape();
    let mut rust = || -> Result<f64> {
        Ok(match function {
            "new_grid" => build()?.is_open(start).into(),
            "solve_field" => {
                distances = solve(&grid, std::mem::take(&mut distances))?;
                distances[shape.index(goal)]
            }
            "step" => shape.index(field.step(goal, |_| false)?.unwrap_or(goal)) as f64,
            "find_route" => {
                let routed = grid.route(start, goal).threads(1).solve()?;
                routed.map_or(-1.0, |route| route.cells().len() as f64)
            }
            "matrix" => grid.matrix(places, places).threads(1).solve()?.costs()[1],
            "edit" => [1.0, 2.0].into_iter().try_fold(0, |_, cost| {
                grid.set([goal]).cost(cost).apply().and_then(|()| field.update(&grid))
            })? as f64,
            _ => crowd.step(&grid).map(|()| crowd.cells().len() as f64)?,
        })
    };

    type SetUp = unsafe extern "C" fn(*const f32, usize, *mut f64, *const [i32; 2], usize);
    let cells = Vec::from_iter(places.iter().map(|cell| [cell.row as i32, cell.col as i32]));
    let mut out = vec![0.0; side * side];
    // SAFETY: these are the signatures in `calls.c`, and the arrays last until it is torn down.
    unsafe {
        let set_up = c.get::<SetUp>(b"set_up").unwrap();
        set_up(costs.as_ptr(), side, out.as_mut_ptr(), cells.as_ptr(), cells.len());
        let call = c.get::<extern "C" fn() -> f64>(function.as_bytes()).unwrap();
        let times = race([&mut || rust().unwrap(), &mut || call()]);
        c.get::<extern "C" fn()>(b"tear_down").unwrap()();
        Ok(times)
    }
}

fn main() -> Result<()> {
    let [_library, c] = load();
    println!("{}", machine());
    heading("Calls from C, in µs", &["Call", "Rust", "C", "more", "more, %", "within 1 µs or 5%"]);
    for (title, function, side, apart, count) in CALLS {
        let places = Vec::from_iter((0..count).map(|at| Cell::new(side / 2, at * apart)));
        let times = (0..SEEDS).map(|seed| time(&c, function, side, &places, seed));
        let mut times = times.collect::<Result<Vec<_>>>()?;
        times.sort_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let [rust, c] = times[times.len() / 2];
        let (more, share) = (c - rust, 100.0 * (c / rust - 1.0));
        let is_within = if more <= 1.0 || share <= 5.0 { "yes" } else { "NO" };
        println!("| {title} | {rust:.2} | {c:.2} | {more:.2} | {share:.1} | {is_within} |");
    }
    Ok(())
}
