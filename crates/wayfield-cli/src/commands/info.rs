//! `wayfield info`: what a file holds.

use std::io::{self, Write};

use serde_json::{Value, json};
use wayfield_io::{Contents, Format, Info, Result, VectorInfo, printable};

use crate::Outcome;
use crate::args::InfoArgs;
use crate::terminal::Terminal;

pub fn run(args: &InfoArgs, terminal: Terminal) -> Result<Outcome> {
    match Contents::read(&args.file, &args.read.options())? {
        Contents::Raster(info) => raster(&info, args, terminal),
        Contents::Vector(info) => vector(&info, args, terminal),
        Contents::Parts { format, kind, names } => {
            print_facts(&[("format", json!(format)), (kind, json!(names))], "", args.format)
        }
    }
}

fn vector(info: &VectorInfo, args: &InfoArgs, terminal: Terminal) -> Result<Outcome> {
    info.notes.iter().for_each(|note| terminal.note(note));
    let [points, lines, polygons] = info.parts;
    let mut facts = vec![
        ("format", json!(info.format)),
        ("features", json!(info.features)),
        ("points", json!(points)),
        ("lines", json!(lines)),
        ("polygons", json!(polygons)),
        ("crs", json!(info.crs)),
        ("bounds", json!(info.bounds)),
        ("columns", json!(info.columns)),
    ];
    facts.extend((!info.folders.is_empty()).then(|| ("folders", json!(info.folders))));
    print_facts(&facts, "", args.format)
}

fn raster(info: &Info, args: &InfoArgs, terminal: Terminal) -> Result<Outcome> {
    info.notes.iter().for_each(|note| terminal.note(note));
    let coordinates = info.coordinates.as_ref();
    let size = |[a, b, _, d, e, _]: [f64; 6]| [a.hypot(d), b.hypot(e)];
    // JSON has no word for NaN or infinity, so such a nodata value is a string.
    let nodata = info
        .nodata
        .map(|it| if it.is_finite() { json!(it) } else { json!(it.to_string().to_lowercase()) });
    let facts = [
        ("format", json!(info.format)),
        ("rows", json!(info.shape.rows)),
        ("cols", json!(info.shape.cols)),
        ("dtype", json!(info.dtype)),
        ("min", json!(info.range.map(|range| range.0))),
        ("max", json!(info.range.map(|range| range.1))),
        ("blocked", json!(info.blocked)),
        ("crs", json!(coordinates.and_then(|coordinates| coordinates.crs()))),
        ("bounds", json!(coordinates.map(|coordinates| coordinates.bounds(info.shape)))),
        ("cell", json!(coordinates.map(|coordinates| size(coordinates.transform())))),
        ("nodata", json!(nodata)),
        ("unit", json!(info.unit)),
    ];
    print_facts(&facts, info.dtype, args.format)
}

/// Prints the facts about a file whose samples are of the type `dtype`.
pub fn print_facts(
    facts: &[(&str, Value)],
    dtype: &str,
    format: Option<Format>,
) -> Result<Outcome> {
    let text = if format == Some(Format::Json) {
        format!(
            "{{{}}}",
            Vec::from_iter(facts.iter().map(|(key, value)| format!("\"{key}\": {value}")))
                .join(", ")
        )
    } else {
        let is_float32 = |key: &str| dtype == "float32" && matches!(key, "min" | "max" | "nodata");
        Vec::from_iter(
            facts.iter().map(|(key, value)| format!("{key:8} {}", plain(value, is_float32(key)))),
        )
        .join("\n")
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(Outcome::Success)
}

/// Formats a fact for people to read. A number has no more digits than mean anything.
fn plain(value: &Value, is_float32: bool) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => printable(text),
        Value::Array(items) => {
            let gap = if items.iter().any(Value::is_string) { ", " } else { " " };
            items.iter().map(|it| plain(it, false)).collect::<Vec<_>>().join(gap)
        }
        _ => {
            let number = value.as_f64().unwrap_or(f64::NAN);
            let digits = match is_float32 && f64::from(number as f32) == number {
                true => format!("{:e}", number as f32),
                false if number.fract() == 0.0 && number.abs() < 1e16 => number.to_string(),
                false => format!("{number:.11e}"),
            };
            let short = json!(digits.parse().unwrap_or(number));
            short.to_string().trim_end_matches(".0").into()
        }
    }
}
