use serde_json::json;

use crate::support::{ASC, folder, npy, saved_forms};

const MOVING_AI: &str = "type octile\nheight 2\nwidth 3\nmap\n.GT\nS.W\n";
const ROS: &str = "image: m.pgm\nresolution: 0.5\norigin: [10.0, 20, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
/// Free, free and unknown, over free, occupied and free.
const PGM: &str = "P2\n# a comment\n3 2\n255\n254 254 205\n254 0 254\n";

#[test]
fn every_text_format_reads_the_same_however_it_is_saved() {
    let folder = folder(&[("m.pgm", PGM), ("open.txt", "...\n")]);
    let point = "{\"type\": \"Point\",\n\"coordinates\": [2, 0]}\n";
    for (text, flags, field) in [
        ("S.#\n...\n", "file --from S", "0 1 # / 1 2 3"),
        (MOVING_AI, "file --from 0,0 --diagonal 1", "0 1 # / 1 1 #"),
        ("1,2\n3,4\n", "--cost file --from 0,0", "0 2 / 3 6"),
        (ASC, "--cost file --from xy:135,205 --moves 4", "50 40 30 20 / 40 30 20 10 / 30 20 10 0"),
        (ROS, "file --from xy:10.1,20.1 --spacing 1", "1 2 # / 0 # ."),
        ("row,col\n0,1\n", "open.txt --from file", "1 0 1"),
        (point, "open.txt --from file", "2 1 0"),
        ("value,cost\n.,4\n", "open.txt --legend file --from 0,0", "0 4 8"),
    ] {
        for (form, bytes) in saved_forms(text) {
            folder.write("file", bytes);
            assert_eq!(folder.field(&format!("field {flags}")), field, "{form}: {text}");
        }
    }
}

#[test]
fn gaps_between_the_cells_of_a_map_are_not_cells() {
    for gap in [" ", ",", ", ", "; ", "\t"] {
        for rows in [["S", "#", "E", "/", ".", ".", "."], ["S", "#", "E", "/", "1", "1", "1"]] {
            let text = rows.join(gap).replace(&format!("{gap}/{gap}"), "\n");
            let run = folder(&[("m.txt", &text)]).field("field m.txt --from S");
            assert_eq!(run, "0 # 4 / 1 2 3", "{text}");
        }
    }
}

#[test]
fn spaces_are_open_cells_in_a_map_with_no_dots() {
    let folder = folder(&[("m.txt", " #S \n    \n█#  \n"), ("short.txt", "####\n#S \n####\n")]);
    assert_eq!(folder.field("field m.txt --from S --walls #█"), "4 # 0 1 / 3 2 1 2 / # # 2 3");
    folder.run("field short.txt --from S").refused(&["short.txt:2:4", "a space counts as a cell"]);
}

#[test]
fn a_csv_grid_reads_as_spreadsheets_and_libraries_save_it() {
    for csv in [
        "1,2.5\n3,\n",
        "1;2,5\n3;NA\n",
        "1\t2,5\n3\t#N/A\n",
        "\"1\",\"2,5\"\n\"3\",\"\"\n",
        "# saved by numpy\n1.0e+00 2.5e+00\n3.0e+00  nan\n",
        "sep=;\nFriction;\n;\n1;2.5\n3;inf\n;\n",
        "V1,V2\n1, 2.5,\n3, nan,\n",
        ",0,1\n0,1,2.5\n1,3,\n",
        ",west,east\n0,1,2.5\n1,3,\n",
        "\"\",\"V1\",\"V2\"\n\"1\",1,2.5\n\"2\",3,NA\n",
        "Friction;;\n;;\n;A;B\nnorth;1;2,5\nsouth;3;\n",
    ] {
        assert_eq!(
            folder(&[("c.csv", csv)]).json("field --cost c.csv --from 0,0"),
            json!([[0, 2.5], [3, null]]),
            "{csv}"
        );
    }
}

