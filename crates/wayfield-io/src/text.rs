//! Decodes text files. Every reader of text starts here, so all accept the same encodings and line
//! ends, and all point at a fault in the same way.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::quoted;
use crate::sheet_cells::SheetCells;
use crate::{Error, Result, memory};

/// A file's decoded text.
pub(crate) struct Text {
    pub name: String,
    content: String,
    /// The part of `content` inside any Markdown code fence.
    body: std::ops::Range<usize>,
    /// Where its fields stood, if it is a workbook's sheet written as CSV.
    cells: Option<Box<SheetCells>>,
}

impl Text {
    /// Decodes UTF-8 or UTF-16, with or without a byte-order mark; failing those, the likeliest encoding.
    pub fn decode(name: String, bytes: Vec<u8>) -> Result<Self> {
        Self::decode_or(name, bytes, guess_encoding)
    }

    /// Does the same for a grid, but with Windows-1252 for a guess. Its symbols are in no language,
    /// and a guess would often take two of them for one Chinese character.
    pub fn decode_grid(name: String, bytes: Vec<u8>) -> Result<Self> {
        Self::decode_or(name, bytes, |_| WINDOWS_1252)
    }

    /// Does the same for XML, which may declare its encoding.
    pub fn decode_xml(name: String, bytes: Vec<u8>) -> Result<Self> {
        Self::decode_or(name, bytes, |bytes| {
            let tag =
                bytes.trim_ascii_start().split(|&byte| byte == b'>').next().unwrap_or_default();
            let mut parts = tag.split(|byte| b"\"'".contains(byte));
            let label = parts.find(|part| part.ends_with(b"encoding=")).and(parts.next());
            let declared = label.and_then(Encoding::for_label_no_replacement);
            // These bytes are not Unicode, whatever they say.
            let declared = declared.filter(|it| it.output_encoding() != encoding_rs::UTF_8);
            declared.unwrap_or_else(|| guess_encoding(bytes))
        })
    }

    fn decode_or(
        name: String,
        bytes: Vec<u8>,
        guess: fn(&[u8]) -> &'static Encoding,
    ) -> Result<Self> {
        let decode = |encoding: &'static Encoding, bytes: &[u8]| {
            memory::check(3 * bytes.len())?;
            let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
            Ok::<_, Error>(text.map(Cow::into_owned))
        };
        // Any bytes are valid in some encoding, so only control codes show that a file is not text.
        let is_binary = |bytes: &[u8]| bytes.iter().any(|byte| matches!(byte, 0..=8 | 14..=25));
        let content = match bytes[..] {
            [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => decode(UTF_16LE, &bytes)?,
            [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => decode(UTF_16BE, &bytes)?,
            _ => match String::from_utf8(bytes) {
                Ok(text) => Some(text),
                Err(other) if is_binary(other.as_bytes()) => None,
                Err(other) => decode(guess(other.as_bytes()), other.as_bytes())?,
            },
        };
        let content = content.ok_or_else(|| {
            Error::invalid(format!("{name} is not text, nor in a format that wayfield reads")).help(
                "grids are text, CSV, .map, .asc, .yaml, .npy, GeoTIFF, .hgt, PNG, PGM, BMP or JPEG; \
                 gdal_translate converts most others",
            )
        })?;
        Self::new(name, content)
    }

    /// Takes text that is decoded already.
    pub fn new(name: String, content: String) -> Result<Self> {
        let body = content.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
        let body = unfenced(body).unwrap_or(body);
        if body.trim().is_empty() {
            return Err(Error::invalid(format!("{name} is empty")));
        }
        let start = offset(&content, body);
        let body = start..start + body.len();
        Ok(Self { name, content, body, cells: None })
    }

    /// Takes a workbook's sheet, whose errors name cells and not lines.
    pub fn of_sheet(name: String, content: String, cells: SheetCells) -> Self {
        Self { name, body: 0..content.len(), content, cells: Some(cells.into()) }
    }

    pub fn is_sheet(&self) -> bool {
        self.sheet_cells().is_some()
    }

    /// Tells whether `part` starts with a sheet's cell that holds an error or a formula.
    pub fn is_faulty_cell(&self, part: &str) -> bool {
        let at = offset(&self.content, part);
        self.sheet_cells().is_some_and(|cells| cells.faults.binary_search(&at).is_ok())
    }

    fn sheet_cells(&self) -> Option<&SheetCells> {
        self.cells.as_deref().filter(|_| cfg!(feature = "workbooks"))
    }

    pub fn as_str(&self) -> &str {
        &self.content[self.body.clone()]
    }

    /// Returns the same text with only its [`visible`] characters, or `None` if all are visible.
    pub fn only_visible(&self) -> Result<Option<Self>> {
        if self.as_str().is_ascii() || !self.as_str().contains(is_zero_width) {
            return Ok(None);
        }
        self.rewritten(|out| out.extend(visible(self.as_str()))).map(Some)
    }

    /// Returns a text with the same name and first line number, which `write` fills.
    pub fn rewritten(&self, write: impl FnOnce(&mut String)) -> Result<Self> {
        memory::check(3 * self.content.len())?;
        let mut content = self.content[..self.body.start].to_owned();
        write(&mut content);
        Ok(Self {
            name: self.name.clone(),
            body: self.body.start..content.len(),
            content,
            cells: None,
        })
    }

    /// Returns the lines that hold more than spaces.
    pub fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.numbered_lines().map(|(_, line)| line).filter(|line| !line.trim_start().is_empty())
    }

