use std::fs;

use crate::support::{ASC, PROGRAM, finish, folder, npy_floats};

#[test]
fn every_raster_that_is_written_reads_back() {
    let folder = folder(&[("c.asc", &ASC.replacen("1 1", "1 nan", 1))]);
    folder
        .run("field --cost c.asc --from cell:0,0 -o d.tif -o d.ASC -o d.npy -o d.csv -o d.png")
        .ok();
    let farthest = npy_floats(&folder.path("d.npy"))[3];
    for name in ["d.tif", "d.ASC", "d.npy", "d.csv"] {
        let info = folder.json(&format!("info {name}"));
        assert_eq!((&info["max"], &info["blocked"]), (&farthest.into(), &1.into()), "{name}");
    }
    assert_eq!(folder.json("info d.tif")["bounds"], folder.json("info c.asc")["bounds"]);
    assert_eq!(folder.json("info d.png")["format"], "image");
}

#[test]
fn a_distance_is_never_taken_for_nodata() {
    let folder = folder(&[("m.txt", "..#\n"), ("p.csv", "row,col,start\n0,0,-10000\n")]);
    folder.run("field m.txt --from p.csv -o d.tif -o d.asc").ok();
    for name in ["d.tif", "d.asc"] {
        assert_eq!(folder.json(&format!("info {name}"))["max"], -9999.0);
    }
}

#[test]
fn files_are_the_same_on_any_number_of_threads() {
    let row = |row: usize| {
        (0..300).map(|col| format!("{}.5 ", (row * col) % 7)).collect::<String>() + "\n"
    };
    let folder = folder(&[("c.txt", &(0..300).map(row).collect::<String>())]);
    let files = ["1", "2"].map(|threads| {
        folder
            .run(&format!("field --cost c.txt --from 0,0 --threads {threads} -o d.tif -o d.csv"))
            .ok();
        ["d.tif", "d.csv"].map(|name| fs::read(folder.path(name)).unwrap())
    });
    assert!(files[0] == files[1]);
}

#[test]
fn a_bad_output_is_refused_before_any_other_is_touched() {
    let folder = folder(&[("m.txt", "S.\n"), ("p.csv", "row,col\n0,0\n"), ("old.csv", "old")]);
    for (output, part) in [
        ("missing/d.csv", "cannot write missing/d.csv"),
        ("d.xlsx", ".tif .asc"),
        ("d.geojson", "cannot write a field"),
        ("./m.txt", "overwrite an input"),
        ("p.csv", "overwrite an input"),
        ("./old.csv", "another output"),
    ] {
        folder.run(&format!("field m.txt --from p.csv -o old.csv -o {output}")).refused(&[part]);
        assert_eq!(folder.read("old.csv"), "old");
        assert_eq!(folder.names(), ["m.txt", "old.csv", "p.csv"]);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs ulimit")]
fn a_full_disk_is_an_error_that_leaves_the_old_file() {
    let folder = folder(&[("m.txt", &(".".repeat(5000) + "\n"))]);
    let limited = |arguments: &str| {
        let script = format!("ulimit -f 1; exec \"$0\" {arguments}");
        finish(folder.command("sh").args(["-c", &script, PROGRAM]), b"")
    };
    let field = "field m.txt --from 0,0 --bands 1,2,3,4,5,6,7,8,9";
    let route = "route m.txt --from 0,0 --to 0,4999";
    for (job, extensions) in
        [(field, "tif asc npy csv json txt png geojson"), (route, "geojson json csv txt png")]
    {
        for old in extensions.split(' ').map(|extension| format!("old.{extension}")) {
            folder.write(&old, "old");
            limited(&format!("{job} -o {old}")).refused(&[&old, "too large"]);
            assert_eq!(folder.read(&old), "old");
            assert_eq!(folder.names(), ["m.txt", &old]);
            fs::remove_file(folder.path(&old)).unwrap();
        }
        limited(&format!("{job} -o new.gpkg")).refused(&["new.gpkg", "too large"]);
        assert_eq!(folder.names(), ["m.txt"]);
    }
    limited(&format!("{field} > printed.txt")).refused(&["too large"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_never_into_an_input() {
    let folder = folder(&[("m.txt", "S.\n"), ("real.csv", "old")]);
    std::os::unix::fs::symlink("real.csv", folder.path("link.csv")).unwrap();
    std::os::unix::fs::symlink("m.txt", folder.path("map.txt")).unwrap();
    folder.run("field m.txt --from S -o link.csv").ok();
    assert_eq!(folder.read("real.csv"), "0,1\n");
    folder.run("field m.txt --from S -o map.txt").refused(&["overwrite an input"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = folder(&[("m.txt", &(".".repeat(100_000) + "\n"))]);
    let mut child =
        folder.command(PROGRAM).args(["field", "m.txt", "--from", "0,0", "-q"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_name_stays_text_in_every_output() {
    let places = "name,row,col\n\"=SUM(1,\"\"2\"\")\",0,0\n\x1b[31mred\u{9b},0,1\n";
    let folder = folder(&[("m.txt", "..\n"), ("p.csv", places)]);
    let csv = folder.run("matrix m.txt --from p.csv --format csv").ok();
    assert!(csv.starts_with("from,\"'=SUM(1,\"\"2\"\")\","), "{csv}");
    assert_eq!(folder.json("matrix m.txt --from p.csv")["from"][1], "\x1b[31mred\u{9b}");
    for line in [
        "matrix",
        "matrix --format csv",
        "matrix --format json",
        "route --each --format geojson",
        "route --each",
    ] {
        let out = folder.run(&format!("{line} m.txt --from p.csv --to p.csv")).ok();
        assert!(out.contains("red") && !out.contains(['\x1b', '\u{9b}']), "{out:?}");
    }
}

#[test]
fn a_prj_file_is_neither_overwritten_as_an_input_nor_left_to_mislead() {
    let folder = folder(&[("c.txt", ASC), ("c.prj", "EPSG:32631"), ("m.txt", "S.\n")]);
    folder.run("field --cost c.txt --from cell:0,0 -o c.asc").refused(&["c.prj", "c.txt"]);
    folder.run("field m.txt --from S -o c.asc").refused(&["share c.prj with c.txt"]);
    assert_eq!(folder.read("c.prj"), "EPSG:32631");
    assert_eq!(folder.names(), ["c.prj", "c.txt", "m.txt"]);
}
