//! Rewrites PROJJSON as WKT 2, which has the same structure, so that one reader serves both.

use serde_json::Value;

/// The WKT of a geographic, projected, vertical, compound or bound system.
pub(super) fn to_wkt(text: &str) -> Option<String> {
    system(&serde_json::from_str(text).ok()?)
}

fn system(json: &Value) -> Option<String> {
    let (keyword, parts) = match json["type"].as_str()? {
        "GeographicCRS" => ("GEOGCRS", [datum(json)?, axes(json)?].join(",")),
        "ProjectedCRS" => {
            let base = node("BASEGEOGCRS", &json["base_crs"], &datum(&json["base_crs"])?);
            let conversion = operation("CONVERSION", &json["conversion"])?;
            ("PROJCRS", [base, conversion, axes(json)?].join(","))
        }
        "VerticalCRS" => ("VERTCRS", axes(json)?),
        "CompoundCRS" => ("COMPOUNDCRS", each(&json["components"], system)?),
        "BoundCRS" => {
            let (source, target) = (system(&json["source_crs"])?, system(&json["target_crs"])?);
            let shift = operation("ABRIDGEDTRANSFORMATION", &json["transformation"])?;
            return Some(format!("BOUNDCRS[SOURCECRS[{source}],TARGETCRS[{target}],{shift}]"));
        }
        _ => return None,
    };
    Some(node(keyword, json, &parts))
}

/// A node with an object's name and code, and with `parts` between them.
fn node(keyword: &str, json: &Value, parts: &str) -> String {
    let (name, id) = (json["name"].as_str().unwrap_or("unknown").replace('"', "\"\""), &json["id"]);
    let id = id["code"].as_u64().filter(|_| id["authority"] == "EPSG");
    let id = id.map_or(String::new(), |code| format!(",ID[\"EPSG\",{code}]"));
    format!("{keyword}[\"{name}\"{}{parts}{id}]", if parts.is_empty() { "" } else { "," })
}

fn each(list: &Value, write: impl Fn(&Value) -> Option<String>) -> Option<String> {
    Some(list.as_array()?.iter().map(write).collect::<Option<Vec<_>>>()?.join(","))
}

/// A unit's keyword, and its size in metres or radians.
fn unit(json: &Value) -> Option<(&str, f64)> {
    Some(match json.as_str().or(json["type"].as_str())? {
        "metre" => ("LENGTHUNIT", 1.0),
        "degree" => ("ANGLEUNIT", 1f64.to_radians()),
        "unity" => ("SCALEUNIT", 1.0),
        "LinearUnit" => ("LENGTHUNIT", json["conversion_factor"].as_f64()?),
        "AngularUnit" => ("ANGLEUNIT", json["conversion_factor"].as_f64()?),
        "ScaleUnit" => ("SCALEUNIT", json["conversion_factor"].as_f64()?),
        _ => return None,
    })
}

fn unit_node(json: &Value) -> Option<String> {
    unit(json).map(|(keyword, size)| format!("{keyword}[\"unknown\",{size}]"))
}

/// A value with a unit, in metres or radians. A bare number is in units of the size `usual`.
fn measure(json: &Value, usual: f64) -> Option<f64> {
    let with_unit = || Some(json["value"].as_f64()? * unit(&json["unit"])?.1);
    json.as_f64().map(|number| number * usual).or_else(with_unit)
}

fn datum(system: &Value) -> Option<String> {
    let json = system.get("datum").or(system.get("datum_ensemble"))?;
    let (shape, meridian) = (&json["ellipsoid"], &json["prime_meridian"]);
    let major = measure(shape.get("semi_major_axis").or(shape.get("radius"))?, 1.0)?;
    let minor = measure(&shape["semi_minor_axis"], 1.0).filter(|&minor| minor != major);
    let inverse = shape["inverse_flattening"].as_f64().or(minor.map(|it| major / (major - it)));
    let ellipsoid = node("ELLIPSOID", shape, &format!("{major},{}", inverse.unwrap_or(0.0)));
    let degrees = match meridian {
        Value::Null => 0.0,
        _ => measure(&meridian["longitude"], 1f64.to_radians())?.to_degrees(),
    };
    let meridian = node("PRIMEM", meridian, &format!("{degrees},{}", unit_node(&"degree".into())?));
    Some(format!("{},{meridian}", node("DATUM", json, &ellipsoid)))
}

fn axes(system: &Value) -> Option<String> {
    let json = &system["coordinate_system"];
    let axis = |it: &Value| {
        let direction = it["direction"].as_str()?;
        Some(node("AXIS", it, &format!("{direction},{}", unit_node(&it["unit"])?)))
    };
    let (kind, count) = (json["subtype"].as_str()?, json["axis"].as_array()?.len());
    Some(format!("CS[{kind},{count}],{}", each(&json["axis"], axis)?))
}

fn operation(keyword: &str, json: &Value) -> Option<String> {
    let parameter = |it: &Value| {
        let value = it["value"].as_f64()?;
        let (kind, size) = unit(&it["unit"])?;
        // A shift's terms have no units in WKT: they are metres, arc-seconds and a plain factor.
        let parts = match kind {
            _ if keyword == "CONVERSION" => format!("{value},{}", unit_node(&it["unit"])?),
            "ANGLEUNIT" => ((value * size).to_degrees() * 3600.0).to_string(),
            "SCALEUNIT" => (1.0 + value * size).to_string(),
            _ => (value * size).to_string(),
        };
        Some(node("PARAMETER", it, &parts))
    };
    let parts = [node("METHOD", &json["method"], ""), each(&json["parameters"], parameter)?];
    Some(node(keyword, json, &parts.join(",")))
}
