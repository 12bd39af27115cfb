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

fn collection(geometries: &[&str]) -> String {
    let feature = |geometry| format!(r#"{{"type": "Feature", "geometry": {geometry}}}"#);
    let features: Vec<_> = geometries.iter().map(feature).collect();
    format!(r#"{{"type": "FeatureCollection", "features": [{}]}}"#, features.join(","))
}

fn rectangle([west, south, east, north]: [f64; 4]) -> String {
    let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
    format!(r#"{{"type": "Polygon", "coordinates": [{ring:?}]}}"#)
}

/// An `.asc` grid of ones, with its lower left corner at `x` and `y`.
fn ones(rows: usize, cols: usize, (x, y): (f64, f64), size: f64) -> String {
    let row = "1 ".repeat(cols) + "\n";
    format!(
        "ncols {cols}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}\ncellsize {size}\n{}",
        row.repeat(rows)
    )
}

fn cells_in(folder: &Folder, bounds: [f64; 4]) -> usize {
    folder.write("p.geojson", rectangle(bounds));
    sources(folder, "p.geojson").matches('0').count()
}

#[test]
fn a_polygon_at_the_seam_covers_only_its_own_side() {
    for (west, cols) in [(-180.0, 360), (0.0, 360), (-180.0, 361)] {
        let folder =
            folder(&[("c.asc", &ones(12, cols, (west, -1.0), 1.0)), ("c.prj", "EPSG:4326")]);
        assert_eq!(cells_in(&folder, [170.0, 0.0, 180.0, 10.0]), 100);
        assert_eq!(cells_in(&folder, [-10.0, 0.0, 0.0, 10.0]), 100);
        assert_eq!(cells_in(&folder, [179.8, 0.1, 180.0, 0.3]), if west == 0.0 { 2 } else { 1 });
        assert_eq!(
            cells_in(&folder, [175.0, 0.0, 185.0, 10.0]),
            if cols == 361 { 110 } else { 100 }
        );
    }
}

#[test]
fn a_shapes_edges_curve_on_a_projected_map() {
    let folder =
        folder(&[("c.asc", &ones(100, 100, (4e5, 5.4e6), 2000.0)), ("c.prj", "EPSG:32633")]);
    for bounds in [[10.0, 50.0, 20.0, 55.0], [-20.0, 50.0, 50.0, 70.0], [-180.0, 50.0, 180.0, 90.0]]
    {
        assert_eq!(cells_in(&folder, bounds), 3062);
    }
}

#[test]
fn features_with_no_geometry_or_beyond_the_map_are_counted_and_left_out() {
    let folder = in_degrees();
    let far = r#"{"type": "LineString", "coordinates": [[0, 0], [1, 1]]}"#;
    let point = |x: f64| format!(r#"{{"type": "Point", "coordinates": [{x}, 22.5]}}"#);
    let empty = r#"{"type": "Polygon", "coordinates": []}"#;
    let all = ["null", far, &point(100.5), far, empty, &point(7.0), far, &point(103.5)];
    folder.write("p.geojson", collection(&all));
    assert_eq!(sources(&folder, "p.geojson"), "0 . . 1 / . . . . / . . . .");
    folder.run("field --cost c.asc --from p.geojson").ends(
        0,
        &[
            "2 of 8 features, with no geometry: feature 0, feature 4",
            "4 of 8 features, beyond the map: feature 1, feature 3, feature 5 and 1 more",
        ],
    );
}

#[test]
fn a_csv_of_places_reads_as_gis_programs_and_numpy_save_it() {
    let folder = in_degrees();
    for csv in [
        "FID,POINT_X,POINT_Y\n1,100.5,22.5\n2,103.5,20.5\n",
        "name,xcoord,ycoord\nShell,100.5,22.5\nTotal,103.5,20.5\n",
        "WKT,name\n\"POINT (100.5 22.5)\",a\n,b\n\"MULTIPOINT Z ((103.5 20.5 9))\",c\n",
        "geometry\nSRID=4326;Point(100.5 22.5)\n\"LINESTRING(103.2 20.5, 103.8 20.5)\"\n",
        "# lon lat\n1.005000000000000000e+02 2.25e+01\n1.035e+02 2.05e+01\n",
        "# x y\n  100.50   22.50\n  103.50   20.50\n",
        "# row,col\n0.0e+00,0.0e+00\n2.0e+00,3.0e+00\n",
    ] {
        folder.write("p.txt", csv);
        assert_eq!(sources(&folder, "p.txt"), "0 . . . / . . . . / . . . 1", "{csv}");
    }
    folder.write("p.csv", "name,row,col\na,0,1\nb,1,1\nTotal,1,2\n");
    folder.run("field --cost c.asc --from p.csv").refused(&["p.csv:4:1", "row of totals"]);
    folder.write("p.csv", "WKT\nPOINT (100.5 22.5) POINT (101 22)\n");
    folder.run("field --cost c.asc --from p.csv").refused(&["p.csv:2:1", "after its end"]);
}

#[test]
fn wkt_that_is_off_the_map_as_x_and_y_is_tried_as_degrees() {
    let asc = ones(1, 3, (498_500.0, 4_982_500.0), 1000.0);
    let folder =
        folder(&[("c.asc", &asc), ("c.prj", "EPSG:32633"), ("p.csv", "WKT\nPOINT (15 45)\n")]);
    assert_eq!(sources(&folder, "p.csv"), ". 0 .");
    folder.run("field --cost c.asc --from p.csv").ends(0, &["as longitudes and latitudes"]);
}

#[test]
fn a_file_of_places_that_cannot_be_read_lists_the_formats_of_places() {
    let folder = in_degrees();
    folder.write("p.bin", b"\xd0\xcf\x11\x00\x00\x01");
    folder.run("field --cost c.asc --from p.bin").refused(&["places are in", "GeoJSON"]);
}

#[test]
fn a_point_on_an_edge_of_a_ros_map_is_in_the_row_above() {
    let yaml = "image: m.pgm\nresolution: 0.1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
    let folder =
        folder(&[("m.yaml", yaml), ("m.pgm", "P2 2 4 255\n254 254 254 254 254 254 254 254\n")]);
    for (place, cells) in [
        ("xy:0.1,0.1", ". . / . . / . 0 / . ."),
        ("xy:0,0.3", "0 . / . . / . . / . ."),
        ("xy:0,0", ". . / . . / . . / 0 ."),
        ("xy:0.2,0.4", ". 0 / . . / . . / . ."),
    ] {
        assert_eq!(folder.field(&format!("field m.yaml --from {place} --limit 0")), cells);
    }
}

#[test]
fn a_blocked_point_is_snapped_from_where_it_is_and_not_from_its_cells_centre() {
    let asc = "ncols 7\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 100\nNODATA_value -1\n1 1 1 -1 1 1 1\n";
    let point = r#"{"type": "Point", "coordinates": [395, 50]}"#;
    let folder = folder(&[("c.asc", asc), ("p.csv", "x,y\n395,50\n"), ("p.geojson", point)]);
    for place in
        ["xy:395,50 --snap 100", "xy:395,50 --snap 70", "p.csv --snap 70", "p.geojson --snap 70"]
    {
        assert_eq!(sources(&folder, place), ". . . # 0 . .");
    }
    assert_eq!(sources(&folder, "xy:305,50 --snap 70"), ". . 0 # . . .");
    folder.run("field --cost c.asc --from xy:395,50 --snap 50").refused(&["is blocked"]);
}

#[test]
fn several_blocked_places_are_counted_and_the_first_few_are_named() {
    let csv = "name,row,col\na,0,0\nb,0,1\nc,0,2\nd,0,3\ne,0,4\nf,0,5\n";
    let folder = folder(&[("m.txt", "#.####\n"), ("p.csv", csv)]);
    let named = "'a' at cell:0,0, 'c' at cell:0,2, 'd' at cell:0,3 and 2 more";
    folder.run("field m.txt --from p.csv").refused(&["5 sources are blocked", named, "--snap"]);
    folder.run("matrix m.txt --from p.csv").ends(0, &["5 places are blocked", named]);
}
