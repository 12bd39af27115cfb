//! Writes values as JSON, in a layout that is compact but readable.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;

use crate::Result;
use crate::number::exact;
use crate::vector::Attribute;

/// Writes a value. Infinity and NaN become `null`, and a whole number has no decimal point.
pub(super) fn write(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    let mut serializer = Serializer::with_formatter(out, Layout { separator: "" });
    Ok(value.serialize(&mut serializer).map_err(io::Error::from)?)
}

/// Attributes with their names, which are written as an object in this order.
pub(super) struct Properties(pub Vec<(String, Attribute)>);

impl Serialize for Properties {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// Puts each object of a list on its own line, and no spaces in a list of numbers.
struct Layout {
    /// What goes before the next item of a list. It depends on the item that came last.
    separator: &'static str,
}

impl Layout {
    fn end(&mut self, text: &[u8], next: &'static str, mut out: impl Write) -> io::Result<()> {
        self.separator = next;
        out.write_all(text)
    }
}

impl Formatter for Layout {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.end(if first { b"" } else { self.separator.as_bytes() }, ",", out)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(b"]", ",", out)
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(b"}", ",\n ", out)
    }

    fn end_string<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(b"\"", ", ", out)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        out.write_all(exact(value).as_bytes())
    }

    /// Escapes the control characters that JSON allows in a string but a terminal would obey.
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.chars().try_for_each(|c| match c.is_control() {
            true => write!(out, "\\u{:04x}", u32::from(c)),
            false => write!(out, "{c}"),
        })
    }
}
