//! Reads a grid of numbers in nested brackets, as Python, NumPy and JSON print them.

use super::numbers::Numbers;
use super::raster::{Content, InputFormat, Raster, claimed_shape};
use crate::text::Text;
use crate::{Options, Result, memory, number};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// Tells whether the text starts with brackets whose first item is a number or a string.
pub(super) fn recognises(text: &Text) -> bool {
    let Some(lists) = lists(text) else { return false };
    let inside = lists.trim_start_matches(|c: char| OPENING.contains(&c) || c.is_whitespace());
    let first = inside.split(|c| is_gap(c) || CLOSING.contains(&c)).next().unwrap_or_default();
    lists.contains(CLOSING) && (first.starts_with(['"', '\'']) || value(first).is_some())
}

pub(super) fn read(text: &Text, options: &Options) -> Result<Raster> {
    let rows = rows(text)?;
    let cols = rows.first().map_or(0, |row| words(row).count());
    let mut values = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        for word in words(row) {
            let help = match word {
                "..." => "NumPy left values out; save the array with numpy.save",
                _ => "write a map of characters one row to a line, with no brackets or quotes",
            };
            let value = value(word).ok_or_else(|| text.not_a_number(word).help(help))?;
            memory::push(&mut values, value)?;
        }
        let count = values.len() - index * cols;
        if count != cols {
            let message = format!("row {index} has {count} values, but the first row has {cols}");
            return Err(text.error_at(row, message).help("make every row the same length"));
        }
    }
    let shape = claimed_shape(rows.len(), cols, options)?;
    let numbers = Numbers::collect(shape, None, options, values.into_iter())?;
    Ok(Raster::new(InputFormat::Csv, Content::Numbers(numbers)))
}

/// Returns the text from its first bracket, if only something like `grid = np.array` precedes it.
fn lists(text: &Text) -> Option<&str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_. ".contains(c);
    let mut rest = text.as_str().trim_start();
    if rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let after = rest.trim_start_matches(is_name);
        rest = after.strip_prefix('=').map_or(after, |value| value.trim_start_matches(is_name));
        let is_call = rest.starts_with("([");
        if !is_call && !after.starts_with('=') {
            return None;
        }
    }
    rest.starts_with(OPENING).then_some(rest)
}

/// Returns what is inside each innermost pair of brackets.
fn rows(text: &Text) -> Result<Vec<&str>> {
    let (mut rest, mut rows) = (lists(text).unwrap_or_default(), Vec::new());
    // What follows each bracket that is open, and how many were open around the first row.
    let (mut open, mut row_depth) = (Vec::new(), None);
    loop {
        rest = rest.trim_start_matches(is_gap);
        let has_ended = row_depth.is_some_and(|depth| open.len() < depth);
        if let Some(inside) = rest.strip_prefix(OPENING).filter(|_| !has_ended) {
            let end = inside.find(|c| OPENING.contains(&c) || CLOSING.contains(&c));
            if let Some(end) = end.filter(|&end| inside[end..].starts_with(CLOSING)) {
                row_depth.get_or_insert(open.len());
                memory::push(&mut rows, &inside[..end])?;
                rest = &inside[end + 1..];
            } else if end.is_none() || row_depth.is_some() {
                return Err(text.error_at(rest, "this row has no closing bracket"));
            } else {
                memory::push(&mut open, rest)?;
                rest = inside;
            }
        } else if rest.starts_with(CLOSING) && open.pop().is_some() {
            rest = &rest[1..];
        } else if row_depth.is_some() && rest.starts_with("dtype") {
            rest = &rest[rest.find([')', '\n']).unwrap_or(rest.len())..];
        } else if !rest.is_empty() {
            let error = text.error_at(rest, "this is outside every row of the grid");
            return Err(error.help("a grid is one list of rows, each a list of numbers"));
        } else {
            let cut_short = |at| Err(text.error_at(at, "this bracket is never closed"));
            return open.pop().map_or(Ok(rows), cut_short);
        }
    }
}

fn is_gap(c: char) -> bool {
    c == ',' || c == ';' || c.is_whitespace()
}

fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

fn value(word: &str) -> Option<f64> {
    match word {
        "True" | "true" => Some(1.0),
        "False" | "false" => Some(0.0),
        "None" | "null" => Some(f64::NAN),
        _ => number::parse(word),
    }
}
