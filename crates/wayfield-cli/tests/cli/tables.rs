//! CSV tables: quotes, the names of columns, and blank rows.

use crate::support::{ASC, Folder, folder};

#[test]
fn a_quote_that_is_never_closed_is_an_error_at_its_line() {
    for (flag, table, place) in [
        ("--from", "row,col,name\n0,0,\"Joe\n0,2,Ann\n", "t.csv:2:5"),
        ("--from", "row,col,name\n0,0,\"Joe\n0,2,\"Ann\"\n", "t.csv:2:5"),
        ("--from", "row;col;name\n0;0;Joe\n0;2;\"Ann \"\"A\"\"", "t.csv:3:5"),
        ("--from", "\"row,col\n0,0\n", "t.csv:1:1"),
        ("--from", "WKT\n\"POINT (0 0)\n", "t.csv:2:1"),
        ("--from S --legend", "class,cost,note\nS,1,\"dry\n.,5,wet\n", "t.csv:2:5"),
        ("--from S --links", "from,to,cost,note\nS,E,1,\"up\nE,S,1,down\n", "t.csv:2:7"),
        ("--from S --height m.csv --walk", "slope,speed,a\n0,5,\"flat\n1,2,steep\n", "t.csv:2:5"),
    ] {
        folder(&[("m.txt", "S.E\n"), ("m.csv", "1,2,3\n"), ("t.csv", table)])
            .run(&format!("field m.txt {flag} t.csv"))
            .refused(&["never closed", place]);
    }
}

#[test]
fn quotes_may_hold_line_ends_and_stand_in_text() {
    let table = "row,col,name\n0,0,\"Joe,\n\"\"J\"\"\"\n0,2,5\" nail\n0,4,\"Ann\" Lee\n";
    let folder = folder(&[("m.txt", ".....\n"), ("t.csv", table)]);
    assert_eq!(folder.field("field m.txt --from t.csv"), "0 1 0 1 0");
}

/// Three cells of one degree, from 10° E at the equator, and a table.
fn in_degrees(table: &str) -> Folder {
    let asc = "ncols 3\nnrows 1\nxllcorner 10\nyllcorner 0\ncellsize 1\n1 1 1\n";
    folder(&[("c.asc", asc), ("c.prj", "EPSG:4326"), ("t.csv", table)])
}

#[test]
fn longitudes_and_latitudes_may_have_longer_names() {
    for header in [
        "lat_wgs84,lon_wgs84",
        "gps_lat,gps_lon",
        "_gps_latitude,_gps_longitude",
        "@lat,@lon",
        "GPSLatitude,GPSLongitude",
        "INTPTLAT,INTPTLONG",
        "Site Lat.,Site Lng.",
    ] {
        let folder = in_degrees(&format!("salon,{header}\n1,0.5,12.5\n"));
        let field = folder.field("field --cost c.asc --from t.csv");
        assert_eq!(field.split(' ').position(|it| it.parse() == Ok(0.0)), Some(2), "{header}");
    }
}

#[test]
fn longitudes_that_are_in_doubt_are_refused() {
    let run = |table| in_degrees(table).run("field --cost c.asc --from t.csv");
    run("a_lon,a_lat,b_lon,b_lat\n10.5,0.5,12.5,0.5\n").refused(&["'a_lon' and 'b_lon'"]);
    run("lon_ed50,lat_ed50\n10.5,0.5\n").refused(&["not on WGS 84"]);
}

#[test]
fn a_point_with_blank_coordinates_is_left_out_with_a_note() {
    let run =
        |table| folder(&[("c.asc", ASC), ("t.csv", table)]).run("field --cost c.asc --from t.csv");
    let whole = run("name,x,y\nA,105,205\n").ok();
    for table in ["name,x,y\nB,,\nA,105,205\n", "name,x,y\nA,105,205\nB,NA,NA\n"] {
        assert_eq!(run(table).ends(0, &["left out 1 of 2 rows", "'B'"]).out, whole);
    }
    run("name,x,y\nA,105,205\nB,105,\n").refused(&["this row has no y"]);
    run("name,x,y\nA,105,205\nB,").refused(&["this row has no x"]);
}

#[test]
fn a_table_of_wkt_serves_as_barriers_and_roads() {
    let wall = "WKT,speed\n\"LINESTRING (115 190,115 240)\",2\n";
    let folder = folder(&[("c.asc", ASC), ("t.csv", wall)]);
    let field =
        |flag| folder.field(&format!("field --cost c.asc --moves 4 --from cell:0,0 {flag}"));
    assert_eq!(field("--barrier t.csv"), "0 # . . / 10 # . . / 20 # . .");
    assert_eq!(field("--road t.csv:speed"), "0 15 30 40 / 10 25 40 50 / 20 35 50 60");
}

#[test]
fn wkt_is_in_the_system_of_its_prj_file_or_else_one_that_puts_it_on_the_map() {
    let asc = "ncols 3\nnrows 1\nxllcorner 499850\nyllcorner -50\ncellsize 100\n1 1 1\n";
    let folder = folder(&[("c.asc", asc), ("c.prj", "EPSG:32633")]);
    let run = |line: &str, flags: &str| {
        folder.write("t.csv", format!("WKT\n\"LINESTRING ({line})\"\n"));
        folder.run(&format!("field --cost c.asc --from cell:0,0 --barrier t.csv{flags}"))
    };
    let blocked = run("500000 -99, 500000 99", "").ok();
    assert!(blocked.contains('#'));
    assert_eq!(run("15 -1, 15 1", "").ends(0, &["as longitudes and latitudes"]).out, blocked);
    let mercator = "1669792 -99, 1669792 99";
    run(mercator, "").refused(&["beyond the map", "--vector-crs"]);
    assert_eq!(run(mercator, " --vector-crs EPSG:3857").ok(), blocked);
    folder.write("t.prj", "EPSG:3857");
    assert_eq!(run(mercator, "").ok(), blocked);
}

#[test]
fn links_may_be_wkt_but_the_columns_of_their_ends_come_first() {
    let field = |table| {
        folder(&[("m.txt", "S.#.E\n"), ("t.csv", table)])
            .field("field m.txt --from S --links t.csv")
    };
    assert_eq!(field("cost,WKT\n7,\"LINESTRING (0 0, 3 0)\"\n"), "0 1 # 7 8");
    assert_eq!(field("from,to,cost,WKT\nS,E,7,\"LINESTRING (0 0, 3 0)\"\n"), "0 1 # 8 7");
}
