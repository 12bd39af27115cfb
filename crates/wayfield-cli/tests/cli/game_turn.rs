//! Places to avoid, and places to stop at.

use crate::support::{Folder, folder};

fn room() -> Folder {
    folder(&[("map.txt", "S.g.E\n..g..\n.....\n"), ("hall.txt", "S.g.E#\n")])
}

#[test]
fn every_search_goes_round_the_places_but_leaves_its_own_start() {
    let room = room();
    for flag in ["--avoid", "--stop-at"] {
        let json = |command| room.json(&format!("{command} map.txt --from S {flag} g {flag} S"));
        assert_eq!(json("field")[0][4], 8.0);
        assert_eq!(json("route --to E")["cost"], 8.0);
        let csv = |command: &str| {
            room.run(&format!("{command} map.txt --from S --to E {flag} g --format csv -q")).out
        };
        assert!(csv("matrix").trim_end().ends_with(",8"));
        assert!(csv("route --all-pairs").trim_end().ends_with(",8"));
        assert!(csv("corridor").starts_with("8,8,"));
    }
}

#[test]
fn a_missing_route_names_the_flag_to_blame() {
    let run = |flags| room().run(&format!("route hall.txt --from S {flags}"));
    run("--to E --avoid g").ends(1, &["not connected", "every way is cut by --avoid"]);
    run("--to E --stop-at g").ends(1, &["every way is cut by --stop-at"]);
    run("--to g --avoid g").ends(1, &["is one of the places to avoid"]);
    run("--to E --stop-at g --moves any").refused(&["stop_at", "any-angle"]);
}

#[test]
fn no_place_is_snapped_to_an_avoided_cell() {
    let run = |line| room().run(&format!("{line} hall.txt --avoid E --snap 2"));
    for line in
        ["route --from S --to", "matrix --from S --to", "corridor --from S --to", "field --to"]
    {
        let ran = run(format!("{line} 0,5"));
        assert!(!ran.err.contains("blocked"), "{ran:?}");
        ran.ends(0, &["snapped cell:0,5 to cell:0,3"]);
    }
}