    /// Returns every line, with its number in the file.
    pub fn numbered_lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (lines(&self.content[..self.body.start]).count()..).zip(lines(self.as_str()))
    }

    /// Returns all that follows `part`, which is a slice of this text.
    pub fn after(&self, part: &str) -> &str {
        &self.content[offset(&self.content, part) + part.len()..self.body.end]
    }

    /// Makes an error that points at the start of `part`, which is a slice of this text.
    pub fn error_at(&self, part: &str, message: impl Into<String>) -> Error {
        let before = &self.content[..offset(&self.content, part)];
        if let Some(cells) = self.sheet_cells() {
            let cell = cells.name_at(&self.content, before.len());
            return Error::invalid(message.into()).in_file(&format!("{}, cell {cell}", self.name));
        }
        let (index, start) = lines(before).enumerate().last().unwrap_or((0, before));
        let start = start.trim_start_matches('\u{feff}');
        let line = lines(&self.content[before.len() - start.len()..]).next().unwrap_or_default();
        self.error(message).at(index + 1, start.chars().count() + 1, line)
    }

    /// Makes an error at a line and column of [`Self::as_str`], both from 1, as other parsers give them.
    pub fn error_in_line(&self, line: usize, column: usize, message: impl Into<String>) -> Error {
        let error = self.error(message);
        let Some((at, line)) = self.numbered_lines().nth(line.saturating_sub(1)) else {
            return error;
        };
        error.at(at, column.clamp(1, line.chars().count() + 1), line)
    }

    /// Makes the error for a `word` of this text that should be a number.
    pub fn not_a_number(&self, word: &str) -> Error {
        self.error_at(word, format!("{} is not a number", quoted(word)))
    }

    /// Makes an error about the file as a whole.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).in_file(&self.name)
    }
}

/// Returns the encoding in which some bytes are likeliest to be words.
pub(crate) fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // Symbols that stand alone, such as a legend's keys, must read as they do in a grid.
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    if !bytes.windows(2).any(|pair| !pair.is_ascii() && pair.iter().all(is_letter)) {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few names cannot tell the Latin encodings apart, so this domain picks the Western one.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Returns the characters that have a width. An emoji that is joined from several gives its first.
pub(crate) fn visible(text: &str) -> impl Iterator<Item = char> {
    let mut previous = ' ';
    text.chars().filter(move |&c| {
        let is_joined = std::mem::replace(&mut previous, c) == '\u{200d}' && !c.is_ascii();
        !is_joined && !is_zero_width(c)
    })
}

/// Tells whether a character is a soft hyphen, a combining mark, a joiner, a direction mark, a
/// variation selector, a skin tone or a tag.
fn is_zero_width(c: char) -> bool {
    matches!(u32::from(c), 0xad | 0x300..=0x36f | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x2069
        | 0x20d0..=0x20ff | 0xfe00..=0xfe0f | 0xfeff | 0x1_f3fb..=0x1_f3ff | 0xe_0000..=0xe_01ef)
}

/// Returns the empty slice just past `part`, for an error about something that is missing there.
pub(crate) fn end_of(part: &str) -> &str {
    &part[part.len()..]
}

/// Returns where `part`, which is a slice of `whole`, starts in it.
pub(crate) fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

/// Splits at LF, CRLF and CR. Text that ends in one of them ends in an empty line.
fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) else { return Some(text) };
        rest = Some(text[end..].strip_prefix("\r\n").unwrap_or(&text[end + 1..]));
        Some(&text[..end])
    })
}

/// Returns the inside of a Markdown code fence, which often comes with text copied from a page.
fn unfenced(text: &str) -> Option<&str> {
    let inside = text.trim().strip_prefix("```")?.strip_suffix("```")?;
    let (language, inside) = inside.split_at(inside.find(['\n', '\r'])?);
    let named = language.trim().chars().all(char::is_alphanumeric);
    (named && inside.trim_end_matches(' ').ends_with(['\n', '\r'])).then_some(inside)
}
