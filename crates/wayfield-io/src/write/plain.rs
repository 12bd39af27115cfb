//! Writes a field as aligned text, CSV or JSON.

use std::io::Write;

use crate::number::{self, decimals_for, push_exact};
use crate::product::OutputRaster;
use crate::{Result, printable};

/// Writes numbers in columns, with `#` for a blocked cell and `.` for an unreached one.
pub(super) fn aligned(raster: &OutputRaster, out: &mut dyn Write) -> Result<()> {
    let (least, most) = raster.range();
    let decimals = decimals_for(most.max(-least));
    let unreached = raster.unreached();
    let is_fraction = |&value: &f64| value != unreached && value as i64 as f64 != value;
    let has_fractions = (0..raster.shape.rows).any(|row| raster.row(row).iter().any(is_fraction));
    let decimals = if has_fractions { decimals } else { 0 };
    let width = [least, most].map(|end| format!("{end:.decimals$}").len());
    let column = 1 + width[0].max(width[1]).max(decimals + 2 * usize::from(has_fractions));
    let scale = 10f64.powi(decimals as i32);
    raster.write_lines(out, |row, line| {
        let mut text = vec![b' '; raster.shape.cols * column];
        let slots = text.chunks_exact_mut(column);
        for (col, (slot, &value)) in slots.zip(&*raster.row(row)).enumerate() {
            if value == unreached || value.is_nan() {
                slot[column - 1] = if raster.is_open(row, col) { b'.' } else { b'#' };
            } else {
                put_right(slot, value, decimals, scale);
            }
        }
        line.push_str(str::from_utf8(&text[1..]).unwrap_or_default());
    })
}

/// Writes `value` at the end of `slot`, which has room for it. `scale` is 10 to the `decimals`.
fn put_right(slot: &mut [u8], value: f64, decimals: usize, scale: f64) {
    let shifted = value.abs() * scale + 0.5;
    let mut digits = shifted as i64 as u64;
    // `format!` is ten times as slow, but exact where this product's rounding could change a digit.
    let margin = shifted - digits as i64 as f64;
    if shifted > 1e12 || !(0.001..0.999).contains(&margin) {
        let text = format!("{value:.decimals$}");
        let start = slot.len() - text.len();
        return slot[start..].copy_from_slice(text.as_bytes());
    }
    let mut at = slot.len();
    let mut put = |byte: u8| {
        at -= 1;
        slot[at] = byte;
    };
    for place in 0.. {
        put(b'0' + (digits % 10) as u8);
        digits /= 10;
        if place + 1 == decimals {
            put(b'.');
        } else if place >= decimals && digits == 0 {
            break;
        }
    }
    if value < 0.0 {
        put(b'-');
    }
}

pub(super) fn csv(raster: &OutputRaster, out: &mut dyn Write) -> Result<()> {
    raster.write_lines(out, |row, line| push_row(line, &raster.row(row), ",", "inf"))
}

/// Writes a list of rows.
pub(super) fn json(raster: &OutputRaster, out: &mut dyn Write) -> Result<()> {
    raster.write_lines(out, |row, line| {
        line.push_str(if row == 0 { "[[" } else { " [" });
        push_row(line, &raster.row(row), ",", "null");
        line.push_str(if row + 1 == raster.shape.rows { "]]" } else { "]," });
    })
}

/// Appends numbers with all their digits, and the word `infinite` for one that is not finite.
#[inline]
pub(super) fn push_row(line: &mut String, values: &[f64], separator: &str, infinite: &str) {
    for (col, &value) in values.iter().enumerate() {
        line.push_str(if col > 0 { separator } else { "" });
        if value.is_finite() { push_exact(line, value) } else { line.push_str(infinite) }
    }
}

/// Makes a user's text one CSV field, which no spreadsheet will run as a formula.
pub(super) fn csv_text(text: &str) -> String {
    let text = printable(text);
    let has_sign = text.trim_start().starts_with(['=', '+', '-', '@']);
    let text = if has_sign && number::finite(&text).is_none() { format!("'{text}") } else { text };
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_those_that_format_gives() {
        let spread = (1..20_000).map(|i| 1.002f64.powi(i) * if i % 3 == 0 { -1e-3 } else { 1e-3 });
        let ties = (0..2000).map(|i| f64::from(i) / 32.0 + f64::from(i % 2) * 0.00005);
        for value in spread.chain(ties).chain([9.99996, 0.99995, 1e20]) {
            for decimals in [0, 4, 9] {
                let mut slot = [b' '; 32];
                put_right(&mut slot, value, decimals, 10f64.powi(decimals as i32));
                assert_eq!(str::from_utf8(&slot).unwrap(), format!("{value:32.decimals$}"));
            }
        }
    }
}
