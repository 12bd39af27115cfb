//! Routes before and after `prepare`.

use fastrand::Rng;
use wayfield::{Corners, Grid};
use wayfield_benches::timing::{best_of, heading, seconds};
use wayfield_benches::workload::Workload;

use crate::Options;
use crate::contest::{by_wayfield, check};
use crate::scenario::Pair;
use crate::tables::{each_scenario, geometric_mean};

pub fn prepared(options: &Options) {
    let side = options.size.unwrap_or(2048);
    let columns = ["grid", "plain", "prepared", "gain", "preparing, in fields"];
    heading(&format!("Random routes on {side}², and scenarios, one thread"), &columns);
    for name in ["friction", "digits"].into_iter().filter(|name| options.wants(name)) {
        let work = Workload::new(name, side, options.seed);
        let mut rng = Rng::with_seed(options.seed);
        let mut cell = || work.shape.cell(rng.usize(..work.shape.cells()));
        let pairs: Vec<Pair> = (0..40).map(|_| (cell(), cell())).collect();
        compare(name, &work.grid(), &pairs, 2);
    }
    let gains: Vec<f64> = each_scenario(options)
        .map(|it| compare(&it.name, &it.grid(Corners::Avoid), &it.pairs, 4))
        .collect();
    if !gains.is_empty() {
        println!("| geometric mean of the scenarios | | | {:.2}× | |", geometric_mean(&gains));
    }
}

/// Prints a row, and returns the gain.
fn compare(name: &str, grid: &Grid, pairs: &[Pair], runs: usize) -> f64 {
    let field = best_of(2, || drop(grid.field_from([pairs[0].0]).threads(1).solve().unwrap()));
    let plain = by_wayfield(grid, pairs, runs);
    let fields = seconds(|| grid.prepare().threads(1).run().unwrap()) / field;
    let prepared = by_wayfield(grid, pairs, runs);
    check(&prepared.answers, &plain.answers);
    let (plain, prepared) = (plain.micros, prepared.micros);
    println!("| {name} | {plain:.1} | {prepared:.1} | {:.2}× | {fields:.0} |", plain / prepared);
    plain / prepared
}
