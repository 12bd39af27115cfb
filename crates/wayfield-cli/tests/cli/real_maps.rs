//! Published maps, in the folder `WAYFIELD_DATA`. Its `facts.json` says what each holds.

use std::fs;
use std::path::Path;

use serde_json::Value;
use wayfield::{Moves, Rules};
use wayfield_testkit::{Oracle, Way, World};

use crate::support::{folder, npy_floats};

/// The path and the facts of each file whose name starts and ends so.
fn files(start: &str, end: &str) -> Vec<(String, Value)> {
    let data = fs::canonicalize(std::env::var_os("WAYFIELD_DATA").expect("WAYFIELD_DATA")).unwrap();
    let facts: serde_json::Map<_, _> =
        serde_json::from_slice(&fs::read(data.join("facts.json")).unwrap()).unwrap();
    let chosen =
        facts.into_iter().filter(|(name, _)| name.starts_with(start) && name.ends_with(end));
    let chosen: Vec<_> =
        chosen.map(|(name, facts)| (data.join(name).display().to_string(), facts)).collect();
    assert!(!chosen.is_empty());
    chosen
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn moving_ai_fields_equal_the_oracles() {
    let folder = folder(&[]);
    for (path, facts) in files("movingai/", "") {
        let text = fs::read_to_string(&path).unwrap().replace(['@', 'T'], "#");
        let world = World::drawn(
            &text.lines().skip(4).collect::<Vec<_>>(),
            Rules::new().moves(Moves::Four),
        );
        let oracle = Oracle::new(&world);
        let open: Vec<_> = world.cells().filter(|&cell| oracle.is_open(cell)).collect();
        assert_eq!(open.len(), facts["passable"]);
        let source = open[open.len() / 2];
        folder
            .run(&format!("field {path} --moves 4 --from {},{} -o d.npy", source.row, source.col))
            .ok();
        assert!(
            npy_floats(&folder.path("d.npy"))
                == oracle.field(&[(source, 0.0)], Way::From, f64::INFINITY),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn every_scenario_matches() {
    for (path, facts) in files("movingai/", "") {
        if let Some(scenario) = facts["scenario"].as_str() {
            let report = folder(&[])
                .json(&format!("scen {}", Path::new(&path).with_file_name(scenario).display()));
            assert_eq!(report["rows"], facts["scenario_rows"], "{path}");
        }
    }
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn every_length_on_a_changing_map_matches() {
    let data = std::env::var("WAYFIELD_DATA").unwrap();
    let report = folder(&[]).json(&format!("scen {data}/dynamic/dao_arena2.scen"));
    assert_eq!(report["rows"], 2000);
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn ros_maps_have_their_free_and_unknown_cells() {
    let folder = folder(&[]);
    for (path, facts) in files("ros/", "") {
        // A bare image is read with the settings of the map that it is a copy of.
        let settings = "resolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196";
        folder.write("bare.yaml", format!("image: {path}\n{settings}"));
        let path = if path.ends_with(".yaml") { &path } else { "bare.yaml" };
        let blocked = |flags: &str| number(&folder.json(&format!("info {path}{flags}"))["blocked"]);
        // The facts are Nav2's, which frees grey 205 under this map's threshold.
        let unmapped = match path.strip_suffix("depot.yaml") {
            Some(start) => std::fs::read(format!("{start}depot.pgm")).unwrap(),
            None => Vec::new(),
        };
        let unknown =
            number(&facts["unknown"]) + unmapped.iter().filter(|&&it| it == 205).count() as f64;
        assert_eq!(blocked(""), number(&facts["occupied"]) + unknown, "{path}");
        assert_eq!(blocked(" --unknown open"), number(&facts["occupied"]), "{path}");
    }
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn png_mazes_solve_in_their_steps() {
    for (path, facts) in files("mazes/", "") {
        let [from, to] =
            ["entrance", "exit"].map(|end| format!("{},{}", facts[end]["row"], facts[end]["col"]));
        assert_eq!(
            folder(&[]).json(&format!("route {path} --from {from} --to {to}"))["cost"],
            facts["steps"],
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn rasters_have_their_values_and_lie_in_their_place() {
    for (path, facts) in files("dem/", "") {
        let info = folder(&[]).json(&format!("info {path}"));
        for key in ["rows", "cols", "dtype", "min", "max"] {
            assert_eq!(info[key], facts[key], "{path}: {key}");
        }
        assert_eq!(info["blocked"], facts["nodata_cells"], "{path}");
        assert_eq!(
            info["crs"].as_str(),
            facts["epsg"].as_u64().map(|code| format!("EPSG:{code}")).as_deref()
        );

        let mut options = wayfield_io::Options::default();
        (options.height, options.max_climb) = (Some(path.clone().into()), Some(1.0));
        options.wrap = Some(wayfield::Wrap::None);
        let map = wayfield_io::Map::read(&options).unwrap();
        let (heights, shape) = (map.grid().height().unwrap(), map.grid().shape());
        let sum: f64 = (0..shape.cells())
            .map(|index| heights.value(shape.cell(index)))
            .filter(|height| !height.is_nan())
            .sum();
        let ours = map.coordinates().unwrap().transform().into_iter().chain([sum]);
        for (ours, listed) in ours
            .zip(facts["transform"].as_array().unwrap().iter().chain([&facts["sum"]]).map(number))
        {
            assert!(
                (ours - listed).abs() <= 1e-12 * listed.abs(),
                "{path}: {ours} is not {listed}"
            );
        }
    }
}
