use serde_json::json;

use crate::support::{ASC, folder, npy_floats};

#[test]
fn a_route_is_drawn_on_its_map() {
    let out = folder(&[("m.txt", "A#B\n.~.\n")]).run("route m.txt --from A --to B").ok();
    assert_eq!(out, "cost 4, length 4, 4 steps\nA#B\n***\n");
    let out = folder(&[("m.txt", "@...\n")]).run("route m.txt --from @ --to 0,2").ok();
    assert!(out.ends_with("\n@*E.\n"), "{out}");
}

#[test]
fn no_route_says_why_and_offers_a_way_out() {
    let folder = folder(&[("m.txt", "..#.\n")]);
    for (flags, parts) in [
        ("--from 0,2 --to 0,0", &["the start cell:0,2 is blocked", "--snap"][..]),
        ("--from 0,0 --to 0,2", &["the goal cell:0,2 is blocked", "--snap", "--closest"]),
        ("--from 0,0 --to 0,3", &["cell:0,0 and cell:0,3 are not connected", "--closest"]),
        ("--from 0,0 --via 0,2 --to 0,1", &["the stop cell:0,2 is blocked"]),
        ("--from 0,0 --via 0,1 --via 0,3 --to 0,0", &["cell:0,1 and cell:0,3"]),
        ("--from 0,0 --to 0,1 --clearance 1.5", &["by the clearance"]),
    ] {
        assert_eq!(folder.run(&format!("route m.txt {flags} -o r.json")).ends(1, parts).out, "");
        assert_eq!(folder.names(), ["m.txt"]);
    }
    let closest = folder.json("route m.txt --from 0,0 --to 0,3 --closest");
    assert_eq!((&closest["cells"], &closest["arrived"]), (&json!([[0, 0], [0, 1]]), &json!(false)));
}

#[test]
fn several_places_give_the_best_pair_or_a_route_from_each() {
    let folder = folder(&[("m.txt", "a..b.a#a\n")]);
    assert_eq!(folder.json("route m.txt --from a --to b")["from"], "cell:0,5");
    let each = folder
        .run("route m.txt --from a --to b --each -o r.json -o r.csv")
        .ends(1, &["cell:0,7 and 'b'"]);
    assert!(
        each.out.ends_with("cell:0,5 to b: cost 2, length 2, 2 steps\ncell:0,7: no route\n"),
        "{}",
        each.out
    );
    let routes: Vec<serde_json::Value> = serde_json::from_str(&folder.read("r.json")).unwrap();
    assert_eq!(
        routes.iter().map(|route| route["cost"].as_f64()).collect::<Vec<_>>(),
        [Some(3.0), Some(2.0), None]
    );
    assert!(folder.read("r.csv").ends_with("0,0,3,,,3\n1,0,5,,,0\n1,0,4,,,1\n1,0,3,,,2\n"));
}

#[test]
fn a_route_has_the_maps_coordinates() {
    let folder = folder(&[("c.asc", ASC)]);
    let line = "route --cost c.asc --from xy:101,229 --to cell:0,1";
    assert_eq!(folder.json(line)["xy"], json!([[105, 225], [115, 225]]));
    assert_eq!(
        folder.run(&format!("{line} --format csv")).ok(),
        "route,row,col,x,y,cost\n0,0,0,105,225,0\n0,0,1,115,225,10\n"
    );
}

#[test]
fn geojson_is_in_degrees_and_splits_at_the_antimeridian() {
    let globe = "ncols 6\nnrows 1\nxllcorner 0\nyllcorner -30\ncellsize 60\n1 1 1 1 1 1\n";
    let folder = folder(&[("c.asc", globe), ("c.prj", "EPSG:4326")]);
    let geometry = |ends: &str| {
        let out = folder.run(&format!("route --cost c.asc {ends} --format geojson")).ok();
        serde_json::from_str::<serde_json::Value>(&out).unwrap()["features"][0]["geometry"]["coordinates"].take()
    };
    assert_eq!(geometry("--from lonlat:-20,0 --to lonlat:20,0"), json!([[-30, 0], [30, 0]]));
    assert_eq!(
        geometry("--from lonlat:90,0 --to lonlat:-150,0"),
        json!([[[90, 0], [150, 0], [180, 0]], [[-180, 0], [-150, 0]]])
    );
}

#[test]
fn the_parts_of_a_line_meet_at_the_antimeridian() {
    let line = |west: f64, ends: &str| {
        let header = format!("ncols 4\nnrows 2\nxllcorner {west}\nyllcorner 0\ncellsize 1\n");
        let folder = folder(&[("c.asc", &(header + "1 1 1 1\n1 1 1 1\n")), ("c.prj", "EPSG:4326")]);
        let out =
            folder.run(&format!("route --cost c.asc --moves 16 {ends} --format geojson")).ok();
        serde_json::from_str::<serde_json::Value>(&out).unwrap()["features"][0]["geometry"]["coordinates"].take()
    };
    // A knight's step, each way.
    assert_eq!(
        line(178.0, "--from cell:0,1 --to cell:1,3"),
        json!([[[179.5, 1.5], [180, 1.25]], [[-180, 1.25], [-178.5, 0.5]]])
    );
    assert_eq!(
        line(178.0, "--from cell:1,3 --to cell:0,1"),
        json!([[[-178.5, 0.5], [-180, 1.25]], [[180, 1.25], [179.5, 1.5]]])
    );
    // Cells whose centres lie on the antimeridian.
    assert_eq!(
        line(178.5, "--from cell:1,0 --to cell:1,2"),
        json!([[[179, 0.5], [180, 0.5]], [[-180, 0.5], [-179, 0.5]]])
    );
    assert_eq!(line(178.5, "--from cell:1,2 --to cell:1,1"), json!([[-179, 0.5], [-180, 0.5]]));
    assert_eq!(line(178.5, "--from cell:1,1 --to cell:1,2"), json!([[-180, 0.5], [-179, 0.5]]));
}

