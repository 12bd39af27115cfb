//! Reads a grid of numbers, with one row to a line and commas, semicolons, tabs or spaces between.

use super::numbers::Numbers;
use super::raster::{Content, InputFormat, Raster, claimed_shape};
use super::table::{TITLE_ROWS, declared_separator};
use super::text_grid::size_header;
use crate::error::quoted;
use crate::number::Decimal;
use crate::text::{Text, end_of};
use crate::{Options, Result, memory, parallel};

/// How R, pandas and spreadsheets write a missing value, besides `nan`.
const MISSING: [&str; 5] = ["", "na", "n/a", "#n/a", "null"];

const ONLY_NUMBERS: &str =
    "a grid holds only numbers, with no thousands separators; leave a missing one empty";

/// Tells whether the text starts with lines of numbers, perhaps below a heading.
///
/// A line of digits alone is a row of a text map, and a line of two numbers may be a maze's size.
pub(super) fn recognises(text: &Text) -> bool {
    let is_numbers = |line: &str| {
        let words = line.split([',', ';', '\t', ' ', '"']).filter(|word| !word.is_empty());
        // `numpy.savetxt` writes a single column as `1.000e+00`.
        let has_exponent = line.contains("e+") || line.contains("e-");
        (has_exponent || words.clone().nth(1).is_some())
            && words.take(64).all(|word| value(word, Decimal::Point).is_some())
    };
    let is_void =
        |line: &str| line.contains([',', ';']) && line.chars().all(|c| ",;#\" ".contains(c));
    let is_heading = |line: &str| !is_numbers(line) && line.contains(char::is_alphanumeric);
    let mut lines = text.lines().skip_while(|line| is_void(line));
    match (lines.next(), lines.next()) {
        (Some(first), Some(second)) if size_header(first).is_some() => is_numbers(second),
        (Some(first), Some(_)) if is_heading(first) || is_comment(first) => {
            // A map may start with such lines too, so all that follows them must be numbers.
            let data = text.lines().filter(|line| !is_comment(line)).take(2 * TITLE_ROWS);
            let mut data = data.skip_while(|line| is_heading(line));
            data.next().is_some_and(is_numbers) && data.all(is_numbers)
        }
        (first, _) => first.is_some_and(is_numbers),
    }
}

pub(super) fn read(text: &Text, options: &Options) -> Result<Raster> {
    let (mut lines, separator) = lines(text)?;
    let mut notes = Vec::new();
    take_size_line(&mut lines, separator, &mut notes);
    let labels = usize::from(take_headings(text, &mut lines, separator, &mut notes)?);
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
    // Bare separators at the end are a spreadsheet's empty rows, unless this file has other nodata.
    let end = lines.iter().rposition(|line| !is_bare(line, separator)).map_or(0, |last| last + 1);
    let has_empty = |line: &&str| fields(line, separator).take(width - spare).any(str::is_empty);
    if end < lines.len() && !lines[..end].iter().any(has_empty) {
        notes.push("skipped the last rows, which have only separators".into());
        lines.truncate(end);
    }
    if let Some(row) = lines.iter().position(|line| is_bare(line, separator)) {
        notes.push(format!("read row {row}, and any other with only separators, as nodata; if it is only spacing, delete it"));
    }
    let shape = claimed_shape(lines.len(), cols, options)?;
    let ragged = |row: usize| {
        let (line, count) = (lines[row], fields(lines[row], separator).count());
        let place = fields(line, separator).nth(width).unwrap_or(end_of(line));
        let message = format!("row {row} has {count} values, but the first row has {width}");
        let hint =
            format!("if the first line is WIDTH HEIGHT, it must be '{count} {}'", lines.len() - 1);
        let may_be_size = row == 1 && size_header(lines[0]).is_some();
        let help = if may_be_size { &hint } else { "make every row the same length" };
        text.error_at(place, message).help(help)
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
        let threads = parallel::affordable(parallel::threads(options.threads, out.len()), 0)?;
        parallel::for_each(threads, out.chunks_mut(cols).enumerate(), |(row, out)| {
            let mut fields = fields(lines[row], separator).skip(labels);
            for out in out {
                let field = fields.next().ok_or_else(|| ragged(row))?;
                *out = value(field, decimal)
                    .ok_or_else(|| text.not_a_number(field).help(ONLY_NUMBERS))?;
            }
            if fields.all(str::is_empty) { Ok(()) } else { Err(ragged(row)) }
        })
    })?;
    Ok(Raster { notes, ..Raster::new(InputFormat::Csv, Content::Numbers(numbers)) })
}

