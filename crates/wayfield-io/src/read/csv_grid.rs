//! A grid of numbers, one row to a line, between commas, semicolons, tabs or spaces.

use super::table::declared_separator;
use super::text_grid::size_header;
use super::{Content, Format, Numbers, Raster, claimed_shape};
use crate::error::quoted;
use crate::number::Decimal;
use crate::text::{Text, end_of};
use crate::{Options, Result, parallel};

/// How R, pandas and spreadsheets write a missing value, besides `nan`.
const MISSING: [&str; 5] = ["", "na", "n/a", "#n/a", "null"];

/// Whether the text starts with lines of several numbers. One such line may be a maze's size.
pub(super) fn recognises(text: &Text) -> bool {
    let has_several = |line: &str| {
        let words = line.split([',', ';', '\t', ' ', '"']).filter(|word| !word.is_empty());
        words.clone().nth(1).is_some()
            && words.take(64).all(|word| value(word, Decimal::Point).is_some())
    };
    let mut lines = text.lines();
    match (lines.next(), lines.next()) {
        (Some(first), Some(second)) if size_header(first).is_some() => has_several(second),
        (first, _) => first.is_some_and(has_several),
    }
}

pub(super) fn read(text: &Text, options: &Options) -> Result<Raster> {
    let mut lines: Vec<&str> = text.lines().filter(|line| !is_comment(line)).collect();
    let declared = lines.first().and_then(|line| declared_separator(line));
    let separator = declared.unwrap_or_else(|| separator(lines.last().unwrap_or(&"")));
    let mut notes = Vec::new();

    let has_number = |line: &&str| {
        fields(line, separator).any(|f| !f.is_empty() && value(f, Decimal::Comma).is_some())
    };
    let first = lines
        .iter()
        .position(has_number)
        .ok_or_else(|| text.error("there are no numbers in this file"))?;
    let has_labels =
        |header: usize| lines.get(header..).is_some_and(|lines| has_labels(lines, separator));
    // The header is the first line with a number if the columns are numbered, and else the one above.
    let header = [first, first.wrapping_sub(1)].into_iter().find(|&header| has_labels(header));
    let titles = &lines[..header.unwrap_or(first)];
    if let Some(last_title) = titles.iter().rposition(|line| !is_bare(line, separator)) {
        notes.push(format!("skipped what is above the numbers, from {}", quoted(lines[0].trim())));
        lines.drain(..header.unwrap_or(last_title + 1));
    } else {
        lines.drain(..header.unwrap_or(0));
    }
    let labels = usize::from(header.is_some());
    if labels == 1 {
        notes.push("took the first row and the first column as labels".into());
        lines.remove(0);
    } else if fields(lines[0], separator).count() > 2 && counts_up(fields(lines[0], separator), 0) {
        notes.push(
            "read the first row, 0, 1, 2 and so on, as values; if it is a header, delete it".into(),
        );
    }
    let filled = || lines.iter().filter(|line| !is_bare(line, separator));
    let ends_empty = |line: &&str| {
        separator != b' ' && line.trim_end_matches(' ').ends_with(char::from(separator))
    };
    let spare = usize::from(filled().all(ends_empty));
    if spare == 1 {
        notes.push("skipped the last column, which is empty".into());
    }
    let width = filled().next().map_or(0, |line| fields(line, separator).count());
    let cols = width.saturating_sub(labels + spare);
    // Bare separators are a spreadsheet's empty rows, unless empty fields mean nodata in this file.
    if filled().count() < lines.len()
        && !filled().any(|line| fields(line, separator).take(width - spare).any(str::is_empty))
    {
        notes.push("skipped the rows that have only separators".into());
        lines.retain(|line| !is_bare(line, separator));
    }
    let shape = claimed_shape(lines.len(), cols, options)?;
    let ragged = |row: usize| {
        let (line, count) = (lines[row], fields(lines[row], separator).count());
        let place = fields(line, separator).nth(width).unwrap_or(end_of(line));
        text.error_at(place, format!("row {row} has {count} values, but the first row has {width}"))
    };
    if let Some(row) = lines.iter().position(|line| line.len() + 1 < width) {
        return Err(ragged(row));
    }

    let decimal = if text.as_str().contains(if separator == b',' { '"' } else { ',' }) {
        let all = lines.iter().flat_map(|line| fields(line, separator));
        Decimal::detect(text, separator, all.map(|field| (field, field)))?
    } else {
        Decimal::Point
    };
    let numbers = Numbers::build(shape, None, options, |out: &mut [f64]| {
        let threads = parallel::threads(options.threads, out.len());
        parallel::for_each(threads, out.chunks_mut(cols).enumerate(), |(row, out)| {
            let mut fields = fields(lines[row], separator).skip(labels);
            for out in out {
                let field = fields.next().ok_or_else(|| ragged(row))?;
                *out = value(field, decimal).ok_or_else(|| {
                    let error = text.error_at(field, format!("{} is not a number", quoted(field)));
                    error.help("a grid holds only numbers, with no thousands separators; leave a missing one empty")
                })?;
            }
            if fields.all(str::is_empty) { Ok(()) } else { Err(ragged(row)) }
        })
    })?;
    Ok(Raster { notes, ..Raster::new(Format::Csv, shape, Content::Numbers(numbers)) })
}

/// A heading as `numpy.savetxt` writes it.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ")
}

fn is_bare(line: &str, separator: u8) -> bool {
    fields(line, separator).all(str::is_empty)
}

/// The separator of a line of numbers. Commas come last, since they may be decimal marks.
fn separator(line: &str) -> u8 {
    let outside_quotes = |separator: &u8| {
        line.trim_matches(' ').split('"').step_by(2).any(|part| part.as_bytes().contains(separator))
    };
    [b';', b'\t', b','].into_iter().find(outside_quotes).unwrap_or(b' ')
}

/// Whether the first row and column are labels around an empty corner, as pandas and R save them.
///
/// An empty corner may also be nodata, so columns that are numbered need rows that are too.
fn has_labels(lines: &[&str], separator: u8) -> bool {
    let [header, rows @ ..] = lines else { return false };
    let names = || fields(header, separator).skip(1);
    let row_labels = || rows.iter().filter_map(|line| fields(line, separator).next());
    let is_word = |name| value(name, Decimal::Comma).is_none();
    fields(header, separator).next() == Some("")
        && rows.first().is_some_and(|row| fields(row, separator).count() == names().count() + 1)
        && (names().all(is_word)
            || [0, 1].into_iter().any(|first| {
                rows.len() > 1 && counts_up(names(), first) && counts_up(row_labels(), first)
            }))
}

fn counts_up<'a>(labels: impl Iterator<Item = &'a str>, first: usize) -> bool {
    labels.zip(first..).all(|(label, number)| label.parse() == Ok(number))
}

/// A line's fields, less their quotes and spaces. A run of spaces is one separator.
fn fields(line: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    let all = std::iter::from_fn(move || {
        let text = rest.take()?;
        let mut in_quotes = false;
        let end = text.bytes().position(|byte| {
            in_quotes ^= byte == b'"';
            byte == separator && !in_quotes
        });
        rest = end.map(|end| &text[end + 1..]);
        Some(
            text[..end.unwrap_or(text.len())].trim_matches(|c: char| c == '"' || c.is_whitespace()),
        )
    });
    all.filter(move |field| separator != b' ' || !field.is_empty())
}

fn value(field: &str, decimal: Decimal) -> Option<f64> {
    let missing =
        || MISSING.iter().any(|word| word.eq_ignore_ascii_case(field)).then_some(f64::NAN);
    decimal.parse(field).or_else(missing)
}
