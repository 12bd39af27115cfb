//! Times whole fields, and checks every one.
//!
//! `cargo bench --bench fields -- [TABLE]... [GRID]... [size=N] [seed=N]`

mod contest;
mod movement;
mod pathfinding_crate;
mod tables;

use wayfield_benches::timing::machine;

/// What the command line asked for.
struct Options {
    words: Vec<String>,
    size: Option<usize>,
    seed: u64,
}

impl Options {
    /// The named ones among `grids`, or all of them if the command line names only tables.
    fn grids<'g>(&self, grids: &[&'g str]) -> Vec<&'g str> {
        let names_any = self.words.iter().any(|word| TABLES.iter().all(|table| table.0 != word));
        grids.iter().copied().filter(|grid| !names_any || self.has(grid)).collect()
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|given| given == word)
    }
}

/// A table's name, whether it runs by default, and what prints it.
type Table = (&'static str, bool, fn(&Options));

const TABLES: [Table; 11] = [
    ("common", true, tables::common),
    ("rules", true, tables::rules),
    ("movement", true, movement::table),
    ("hostile", true, tables::hostile),
    ("extras", true, tables::extras),
    ("any", true, tables::any_angle),
    ("threads", false, tables::threads),
    ("memory", false, tables::memory),
    ("growth", false, tables::growth),
    ("huge", false, tables::huge),
    ("profile", false, tables::profile),
];

fn main() {
    let mut options = Options { words: Vec::new(), size: None, seed: 1 };
    for argument in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        match argument.split_once('=') {
            Some(("size", size)) => options.size = Some(size.parse().expect("size is a number")),
            Some(("seed", seed)) => options.seed = seed.parse().expect("seed is a number"),
            _ => options.words.push(argument),
        }
    }
    println!("{}", machine());
    let names_any = TABLES.iter().any(|table| options.has(table.0));
    for (name, is_default, print) in TABLES {
        if options.has(name) || (is_default && !names_any) {
            print(&options);
        }
    }
}
