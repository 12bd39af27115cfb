//! Changing 3 × 3 cells and repairing a field, beside solving it afresh.

use fastrand::Rng;
use wayfield::Cell;
use wayfield_benches::timing::{best_of, heading, seconds};
use wayfield_benches::workload::{Ground, Workload};

const SIDE: usize = 2048;
const EDITS: usize = 300;

pub fn table() {
    let columns =
        ["grid", "fresh field, ms", "median lead", "mean lead", "slowest ÷ fresh", "first ÷ fresh"];
    heading("`set` and `update` for a random 3 × 3 on 2048², one thread", &columns);
    for name in ["rooms", "caves", "digits", "friction"] {
        let [fresh, median, mean, slowest, first] = crate::medians(|seed| measure(name, seed));
        println!("| {name} | {fresh:.1} | {median:.0}× | {mean:.0}× | {slowest:.2} | {first:.2} |");
    }
}

fn measure(name: &str, seed: u64) -> [f64; 5] {
    let (work, rng) = (Workload::new(name, SIDE, seed), &mut Rng::with_seed(seed));
    let mut grid = work.grid();
    let solve = |grid: &wayfield::Grid<'_>| {
        drop(grid.field_from(&work.sources).threads(1).solve().unwrap());
    };
    let fresh = best_of(3, || solve(&grid));
    let mut field = grid.field_from(&work.sources).threads(1).solve().unwrap();
    let mut edit = |_| {
        let cells = loop {
            let [row, col] = [0; 2].map(|_| rng.usize(..SIDE - 2));
            let cells: [Cell; 9] = std::array::from_fn(|at| Cell::new(row + at / 3, col + at % 3));
            if !cells.contains(&work.sources[0]) {
                break cells;
            }
        };
        // Every edit changes the map: walls are flipped, and costs are drawn anew.
        let was_open = grid.is_open(cells[4]);
        let (digit, friction) = (f64::from(rng.u8(1..=9)), f64::from(100_f32.powf(rng.f32())));
        seconds(|| {
            let change = match work.ground {
                Ground::Walls(_) => grid.set(cells).passable(!was_open),
                Ground::Digits(_) => grid.set(cells).cost(digit),
                _ => grid.set(cells).cost(friction),
            };
            change.apply().unwrap();
            field.update(&grid).unwrap();
        })
    };
    let mut times: Vec<f64> = (0..EDITS).map(&mut edit).collect();
    let right = grid.field_from(&work.sources).solve().unwrap();
    assert!(field.distances() == right.distances(), "the repaired field is wrong");

    let (first, mean) = (times[0], times.iter().sum::<f64>() / EDITS as f64);
    times.sort_by(f64::total_cmp);
    [fresh * 1e3, fresh / times[EDITS / 2], fresh / mean, times[EDITS - 1] / fresh, first / fresh]
}
