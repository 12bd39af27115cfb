//! A field as aligned text, CSV or JSON.

use std::io::Write;

use super::Plane;
use crate::Result;
use crate::number::{decimals_for, push_exact};

/// Numbers in columns, with `#` for a blocked cell and `.` for an unreached one.
pub(super) fn aligned(plane: &Plane, out: &mut dyn Write) -> Result<()> {
    let (least, most) = plane.range();
    let decimals = decimals_for(most.max(-least));
    let unreached = plane.unreached();
    let mut all =
        (0..plane.shape.rows).flat_map(|row| plane.row(row)).filter(|&value| value != unreached);
    let fraction = if all.any(|value| value.fract() != 0.0) { decimals + 1 } else { 0 };
    let width = format!("{least:.0}").len().max(format!("{most:.0}").len()) + fraction;
    plane.write_lines(out, |row, line| {
        let mut shown = String::new();
        for (col, value) in plane.row(row).enumerate() {
            shown.clear();
            match value == unreached {
                true => shown.push(if plane.is_open(row, col) { '.' } else { '#' }),
                false if fraction > 0 => shown.push_str(&format!("{value:.decimals$}")),
                false => push_exact(&mut shown, value),
            }
            line.extend(std::iter::repeat_n(
                ' ',
                width.saturating_sub(shown.len()) + usize::from(col > 0),
            ));
            line.push_str(&shown);
        }
    })
}

pub(super) fn csv(plane: &Plane, out: &mut dyn Write) -> Result<()> {
    plane.write_lines(out, |row, line| push_row(line, plane.row(row), ',', "inf"))
}

/// A list of rows.
pub(super) fn json(plane: &Plane, out: &mut dyn Write) -> Result<()> {
    plane.write_lines(out, |row, line| {
        line.push_str(if row == 0 { "[[" } else { " [" });
        push_row(line, plane.row(row), ',', "null");
        line.push_str(if row + 1 == plane.shape.rows { "]]" } else { "]," });
    })
}

pub(super) fn push_row(
    line: &mut String,
    values: impl Iterator<Item = f64>,
    separator: char,
    infinite: &str,
) {
    for (col, value) in values.enumerate() {
        if col > 0 {
            line.push(separator);
        }
        if value.is_finite() { push_exact(line, value) } else { line.push_str(infinite) }
    }
}
