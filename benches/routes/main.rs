//! Times routes, and checks every length.
//!
//! `cargo bench --bench routes -- [TABLE]... [MAP]... [rows=N] [size=N] [seed=N]`
//!
//! Scenarios come from `$WAYFIELD_DATA/movingai`, and are generated if that variable is not set.

mod any_angle;
mod astar;
mod cliffs;
mod contest;
mod peers;
mod prepared;
mod scenario;
mod tables;

use wayfield_benches::timing::machine;

/// What the command line asked for.
struct Options {
    maps: Vec<String>,
    /// The rows to take from a scenario on a map of 512² or more.
    rows: usize,
    size: Option<usize>,
    seed: u64,
}

impl Options {
    /// Whether the command line names no map, or the start of this one's name.
    fn wants(&self, map: &str) -> bool {
        self.maps.is_empty() || self.maps.iter().any(|start| map.starts_with(start))
    }
}

/// A table's name, and what prints it.
type Table = (&'static str, fn(&Options));

/// All but the last two run by default.
const TABLES: [Table; 10] = [
    ("scenarios", tables::scenarios),
    ("squeeze", tables::squeeze),
    ("costs", tables::costs),
    ("strips", tables::strips),
    ("short", tables::short),
    ("batches", tables::batches),
    ("prepared", prepared::prepared),
    ("cliffs", cliffs::cliffs),
    ("any", any_angle::any_angle),
    ("alone", tables::alone),
];

fn main() {
    let mut options = Options { maps: Vec::new(), rows: 50, size: None, seed: 1 };
    let mut named = Vec::new();
    for word in std::env::args().skip(1).filter(|word| !word.starts_with("--")) {
        let number = |text: &str| text.parse().unwrap_or_else(|_| panic!("{word} needs a number"));
        match (word.split_once('='), TABLES.iter().find(|table| table.0 == word)) {
            (Some(("rows", rows)), _) => options.rows = number(rows),
            (Some(("size", size)), _) => options.size = Some(number(size)),
            (Some(("seed", seed)), _) => options.seed = number(seed) as u64,
            (_, Some(&table)) => named.push(table),
            _ => options.maps.push(word),
        }
    }
    println!("{}", machine());
    let tables = if named.is_empty() { &TABLES[..TABLES.len() - 2] } else { &named };
    tables.iter().for_each(|(_, print)| print(&options));
}
