//! Parses numbers as people type them, and formats them for output.

use crate::Result;
use crate::error::quoted;
use crate::text::Text;

/// The decimal mark of one file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// Finds the mark from all of a file's numbers. Each comes with a slice of `text` for an error
    /// to point at.
    ///
    /// `1,234` alone could be either mark, unless semicolons between the fields show a locale
    /// with decimal commas.
    pub fn detect<'a>(
        text: &Text,
        separator: u8,
        numbers: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let (mut comma, mut point, mut settled) = (None, false, separator == b';');
        for (number, place) in numbers {
            let (number, _) = split_unit(number);
            point |= number.contains('.');
            if let Some((whole, fraction)) = number.split_once(',') {
                comma.get_or_insert((number, place));
                let whole = whole.trim_start_matches(['-', '+']);
                settled |= fraction.len() != 3 || whole.len() > 3 || whole.starts_with('0');
            }
        }
        let Some((number, place)) = comma else { return Ok(Self::Point) };
        if settled && !point {
            return Ok(Self::Comma);
        }
        let why = format!(
            "cannot tell the decimal mark from the thousands mark, as in {}",
            quoted(number)
        );
        let help = "save the numbers with one decimal mark, and no thousands separators";
        Err(text.error_at(place, why).help(help))
    }

    pub fn parse(self, number: &str) -> Option<f64> {
        if self == Self::Point { parse(number) } else { parse(&number.replace(',', ".")) }
    }
}

/// Parses a number with a decimal point, `inf` or `nan`. Its minus may be the typographic one.
pub(crate) fn parse(number: &str) -> Option<f64> {
    number.parse().ok().or_else(|| Some(-number.strip_prefix('−')?.parse::<f64>().ok()?))
}

/// Parses a number that a program wrote, with the decimal point or the decimal comma of its locale.
pub(crate) fn parse_any_mark(number: &str) -> Option<f64> {
    Decimal::Comma.parse(number.trim())
}

/// Parses a finite number, which may have spaces around it.
pub(crate) fn finite(number: &str) -> Option<f64> {
    parse(number.trim()).filter(|value| value.is_finite())
}

/// Splits text such as `1.5e3 km` into its number and its unit. Either may be empty.
pub(crate) fn split_unit(text: &str) -> (&str, &str) {
    let is_digit_or_sign = |c: char| c.is_ascii_digit() || "+-−".contains(c);
    let is_in_number = |&(at, c): &(usize, char)| match c {
        'e' | 'E' => text[at + 1..].starts_with(is_digit_or_sign),
        _ => is_digit_or_sign(c) || c.is_whitespace() || c == '.' || c == ',',
    };
    let end = text.char_indices().find(|it| !is_in_number(it)).map_or(text.len(), |it| it.0);
    (text[..end].trim(), text[end..].trim())
}

/// Rounds to 15 significant digits, which undoes the rounding error of a conversion.
pub(crate) fn without_noise(value: f64) -> f64 {
    format!("{value:.14e}").parse().unwrap_or(value)
}

/// Converts a number to a count or an index, which a spreadsheet may have saved as `12.0`.
pub(crate) fn whole(value: f64) -> Option<usize> {
    (value.fract() == 0.0 && (0.0..9e15).contains(&value)).then_some(value as usize)
}

/// Appends the shortest digits that read back as the same value; a whole number has no point.
pub(crate) fn push_exact(out: &mut String, value: f64) {
    let mut buffer = zmij::Buffer::new();
    let digits = buffer.format(value);
    out.push_str(digits.strip_suffix(".0").unwrap_or(digits));
}

pub(crate) fn exact(value: f64) -> String {
    let mut out = String::new();
    push_exact(&mut out, value);
    out
}

/// Formats a number for people to read, with four decimals, or four significant digits if that is more.
pub fn rounded(value: f64) -> String {
    with_decimals(value, decimals_for(value))
}

/// Returns the number of decimals that [`rounded`] gives to a value.
pub(crate) fn decimals_for(largest: f64) -> usize {
    let leading_zeros = if largest == 0.0 { 0.0 } else { -largest.abs().log10().floor() };
    (3.0 + leading_zeros).clamp(4.0, 24.0) as usize
}

/// Formats a number with at most so many decimals, and no final zeros.
pub(crate) fn with_decimals(value: f64, decimals: usize) -> String {
    if value.fract() == 0.0 || !value.is_finite() {
        return exact(value + 0.0);
    }
    let digits = format!("{value:.decimals$}");
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A [`rounded`] number with its unit, which is given in the plural: `1 cell`, `2 cells`.
pub fn with_unit(number: f64, unit: &str) -> String {
    let number = rounded(number);
    let singular = unit.strip_suffix('s').filter(|_| number == "1");
    format!("{number} {}", singular.unwrap_or(unit))
}
