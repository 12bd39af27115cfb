//! Routes that are written as lines: at any angle, and as waypoints.

use serde_json::{Value, json};

use crate::support::{ASC, checkout, folder};

const WALL: &str = "A.#.B\n..#..\n.....\n";

fn geometry(line: &str, files: &[(&str, &str)]) -> Value {
    let out = folder(files).run(&format!("{line} --format geojson")).ok();
    serde_json::from_str::<Value>(&out).unwrap()["features"][0]["geometry"]["coordinates"].take()
}

#[test]
fn every_output_of_an_any_angle_route_has_its_line() {
    let (folder, route) = (folder(&[("m.txt", WALL)]), "route m.txt --from A --to B --moves any");
    let text = folder.run(route).ok();
    assert!(
        text.starts_with("cost 5.2426, length 5.2426, 3 legs\npoints: 0,0 1.5,1.5 1.5,2.5 0,4\n")
    );
    assert_eq!(folder.json(route)["points"], json!([[0, 0], [1.5, 1.5], [1.5, 2.5], [0, 4]]));
    let csv = folder.run(&format!("{route} --format csv")).ok();
    let rows: Vec<_> = csv.lines().collect();
    assert!(
        rows[3].starts_with("0,1.5,2.5,,,3.1213") && rows[4].starts_with("0,0,4,,,5.2426"),
        "{csv}"
    );
    assert_eq!(
        geometry(route, &[("m.txt", WALL)]),
        json!([[0, 0], [1.5, 1.5], [2.5, 1.5], [4, 0]])
    );
}

#[test]
fn waypoints_replace_the_cells_of_a_route_of_steps() {
    let folder = folder(&[("c.asc", ASC), ("h.txt", "0000\n0000\n")]);
    let route = folder.json("route --cost c.asc --from cell:0,0 --to cell:2,3 --waypoints");
    assert_eq!(route["waypoints"], json!([[0, 0], [2, 3]]));
    assert_eq!(route["xy"], json!([[105, 225], [135, 205]]));
    assert_eq!(route["cells"].as_array().unwrap().len(), 4);
    let by_turns =
        "route --height h.txt --max-climb 1 --from 0,0 --to 0,3 --waypoints --format csv";
    assert_eq!(folder.run(by_turns).ok(), "route,row,col,x,y,cost\n0,0,0,,,0\n0,0,3,,,3\n");
}

#[test]
fn a_line_runs_up_to_each_seam_that_it_crosses() {
    let open = "........\n".repeat(8);
    let line =
        |ends| geometry(&format!("route m.txt --moves any --wrap xy {ends}"), &[("m.txt", &open)]);
    assert_eq!(line("--from 2,6 --to 5,1"), json!([[[6, 2], [7.5, 3.5]], [[-0.5, 3.5], [1, 5]]]));
    assert_eq!(line("--from 1,1 --to 6,6"), json!([[[1, 1], [-0.5, -0.5]], [[7.5, 7.5], [6, 6]]]));
}

#[test]
fn a_line_is_split_only_at_the_antimeridian_wherever_the_seam_is() {
    let wgs84 = r#"GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]"#;
    for west in [-180, 0] {
        let ones = format!("{}\n", "1 ".repeat(36));
        let asc = format!("ncols 36\nnrows 1\nxllcorner {west}\nyllcorner -5\ncellsize 10\n{ones}");
        let line = |from: i32, to: i32| {
            let ends = format!("--from lonlat:{from},0 --to lonlat:{to},0");
            geometry(
                &format!("route --cost g.asc --moves any {ends}"),
                &[("g.asc", &asc), ("g.prj", wgs84)],
            )
        };
        assert_eq!(line(155, -165), json!([[[155, 0], [180, 0]], [[-180, 0], [-165, 0]]]));
        let across_greenwich = line(-25, 15);
        let points = across_greenwich.as_array().unwrap();
        assert_eq!([&points[0], &points[points.len() - 1]], [&json!([-25, 0]), &json!([15, 0])]);
    }
}

#[test]
fn a_straight_leg_on_a_projected_map_bends_in_degrees() {
    let island = checkout().join("examples/island.tif").display().to_string();
    let rules = format!("route --height {island} --max-slope 90 --moves any");
    let ends = "--from lonlat:-28.0840,36.0964 --to lonlat:-27.9873,36.0864";
    let points = folder(&[]).json(&format!("{rules} {ends}"))["points"].take();
    let in_degrees = geometry(&format!("{rules} {ends}"), &[]);
    assert!(in_degrees.as_array().unwrap().len() > points.as_array().unwrap().len());
}

#[test]
fn rules_that_a_line_cannot_honour_are_refused_by_name() {
    let folder = folder(&[("m.txt", WALL), ("h.txt", "00000\n00000\n00000\n")]);
    for (flags, parts) in [
        ("--charge enter", ["--charge enter does not go with --moves any", "every cell"]),
        ("--diagonal 1", ["diagonal", "is about whole steps"]),
        ("--height h.txt --max-climb 1", ["max_climb", "is about whole steps"]),
    ] {
        folder.run(&format!("field m.txt --from A --moves any {flags}")).refused(&parts);
    }
}

#[test]
fn a_field_on_a_text_map_keeps_its_fractions() {
    let field = folder(&[("m.txt", "A..\n...\n")]).field("field m.txt --from A --moves any");
    assert_eq!(field, "0.0000 1.0000 2.0000 / 1.0000 1.4142 2.2361");
}
