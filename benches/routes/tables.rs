//! The tables of routes, in Markdown. Times are in microseconds for a query.

use fastrand::Rng;
use wayfield::{Cell, Corners, Grid, Layer, Moves, Rules, Shape};
use wayfield_benches::timing::{best_of, heading, seconds};
use wayfield_benches::workload::{Ground, Workload};

use crate::Options;
use crate::astar::{self, AStar, Padded};
use crate::contest::{Timed, by_wayfield, check, time};
use crate::peers::{JumpPeer, by_pathfinding};
use crate::scenario::{Pair, Scenario};

pub fn each_scenario(options: &Options) -> impl Iterator<Item = Scenario> {
    let scenarios = Scenario::all(options.rows, options.seed).into_iter();
    scenarios.filter(|scenario| options.wants(&scenario.name))
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub fn scenarios(options: &Options) {
    let columns =
        ["map", "rows", "first query", "wayfield", "textbook A*", "lead", "`pathfinding`", "lead"];
    heading("Scenarios, one thread", &columns);
    let (mut on_textbook, mut on_peer) = (Vec::new(), Vec::new());
    for scenario in each_scenario(options) {
        let (grid, pairs) = (scenario.grid(Corners::Avoid), &scenario.pairs);
        let (start, goal) = pairs[pairs.len() / 2];
        let first = 1e6 * seconds(|| drop(grid.route(start, goal).solve().unwrap()));
        let Timed { micros: ours, answers } = by_wayfield(&grid, pairs, 3);
        scenario.check(&answers);
        let map = Padded::new(scenario.shape, &scenario.open);
        let mut search = AStar::new(&map);
        let [textbook, peer] = [
            time(pairs, 2, |start, goal| search.cost(start, goal)),
            time(pairs, 2, |start, goal| by_pathfinding(&map, start, goal)),
        ]
        .map(|theirs| {
            check(&answers, &theirs.answers);
            theirs.micros
        });
        let (name, leads) = (&scenario.name, [textbook / ours, peer / ours]);
        print!(
            "| {name} | {} | {first:.0} | {ours:.1} | {textbook:.1} | {:.1}× ",
            pairs.len(),
            leads[0]
        );
        println!("| {peer:.1} | {:.1}× |", leads[1]);
        on_textbook.push(leads[0]);
        on_peer.push(leads[1]);
    }
    let [textbook, peer] = [on_textbook, on_peer].map(|leads| geometric_mean(&leads));
    println!("| geometric mean | | | | | {textbook:.1}× | | {peer:.1}× |");
}

/// `grid_pathfinding` has its own corner rule. Its routes are measured, and counted if too long.
pub fn squeeze(options: &Options) {
    let columns = ["map", "wayfield", "`grid_pathfinding`", "lead", "its routes not shortest"];
    heading("Corners squeezed, one thread", &columns);
    let mut leads = Vec::new();
    for scenario in each_scenario(options) {
        let (grid, pairs) = (scenario.grid(Corners::Squeeze), &scenario.pairs);
        let ours = by_wayfield(&grid, pairs, 3);
        let by_field = |&(start, goal): &Pair| {
            grid.field_from([start]).solve().unwrap().distance(goal).unwrap_or(f64::INFINITY)
        };
        check(&ours.answers, &pairs.iter().map(by_field).collect::<Vec<_>>());

        let peer = JumpPeer::new(scenario.shape, &scenario.open);
        let theirs = time(pairs, 2, |start, goal| peer.route(start, goal));
        let mut longer = 0;
        for ((route, &(start, goal)), shortest) in
            theirs.answers.iter().zip(pairs).zip(ours.answers)
        {
            let length = peer.length(route, start, goal);
            assert!(length >= shortest * (1.0 - 1e-9), "{length} is shorter than {shortest}");
            longer += usize::from(length > shortest * (1.0 + 1e-9));
        }
        let (name, ours, theirs) = (&scenario.name, ours.micros, theirs.micros);
        println!("| {name} | {ours:.1} | {theirs:.1} | {:.1}× | {longer} |", theirs / ours);
        leads.push(theirs / ours);
    }
    println!("| geometric mean | | | {:.1}× | |", geometric_mean(&leads));
}

/// Pairs of open cells that lie `span` rows or columns apart, the first inside `within`.
fn pairs_apart(grid: &Grid, within: Shape, span: usize, count: usize, seed: u64) -> Vec<Pair> {
    let mut rng = Rng::with_seed(seed);
    let pairs = std::iter::repeat_with(|| {
        let start = within.cell(rng.usize(..within.cells()));
        let mut offsets = [span, rng.usize(..=span)];
        rng.shuffle(&mut offsets);
        let mut moved = |at: usize, by| if rng.bool() { at + by } else { at.wrapping_sub(by) };
        (start, Cell::new(moved(start.row, offsets[0]), moved(start.col, offsets[1])))
    });
    pairs.filter(|&(start, goal)| grid.is_open(start) && grid.is_open(goal)).take(count).collect()
}

fn by_textbook<G: astar::Ground>(map: &Padded<G>, pairs: &[Pair], runs: usize) -> Timed {
    let mut search = AStar::new(map);
    time(pairs, runs, |start, goal| search.cost(start, goal))
}

/// `friction`, or `swamps`: ground of cost 1 with blobs of cost 3, where A*'s estimate is good.
fn costly(name: &str, side: usize, seed: u64) -> (Workload, Padded<f32>) {
    let mut work = Workload::new(if name == "swamps" { "caves" } else { name }, side, seed);
    if let Ground::Walls(dry) = &work.ground {
        let costs = dry.iter().map(|&is_dry| if is_dry { 1.0 } else { 3.0 }).collect();
        work.ground = Ground::Costs(costs, Moves::Eight);
    }
    let Ground::Costs(costs, _) = &work.ground else { unreachable!("these grids have costs") };
    let map = Padded::new(work.shape, costs);
    (work, map)
}

pub fn costs(options: &Options) {
    let side = options.size.unwrap_or(2048);
    let columns = ["grid", "cells apart", "wayfield", "textbook A*", "lead"];
    heading(&format!("Costs, {side}², one thread"), &columns);
    for name in ["friction", "swamps"].into_iter().filter(|name| options.wants(name)) {
        let (work, map) = costly(name, side, options.seed);
        let (grid, corners) = (work.grid(), (Cell::new(0, 0), Cell::new(side - 1, side - 1)));
        let spans = [3, 10, 30, 100, 300, 1000].into_iter().filter(|&span| span < side);
        let rows = spans.map(|span| {
            let count = (3000 / span).max(4);
            (span.to_string(), pairs_apart(&grid, work.shape, span, count, options.seed))
        });
        for (apart, pairs) in rows.chain([("corner to corner".into(), vec![corners])]) {
            let (ours, theirs) = (by_wayfield(&grid, &pairs, 4), by_textbook(&map, &pairs, 2));
            check(&ours.answers, &theirs.answers);
            let (ours, theirs) = (ours.micros, theirs.micros);
            println!("| {name} | {apart} | {ours:.2} | {theirs:.2} | {:.2}× |", theirs / ours);
        }
    }
}

/// Friction on grids that are too thin for tiles, or just thick enough.
pub fn strips(options: &Options) {
    let (work, _) = costly("friction", options.size.unwrap_or(512), options.seed);
    let Ground::Costs(costs, moves) = work.ground else { unreachable!("friction has costs") };
    let columns = ["rows", "cells apart", "wayfield", "textbook A*", "lead"];
    heading(&format!("Strips of {} cells, one thread", costs.len()), &columns);
    for rows in [1, 2, 4, 8] {
        let shape = Shape::new(rows, costs.len() / rows);
        let ground = Ground::Costs(costs[..shape.cells()].to_vec(), moves);
        let strip = Workload { shape, ground, sources: Vec::new() };
        let (grid, map) = (strip.grid(), Padded::new(shape, &costs[..shape.cells()]));
        let mut rng = Rng::with_seed(options.seed);
        for span in [10, 300, 10_000].into_iter().filter(|&span| span < shape.cols) {
            let pair = |_| {
                let col = rng.usize(..shape.cols - span);
                (Cell::new(rng.usize(..rows), col), Cell::new(rng.usize(..rows), col + span))
            };
            let pairs: Vec<Pair> = (0..(3000 / span).max(4)).map(pair).collect();
            let (ours, theirs) = (by_wayfield(&grid, &pairs, 2), by_textbook(&map, &pairs, 2));
            check(&ours.answers, &theirs.answers);
            let (ours, theirs) = (ours.micros, theirs.micros);
            println!("| {rows} | {span} | {ours:.2} | {theirs:.2} | {:.2}× |", theirs / ours);
        }
    }
}

/// The large grid repeats the small one, and both get the same queries, so only size differs.
/// The last column spreads them over all the repeats, where little is in the CPU's caches.
pub fn short(options: &Options) {
    const SMALL: usize = 256;
    let side = options.size.unwrap_or(8192).next_multiple_of(SMALL);
    let columns = ["grid", "256²", &format!("{side}²"), "ratio", "spread out"];
    heading("Queries of ten steps, once set up", &columns);
    for name in ["open", "scatter", "rooms", "friction"].into_iter().filter(|it| options.wants(it))
    {
        let small = Workload::new(name, SMALL, options.seed);
        let shape = Shape::new(side, side);
        let source = |at| small.shape.index(Cell::new(at / side % SMALL, at % side % SMALL));
        let repeats = (0..shape.cells()).map(source);
        let ground = match &small.ground {
            Ground::Walls(open) => Ground::Walls(repeats.map(|at| open[at]).collect()),
            Ground::Costs(costs, it) => Ground::Costs(repeats.map(|at| costs[at]).collect(), *it),
            _ => unreachable!("these grids have walls or costs"),
        };
        let large = Workload { shape, ground, sources: Vec::new() };
        let grids = [&small, &large].map(with_eight_moves);

        // Routes of ten steps, well inside the small grid, where its repeats change nothing.
        let is_inside = |cell: Cell| cell.row.min(cell.col) > 40 && cell.row.max(cell.col) < 216;
        let mut pairs = pairs_apart(&grids[0], small.shape, 10, 20_000, options.seed);
        pairs.retain(|&(start, goal)| {
            let route = || grids[0].route(start, goal).solve().unwrap();
            is_inside(start) && route().is_ok_and(|route| route.cells().len() == 11)
        });
        pairs.truncate(1000);
        let mut rng = Rng::with_seed(options.seed);
        let spread = |&(start, goal): &Pair| {
            let [down, across] = [0; 2].map(|_| SMALL * rng.usize(..side / SMALL));
            [start, goal].map(|cell| Cell::new(cell.row + down, cell.col + across)).into()
        };
        let spread: Vec<Pair> = pairs.iter().map(spread).collect();
        let right = match &small.ground {
            Ground::Walls(open) => by_textbook(&Padded::new(small.shape, open), &pairs, 1),
            _ => by_textbook(&costly(name, SMALL, options.seed).1, &pairs, 1),
        };
        let runs = [(&grids[0], &pairs), (&grids[1], &pairs), (&grids[1], &spread)];
        // Taking turns lets a slow spell of the machine hit all three alike.
        let mut best = [f64::INFINITY; 3];
        for (at, (grid, pairs)) in runs.into_iter().enumerate().cycle().take(3 * 6) {
            let ours = by_wayfield(grid, pairs, 1);
            check(&ours.answers, &right.answers);
            best[at] = best[at].min(ours.micros);
        }
        let [small, large, spread] = best;
        println!("| {name} | {small:.2} | {large:.2} | {:.2}× | {spread:.2} |", large / small);
    }
}

fn with_eight_moves(work: &Workload) -> Grid<'_> {
    let Ground::Walls(open) = &work.ground else { return work.grid() };
    let layer = Layer::new(work.shape.rows, work.shape.cols, open);
    Grid::builder().passable(layer).rules(Rules::new().moves(Moves::Eight)).build().unwrap()
}