#[test]
fn a_corridor_is_the_best_route_through_each_cell() {
    let folder = folder(&[("m.txt", "A.B#C\n...#.\n")]);
    assert_eq!(folder.field("corridor m.txt --from A --to B"), "2 2 2 # . / 4 4 4 # .");
    folder.run("corridor m.txt --from A --to C").ends(1, &["not connected"]);
}

#[test]
fn a_matrix_runs_from_its_rows_to_its_columns() {
    let folder = folder(&[("c.txt", "51#1\n"), ("p.csv", "name,row,col\nA,0,0\nB,0,1\nC,0,3\n")]);
    folder.run("matrix --cost c.txt --from p.csv -o m.csv -o m.npy").ok();
    assert_eq!(folder.read("m.csv"), "from,A,B,C\nA,0,1,inf\nB,5,0,inf\nC,inf,inf,0\n");
    assert_eq!(npy_floats(&folder.path("m.npy"))[3], 5.0);
    let one_column = folder.json("matrix --cost c.txt --from p.csv --to 0,0");
    assert_eq!(
        one_column,
        json!({"from": ["A", "B", "C"], "to": ["cell:0,0"], "cost": [[0], [5], [null]]})
    );
}

#[test]
fn a_scenario_passes_only_if_every_length_matches() {
    let row = |length: &str| {
        format!(
            "version 1\n0\tstale/path/m.map\t4\t2\t0\t0\t1\t1\t{length}\n0 m.map 4 2 0 0 3 0 0\n"
        )
    };
    let folder = folder(&[("m.map", "type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n")]);
    for (length, differing) in
        [("1.41421356", 0), ("1.41421", 0), ("1.41", 0), ("1.41431", 1), ("1", 1), ("0", 1)]
    {
        folder.write("s.scen", row(length));
        let out = folder.run("scen s.scen").ends(differing, &[]).out;
        assert!(out.contains(&format!("2 rows run, {differing} differ")), "{length}: {out}");
    }
    folder.write("s.scen", row("1").replace("m.map", "gone.map"));
    folder.run("scen s.scen").refused(&["gone.map", "--map"]);
    folder.write("small.txt", "..\n");
    folder.run("scen s.scen --map small.txt").refused(&["2 × 4", "1 × 2"]);
}

#[test]
fn patches_change_a_scenarios_map_between_its_queries() {
    let patches = "type patch\npatches 2\npatch 0\nheight 2\nwidth 1\nmap\n@\n@\n\
                   patch 1\nheight 1\nwidth 1\nmap\n.\n";
    let folder = folder(&[("w.patch", patches)]);
    let run = |commands: &str| {
        let header = "version 2\nheight 2\nwidth 5\ncost 1 octile\npatch w.patch\ncommands\n";
        folder.write("s.scen", format!("{header}{commands}"));
        folder.run("scen s.scen")
    };
    let open_shut_and_holed =
        "Q 0 0 0 4 0 4\nP 0 0 2 0\nQ 0 0 0 4 0 -1\nP 0 1 2 1\nQ 0 0 0 4 0 4.82842712\n";
    assert!(run(open_shut_and_holed).ends(0, &[]).out.contains("3 rows run, 0 differ"));
    assert!(run("P 0 0 2 0\nQ 0 0 0 4 0 4\n").ends(1, &[]).out.contains("1 differ"));
    run("P 0 2 0 0\n").refused(&["s.scen", "no patch"]);
    run("P 0 0 0 1\n").refused(&["s.scen", "does not fit"]);
    run("X 0\n").refused(&["s.scen", "neither a query nor a patch"]);
}

#[test]
fn a_hint_names_only_what_would_work() {
    let folder = folder(&[("m.txt", "A.#.B\n..#..\n"), ("h.txt", "aab\n")]);
    for goal in ["0,2", "B"] {
        let line = format!("route m.txt --from A --to {goal} --limit 30");
        folder.run(&line).ends(1, &["--closest"]);
        let ran = folder.run(&format!("{line} --via 1,0")).ends(1, &[]);
        assert!(!ran.err.contains("--closest"), "{}", ran.err);
    }
    let timed = "--from 0,0 --to 0,1 --limit 60s";
    let ran = folder.run(&format!("route m.txt {timed}")).ends(2, &["--speed"]);
    assert!(!ran.err.contains("--walk"), "{}", ran.err);
    folder.run(&format!("route m.txt {timed} --speed 1")).ok();
    folder
        .run(&format!("route --height h.txt --max-climb 1 {timed}"))
        .refused(&["--walk", "--speed"]);
}

#[test]
fn each_start_is_told_whether_the_limit_is_to_blame() {
    let folder = folder(&[("m.txt", "a#a..b\n")]);
    let parts = ["0,0 and 'b' are not connected", "0,2 and 'b' are not within --limit"];
    let ran = folder.run("route m.txt --from 0,0 --from 0,2 --to b --each --limit 2");
    assert_eq!(ran.status, 1);
    assert!(parts.iter().all(|it| ran.err.replace(" at cell:0,5", "").contains(it)), "{ran:?}");
}
