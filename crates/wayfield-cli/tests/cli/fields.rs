use crate::support::{ASC, folder};

#[test]
fn blocked_and_unreached_cells_are_told_apart() {
    let folder = folder(&[("m.txt", "S.#.\n")]);
    assert_eq!(folder.field("field m.txt --from S"), "0 1 # .");
    assert_eq!(folder.run("field m.txt --from S --format csv").ok(), "0,1,inf,inf\n");
    assert_eq!(folder.run("field m.txt --from S --format json").ok(), "[[0,1,null,null]]\n");
}

#[test]
fn each_rule_reaches_the_engine() {
    let folder = folder(&[("m.txt", "S..\n#..\n"), ("c.txt", "513\n"), ("h.txt", "031\n")]);
    for (flags, field) in [
        ("m.txt --from S --limit 1", "0 1 . / # . ."),
        ("m.txt --from S --wrap x", "0 1 1 / # 2 2"),
        ("m.txt --from S --spacing 3,4", "0 4 8 / # 7 11"),
        ("m.txt --from S --moves 8 --diagonal 1", "0 1 2 / # 2 2"),
        ("m.txt --from S --moves 8 --diagonal 1 --corners cut", "0 1 2 / # 1 2"),
        ("m.txt --from 0,2 --clearance 1.2", "# 1 0 / # # 1"),
        ("--cost c.txt --from 0,0", "0 1 4"),
        ("--cost c.txt --to 0,0", "0 5 6"),
        ("--cost c.txt --from 0,0 --charge mean", "0 3 5"),
        ("--height h.txt --from 0,0 --max-climb 2", "0 . ."),
        ("--height h.txt --from 0,0 --max-climb 2 --z-scale 0.5", "0 1 2"),
        ("--height h.txt --from 0,0 --max-drop 1", "0 1 ."),
        ("--height h.txt --from 0,2 --max-slope 70", ". 1 0"),
        ("--height h.txt --from 0,0 --walk langmuir --spacing 10", "0.0000 25.2000 28.4004"),
    ] {
        assert_eq!(folder.field(&format!("field {flags}")), field, "{flags}");
    }
}

#[test]
fn a_layer_with_coordinates_sets_the_defaults_and_a_flag_overrides_them() {
    let folder = folder(&[("c.asc", ASC), ("m.txt", "S...\n....\n....\n")]);
    let rules = "moves 8, corners avoid, spacing 10, charge mean; distances in cost × map units";
    folder.run("field m.txt --cost c.asc --from S").ends(0, &[rules, "no reference system"]);
    assert!(
        folder
            .field("field m.txt --cost c.asc --from S --moves 4 --spacing 1")
            .ends_with("2 3 4 5")
    );
    assert_eq!(folder.run("field m.txt --cost c.asc --from S --quiet").err, "");
}

#[test]
fn numbers_as_a_map_are_ambiguous_until_a_flag_settles_them() {
    for numbers in ["001\n", "0,0,1\n", "0 0 1\n"] {
        let folder = folder(&[("m", numbers)]);
        folder.run("field m --from 0,0").refused(&["--cost", "--height", "--walls", "--legend"]);
        assert_eq!(folder.field("field m --from 0,0 --walls 1"), "0 1 #");
        assert_eq!(folder.field("field m --from 0,0 --legend 0=3,1=wall"), "0 3 #");
        assert_eq!(folder.field("field --cost m --from 0,0 --walls 1"), "0 0 #");
        folder.run("field m --from 0,0 --legend 0=3").refused(&["leaves out", "1=wall"]);
    }
}

#[test]
fn a_legend_prices_characters_and_leaves_the_others_as_they_were() {
    let folder = folder(&[("m.txt", "S~=,.#\n")]);
    assert_eq!(folder.field("field m.txt --from S --legend ~=5,==2,,=0"), "0 5 7 7 8 #");
    assert_eq!(folder.field("field m.txt --from S --walls ."), "0 1 2 3 # .");
    folder.run("field m.txt --from S --legend ~=5,~=2").refused(&["twice"]);
    folder.run("field m.txt --from S --legend ~=-1").refused(&["negative"]);
    folder.run("field --cost m.txt --from S").refused(&["m.txt:1:1", "--legend"]);
}

