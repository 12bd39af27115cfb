//! Tells the titles, the header and the row labels of a CSV grid from its values.

use super::csv_line::{fields, is_bare, is_numbers, value};
use crate::error::quoted;
use crate::message::message;
use crate::number::Decimal;
use crate::text::Text;
use crate::{Options, Result};

/// From this many columns, a first row that could be their numbers is hardly so by chance.
const AMBIGUOUS_WIDTH: usize = 8;

/// What stood above and before the values.
pub(super) struct Headings<'a> {
    /// The line just above them, without any field over the labels.
    pub header: Vec<&'a str>,
    /// Whether each row starts with a label.
    pub has_labels: bool,
}

/// Drops titles and a header from the lines.
pub(super) fn take<'a>(
    text: &Text,
    lines: &mut Vec<&'a str>,
    separator: u8,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Headings<'a>> {
    let split = |line: &'a str| fields(line, separator);
    let has_number = |line: &&'a str| split(line).any(|it| !it.is_empty() && !is_word(it));
    let first = lines.iter().position(has_number).ok_or_else(|| {
        let error = text.error("there are no numbers in this file");
        error.help("a map of characters needs one in every field: put '.' in the open cells")
    })?;
    if let Some(line) =
        lines[..first].iter().find(|line| is_numbers(line) && line.contains(char::is_numeric))
    {
        let error = text.error_at(line, "this row has another separator than the last");
        return Err(error.help("separate all values in the same way"));
    }
    let width = split(lines[first]).count();
    let is_full = |line: &'a str| split(line).count() == width;
    let is_row = |line: &&'a str| is_full(line) && is_drawn(line, separator);
    let first = lines[..first].iter().position(is_row).unwrap_or(first);
    let is_labelled = |header: usize| {
        let may_be = header != first || options.header != Some(false);
        may_be && lines.get(header..).is_some_and(|lines| has_labels(lines, separator))
    };
    // The header is the first line with a number if the columns are numbered, and else the one above.
    let labelled = [first, first.wrapping_sub(1)].into_iter().find(|&header| is_labelled(header));
    let above = labelled.unwrap_or(first);
    let title = lines[..above].iter().rposition(|line| !is_bare(line, separator));
    if title.is_some() {
        notes.push(format!("skipped what is above the numbers, from {}", quoted(lines[0].trim())));
    }
    let names_columns =
        |&title: &usize| is_full(lines[title]) && !split(lines[title]).any(str::is_empty);
    let numbered = || (options.header == Some(true)).then_some(first);
    let Some(header) = labelled.or(title.filter(names_columns)).or_else(numbered) else {
        // Empty rows set a title apart, but under a name for each column they are data.
        lines.drain(..title.map_or(0, |_| first));
        if options.header.is_none() {
            check_first_row(text, lines, separator, notes)?;
        }
        return Ok(Headings { header: Vec::new(), has_labels: false });
    };
    let mut names: Vec<&str> = split(lines[header]).collect();
    let has_labels =
        labelled.is_some() || (header == first && (names[0].is_empty() || is_word(names[0])));
    if has_labels {
        notes.push("took the first row and the first column as labels".into());
        names.drain(..usize::from(names.len() == width));
    }
    lines.drain(..=header);
    Ok(Headings { header: names, has_labels })
}

/// Refuses a first row that may be a header of numbers, or notes it if it is short.
fn check_first_row(
    text: &Text,
    lines: &[&str],
    separator: u8,
    notes: &mut Vec<String>,
) -> Result<()> {
    let row = || fields(lines[0], separator);
    let has_corner = row().next() == Some("");
    let names = || row().skip(usize::from(has_corner));
    // Around an empty corner, the labels may be coordinates.
    let row_labels = lines[1..].iter().filter_map(|line| fields(line, separator).next());
    let is_header = counts_up(names(), 0)
        || counts_up(names(), 1)
        || (has_corner && is_monotonic(names()) && is_monotonic(row_labels));
    if is_header && lines.len() > 1 && names().count() >= AMBIGUOUS_WIDTH {
        let help = message!("say which, with ", [header = "yes"], " or ", [header = "no"]);
        return Err(text.error_at(lines[0], "the first row may be a header, or values").help(help));
    }
    if row().count() > 2 && counts_up(row(), 0) {
        let note = "read the first row, 0, 1, 2 and so on, as values; if it is a header, delete it";
        notes.push(note.into());
    }
    Ok(())
}

/// Tells whether a line is cells such as `#,#,#` or `x,x,x`. The names in a header would differ.
fn is_drawn(line: &str, separator: u8) -> bool {
    let first = fields(line, separator).next().unwrap_or_default();
    let others = || fields(line, separator).skip(1);
    others().any(|field| field == "#")
        || (!first.is_empty() && others().next().is_some() && others().all(|field| field == first))
}

/// Tells whether the first row and column are labels around an empty corner, as pandas and R write.
/// R's `write.table` leaves the corner out, and puts the names in quotes.
///
/// An empty corner may also be nodata, so columns that are numbered need rows that are too.
fn has_labels(lines: &[&str], separator: u8) -> bool {
    let [header, rows @ ..] = lines else { return false };
    let has_corner = fields(header, separator).next() == Some("");
    let names = || fields(header, separator).skip(usize::from(has_corner));
    let row_labels = || rows.iter().filter_map(|line| fields(line, separator).next());
    let is_numbered = |first| counts_up(names(), first) && counts_up(row_labels(), first);
    rows.first().is_some_and(|row| fields(row, separator).count() == names().count() + 1)
        && match has_corner {
            true => names().all(is_word) || (rows.len() > 1 && (is_numbered(0) || is_numbered(1))),
            false => header.starts_with(['"', 'V']) && counts_up(row_labels(), 1),
        }
}

fn is_word(field: &str) -> bool {
    value(field, Decimal::Comma).is_none()
}

fn counts_up<'a>(labels: impl Iterator<Item = &'a str>, first: u32) -> bool {
    labels.zip(first..).all(|(label, number)| Decimal::Comma.parse(label) == Some(number.into()))
}

fn is_monotonic<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    let all: Vec<f64> =
        labels.map(|label| Decimal::Comma.parse(label).unwrap_or(f64::NAN)).collect();
    all.is_sorted_by(|a, b| a < b) || all.is_sorted_by(|a, b| a > b)
}
