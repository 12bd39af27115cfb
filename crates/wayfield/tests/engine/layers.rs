//! The engine's layers depend on each other in one direction only.

use std::path::{Path, PathBuf};

/// Each layer may use those before it.
const LAYERS: [&str; 11] = [
    "base", "tile", "kernel", "graph", "index", "solve", "trace", "grid", "query", "units",
    "volume",
];

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// What is wrong with `source`, as the file at `path` below `src`.
fn faults(path: &Path, source: &str) -> Vec<String> {
    let name = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
    let Some(layer) = LAYERS.iter().position(|&layer| layer == name) else {
        return vec![format!("{path:?} is in no layer")];
    };
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let code = source.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let is_faulty = |line: &&str| {
        let is_allowed = |used: &str| LAYERS[..=layer].iter().any(|it| used.starts_with(it));
        let leaves_by_super = line.contains(&"super::".repeat(depth)) && *line != "use super::*;";
        let reads_rules = line.contains("rules()") && !["graph", "grid", "volume"].contains(&name);
        !line.split("crate::").skip(1).all(is_allowed) || leaves_by_super || reads_rules
    };
    code.filter(is_faulty).map(|line| format!("{path:?}: {line}")).collect()
}

#[test]
fn a_layer_imports_only_from_those_above_it_and_only_the_graph_reads_rules() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = files_under(&root).into_iter().filter(|file| !file.ends_with("lib.rs"));
    let check = |file: PathBuf| {
        faults(file.strip_prefix(&root).unwrap(), &std::fs::read_to_string(&file).unwrap())
    };
    assert_eq!(files.flat_map(check).collect::<Vec<_>>(), Vec::<String>::new());
}

#[test]
fn the_check_of_layers_sees_each_way_round_it() {
    let count = |source| faults(Path::new("index/regions.rs"), source).len();
    assert_eq!(count("use crate::graph::Graph;\nuse super::bit_grid::pack;"), 0);
    assert_eq!(count("use crate::solve::Router;"), 1);
    assert_eq!(count("use crate::{Cell, Route};"), 1);
    assert_eq!(count("use super::super::query::Field;"), 1);
    assert_eq!(count("let moves = graph.given_rules().moves;"), 1);
}

#[test]
fn an_infinite_cost_is_judged_after_scaling() {
    let build = |sample: f32| {
        let cost = wayfield::Layer::new(1, 3, [-2.0, sample, -3.0]).scaled(-1.0, 0.0);
        wayfield::Grid::builder().cost(cost).build()
    };
    assert!(!build(f32::NEG_INFINITY).unwrap().is_open((0, 1)));
    assert!(matches!(build(f32::INFINITY), Err(wayfield::Error::NegativeCost { .. })));
}
