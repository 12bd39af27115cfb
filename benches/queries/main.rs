//! Times links, turns, edits, and how the work of snapping and of many routes grows. It checks
//! every result.
//!
//! `cargo bench --bench queries -- [links] [turns] [edits] [growth]`

mod edits;
mod growth;
mod links;
mod turns;

use wayfield_benches::timing::machine;

/// Each figure is the median over these seeds.
const SEEDS: [u64; 3] = [1, 2, 3];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    println!("{}", machine());
    let tables = [
        ("links", links::table as fn()),
        ("turns", turns::table),
        ("edits", edits::table),
        ("growth", growth::table),
    ];
    for (name, print) in tables {
        if words.is_empty() || words.iter().any(|word| word == name) {
            print();
        }
    }
}

/// The median of each of the figures that `measure` gives for a seed.
fn medians<const N: usize>(measure: impl Fn(u64) -> [f64; N]) -> [f64; N] {
    let figures = SEEDS.map(measure);
    std::array::from_fn(|at| {
        let mut column = figures.map(|row| row[at]);
        column.sort_by(f64::total_cmp);
        column[SEEDS.len() / 2]
    })
}
