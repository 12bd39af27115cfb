//! Input that could be misread is read rightly, noted or refused.

use serde_json::json;

use crate::support::{ASC, folder};

#[test]
fn a_row_of_only_separators_is_a_barrier() {
    for (csv, from, field) in [
        ("1,1\n,\n1,1\n", "0,0", json!([[0, 1], [null, null], [null, null]])),
        ("1\t1\n\t\n1\t1\n", "0,0", json!([[0, 1], [null, null], [null, null]])),
        ("1\n\"\"\n1\n", "0,0", json!([[0], [null], [null]])),
        (",\n1,1\n", "1,0", json!([[null, null], [0, 1]])),
        ("sep=;\n;\n1;1\n", "1,0", json!([[null, null], [0, 1]])),
        ("a,b\n,\n1,1\n", "1,0", json!([[null, null], [0, 1]])),
    ] {
        let (folder, line) =
            (folder(&[("c.csv", csv)]), format!("field --cost c.csv --from {from}"));
        assert_eq!(folder.json(&line), field, "{csv}");
        folder.run(&line).ends(0, &["as nodata"]);
    }
    folder(&[]).pipe("field --cost - --from 1,0", b",,\n1,1,1\n").ends(0, &["read row 0"]);
}

#[test]
fn a_row_of_walls_among_numbers_is_no_title_or_comment() {
    for csv in ["#,#,#\n1,1,1\n", "x,x,x\n1,1,1\n", "# # #\n1 1 1\n", "1 1 1\n# 1 #\n1 1 1\n"] {
        folder(&[("c.csv", csv)]).run("info c.csv").refused(&["not a number", "empty"]);
    }
    folder(&[("m.csv", "S,,#\n,,#\n,,E\n")]).run("info m.csv").refused(&["put '.'"]);
}

#[test]
fn pasted_lists_are_a_grid_of_numbers() {
    for text in [
        "[0, 0, 1]\n[0, 0, 1]\n",
        "[[0 0 1]\n [0 0 1]]\n",
        "[[0. 0.\n  1.]\n [0. 0.\n  1.]]\n",
        "[[0,0,1],[0,0,null]]",
        "array([[0, 0, 1],\n       [0, 0, 1]], dtype=uint8)\n",
        "grid = [\n  (False, False, True),\n  (False, False, True),\n]\n",
    ] {
        assert_eq!(folder(&[("m", text)]).field("field m --walls 1 --from 0,0"), "0 1 # / 1 2 #");
    }
    for (text, part) in [
        ("[[0 ... 1]\n [0 ... 1]]", "numpy.save"),
        ("['S.#',\n '..E']", "no brackets or quotes"),
        ("[[0, 1], [0]]", "row 1 has 1"),
        ("[[[0], [1]], [[0], [1]]]", "outside every row"),
        ("[0, 1]\n[0, 1", "no closing"),
        ("[0, 1]\n0, 1", "outside"),
    ] {
        folder(&[("m", text)]).run("info m").refused(&[part]);
    }
    assert_eq!(
        folder(&[("m", "[].\n...\n")]).field("field m --walls [] --from 1,0"),
        "# # 3 / 0 1 2"
    );
}

#[test]
fn a_blank_line_among_rows_of_spaces_is_refused() {
    folder(&[("m", "S  #\n\n## E\n")]).run("field m --from S").refused(&["m:2:1", "4 spaces"]);
    assert_eq!(folder(&[("m", "\nS #\n# E\n\n")]).field("field m --from S"), "0 1 # / # 2 3");
}

#[test]
fn characters_of_no_width_are_no_cells() {
    let folder =
        folder(&[("m", "❤\u{fe0f}⬛\u{fe0f}⬜\n⬜\u{fe0f}\u{200b}⬜🧙\u{200d}♂\u{fe0f}\n")]);
    for flags in ["--walls ⬛\u{fe0f}", "--walls ⬛", "--legend ⬛\u{fe0f}=wall"] {
        assert_eq!(folder.field(&format!("field m --from ❤\u{fe0f} {flags}")), "0 # 4 / 1 2 3");
    }
}

#[test]
fn walls_that_stay_open_are_pointed_out() {
    let notes = |map, flags| {
        folder(&[("m", map)]).run(&format!("field m --from S{flags}")).ends(0, &[]).err
    };
    assert!(notes("S#+.\n", " --walls +").contains("'#' is open"));
    assert!(notes("S█.\n", "").contains("--walls '█'"));
    assert!(notes("SX.\n", "").contains("--walls 'X'"));
    for (map, flags) in [("SX#\n", ""), ("SX.\n", " --legend X=3"), ("S#+\n", " --walls +#")] {
        assert!(!notes(map, flags).contains("is open"), "{map}");
    }
}

#[test]
fn numbers_may_follow_their_width_and_height() {
    let line = "field --cost c --from 0,0";
    assert_eq!(folder(&[("c", "3 2\n1 1 5\n1 1 5\n")]).field(line), "0 1 6 / 1 2 7");
    assert_eq!(folder(&[("c", "2 2\n1,1\n1,1\n")]).field(line), "0 1 / 1 2");
    folder(&[("c", "2 2\n1 1\n1 1\n")]).run(line).ends(0, &["if it is WIDTH HEIGHT"]);
    folder(&[("c", "2 3\n1 1 5\n1 1 5\n")]).run(line).refused(&["must be '3 2'"]);
}

#[test]
fn a_datum_with_no_known_shift_is_pointed_out() {
    let notes = |datum: &str| {
        let prj = format!(
            r#"PROJCS["Own",GEOGCS["GCS_{datum}",DATUM["D_{datum}",SPHEROID["International_1924",6378388.0,297.0]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["Central_Meridian",9.0],PARAMETER["False_Northing",-5500000.0],UNIT["Meter",1.0]]"#
        );
        let folder = folder(&[("c.asc", ASC), ("c.prj", &prj)]);
        folder.run("field --cost c.asc --from cell:0,0").ends(0, &[]).err
    };
    assert!(notes("Local").contains("no known shift"));
    assert!(!notes("European_1950").contains("no known shift"));
}

#[test]
fn projected_geojson_is_told_to_name_its_system() {
    let point = r#"{"type": "Point", "coordinates": [500015, 4999985]}"#;
    let folder = folder(&[("c.asc", ASC), ("c.prj", "EPSG:32633"), ("p.geojson", point)]);
    folder.run("field --cost c.asc --from p.geojson").refused(&["reproject", "\"crs\""]);
}