#[test]
fn a_faulty_text_grid_is_refused_at_its_place() {
    for (name, text, parts) in [
        ("c.csv", "1,2,3\n4,5\n".into(), &["c.csv:2:4", "2 values"][..]),
        ("c.csv", "1,2\n4,5,6\n".into(), &["c.csv:2:5", "3 values"]),
        ("c.csv", "1,2\n4,#REF!\n".into(), &["c.csv:2:3", "not a number"]),
        ("c.csv", "1\t1,234\n".into(), &["c.csv:1:3", "thousands"]),
        ("c.csv", "1.200;2,5\n".into(), &["thousands"]),
        ("c.asc", ASC.replace("nrows 3", "nrows 4"), &["12 values"]),
        ("c.asc", ASC.replace("nrows 3", "nrows 2"), &["c.asc:8:1", "12 values"]),
        ("c.asc", ASC.replace("cellsize 10", "cellsize 0"), &["c.asc:5:10"]),
        ("c.asc", ASC.replace("cellsize 10\n", ""), &["no 'cellsize'"]),
        ("m.map", MOVING_AI.replace("width 3", "width 4"), &["m.map:3:7"]),
        ("m.map", MOVING_AI.replace('G', "?"), &["m.map:5:2"]),
        ("m.yaml", ROS.replace("0.5", "0,5"), &["m.yaml:2:1", "resolution"]),
        ("m.yaml", ROS.replace("negate: 0\n", ""), &["no 'negate'"]),
        ("m.yaml", ROS.into(), &["cannot read", "m.pgm"]),
        ("m.png", "S.#\n".into(), &["not a .png file"]),
    ] {
        folder(&[(name, &text)]).run(&format!("info {name}")).refused(parts);
    }
}

#[test]
fn asc_keys_come_in_any_case_and_order_and_rows_break_anywhere() {
    let asc = "CELLSIZE 10,0\nNRows 2\nYLLCENTER 205\nxllcenter\t105\nNCOLS 3\nNODATA_VALUE -1\n1 2 3 4\n-1 6,5\n";
    let info = folder(&[("a.txt", asc)]).json("info a.txt");
    let expected = json!({"format": "asc", "rows": 2, "cols": 3, "dtype": "float64", "min": 1.0, "max": 6.5,
        "blocked": 1, "crs": null, "bounds": [100.0, 200.0, 130.0, 220.0], "cell": [10.0, 10.0],
        "nodata": -1.0, "unit": null});
    assert_eq!(info, expected);
}

#[test]
fn a_ros_map_follows_its_negate_mode_and_yaw() {
    let field = |yaml: String, flags: &str| {
        folder(&[("m.yaml", &yaml), ("m.pgm", PGM)])
            .field(&format!("field m.yaml --moves 4 --spacing 1 {flags}"))
    };
    assert_eq!(field(ROS.into(), "--from cell:0,0 --unknown open"), "0 1 2 / 1 # 3");
    assert_eq!(field(ROS.replace("negate: 0", "negate: true"), "--from cell:1,1"), "# # # / # 0 #");
    assert_eq!(field(format!("{ROS}mode: raw\n"), "--from cell:1,1"), "# # # / # 0 #");
    // A quarter turn points the image's rows north.
    assert_eq!(
        field(ROS.replace("20, 0]", "20, 1.5707963]"), "--from xy:9.9,21.4"),
        ". . # / . # 0"
    );
}

#[test]
fn a_ros_threshold_does_not_free_unmapped_space() {
    let notes = |yaml: &str, pgm: &str| {
        folder(&[("m.yaml", yaml), ("m.pgm", pgm)]).run("info m.yaml").ends(0, &[]).err
    };
    let lax = ROS.replace("0.196", "0.25");
    assert!(notes(&lax, PGM).contains("unmapped space"));
    assert_eq!(notes(&lax, &PGM.replace("205", "254")), "");
    assert_eq!(notes(ROS, PGM), "");
    let folder = folder(&[("m.yaml", &lax), ("m.pgm", PGM)]);
    assert_eq!(folder.field("field m.yaml --spacing 1 --from cell:0,0"), "0 1 # / 1 # .");
    assert_eq!(folder.json("info m.yaml --unknown open")["blocked"], 1);
}

#[test]
fn an_asc_grid_with_no_nodata_line_has_esris_default() {
    let asc = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 -9999 1\n";
    let folder = folder(&[("a.asc", asc), ("full.asc", &asc.replace("-9999", "1"))]);
    let ran = folder.run("field --cost a.asc --from cell:0,0").ends(0, &["-9999 is nodata"]);
    assert_eq!(ran.out.trim(), "0 # .");
    assert_eq!(folder.run("info full.asc").ends(0, &[]).err, "");
}