/// Drops titles and a header from the lines. Tells whether each row starts with a label.
fn take_headings(
    text: &Text,
    lines: &mut Vec<&str>,
    separator: u8,
    notes: &mut Vec<String>,
) -> Result<bool> {
    let has_number = |line: &&str| {
        fields(line, separator).any(|f| !f.is_empty() && value(f, Decimal::Comma).is_some())
    };
    let first = lines.iter().position(has_number).ok_or_else(|| {
        let error = text.error("there are no numbers in this file");
        error.help("a map of characters needs one in every field: put '.' in the open cells")
    })?;
    let width = fields(lines[first], separator).count();
    let is_full = |line: &str| fields(line, separator).count() == width;
    let is_row = |line: &&str| is_full(line) && is_drawn(line, separator);
    let first = lines[..first].iter().position(is_row).unwrap_or(first);
    let has_labels =
        |header: usize| lines.get(header..).is_some_and(|lines| has_labels(lines, separator));
    // The header is the first line with a number if the columns are numbered, and else the one above.
    let header = [first, first.wrapping_sub(1)].into_iter().find(|&header| has_labels(header));
    let titles = &lines[..header.unwrap_or(first)];
    if let Some(last_title) = titles.iter().rposition(|line| !is_bare(line, separator)) {
        notes.push(format!("skipped what is above the numbers, from {}", quoted(lines[0].trim())));
        // Empty rows set a title apart, but under a name for each column they are data.
        let title = lines[last_title];
        let names_columns = is_full(title) && !fields(title, separator).any(str::is_empty);
        lines.drain(..header.unwrap_or(if names_columns { last_title + 1 } else { first }));
    } else {
        lines.drain(..header.unwrap_or(0));
    }
    if header.is_some() {
        notes.push("took the first row and the first column as labels".into());
        lines.remove(0);
    } else if fields(lines[0], separator).count() > 2 && counts_up(fields(lines[0], separator), 0) {
        let note = "read the first row, 0, 1, 2 and so on, as values; if it is a header, delete it";
        notes.push(note.into());
    }
    Ok(header.is_some())
}

/// Returns the lines that may be rows or titles, and their separator.
fn lines(text: &Text) -> Result<(Vec<&str>, u8)> {
    let mut all = memory::collect(text.numbered_lines().map(|(_, line)| line))?;
    let mut written = all.iter().filter(|line| !line.trim_start().is_empty() && !is_comment(line));
    let declared = written.clone().next().and_then(|line| declared_separator(line));
    let last = *written.next_back().unwrap_or(&"");
    let separator = declared.unwrap_or_else(|| separator(last));
    let is_full = |line: &str| fields(line, separator).count() == fields(last, separator).count();
    let is_cell = |field: &str| field == "#" || value(field, Decimal::Comma).is_some();
    let counts = |line: &&str| match line.trim_start() {
        "" => separator == b'\t' && is_full(line),
        _ if is_comment(line) => is_full(line) && fields(line, separator).all(is_cell),
        _ => declared_separator(line).is_none(),
    };
    all.retain(counts);
    Ok((all, separator))
}

/// Drops a `WIDTH HEIGHT` line that is right, unless it could as well be a row.
fn take_size_line(lines: &mut Vec<&str>, separator: u8, notes: &mut Vec<String>) {
    let [first, second, ..] = lines[..] else { return };
    let width = fields(second, separator).count();
    if size_header(first) != Some((width, lines.len() - 1)) {
        return;
    }
    if fields(first, separator).count() == width {
        notes.push("read the first row as values; if it is WIDTH HEIGHT, delete it".into());
    } else {
        lines.remove(0);
    }
}

/// Tells whether a line is cells such as `#,#,#` or `x,x,x`. The names in a header would differ.
fn is_drawn(line: &str, separator: u8) -> bool {
    let first = fields(line, separator).next().unwrap_or_default();
    let others = || fields(line, separator).skip(1);
    others().any(|field| field == "#")
        || (!first.is_empty() && others().next().is_some() && others().all(|field| field == first))
}

/// Tells whether a line is a comment, as `numpy.savetxt` writes its header.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ")
}

/// Tells whether a line has only separators.
fn is_bare(line: &str, separator: u8) -> bool {
    fields(line, separator).all(str::is_empty)
}

/// Finds the separator of a line of numbers. Commas are tried last, since they may be decimal marks.
fn separator(line: &str) -> u8 {
    let outside_quotes = |separator: &u8| {
        line.trim_matches(' ').split('"').step_by(2).any(|part| part.as_bytes().contains(separator))
    };
    [b';', b'\t', b','].into_iter().find(outside_quotes).unwrap_or(b' ')
}

/// Tells whether the first row and column are labels around an empty corner, as pandas and R write.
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

/// Returns a line's fields, without their quotes and spaces. A run of spaces is one separator.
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
        Some(&text[..end.unwrap_or(text.len())])
    });
    all.filter(move |field| separator != b' ' || !field.trim_start().is_empty())
        .map(|field| field.trim_matches(|c: char| c == '"' || c.is_whitespace()))
}

fn value(field: &str, decimal: Decimal) -> Option<f64> {
    let missing =
        || MISSING.iter().any(|word| word.eq_ignore_ascii_case(field)).then_some(f64::NAN);
    decimal.parse(field).or_else(missing)
}
