//! The commands on volumes. `tests/interop` checks NIfTI against nibabel.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Folder, folder, npy, npy_floats, saved_forms};

/// The wall across x = 1 has one gap, at y = 1 and z = 1. The cell (3, 0, 0) is sealed off.
const MAP: &str = "voxel 4 2 2\n1 0 0\n1 0 1\n1 1 0\n2 0 0\n3 1 0\n3 0 1\n";
const SCENARIO: &str =
    "version 1\nmaps/a.3dmap\n0 0 0 2 1 1 3.41421356 1.2\n0 0 0 0 0 1 1.00000000 1.0\n";

fn with_map() -> Folder {
    folder(&[("a.3dmap", MAP), ("a.3dscen", SCENARIO)])
}

#[test]
fn a_voxel_map_has_26_moves_and_its_cells_are_x_y_z() {
    let here = with_map();
    let ran = here.run("field a.3dmap --from 0,0,0").ends(0, &["moves 26, corners avoid"]);
    assert!(ran.out.starts_with("4 × 2 × 2 cells, 9 reached, the farthest at 4.4"), "{}", ran.out);
    let route = here.json("route a.3dmap --from 0,0,0 --to cell:2,1,1");
    assert_eq!(route["cells"], json!([[0, 0, 0], [0, 1, 1], [1, 1, 1], [2, 1, 1]]));
    here.run("route a.3dmap --from 0,0,0 --to 0,0,1 -o r.csv -o r.png").ok();
    assert_eq!(here.read("r.csv"), "i,j,k,cost\n0,0,0,0\n0,0,1,1\n");
    let matrix = here.json("matrix a.3dmap --moves 6 --from 0,0,0 --to 2,1,1 --to 3,0,0");
    assert_eq!(matrix, json!({"from": ["0,0,0"], "to": ["2,1,1", "3,0,0"], "cost": [[4, null]]}));
    let info = here.json("info a.3dmap");
    assert_eq!((&info["shape"], &info["blocked"]), (&json!([4, 2, 2]), &json!(6)));
}

#[test]
fn each_rule_has_its_flag() {
    let here = with_map();
    let cost = |rules: &str| {
        here.json(&format!("route a.3dmap --from 0,0,0 --to 3,0,0 {rules}"))["cost"].clone()
    };
    assert_eq!(cost("--wrap 0,2 --spacing 7,1,1"), 7);
    assert_eq!(cost("--corners squeeze --diagonal 1"), 3);
    here.write("c.npy", npy("|u1", "1, 1, 3", &[1, 3, 9]));
    here.run("field --cost c.npy --charge mean --image c.npy --contrast 2 --from 0,0,0 --limit 9 -o f.npy").ok();
    assert_eq!(npy_floats(&here.path("f.npy")), [0.0, 6.0, f64::INFINITY]);
}

#[test]
fn a_missing_route_is_explained() {
    let here = with_map();
    for (rest, why) in [
        ("3,0,0", "0,0,0 and 3,0,0 are not connected"),
        ("1,0,0", "the goal 1,0,0 is blocked"),
        ("2,1,1 --limit 3", "0,0,0 and 2,1,1 are not within --limit of each other"),
        ("2,1,1 --clearance 1.5", "--clearance blocks"),
    ] {
        here.run(&format!("route a.3dmap --from 0,0,0 --to {rest}")).ends(1, &[why]);
    }
}