#[test]
fn an_output_that_loses_its_system_gets_a_note() {
    let folder = folder(&[("a.asc", ASC), ("a.prj", "EPSG:1234")]);
    let run = |name| folder.run(&format!("field --cost a.asc --from cell:0,0 -o {name}"));
    run("d.asc").ends(0, &["d.asc cannot keep the reference system EPSG:1234"]);
    assert!(!run("d.tif").ends(0, &[]).err.contains("cannot keep"));
}

#[test]
fn an_unknown_cell_as_an_end_offers_to_open_it() {
    let folder = folder(&[("m.yaml", ROS), ("m.pgm", PGM)]);
    folder.run("route m.yaml --from cell:0,0 --to cell:0,2").ends(1, &["--unknown open"]);
    folder.run("field m.yaml --from cell:0,2").refused(&["--unknown open"]);
    assert!(!folder.run("field m.yaml --from cell:1,1").ends(2, &[]).err.contains("--unknown"));
}

#[test]
fn a_grey_image_keeps_the_numbers_in_its_file() {
    assert_eq!(
        folder(&[("c.pgm", "P2 3 1 9 1 4 9\n")]).field("field --cost c.pgm --from 0,0"),
        "0 4 13"
    );
    folder(&[("c.ppm", "P3 1 1 255 9 0 0\n")])
        .run("field --cost c.ppm --from 0,0")
        .refused(&["coloured"]);
}

#[test]
fn a_boolean_npy_is_a_map_from_a_file_or_a_pipe() {
    let map = npy("|b1", "1, 3", &[1, 1, 0]);
    assert_eq!(folder(&[]).pipe("field - --from 0,0", &map).ok(), "0 1 #\n");
}

#[test]
fn a_header_that_claims_too_much_is_refused_at_once() {
    let asc = |side: &str| {
        ASC.replace("ncols 4\nnrows 3", &format!("ncols {side}\nnrows {side}")).into_bytes()
    };
    let folder = folder(&[]);
    for (file, part) in [
        (npy("<f8", "100000, 100000", &[]), "--max-cells"),
        (npy("<f8", "60000, 60000", &[0; 64]), "cut short"),
        (npy("<f8", "0, 5", &[]), "no cells"),
        (npy("<f8", "2, 2, 2, 1", &[0; 64]), "two axes"),
        (npy("|O", "1, 1", &[0; 8]), "real numbers"),
        (npy("<f8", "1, 1", &[])[..20].into(), "cut short"),
        (asc("100000"), "--max-cells"),
        (asc("60000"), "12 values"),
        (b"P5 100000 100000 255 abc".into(), "--max-cells"),
        (b"P5 60000 60000 255 abc".into(), "cut short"),
    ] {
        folder.write("big", file);
        folder.run("info big").refused(&["big", part]);
    }
    folder.write("small", ASC);
    folder.run("info small --max-cells 11").refused(&["--max-cells"]);
}

#[test]
fn a_first_row_that_may_be_a_header_is_pointed_out() {
    folder(&[("c.csv", "0,1,2\n5,5,5\n")]).run("info c.csv").ends(0, &["if it is a header"]);
}

#[test]
fn a_separator_between_all_cells_of_a_text_map_is_no_cell() {
    for (name, separator) in [("m.txt", " "), ("m.txt", "\t"), ("m.csv", ","), ("m.csv", ";")] {
        let folder = folder(&[(name, &"S|#|.\n.|.|.\n".replace('|', separator))]);
        let line = format!("field {name} --from S");
        assert_eq!(folder.field(&line), "0 # 4 / 1 2 3");
        folder.run(&line).ends(0, &["between cells"]);
    }
    let heights = folder(&[("h.txt", "a b\nc ?\n")]);
    heights.run("field --height h.txt --max-climb 1 --from 0,0").refused(&["h.txt:2:3"]);
    // With no '.', the spaces are what is open.
    assert_eq!(folder(&[("m.txt", "S #\n# #\n")]).field("field m.txt --from S"), "0 1 # / # 2 #");
}

#[test]
fn a_band_that_no_layer_has_is_refused() {
    let folder = folder(&[("c.csv", "1,2\n")]);
    folder.run("field --cost c.csv --from 0,0 --band 2").refused(&["no band 2"]);
    folder.run("info c.csv --band 2").refused(&["no band 2"]);
}
