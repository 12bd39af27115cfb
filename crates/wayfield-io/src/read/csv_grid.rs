//! Reads a grid of numbers, with one row to a line and commas, semicolons, tabs or spaces between.

use std::path::Path;

use super::csv_line::{fields, is_bare, is_numbers, value};
use super::numbers::Numbers;
use super::quotes::check_quotes;
use super::raster::{Content, InputFormat, Raster, claimed_shape};
use super::table::{TITLE_ROWS, declared_separator};
use super::text_grid::size_header;
use super::{csv_headings, xyz};
use crate::number::Decimal;
use crate::text::{Text, end_of};
use crate::{Options, Result, memory, parallel};

const ONLY_NUMBERS: &str =
    "a grid holds only numbers, with no thousands separators; leave a missing one empty";

/// Tells whether the text starts with lines of numbers, perhaps below a heading.
///
/// A line of digits alone is a row of a text map, and a line of two numbers may be a maze's size.
pub(super) fn recognises(text: &Text) -> bool {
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

/// Reads the grid, or an XYZ raster if the file's name, its header or its numbers show that it is one.
pub(super) fn read(text: &Text, path: Option<&Path>, options: &Options) -> Result<Raster> {
    let (mut lines, separator) = lines(text)?;
    lines.iter().try_for_each(|line| check_quotes(text, line, separator))?;
    let mut notes = Vec::new();
    take_size_line(&mut lines, separator, &mut notes);
    let headings = csv_headings::take(text, &mut lines, separator, options, &mut notes)?;
    let labels = usize::from(headings.has_labels);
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

    let xyz_columns = xyz::columns(&headings.header, cols, path)?;
    let is_used = |col: usize| xyz_columns.is_none_or(|used| used.contains(&col));
    let used = |row: usize| {
        let all = fields(lines[row], separator).skip(labels).enumerate();
        all.filter(|&(col, _)| col >= cols || is_used(col)).map(|(_, field)| field)
    };
    let decimal = if text.as_str().contains(if separator == b',' { '"' } else { ',' }) {
        Decimal::detect(text, separator, (0..shape.rows).flat_map(used).map(|it| (it, it)))?
    } else {
        Decimal::Point
    };
    let fill = |out: &mut [f64]| {
        let threads = parallel::affordable(parallel::threads(options.threads, out.len()), 0)?;
        let rows = out.chunks_mut(out.len() / shape.rows).enumerate();
        parallel::for_each(threads, rows, |(row, out)| {
            let mut fields = used(row);
            for out in out {
                let field = fields.next().ok_or_else(|| ragged(row))?;
                *out = value(field, decimal)
                    .ok_or_else(|| text.not_a_number(field).help(ONLY_NUMBERS))?;
            }
            if fields.all(str::is_empty) { Ok(()) } else { Err(ragged(row)) }
        })
    };
    if xyz_columns.is_some() || cols == 3 {
        let mut points = memory::filled([0.0; 3], shape.rows)?;
        fill(points.as_flattened_mut())?;
        if let Some(columns) = xyz_columns {
            let order = columns.map(|own| columns.iter().filter(|&&other| other < own).count());
            points.iter_mut().for_each(|point| *point = order.map(|at| point[at]));
        }
        if xyz_columns.is_some() || xyz::recognises(&points)? {
            return xyz::read(&points, path, options);
        }
    }
    let numbers = Numbers::build(shape, None, options, fill)?;
    Ok(Raster { notes, ..Raster::new(InputFormat::Csv, Content::Numbers(numbers)) })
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

/// Tells whether a line is a comment, as `numpy.savetxt` writes its header.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ")
}

/// Finds the separator of a line of numbers. Commas are tried last, since they may be decimal marks.
fn separator(line: &str) -> u8 {
    let outside_quotes = |separator: &u8| {
        line.trim_matches(' ').split('"').step_by(2).any(|part| part.as_bytes().contains(separator))
    };
    [b';', b'\t', b','].into_iter().find(outside_quotes).unwrap_or(b' ')
}
