//! Reads GeoJSON.
//!
//! A parsed JSON tree takes some twenty times the memory of its text. So the file is only split
//! into its features, and each of those is parsed, converted and dropped in turn.

use geo_types::{Coord, Geometry, GeometryCollection, LineString, Point, Polygon};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::builder::FeaturesBuilder;
use super::features::{Attribute, Feature, Features};
use crate::error::{Error, Result, quoted};
use crate::memory::{self, Allowance};
use crate::number;
use crate::text::Text;

/// The members of the outermost object that a collection has.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Root<'a> {
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
    crs: Option<&'a RawValue>,
}

/// Reads a collection of features, one feature, or a bare geometry.
pub(crate) fn read(text: &Text) -> Result<Features> {
    let standard = without_bare_words(text)?;
    let text = standard.as_ref().unwrap_or(text);
    let count = |part: &str, byte| memchr::memchr_iter(byte, part.as_bytes()).count();
    memory::check(16 * count(text.as_str(), b'{'))?;
    let root: Root = parse(text, text.as_str())?;
    let sources: Vec<&str> = match root.features {
        Some(list) => list.into_iter().map(RawValue::get).collect(),
        None => vec![text.as_str()],
    };
    let crs = root.crs.map(|raw| reference_system(&parse(text, raw.get())?)).transpose();
    let mut crs = crs.map_err(|error| error.in_file(&text.name))?;
    let (mut features, mut allowance) = (FeaturesBuilder::default(), Allowance::default());
    for (index, source) in sources.into_iter().enumerate() {
        // These are the bytes that the tree takes for each object, list and value.
        let tree = 700 * count(source, b'{') + 150 * count(source, b'[') + 64 * count(source, b',');
        allowance.spend(tree + 2 * source.len())?;
        let mut feature: Value = parse(text, source)?;
        let shape = feature.get("geometry").unwrap_or(&feature);
        let is_absent = shape.is_null() || kind(shape) == "feature";
        let geometry = share_system(&mut crs, [&feature, shape], index == 0)
            .and_then(|()| (!is_absent).then(|| geometry(shape)).transpose());
        let values = properties(&mut feature);
        let geometry = geometry.map_err(|error| {
            let name = values.iter().find(|(key, _)| key.eq_ignore_ascii_case("name"));
            let name = name.map(|(_, name)| name.to_string());
            error.in_file(&format!("{}, {}", text.name, Feature::label(index, name.as_deref())))
        })?;
        features.push(geometry, values)?;
    }
    Ok(Features { name: text.name.clone(), crs, is_geojson: true, ..features.finish() })
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. Returns the text with null for the first
/// and a string for the second, or `None` if it cannot have them.
fn without_bare_words(text: &Text) -> Result<Option<Text>> {
    const WORDS: [(&str, &str); 3] =
        [("NaN", "null"), ("-Infinity", r#""-inf""#), ("Infinity", r#""inf""#)];
    let rewrite = |out: &mut String| {
        let (mut rest, mut in_string) = (text.as_str(), false);
        while let Some(first) = rest.chars().next() {
            let word = WORDS.iter().find(|word| !in_string && rest.starts_with(word.0));
            let is_escape = rest.starts_with(r#"\""#) || rest.starts_with(r"\\");
            let plain = &rest[..first.len_utf8() + usize::from(is_escape)];
            let (old, new) = word.copied().unwrap_or((plain, plain));
            in_string ^= first == '"';
            out.push_str(new);
            rest = &rest[old.len()..];
        }
    };
    let has_one = WORDS.iter().any(|word| text.as_str().contains(word.0));
    has_one.then(|| text.rewritten(rewrite)).transpose()
}

/// Takes the system that the first feature or its geometry names, as PostGIS writes it, for the
/// whole file. Refuses any other.
fn share_system(crs: &mut Option<String>, objects: [&Value; 2], is_first: bool) -> Result<()> {
    for member in objects.iter().map(|object| &object["crs"]).filter(|it| !it.is_null()) {
        match reference_system(member)? {
            own if is_first && crs.is_none() => *crs = Some(own),
            own if crs.as_ref() == Some(&own) => {}
            own => {
                let why = format!("its reference system, {}, is not the file's", quoted(&own));
                return Err(Error::invalid(why).help("put all features in one system"));
            }
        }
    }
    Ok(())
}

/// Parses a slice of the text. An error points at its place in the file.
fn parse<'a, T: Deserialize<'a>>(text: &Text, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|cause| {
        let why = cause.to_string();
        let why = why.rsplit_once(" at line").map_or(&why[..], |(why, _)| why);
        let what = if cause.is_data() { "GeoJSON" } else { "valid JSON" };
        // The parser counts bytes, and takes only LF for the end of a line.
        let line = part.split('\n').nth(cause.line().saturating_sub(1)).unwrap_or(part);
        let at = line.floor_char_boundary(cause.column().saturating_sub(1));
        text.error_at(&line[at..], format!("this is not {what}: {why}"))
    })
}

/// The system that an old-style `crs` member names.
fn reference_system(member: &Value) -> Result<String> {
    let properties = &member["properties"];
    let named = properties["name"].as_str().or(member.as_str()).map(str::to_owned);
    let coded = || Some(format!("EPSG:{}", as_number(&properties["code"])?));
    named.or_else(coded).ok_or_else(|| {
        Error::invalid("the member \"crs\" names no reference system")
            .help(r#"write it as {"type": "name", "properties": {"name": "EPSG:n"}}"#)
    })
}

/// Takes the properties that are not null. A feature's `id` stands in for a missing name.
fn properties(feature: &mut Value) -> Vec<(String, Attribute)> {
    let mut take = |key| feature.get_mut(key).map(Value::take).filter(|value| !value.is_null());
    let mut all = match take("properties") {
        Some(Value::Object(all)) => all.into_iter().filter(|(_, value)| !value.is_null()).collect(),
        _ => Vec::new(),
    };
    if !all.iter().any(|(key, _)| key.eq_ignore_ascii_case("name")) {
        all.extend(take("id").map(|id| ("name".into(), id)));
    }
    let attribute = |value| match value {
        Value::Bool(value) => Attribute::Bool(value),
        Value::String(text) => Attribute::Text(text),
        other => match (other.as_i64(), other.as_f64().filter(|_| other.is_f64())) {
            (Some(whole), _) => Attribute::Integer(whole),
            (_, Some(real)) => Attribute::Real(real),
            _ => Attribute::Text(other.to_string()),
        },
    };
    all.into_iter().map(|(key, value)| (key, attribute(value))).collect()
}

fn geometry(shape: &Value) -> Result<Geometry> {
    let coordinates = &shape["coordinates"];
    let point = |position: &Value| coord(position).map(Point);
    Ok(match kind(shape).as_str() {
        // The standard lets an empty list stand for no geometry.
        "point" if list(coordinates)?.is_empty() => {
            Geometry::MultiPoint(Vec::<Point>::new().into())
        }
        "point" => point(coordinates)?.into(),
        "linestring" => line(coordinates)?.into(),
        "polygon" => polygon(coordinates)?.into(),
        "multipoint" => Geometry::MultiPoint(each(coordinates, point)?),
        "multilinestring" => Geometry::MultiLineString(each(coordinates, line)?),
        "multipolygon" => Geometry::MultiPolygon(each(coordinates, polygon)?),
        "geometrycollection" => {
            Geometry::GeometryCollection(GeometryCollection(each(&shape["geometries"], geometry)?))
        }
        "" => return Err(Error::invalid("there is no geometry with a 'type'")),
        other => {
            return Err(Error::invalid(format!(
                "{} is not a GeoJSON geometry",
                quoted(shape["type"].as_str().unwrap_or(other))
            )));
        }
    })
}

fn kind(shape: &Value) -> String {
    shape["type"].as_str().unwrap_or_default().trim().to_lowercase()
}

fn polygon(rings: &Value) -> Result<Polygon> {
    let mut rings = each::<_, Vec<_>>(rings, line)?.into_iter();
    Ok(Polygon::new(rings.next().unwrap_or(LineString(Vec::new())), rings.collect()))
}

fn line(positions: &Value) -> Result<LineString> {
    each(positions, coord).map(LineString)
}

fn coord(position: &Value) -> Result<Coord> {
    let pair = as_number(&position[0]).zip(as_number(&position[1]));
    pair.map(Coord::from).ok_or_else(|| {
        let shown = quoted(&position.to_string());
        Error::invalid(format!("the position {shown} is not a pair of numbers"))
    })
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| number::finite(value.as_str()?))
}

fn each<T, All: FromIterator<T>>(items: &Value, read: impl Fn(&Value) -> Result<T>) -> Result<All> {
    list(items)?.iter().map(read).collect()
}

fn list(value: &Value) -> Result<&[Value]> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| {
        let shown = quoted(&value.to_string());
        Error::invalid(format!("the coordinates need a list where they have {shown}"))
    })
}
