//! Splits one line of a CSV grid into fields, and reads their numbers.

use super::table::is_missing;
use crate::number::Decimal;

/// Returns a line's fields, without their quotes and spaces. A run of spaces is one separator.
pub(super) fn fields(line: &str, separator: u8) -> impl Iterator<Item = &str> {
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

/// Tells whether a line has only separators.
pub(super) fn is_bare(line: &str, separator: u8) -> bool {
    fields(line, separator).all(str::is_empty)
}

/// Parses a field, which gives NaN if it stands for a missing value.
pub(super) fn value(field: &str, decimal: Decimal) -> Option<f64> {
    decimal.parse(field).or_else(|| is_missing(field).then_some(f64::NAN))
}

/// Tells whether a line is several numbers, under any separator.
pub(super) fn is_numbers(line: &str) -> bool {
    let words = line.split([',', ';', '\t', ' ', '"']).filter(|word| !word.is_empty());
    // `numpy.savetxt` writes a single column as `1.000e+00`.
    let has_exponent = line.contains("e+") || line.contains("e-");
    (has_exponent || words.clone().nth(1).is_some())
        && words.take(64).all(|word| value(word, Decimal::Point).is_some())
}
