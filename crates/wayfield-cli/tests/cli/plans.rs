use crate::support::{Folder, folder, saved_forms};

const UNITS: &str = "name,start_row,start_col,goal_row,goal_col\nAda,0,0,0,1\nBo,0,1,0,2\n";
const PLAN: &str = "2 units, 1 tick, cost 2, lower bound 2\nAda: 0,0 0,1\nBo: 0,1 0,2\n";

fn with_units(units: &str) -> Folder {
    folder(&[("map.txt", "a..#\n"), ("units.csv", units)])
}

#[test]
fn a_plan_is_printed_or_saved() {
    let folder = with_units(UNITS);
    assert_eq!(folder.run("plan map.txt --units units.csv").ok(), PLAN);
    let summary = folder.run("plan map.txt --units units.csv --count 1 -o plan.csv").ok();
    assert_eq!(summary, "1 unit, 1 tick, cost 1, lower bound 1\n");
    assert_eq!(folder.read("plan.csv"), "unit,tick,row,col,x,y\nAda,0,0,0,,\nAda,1,0,1,,\n");
    assert_eq!(folder.json("plan map.txt --units units.csv")["units"][1]["name"], "Bo");
}

#[test]
fn units_are_read_in_every_form() {
    let folder = with_units("");
    let others = [
        "Label;From;To\nAda;a;cell:0,1\nBo;0,1;0,2\n",
        "Start Row\tStart Col\tGoal Row\tGoal Col\tUnit\n0\t0\t0\t1\tAda\n0\t1\t0\t2\tBo\n",
    ];
    for (form, bytes) in saved_forms(UNITS).into_iter().chain(others.map(|it| (it, it.into()))) {
        folder.write("units.csv", bytes);
        assert_eq!(folder.run("plan map.txt --units units.csv").ok(), PLAN, "{form}");
    }
    let scenario = b"version 1\n0 m.map 4 1 0 0 2 0 2\n0 m.map 4 1 1 0 0 0 1\n";
    let first = folder.pipe("plan map.txt --units - --count 1", scenario).ok();
    assert!(first.ends_with("0: 0,0 0,1 0,2\n"), "{first}");
    folder.pipe("plan map.txt --units -", scenario).ends(1, &["the units block each other"]);
}

#[test]
fn a_bad_unit_is_shown_in_its_file() {
    let run = |units: &str, flags: &str| {
        with_units(units).run(format!("plan map.txt --units units.csv {flags}").trim())
    };
    let blocked = "from,to\na,\"0,1\"\n\"0,3\",\"0,2\"\n";
    run(blocked, "").refused(&["unit 1 starts at (0, 3), which is blocked", "units.csv:3"]);
    run(blocked, "--snap 1").ends(0, &["snapped cell:0,3 to cell:0,2"]);
    run("row,col\n0,0\n", "").refused(&["no header", "start_row"]);
    run("start,goal\n", "").refused(&["no units"]);
    run("version 1\n0 m.map 9 9 0 0 2 0 2\n", "").refused(&["for a map of 9 × 9", "units.csv:2"]);
    run(UNITS, "--count 3").refused(&["only 2 units"]);
    run(UNITS, "--moves 16").refused(&["moves must be 4 or 8"]);
    run(UNITS, "--avoid a").refused(&["--avoid does not go with a plan"]);
    run(UNITS, "-o units.csv").refused(&["would overwrite an input"]);
}
