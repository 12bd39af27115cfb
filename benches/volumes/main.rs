//! Times routes on Moving AI's voxel maps beside a textbook A*, and checks every length.
//!
//! `cargo bench --bench volumes -- [ROWS]` takes so many rows, evenly spread, from each scenario in
//! `$WAYFIELD_DATA/voxels`.

mod textbook;

use std::path::{Path, PathBuf};

use wayfield::{Layer, Volume, VolumeMoves, VolumeRules, Voxel};
use wayfield_benches::timing::{heading, machine, seconds};

/// The numbers in each line of a file, after so many `headings`.
fn numbers(path: &Path, headings: usize) -> Vec<Vec<f64>> {
    let text =
        std::fs::read_to_string(path).unwrap_or_else(|why| panic!("{}: {why}", path.display()));
    let line = |line: &str| line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    text.lines().skip(headings).map(line).collect()
}

fn cell(numbers: &[f64]) -> Voxel {
    [0, 1, 2].map(|axis| numbers[axis] as usize)
}

fn compare(scenario: &Path, rows: usize) {
    let map = numbers(&scenario.with_extension(""), 0);
    let shape = cell(&map[0]);
    let mut open = vec![true; shape.iter().product()];
    map[1..]
        .iter()
        .map(|line| cell(line))
        .for_each(|[i, j, k]| open[(i * shape[1] + j) * shape[2] + k] = false);
    let rules = VolumeRules::new().moves(VolumeMoves::TwentySix);
    let volume = Volume::builder(shape).passable(Layer::flat(&open)).rules(rules).build().unwrap();
    let mut textbook = textbook::AStar::new(shape, &open);

    let all = numbers(scenario, 2);
    let rows: Vec<_> = all.iter().step_by((all.len() / rows).max(1)).collect();
    let mean_time = |length: &mut dyn FnMut(Voxel, Voxel) -> f64| {
        let mut check =
            |row: &&Vec<f64>| assert!((length(cell(row), cell(&row[3..])) - row[6]).abs() < 1e-5);
        seconds(|| rows.iter().for_each(&mut check)) / rows.len() as f64
    };
    let theirs = mean_time(&mut |start, goal| textbook.route(start, goal).unwrap().0);
    let ours = mean_time(&mut |start, goal| {
        volume.route(start, goal).threads(1).solve().unwrap().unwrap().cost()
    });
    let name = scenario.with_extension("").file_stem().unwrap().display().to_string();
    println!(
        "| {name} | {} | {:.0} | {:.0} | {:.1}× |",
        rows.len(),
        theirs * 1e6,
        ours * 1e6,
        theirs / ours
    );
}

fn main() {
    let rows = std::env::args().skip(1).find_map(|word| word.parse().ok()).unwrap_or(1000);
    let Some(data) = std::env::var_os("WAYFIELD_DATA") else {
        return println!("Routes in volumes are skipped: they need the maps in WAYFIELD_DATA.");
    };
    let entries = Path::new(&data).join("voxels").read_dir().expect("WAYFIELD_DATA has voxels");
    let mut scenarios: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    scenarios.retain(|path| path.extension().is_some_and(|extension| extension == "3dscen"));
    scenarios.sort();
    println!("{}", machine());
    heading(
        "Routes in volumes, in µs on average",
        &["Map", "Routes", "textbook A*", "wayfield", "Lead"],
    );
    scenarios.iter().for_each(|scenario| compare(scenario, rows));
}
