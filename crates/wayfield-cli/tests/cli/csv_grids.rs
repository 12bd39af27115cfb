//! CSV grids that have a header of numbers, or that list points.

use crate::support::folder;

/// The rows and columns that `info` finds in a file.
fn shape(name: &str, content: &str, flags: &str) -> [u64; 2] {
    let info = folder(&[(name, content)]).json(&format!("info {name}{flags}"));
    ["rows", "cols"].map(|key| info[key].as_u64().unwrap())
}

const VALUES: &str = "5,5,5,5,5,5,5,5\n";

#[test]
fn a_header_of_numbers_is_refused_until_it_is_settled() {
    for header in ["0,1,2,3,4,5,6,7", "1,2,3,4,5,6,7,8", "0.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0"] {
        let grid = format!("{header}\n{VALUES}{VALUES}");
        let refusal = folder(&[("g.csv", &grid)]).run("info g.csv");
        refusal.refused(&["g.csv:1:1", "--header yes or --header no"]);
        assert_eq!(shape("g.csv", &grid, " --header yes"), [2, 8]);
        assert_eq!(shape("g.csv", &grid, " --header no"), [3, 8]);
    }
}

#[test]
fn labels_of_numbers_go_with_their_header() {
    for header in [",0,1,2,3,4,5,6,7", ",15,25,35,45,55,65,75,85"] {
        let grid = format!("{header}\n70,{VALUES}60,{VALUES}");
        folder(&[("g.csv", &grid)]).run("info g.csv").refused(&["may be a header"]);
        assert_eq!(shape("g.csv", &grid, " --header yes"), [2, 8]);
        assert_eq!(shape("g.csv", &grid, " --header no"), [3, 9]);
    }
    assert_eq!(shape("g.csv", "a,b\n1,2\n3,4\n", " --header yes"), [2, 2]);
    assert_eq!(shape("r.txt", "\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 7 8\n", ""), [2, 2]);
}

#[test]
fn a_row_with_an_open_quote_or_another_separator_is_no_title() {
    let run = |grid| folder(&[("g.csv", grid)]).run("info g.csv");
    run("\"1,2,3\n4,5,6\n").refused(&["never closed", "g.csv:1:1"]);
    run("1,2,3\n4,5,\"6\n7,8,9\n").refused(&["never closed", "g.csv:2:5"]);
    run("1;2;3\n4,5,6\n").refused(&["another separator", "g.csv:1:1"]);
}

#[test]
fn a_list_of_points_is_a_raster_in_any_order_of_rows_and_columns() {
    for (name, points) in [
        ("g.xyz", "0 10 1\n10 10 3\n20 10 5\n0 0 7\n20 0 9\n"),
        ("g.xyz", "0 0 7\n0 10 1\n10 10 3\n20 0 9\n20 10 5\n"),
        ("g.csv", "X,id,Z,Y\n0,a,1,10\n10,b,3,10\n20,c,5,10\n0,d,7,0\n20,e,9,0\n"),
        ("g.csv", "cost,y,x\n1,10,0\n3,10,10\n5,10,20\n7,0,0\n9,0,20\n"),
    ] {
        let command = format!("field --cost {name} --moves 4 --from xy:0,10 --nodata 0");
        assert_eq!(folder(&[(name, points)]).field(&command), "0 20 60 / 40 # 130");
    }
}

#[test]
fn points_that_make_no_raster_are_refused() {
    let run = |points| folder(&[("g.xyz", points)]).run("info g.xyz");
    run("0 0 1\n10 0 1\n25 0 1\n0 10 1\n").refused(&["not evenly spaced"]);
    run("0 0 1\n10 0 1\n0 10 1\n0 10 2\n").refused(&["(0, 10) comes twice"]);
    run("0 0 1\n10 0 1\n").refused(&["one y"]);
    run("0 0 1\n1 1 1\n900 900 1\n").refused(&["scattered"]);
    run("0 0 1 1\n1 1 1 1\n").refused(&["4 columns"]);
}

#[test]
fn a_grid_that_is_three_wide_stays_a_grid() {
    let rising: String = (0..80).map(|row| format!("{row},{},{}\n", row + 1, row + 2)).collect();
    assert_eq!(shape("g.csv", &rising, ""), [80, 3]);
    assert_eq!(shape("g.csv", &"1,2,3\n2,1,3\n".repeat(40), ""), [80, 3]);
}