#[test]
fn bad_usage_is_refused_and_writes_nothing() {
    let here = with_map();
    here.write("flat.npy", npy("|b1", "2, 2", &[1; 4]));
    here.write("open.npy", npy("|b1", "4, 2, 2", &[1; 16]));
    for (line, why) in [
        ("field a.3dmap --from 0,0", "neither a cell of a volume nor a file"),
        ("field a.3dmap --from 4,0,0", "outside the volume, which is 4 × 2 × 2"),
        ("field a.3dmap --from 1,0,0", "is blocked"),
        ("field a.3dmap --from 0,0,0 --snap 2", "--snap is not for volumes"),
        ("field a.3dmap --from 0,0,0 --max-climb 2", "--max-climb is not for volumes"),
        ("route a.3dmap --from 0,0,0 --to 0,0,1 --closest", "--closest is not for volumes"),
        ("field a.3dmap --from 0,0,0 --moves 8", "6, 18 or 26"),
        ("field a.3dmap --from 0,0,0 --limit 2km", "takes no unit"),
        ("field a.3dmap --from 0,0,0 -o f.npy -o f.tif", "use one of .npy .nii"),
        ("field a.3dmap --from 0,0,0 -o f.npy --nearest f.npy", "another output"),
        ("field a.3dmap --from open.npy -o open.npy", "overwrite an input"),
        ("field a.3dmap --cost flat.npy --from 0,0,0", "three axes"),
        ("field a.3dmap --from 0,0,0 --max-cells 9", "over the limit of 9"),
        ("corridor a.3dmap --from 0,0 --to 0,1", "not for volumes"),
    ] {
        here.run(line).refused(&[why]);
    }
    assert_eq!(here.names().len(), 4);
}

#[test]
fn a_damaged_file_is_refused_at_its_place() {
    let here = with_map();
    for (map, parts) in [
        ("voxel 2 2\n", ["voxel X Y Z", "b.3dmap:1:10"]),
        ("voxel 2 2 2\n0 0 0 0\n", ["'x y z'", "b.3dmap:2:7"]),
        ("voxel 2 2 2\n0 -1 0\n", ["not a whole number", "b.3dmap:2:3"]),
        ("voxel 2 2 2\n\n0 2 0\n", ["outside the volume", "b.3dmap:3:1"]),
        ("voxel 2 0 2\n", ["no cells", "b.3dmap"]),
        ("voxel 99999 99999 99999\n", ["over the limit", "b.3dmap"]),
    ] {
        here.write("b.3dmap", map);
        here.run("info b.3dmap").refused(&parts);
    }
    for (samples, why) in [(7, "cut short"), (9, "more bytes follow")] {
        here.write("b.npy", npy("|u1", "2, 2, 2", &vec![1; samples]));
        here.run("info b.npy").refused(&[why, "b.npy"]);
    }
    for (row, why) in
        [("0 0 0 1 1\n", "b.3dscen:5"), ("0 0 0 9 0 0 1 1\n", "line 5 has a cell outside")]
    {
        here.write("b.3dscen", format!("{SCENARIO}{row}"));
        here.run("scen b.3dscen").refused(&[why]);
    }
}

#[test]
fn a_scenario_is_checked_however_its_files_were_saved() {
    let here = with_map();
    for ((form, map), (_, scenario)) in saved_forms(MAP).into_iter().zip(saved_forms(SCENARIO)) {
        here.write("a.3dmap", map);
        here.write("a.3dscen", scenario);
        assert!(here.run("scen a.3dscen").ok().starts_with("2 rows run, 0 differ"), "{form}");
    }
    here.write("a.3dscen", SCENARIO.replace("3.4142", "3.4143"));
    let out = here.run("scen a.3dscen").ends(1, &[]).out;
    assert!(out.starts_with("line 3: (0, 0, 0) to (2, 1, 1) is listed as 3.4143"), "{out}");
}

#[test]
#[ignore = "needs WAYFIELD_DATA"]
fn a_sample_of_the_published_voxel_lengths_is_matched() {
    let data = fs::canonicalize(std::env::var_os("WAYFIELD_DATA").expect("WAYFIELD_DATA")).unwrap();
    for name in ["Simple", "Complex"] {
        let map = data.join(Path::new("voxels").join(name)).with_extension("3dmap");
        let rows = fs::read_to_string(map.with_extension("3dmap.3dscen")).unwrap();
        let sample = rows.lines().take(2).chain(rows.lines().skip(2).step_by(10));
        let here = folder(&[("a.3dscen", &Vec::from_iter(sample).join("\n"))]);
        fs::copy(&map, here.path("a.3dmap")).unwrap();
        assert!(
            here.run("scen a.3dscen --map a.3dmap").ok().starts_with("1000 rows run, 0 differ")
        );
    }
}
