//! Jobs whose work could grow faster than their input, at one size and at ten times that.

use fastrand::Rng;
use wayfield::{Cell, Grid, Layer, Moves, Rules, Source};
use wayfield_benches::timing::{heading, seconds};

/// Sets up a job on a grid of `side`², and returns the seconds that it takes.
type Job = fn(side: usize, &mut Rng) -> f64;

const JOBS: [(&str, Job); 8] = [
    ("50 starts, the left half free", |side, rng| {
        each(side, rng, |cell, side, _| cell.col < side / 2)
    }),
    ("50 starts, a random half free", |side, rng| each(side, rng, |_, _, rng| rng.bool())),
    ("a start for 2,000 cells, by way of two places", each_via),
    ("a start for 2,000 cells, closest to scattered goals", |side, rng| {
        closest(side, side * side / 2000, rng)
    }),
    ("one start, closest to scattered goals", |side, rng| closest(side, 1, rng)),
    ("snapping a place for 1,000 cells out of a lake", |side, rng| {
        snap_from_lake(side, side * side / 1000, rng)
    }),
    ("snapping one place out of a lake", |side, rng| snap_from_lake(side, 1, rng)),
    ("snapping out of a clearance of half the grid", snap_from_clearance),
];

pub fn table() {
    heading("Growth, one thread, in ms", &["job", "300²", "950²", "ratio"]);
    for (name, job) in JOBS {
        let times = |seed| [300, 950].map(|side| 1e3 * job(side, &mut Rng::with_seed(seed)));
        let [small, large] = crate::medians(times);
        println!("| {name} | {small:.1} | {large:.1} | {:.1} |", large / small);
    }
}

fn grid(side: usize, rules: Rules, mut cost: impl FnMut(Cell) -> f32) -> Grid<'static> {
    let costs: Vec<f32> =
        (0..side * side).map(|at| cost(Cell::new(at / side, at % side))).collect();
    let builder = Grid::builder().cost(Layer::new(side, side, costs));
    builder.rules(rules.moves(Moves::Eight)).build().unwrap()
}

/// Random cells in the left half of a grid.
fn places(side: usize, count: usize, rng: &mut Rng) -> Vec<Cell> {
    (0..count).map(|_| Cell::new(rng.usize(..side), rng.usize(..side / 2))).collect()
}

fn each(side: usize, rng: &mut Rng, is_free: fn(Cell, usize, &mut Rng) -> bool) -> f64 {
    let grid =
        grid(
            side,
            Rules::new(),
            |cell| if is_free(cell, side, rng) { 0.0 } else { 1.0 + rng.f32() },
        );
    let query = grid.route_each(places(side, 50, rng), [(side / 2, side - 1)]).threads(1);
    seconds(|| assert!(query.solve().unwrap().iter().all(Result::is_ok)))
}

fn each_via(side: usize, rng: &mut Rng) -> f64 {
    let grid = grid(side, Rules::new(), |_| 1.0 + rng.f32());
    let query = grid.route_each(places(side, side * side / 2000, rng), [(0, 0)]).threads(1);
    let query = query.via([(side / 2, side / 2), (side - 1, side - 1)]);
    seconds(|| assert!(query.solve().unwrap().iter().all(Result::is_ok)))
}

/// The goals are one in twenty of the cells in the blocked right third.
fn closest(side: usize, starts: usize, rng: &mut Rng) -> f64 {
    let shore = side * 2 / 3;
    let grid =
        grid(side, Rules::new(), |it| if it.col < shore { 1.0 + rng.f32() } else { f32::INFINITY });
    let starts = places(side, starts, rng);
    let goal = |_| Source::area([(rng.usize(..side), rng.usize(shore + side / 6..side))]);
    let query = grid.route_each(starts, (0..side * side / 120).map(goal)).closest(true).threads(1);
    let ends_on_shore =
        |it: &wayfield::Routed| it.as_ref().unwrap().cells().last().unwrap().col == shore - 1;
    seconds(|| assert!(query.solve().unwrap().iter().all(ends_on_shore)))
}

fn snap_from_lake(side: usize, count: usize, rng: &mut Rng) -> f64 {
    let grid = grid(side, Rules::new(), |it| if it.col == side - 1 { 1.0 } else { f32::INFINITY });
    let places = places(side, count, rng);
    let is_right =
        |&it: &Cell| grid.snap(it, f64::INFINITY) == Ok(Some(Cell::new(it.row, side - 1)));
    seconds(|| assert!(places.iter().all(is_right)))
}

/// The open ground lies behind a wall, so the snap looks at all of its own side and fails.
fn snap_from_clearance(side: usize, _: &mut Rng) -> f64 {
    let is_wall = |cell: Cell| cell.col == side / 3;
    let rules = Rules::new().clearance(side as f64 / 2.0);
    let grid = grid(side, rules, |cell| if is_wall(cell) { f32::INFINITY } else { 1.0 });
    seconds(|| assert_eq!(grid.snap((side / 2, 0), f64::INFINITY), Ok(None)))
}