#[test]
fn a_legend_of_speeds_gives_seconds() {
    let legend = "Value;Label;Speed_kmh\n10;road;7,2\n20;forest;1,8\n30;lake;0\n";
    let folder = folder(&[("cover.csv", "10,10,20,30\n"), ("speeds.csv", legend)]);
    let line = "field --cost cover.csv --legend speeds.csv --spacing 10 --from 0,0";
    assert_eq!(folder.field(line), "0 5 25 #");
    folder.run(line).ends(0, &["in seconds"]);
}

#[test]
fn nodata_is_never_a_bargain() {
    let folder = folder(&[("c.csv", "1,-9999,1\n1,1,1\n")]);
    folder.run("field --cost c.csv --from 0,0").refused(&["(0, 1)", "c.csv", "--nodata -9999"]);
    assert_eq!(folder.field("field --cost c.csv --from 0,0 --nodata -9999"), "0 # 4 / 1 2 3");
}

#[test]
fn the_nodata_flag_adds_to_the_files_own() {
    let asc = "ncols 4\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value 9\n9 1 1 7\n";
    assert_eq!(
        folder(&[("c.asc", asc)]).field("field --cost c.asc --from cell:0,1 --nodata 7"),
        "# 0 1 #"
    );
}

#[test]
fn a_beaten_source_shows_in_nearest_and_direction() {
    let folder = folder(&[("m.txt", "...#\n"), ("p.csv", "row,col,start\n0,0,-5\n0,2,\n")]);
    assert_eq!(
        folder.field("field m.txt --from p.csv --nearest n.csv --direction d.csv"),
        "-5 -4 -3 #"
    );
    assert_eq!(
        (folder.read("n.csv"), folder.read("d.csv")),
        ("0,0,0,-1\n".into(), "254,4,4,255\n".into())
    );
}

#[test]
fn a_blocked_source_is_named_and_may_be_snapped() {
    let folder = folder(&[("m.txt", "#..\n"), ("p.csv", "name,row,col\nWell,0,0\n")]);
    folder.run("field m.txt --from p.csv").refused(&["'Well' at cell:0,0 is blocked", "--snap"]);
    assert_eq!(
        folder.run("field m.txt --from p.csv --snap 1").ends(0, &["to cell:0,1"]).out,
        "# 0 1\n"
    );
}

#[test]
fn layers_and_rules_that_do_not_fit_are_refused() {
    let folder = folder(&[("m.txt", "S.\n"), ("h.txt", "ab\nab\n"), ("zero.txt", "00\n00\n")]);
    folder
        .run("field m.txt --height h.txt --max-climb 1 --from S")
        .refused(&["m.txt has 1 rows", "h.txt has 2"]);
    folder.run("field m.txt --walk tobler --from S").refused(&["--height"]);
    folder.run("field --height h.txt --from 0,0").refused(&["--walk"]);
    folder.run("field --from 0,0").refused(&["no grid"]);
    folder.run("field m.txt --from S --to S").refused(&["--to"]);
    folder
        .run("field --height h.txt --cost zero.txt --walk tobler --from 0,0")
        .ends(0, &["costs are 0"]);
}

#[test]
fn completions_know_the_flags() {
    assert!(folder(&[]).run("completions bash").ok().contains("--max-climb"));
}

#[test]
fn nodata_blocks_a_digit_too() {
    let folder = folder(&[("d.txt", "101\n111\n")]);
    for layer in ["--cost d.txt", "--height d.txt --max-climb 1"] {
        assert_eq!(folder.field(&format!("field {layer} --nodata 0 --from 0,0")), "0 # 4 / 1 2 3");
    }
}

#[test]
fn a_legend_keeps_every_digit_of_its_costs_and_takes_any_number_as_a_class() {
    let folder = folder(&[("c.csv", "7,1000,-2.5,7\n"), ("t.txt", "abc\n")]);
    for cost in [254.0, 255.0, 0.5, 0.1] {
        let classes = format!("field --cost c.csv --from 0,0 --legend 7=wall,1000={cost},-2.5=1");
        let field = folder.json(&classes.replace("0,0", "0,2"));
        assert_eq!((field[0][1].as_f64(), field[0][3].as_f64()), (Some(cost), None));
        let field = folder.json(&format!("field t.txt --from a --legend b={cost}"));
        assert_eq!(field[0][1].as_f64(), Some(cost));
    }
}
