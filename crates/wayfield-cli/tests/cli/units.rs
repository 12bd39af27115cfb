//! Units in headers and cells, the starts of places, and a limit as the last band.

use crate::support::{Folder, folder};

/// Two cells that are 1 km apart.
const KILOMETRE: &str = "--spacing 1000 --from 0,0 --to 0,1";

fn cost(folder: &Folder, flags: &str) -> String {
    let out = folder.run(&format!("route {flags}")).ok();
    out.split(',').next().unwrap().rsplit(' ').next().unwrap().to_owned()
}

fn points(properties: &str) -> String {
    let geometry = r#""geometry": {"type": "Point", "coordinates": [0, 0]}"#;
    format!(r#"{{"type": "Feature", {geometry}, "properties": {{{properties}}}}}"#)
}

#[test]
fn a_legend_reads_speeds_in_the_unit_that_it_states() {
    let folder = folder(&[("c.csv", "1,1\n")]);
    for (legend, minutes) in [
        ("class,speed\n1,3\n", "20"),
        ("class,Speed (mph)\n1,3\n", "12.4274"),
        ("class,speed (m/s)\n1,3\n", "5.5556"),
        ("class,Speed [km/h]\n1,3\n", "20"),
        ("class,speed_mph\n1,3\n", "12.4274"),
        ("class,speedMph\n1,3\n", "12.4274"),
        ("class,Speed..mph.\n1,3\n", "12.4274"),
        ("class speed (mph)\n1 3\n", "12.4274"),
        ("class,speed_kmh (km/h),speed_mph\n1,3,1.9\n", "20"),
        ("class,speed,speed_limit\n1,3 mph,50\n", "12.4274"),
        ("class,speed,unit\n1,3,mph\n", "12.4274"),
        ("class,speed,UOM\n1,3,mph\n", "12.4274"),
        ("class,speed_mph,unit\n1,3,moraine\n", "12.4274"),
        ("class,speed_kmh,speed,unit\n1,3,1.9,mph\n", "20"),
        ("Speeds in km per hour, Baltimore MD\nclass,speed\n1,3\n", "20"),
        ("Speeds in mph\nclass,speed\n1,3 mph\n", "12.4274"),
        ("Speeds from mph\nclass,speed_kmh\n1,3\n", "20"),
        ("class;speed\n1;1,5m/s\n", "11.1111"),
    ] {
        folder.write("l.csv", legend);
        let flags = format!("--cost c.csv --legend l.csv --unit min {KILOMETRE}");
        assert_eq!(cost(&folder, &flags), minutes, "{legend}");
    }
}

#[test]
fn a_legend_refuses_a_unit_that_it_cannot_use() {
    let folder = folder(&[("c.csv", "1,1\n")]);
    for (legend, parts) in [
        ("class,speed (furlongs)\n1,3\n", &["'furlongs' is not known", "l.csv:1:7", "mph"][..]),
        ("class,speed (min)\n1,3\n", &["'min' is of the wrong kind"]),
        ("class,speed\n1,3km\n", &["'km' is of the wrong kind", "l.csv:2:3"]),
        ("class,speed_kmh (mph)\n1,3\n", &["two units"]),
        ("class,speed_mph,speed_kn\n1,3,3\n", &["two columns"]),
        ("class,speed,speed_unit\n1,3,furlongs\n", &["'furlongs' is not known"]),
        ("class,speed,unit\n1,3,ft/s\n", &["'ft/s' is not known"]),
        ("class,speed_kmh,unit\n1,3,mph\n", &["two units"]),
        ("Speeds in mph\nclass,speed\n1,3\n", &["the title says 'mph'", "l.csv:2:7"]),
        ("Cars (miles per hour),\nclass,speed\n1,3\n", &["says 'miles per hour'"]),
        ("Speeds in ft/s\nclass,speed\n1,3\n", &["says 'in ft/s'"]),
        ("class,cost (min/km)\n1,3\n", &["take no unit"]),
        ("class,speed\n1,\"1,500 mph\"\n", &["decimal mark"]),
    ] {
        folder.write("l.csv", legend);
        folder.run(&format!("route --cost c.csv --legend l.csv {KILOMETRE}")).refused(parts);
    }
}

#[test]
fn a_walking_table_reads_slopes_in_percent_and_in_degrees() {
    let folder = folder(&[("gentle.csv", "0,100\n"), ("steep.csv", "0,1000\n")]);
    for (table, heights, minutes) in [
        ("slope,speed\n0,6\n0.2,2\n", "gentle", "15"),
        ("slope (%),speed\n0,6\n20,2\n", "gentle", "15"),
        ("slope%,speed (m/s)\n0,6\n20,2\n", "gentle", "4.1667"),
        ("slope,speed,unit\n0,6,m/s\n0.2,2,m/s\n", "gentle", "4.1667"),
        ("slope,speed\n0,6\n20%,2\n", "gentle", "15"),
        ("Slope (degrees),speed\n0,6\n45,2\n", "gentle", "10.7143"),
        ("slope_deg,speed\n0,6\n45,2\n", "steep", "30"),
    ] {
        folder.write("w.csv", table);
        let flags = format!("--height {heights}.csv --walk w.csv --unit min {KILOMETRE}");
        assert_eq!(cost(&folder, &flags), minutes, "{table}");
    }
    folder.write("w.csv", "slope (°),speed\n0,6\n90,2\n");
    let line = format!("route --height steep.csv --walk w.csv {KILOMETRE}");
    folder.run(&line).refused(&["less steep than 90°", "w.csv:3:1"]);
}

#[test]
fn a_links_cost_has_the_unit_of_its_cell_or_its_column() {
    let folder = folder(&[("m.txt", "a#b\n")]);
    let flags = "m.txt --speed 1 --links l.csv --from a --to b";
    for (heading, cell, minutes) in
        [("cost (min)", "45", "45"), ("cost", "25h", "1500"), ("Cost_h", "90s", "1.5")]
    {
        folder.write("l.csv", format!("from,to,{heading}\na,b,{cell}\n"));
        assert_eq!(cost(&folder, &format!("{flags} --unit min")), minutes);
    }
    folder.write("l.csv", "from,to,cost\na,b,12\n");
    assert_eq!(cost(&folder, &format!("{flags} --unit s")), "12");
    let ways = ["seconds", "hours, by --unit h", "15h", "'cost (h)'", "l.csv:2:5"];
    folder.run(&format!("route {flags} --unit h")).refused(&ways);
    folder.write("l.csv", "from,to,cost (km)\na,b,12\n");
    folder.run(&format!("route {flags}")).refused(&["cannot be given in kilometres"]);
}

#[test]
fn a_start_has_the_unit_of_its_cell_or_its_column() {
    let folder = folder(&[("m.txt", "..\n")]);
    let line = "field m.txt --speed 1 --spacing 60 --unit min --from p.csv";
    for (places, minutes) in [
        ("row,col,start (min)\n0,0,15\n", "15 16"),
        ("row,col,start\n0,0,25h\n", "1500 1501"),
        ("row,col,start,start_hour,start_date\n0,0,0,8,2015-01-01\n", "0 1"),
        ("row,col,start,unit\n0,0,15,min\n", "15 16"),
        ("row,col,start_min,unit\n0,0,15,ICU\n", "15 16"),
        ("row,col,unit,start_year\n0,0,ICU,1998\n", "0 1"),
        ("WKT,Start [h]\nPOINT (0 0),2\n", "120 121"),
    ] {
        folder.write("p.csv", places);
        assert_eq!(folder.field(line), minutes, "{places}");
    }
    for (places, cause) in [
        ("row,col,start\n0,0,15\n", "the start has no unit"),
        ("WKT,start\nPOINT (0 0),15\n", "the start has no unit"),
        ("row,col,start,unit\n0,0,15,ICU\n", "'ICU' is not known"),
        ("row,col,start_weeks\n0,0,2\n", "'weeks' is not known"),
        ("Starts in minutes\nrow,col,start\n0,0,15\n", "the title says 'minutes'"),
        ("row,col,start (year)\n0,0,1998\n", "--start-field none"),
    ] {
        folder.write("p.csv", places);
        folder.run(line).refused(&[cause, "p.csv"]);
        assert_eq!(folder.field(&format!("{line} --start-field none")), "0 1");
    }
}

#[test]
fn numbers_called_start_in_a_vector_file_are_refused_until_a_flag_settles_them() {
    let folder = folder(&[("m.txt", "..\n"), ("q.csv", "row,col\n0,1\n")]);
    folder.write("p.geojson", points(r#""START": 1998, "delay": 2"#));
    let line = "field m.txt --speed 1 --from p.geojson";
    folder.run(line).refused(&["'START'", "--start-field \"START\"", "--start-field none"]);
    for (field, seconds) in
        [("none", "0 1"), ("start", "1998 1999"), ("delay", "2 3"), ("delay(min)", "120 121")]
    {
        assert_eq!(folder.field(&format!("{line} --start-field {field}")), seconds);
    }
    folder.run(&format!("{line} --start-field START")).ends(0, &["starts from 'START'; distances"]);
    assert_eq!(folder.field(&format!("{line} --from q.csv --start-field delay")), "1 0");
    let misspelt = folder.run("field m.txt --from q.csv --start-field dealy");
    misspelt.refused(&["q.csv has no column 'dealy'"]);
    for text in ["1998-03-01", "1 March 1998", "08:00", "soon"] {
        folder.write("p.geojson", points(&format!(r#""START": "{text}""#)));
        assert_eq!(folder.field(line), "0 1");
    }
}

#[test]
fn a_column_of_units_counts_in_tables_and_in_features() {
    let folder = folder(&[("m.txt", ".#.\n")]);
    let link = "field m.txt --speed 1 --from 0,0 --links";
    for heading in ["cost_unit", "costUnits", "unit", "time_unit"] {
        for unit in ["min", "weeks"] {
            let line = points(&format!(r#""cost": 2, "{heading}": "{unit}""#))
                .replace("Point", "LineString")
                .replace("[0, 0]", "[[0, 0], [2, 0]]");
            folder.write("l.geojson", line);
            folder.write("l.csv", format!("from,to,cost,{heading}\n\"0,0\",\"0,2\",2,{unit}\n"));
            for line in ["l.geojson", "l.csv"].map(|file| format!("{link} {file}")) {
                match unit {
                    "min" => assert!(folder.field(&line).ends_with(" 120"), "{heading}"),
                    _ => folder.run(&line).refused(&["'weeks' is not known"]),
                }
            }
        }
    }
    folder.write("p.geojson", points(r#""start": 2, "start_unit": "min", "unit": "ICU""#));
    let field = folder.field("field m.txt --speed 1 --from p.geojson --start-field start");
    assert!(field.starts_with("120 "), "{field}");
}

#[test]
fn a_chosen_column_has_the_unit_in_its_name() {
    let folder = folder(&[("m.txt", "..\n")]);
    let line = |heading: &str| {
        folder.write("p.csv", format!("row,col,{heading}\n0,0,2\n"));
        format!("field m.txt --speed 1 --from p.csv --start-field {heading}")
    };
    for (headings, seconds) in [
        (&["hours", "start_hour", "hours_late"][..], "7200 7201"),
        (&["Minutes", "min"], "120 121"),
        (&["delay", "min_delay", "day_shift_delay"], "2 3"),
    ] {
        for heading in headings {
            assert_eq!(folder.field(&line(heading)), seconds, "{heading}");
        }
    }
    for heading in ["delay_weeks", "delayMonths", "delay_week", "years"] {
        folder.run(&line(heading)).refused(&["is not known"]);
    }
}

#[test]
fn coordinates_in_another_unit_than_the_maps_are_refused() {
    let folder = folder(&[]);
    let map = crate::support::checkout().join("examples/office.yaml");
    let line = format!("field {} --from p.csv -o out.npy", map.display());
    folder.write("p.csv", "x (m),y (map frame)\n1.5,1.5\n");
    folder.run(&line).ok();
    folder.write("p.csv", "x (ft),y (ft)\n5,5\n");
    folder.run(&line).refused(&["are in 'ft', but must be in units of 1 m"]);
}

#[test]
fn no_band_ends_beyond_the_limit() {
    let folder = folder(&[("m.txt", ".....\n")]);
    let line = "field m.txt --speed 1 --spacing 1800 --unit min --from 0,0 --table t.csv";
    let bands = |flags: &str| {
        folder.run(&format!("{line} {flags}")).ok();
        let table = folder.read("t.csv");
        let band = |row: &str| {
            let fields: Vec<&str> = row.split(',').collect();
            format!("{}:{}", fields[2], fields[3].parse::<f64>().unwrap() / (1800.0 * 1800.0))
        };
        table.lines().skip(1).map(band).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(bands("--limit 60"), "60:3 unreached:2");
    assert_eq!(bands("--limit 1.1h"), "66:3 unreached:2");
    assert_eq!(bands("--limit 60 --bands 30,120"), "30:2 60:1 unreached:2");
    assert_eq!(bands("--limit 60 --bands 30"), "30:2 beyond:1 unreached:2");
    assert_eq!(bands("--limit inf"), "beyond:5");
    bands("--limit 60 -o hour.geojson");
    assert!(folder.read("hour.geojson").replace(' ', "").contains(r#""to":60"#));
}
