//! Commands that are likely mistakes get a note or a hint, and their right forms get none.

use serde_json::json;

use crate::support::folder;

const ROAD: &str = "A###\n#.##\n##.#\n###B\n";
const HINT: &str = "--corners squeeze connects them";

#[test]
fn a_road_of_cells_that_touch_at_corners_gets_a_hint() {
    let folder = folder(&[("road.txt", ROAD), ("cut.txt", &ROAD.replace("#.##", "####"))]);
    for (query, status) in [
        ("route --from A --to B", 1),
        ("route --from A --from B --to B --each", 1),
        ("route --from A --to B --closest", 0),
        ("corridor --from A --to B", 1),
        ("matrix --from A --from B", 0),
        ("field --from A", 0),
    ] {
        folder.run(&format!("{query} road.txt --moves 8")).ends(status, &[HINT]);
        for other in ["road.txt", "road.txt --moves 8 --corners avoid", "cut.txt --moves 8"] {
            let ran = folder.run(&format!("{query} {other}")).ends(status, &[]);
            assert!(!ran.err.contains(HINT), "{query} {other}");
        }
    }
}

#[test]
fn a_map_of_what_is_open_gets_a_note_as_costs() {
    let yaml = "image: m.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n\
                occupied_thresh: 0.65\nfree_thresh: 0.196\n";
    let pixels = "P2\n3 1\n255\n255 0 255\n";
    let folder =
        folder(&[("m.yaml", yaml), ("m.pgm", pixels), ("m.csv", "1,0,1\n"), ("c.csv", "1,0,2\n")]);
    let field = |cost: &str| folder.run(&format!("field --from cell:0,0 --cost {cost}"));
    field("m.yaml").ends(0, &["all its free space costs 0"]);
    field("m.pgm").ends(0, &["its cells of 0 cost nothing"]);
    field("m.csv").ends(0, &["its cells of 0 cost nothing"]);
    for right in ["m.csv --walls 0", "c.csv", "m.csv --legend 0=0,1=1"] {
        assert!(!field(right).ends(0, &[]).err.contains("looks like"), "{right}");
    }
}

#[test]
fn a_blocked_area_among_the_sources_gets_a_note() {
    let folder = folder(&[("m.txt", "S#.\n"), ("mask.csv", "0,7,0\n")]);
    folder.run("field m.txt --from S --from mask.csv").ends(0, &["blocked", "left out"]);
    folder.run("field m.txt --from mask.csv").refused(&["every cell of the sources is blocked"]);
}

#[test]
fn routes_from_places_to_themselves_get_a_note() {
    let folder = folder(&[("m.txt", "S.SE\n")]);
    folder.run("route m.txt --from S --to S --each").ends(0, &["2 of the 2 starts", "matrix"]);
    assert!(!folder.run("route m.txt --from S --to E --each").err.contains("length 0;"));
}

#[test]
fn the_classes_that_a_legend_leaves_out_are_counted() {
    let folder = folder(&[("c.csv", "1,2,3,2\n4,5,6,7.5\n"), ("c.txt", "1223\n")]);
    let field = |flags: &str| folder.run(&format!("field --from 0,0 --cost {flags}"));
    field("c.csv --legend 1=1").refused(&["2, the value at (0, 1), and also 3, 4, 5 and 2 more"]);
    field("c.txt --legend 1=1").refused(&["'2', and also 3"]);
}

#[test]
fn a_legend_takes_many_classes_of_any_size() {
    let classes = (0..5000).map(|class| format!("{},{class}\n", class * 100 - 200));
    let legend = format!("value,cost\n0.5,9\n{}", classes.collect::<String>());
    let folder = folder(&[("c.csv", "0,-100,-0.0,0.5,65500,499700\n"), ("legend.csv", &legend)]);
    let found = folder.json("field --from 0,0 --cost c.csv --legend legend.csv");
    assert_eq!(found, json!([[0, 1, 3, 12, 669, 5668]]));
    folder.run("field --from 0,0 --cost c.csv --legend 1=1,1.0=2").refused(&["twice"]);
}

#[test]
fn a_digit_in_a_legend_may_be_written_as_a_float() {
    let folder = folder(&[("c.txt", "112\n"), ("legend.csv", "value,cost\n1.0,3\n2E+00,5\n")]);
    assert_eq!(
        folder.json("field --from 0,0 --cost c.txt --legend legend.csv"),
        json!([[0, 3, 8]])
    );
}

#[test]
fn nearest_and_direction_can_be_repeated() {
    let folder = folder(&[("m.txt", "S..S\n")]);
    let files = "--nearest a.csv --nearest b.json --direction c.csv --direction d.csv";
    folder.run(&format!("field m.txt --from S {files}")).ok();
    assert_eq!(folder.read("a.csv").trim(), "0,0,1,1");
    assert_eq!(folder.read("b.json").replace(char::is_whitespace, ""), "[[0,0,1,1]]");
    assert_eq!(folder.read("c.csv"), folder.read("d.csv"));
}
