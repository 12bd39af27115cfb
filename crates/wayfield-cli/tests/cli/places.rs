use crate::support::{ASC, Folder, folder};

/// 3 × 4 cells of 1°, from 100° to 104° east and 20° to 23° north.
fn in_degrees() -> Folder {
    let asc = ASC.replace("yllcorner 200", "yllcorner 20").replace("cellsize 10", "cellsize 1");
    folder(&[("c.asc", &asc), ("c.prj", "EPSG:4326")])
}

fn sources(folder: &Folder, place: &str) -> String {
    folder.field(&format!("field --cost c.asc --from {place} --limit 0 --nearest -"))
}

#[test]
fn a_place_off_the_map_gives_the_bounds_and_suspects_swapped_axes() {
    let plain = folder(&[("m.txt", ".....\n.....\n")]);
    plain.run("field m.txt --from 4,1").refused(&["rows 0 to 1", "swapped"]);
    plain.run("field m.txt --from -1,0").refused(&["(-1, 0) is outside"]);
    plain.run("field m.txt --from 0.5,0").refused(&["whole numbers"]);
    plain.run("field m.txt --from xy:1,1").refused(&["no coordinates"]);
    plain.run("field m.txt --from Q").refused(&["no 'Q'"]);
    plain.run("field m.txt --from nowhere.csv").refused(&["neither a place nor a file"]);
    in_degrees().run("field --cost c.asc --from lonlat:21,101").refused(&["100 to 104", "swapped"]);
    in_degrees().run("field --cost c.asc --from xy:21,101").refused(&["20 to 23", "swapped"]);
    in_degrees().run("field --cost c.asc --from 1,1").refused(&["ambiguous"]);
}

#[test]
fn an_unknown_reference_system_is_told_and_xy_still_works() {
    let folder = folder(&[("c.asc", ASC), ("c.prj", "EPSG:1")]);
    folder.run("field --cost c.asc --from xy:100,200").ends(0, &["EPSG:1 is not known"]);
    folder.run("field --cost c.asc --from lonlat:1,1").refused(&["EPSG:1"]);
}

#[test]
fn a_csv_of_places_reads_as_spreadsheets_save_it() {
    let folder = in_degrees();
    for csv in [
        &b"lon,lat\n100.5,22.5\n103.5,20.5\n"[..],
        b"Name;Latitude;Longitude\nA, b;22,5;100,5\nCaf\xe9;20,5;103,5\n;;\n",
        b"Wells, 2024\n\nLNG\tLAT (deg)\tnote\n100.5\t22.5\n\n103.5\t20.5\tx\n",
        b"sep=;\n\"x\";\"y\"\n\"100.5\";\"22.5\"\n1.035e2;20.5\n",
        b"col, row,\n0, 0,\n3.0, 2,\n",
    ] {
        folder.write("p.csv", csv);
        assert_eq!(sources(&folder, "p.csv"), "0 . . . / . . . . / . . . 1");
    }
}

#[test]
fn a_faulty_csv_of_places_is_refused_at_its_place() {
    let folder = in_degrees();
    for (csv, parts) in [
        ("100.5,22.5\n", &["p.csv:1:1", "lon,lat"][..]),
        ("lon,lat\n", &["no places"]),
        ("lon,lat\n\n100.5,n/a\n", &["p.csv:3:7", "not a number"]),
        ("lon,lat\n100,5,22,5\n", &["p.csv:2:7", "4 fields"]),
        ("lon,lat\n100.5,22.5\n22.5,100.5\n", &["p.csv:3:1", "swapped"]),
        ("lon,lat,lon\n1,2,3\n", &["two columns"]),
    ] {
        folder.write("p.csv", csv);
        folder.run("field --cost c.asc --from p.csv").refused(parts);
    }
}

#[test]
fn a_geojson_feature_is_one_source_however_many_cells_it_covers() {
    let folder = in_degrees();
    for (kind, coordinates, cells) in [
        ("MultiPoint", "[[100.5, 22.5, 7], [101.5, 20.5]]", "0 . . . / . . . . / . 0 . ."),
        ("LineString", "[[90, 22.6], [101.2, 22.6], [102.9, 20.4]]", "0 0 . . / . 0 0 . / . . 0 ."),
        (
            "Polygon",
            "[[[99, 19], [103, 19], [103, 24], [99, 24]], [[101, 21], [102, 21], [102, 22], [101, 22]]]",
            "0 0 0 . / 0 . 0 . / 0 0 0 .",
        ),
        (
            "Polygon",
            "[[[103.1, 20.1], [103.2, 20.1], [103.2, 20.2]]]",
            ". . . . / . . . . / . . . 0",
        ),
    ] {
        let geometry = format!(r#"{{"type": "{kind}", "coordinates": {coordinates}}}"#);
        folder.write(
            "p.geojson",
            format!(r#"{{"type": "FeatureCollection", "features": [{{"geometry": {geometry}}}]}}"#),
        );
        assert_eq!(sources(&folder, "p.geojson"), cells, "{geometry}");
    }
}

#[test]
fn faulty_geojson_is_refused_by_its_feature() {
    let folder = in_degrees();
    for (json, parts) in [
        ("{\"type\": \"Point\",\n}", &["p.json:2:1"][..]),
        (
            r#"{"properties": {"name": "Ford"}, "geometry": null}"#,
            &["feature 0 ('Ford')", "no geometry"],
        ),
        (r#"{"type": "LineString", "coordinates": [[0, 0], [1, 1]]}"#, &["outside the map"]),
        (r#"{"type": "Point", "coordinates": [1]}"#, &["pair of numbers"]),
    ] {
        folder.write("p.json", json);
        folder.run("field --cost c.asc --from p.json").refused(parts);
    }
}

#[test]
fn nearest_takes_a_masks_own_values_and_its_blocked_cells_are_left_out() {
    let folder = folder(&[
        ("m.txt", "#....\n"),
        ("mask.csv", "7,7,0,0,30\n"),
        ("bad.csv", "0,0,0,0,-9999\n"),
    ]);
    assert_eq!(folder.field("field m.txt --from mask.csv --nearest -"), "# 7 7 30 30");
    folder.run("field m.txt --from bad.csv").refused(&["-9999 at (0, 4)"]);
}
