//! Options and rules that meet in one route.

use serde_json::{Value, json};

use crate::support::folder;

/// The cells of the route on `map`, its cost, and whether it arrives.
fn route(map: &str, flags: &str) -> Value {
    let route = folder(&[("map.txt", map)]).json(&format!("route map.txt {flags}"));
    json!([route["cells"], route["cost"].as_f64(), route["arrived"]])
}

#[test]
fn closest_with_a_limit_comes_up_to_a_blocked_goal() {
    let found = route("S...#\n", "--from S --to cell:0,4 --closest --limit 10");
    assert_eq!(found, json!([[[0, 0], [0, 1], [0, 2], [0, 3]], 3.0, false]));
}

#[test]
fn a_blocked_start_is_itself_the_closest_cell_if_no_step_leads_nearer() {
    for (map, col) in [("##E\n", 0), (".##E\n", 1)] {
        let found = route(map, &format!("--from cell:0,{col} --to E --closest --blocked-ends"));
        assert_eq!(found, json!([[[0, col]], 0.0, false]));
    }
}

#[test]
fn a_footprint_comes_up_to_a_blocked_goal() {
    let flags = "--from S --to cell:1,4 --footprint 2,2 --blocked-ends";
    let found = route("S....\n....#\n.....\n", flags);
    assert_eq!(found, json!([[[0, 0], [0, 1], [0, 2], [0, 3]], 3.0, true]));
}

#[test]
fn a_blocked_place_names_the_rule_that_blocks_it() {
    let folder = folder(&[
        ("open.txt", "E..\n...\nS..\n"),
        ("wall.txt", "E....\n.....\n.....\n..S.#\n.....\n"),
    ]);
    let why = ["blocked because the footprint does not fit there"];
    folder.run("route open.txt --from S --to E --footprint 2,2").ends(1, &why);
    folder.run("field open.txt --from S --footprint 2,2").refused(&why);
    let both = "route wall.txt --from S --to E --footprint 2,2 --clearance";
    folder.run(&format!("{both} 1.5")).ends(1, &why);
    folder.run(&format!("{both} 2.5")).ends(1, &["blocked by the clearance of a wall"]);
}

#[test]
fn turns_cost_by_their_angle_from_one_heading_to_another() {
    let folder = folder(&[("map.txt", "S..\n..E\n")]);
    let line = |flags| format!("route map.txt --from S --to E --moves 8 --diagonal 1 {flags}");
    let found = folder.json(&line("--turn-cost 45=1,90=10 --facing S"));
    assert_eq!((found["cost"].as_f64(), found["facing"].as_str()), (Some(4.0), Some("E")));
    let timed = folder.json(&line("--speed 1 --turn-cost 45=1min --arrive-facing S"));
    assert_eq!((timed["cost"].as_f64(), timed["facing"].as_str()), (Some(122.0), Some("S")));
    folder.run(&line("--turn-cost 180=1")).ends(1, &["an angle that --turn-cost forbids"]);
    folder.run(&line("--turn-cost 45=1,90")).refused(&["\"90\" is not ANGLE=COST"]);
    folder.run(&line("--turn-cost 45=1,45=2")).refused(&["gives the angle 45 twice"]);
    folder.run(&line("--facing up")).refused(&["a heading is the name of a step"]);
}
