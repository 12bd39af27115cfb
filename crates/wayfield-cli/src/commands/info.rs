//! `wayfield info`: what a file holds.

use std::io::{self, Write};

use serde_json::{Value, json};
use wayfield_io::{Format, Info, Result, printable};

use crate::Outcome;
use crate::args::InfoArgs;
use crate::terminal::Terminal;

pub fn run(args: &InfoArgs, terminal: Terminal) -> Result<Outcome> {
    let info = Info::read(&args.file, &args.read.options())?;
    info.notes.iter().for_each(|note| terminal.note(note));
    let coordinates = info.coordinates.as_ref();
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
    ];
    let text = if args.format == Some(Format::Json) {
        format!("{{{}}}", facts.map(|(key, value)| format!("\"{key}\": {value}")).join(", "))
    } else {
        facts.map(|(key, value)| format!("{key:8} {}", plain(&value))).join("\n")
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(Outcome::Success)
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => printable(text),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        number => number.to_string().trim_end_matches(".0").into(),
    }
}
