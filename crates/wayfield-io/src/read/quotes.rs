//! Finds a quote that is never closed in CSV. A CSV parser would take all that follows for one field.

use crate::Result;
use crate::text::Text;

/// Refuses `part`, a slice of `text`, if a field in it opens a quote and does not close it.
///
/// The opening quote of a later field may seem to close it, but then more of that field follows.
pub(super) fn check_quotes(text: &Text, part: &str, separator: u8) -> Result<()> {
    let bytes = part.as_bytes();
    let is_boundary = |byte: &u8| [separator, b'\n', b'\r'].contains(byte);
    let mut quotes = memchr::memchr_iter(b'"', bytes).peekable();
    // Any other quote, such as a mark for inches, is only text.
    while let Some(open) = quotes.find(|&at| bytes[..at].last().is_none_or(is_boundary)) {
        let mut close = quotes.next();
        while close.is_some_and(|at| quotes.next_if_eq(&(at + 1)).is_some()) {
            close = quotes.next();
        }
        let is_closed = close.is_some_and(|close| {
            let next = bytes[close + 1..].iter().find(|&&byte| byte != b' ' || byte == separator);
            next.is_none_or(is_boundary) || !bytes[open..close].iter().any(is_boundary)
        });
        if !is_closed {
            let help = r#"close it, or delete it; a quote inside quotes is written twice, as """#;
            return Err(text.error_at(&part[open..], "this quote is never closed").help(help));
        }
    }
    Ok(())
}