/// The matrix joins every start to every goal, and its diagonal must agree with the batch.
pub fn batches(options: &Options) {
    let columns =
        ["map", "batch, one thread", "all cores", "matrix entry, one thread", "all cores"];
    heading("Batches and matrices", &columns);
    for scenario in each_scenario(options) {
        let pairs = scenario.pairs.iter().step_by(scenario.pairs.len().div_ceil(options.rows));
        let (grid, pairs) = (scenario.grid(Corners::Avoid), &pairs.copied().collect::<Vec<_>>());
        let (right, count) = (by_wayfield(&grid, pairs, 1).answers, pairs.len());
        let (starts, goals): (Vec<Cell>, Vec<Cell>) = pairs.iter().copied().unzip();
        let [batch, batch_on_all] = [1, 0].map(|threads| {
            let query = grid.routes(pairs.iter().copied()).threads(threads);
            let run = || {
                let routes = query.clone().solve().unwrap().into_iter();
                check(&routes.map(|route| route.unwrap().cost()).collect::<Vec<_>>(), &right);
            };
            best_of(3, run) * 1e6 / count as f64
        });
        let [matrix, matrix_on_all] = [1, 0].map(|threads| {
            let query = grid.matrix(starts.clone(), goals.clone()).threads(threads);
            let run = || {
                let costs = query.clone().solve().unwrap().into_costs();
                check(&costs.into_iter().step_by(count + 1).collect::<Vec<_>>(), &right);
            };
            best_of(2, run) * 1e6 / (count * count) as f64
        });
        let name = &scenario.name;
        println!("| {name} | {batch:.1} | {batch_on_all:.1} | {matrix:.1} | {matrix_on_all:.1} |");
    }
}

/// wayfield without its peers: for a profiler to watch, or to run every row with `rows=20000`.
pub fn alone(options: &Options) {
    heading("Scenarios, one thread", &["map", "rows", "wayfield"]);
    for scenario in each_scenario(options) {
        let Timed { micros, answers } =
            by_wayfield(&scenario.grid(Corners::Avoid), &scenario.pairs, 2);
        scenario.check(&answers);
        println!("| {} | {} | {micros:.2} |", scenario.name, answers.len());
    }
}
