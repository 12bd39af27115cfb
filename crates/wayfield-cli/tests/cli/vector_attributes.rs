//! Attributes that a vector file may have, and that the job does not need.

use crate::support::{ASC, folder};

fn collection(features: &[(&str, &str)]) -> String {
    let feature = |(properties, geometry): &(&str, &str)| {
        format!(r#"{{"type": "Feature", "properties": {{{properties}}}, "geometry": {geometry}}}"#)
    };
    let features = features.iter().map(feature).collect::<Vec<_>>().join(",");
    format!(r#"{{"type": "FeatureCollection", "features": [{features}]}}"#)
}

const POINT: &str = r#"{"type": "Point", "coordinates": [105, 225]}"#;

#[test]
fn pythons_nan_and_infinity_are_read_in_geojson() {
    let run = |properties| {
        folder(&[("c.asc", ASC), ("p.geojson", &collection(&[(properties, POINT)]))])
            .run("matrix --cost c.asc --from p.geojson --format csv")
    };
    let table = run(r#""a": NaN, "b": [-Infinity], "name": "\\\" NaN", "c": Infinity"#).ok();
    assert!(table.contains(r#""\"" NaN""#), "{table}");
    run(r#""a": Nan"#).refused(&["not valid JSON"]);
}

#[test]
fn only_a_road_on_the_map_needs_a_class() {
    let line = |positions| format!(r#"{{"type": "LineString", "coordinates": {positions}}}"#);
    let (on_map, around) =
        (line("[[100, 225], [140, 225]]"), line("[[90, 190], [90, 240], [150, 240]]"));
    let road = (r#""kind": 0"#, &*on_map);
    let folder = folder(&[("c.asc", ASC)]);
    let command = "field --cost c.asc --moves 4 --from cell:0,0 --road r.geojson:kind";
    for class in ["", r#""kind": "track""#] {
        folder.write("r.geojson", collection(&[road, (class, &around)]));
        assert!(folder.field(command).starts_with("0 0 0 0 /"));
        folder.write("r.geojson", collection(&[road, (class, &on_map)]));
        folder.run(command).refused(&["the road", "feature 1"]);
    }
}

#[test]
fn a_system_that_a_geometry_names_is_obeyed() {
    let asc = "ncols 3\nnrows 1\nxllcorner 499850\nyllcorner -50\ncellsize 100\n1 1 1\n";
    let named = |code| {
        let crs = format!(r#"{{"type": "name", "properties": {{"name": "EPSG:{code}"}}}}"#);
        format!(r#"{{"type": "Point", "crs": {crs}, "coordinates": [500100, 0]}}"#)
    };
    let (utm, other) = (named(32633), named(23033));
    let folder = folder(&[("c.asc", asc), ("c.prj", "EPSG:32633")]);
    let command = "field --cost c.asc --from p.geojson";
    folder.write("p.geojson", collection(&[("", &utm)]));
    assert_eq!(folder.field(command), "200 100 0");
    folder.write("p.geojson", collection(&[("", &utm), ("", &other)]));
    folder.run(command).refused(&["'EPSG:23033', is not the file's", "feature 1"]);
}
