//! Reads a Shapefile's attributes from its `.dbf` file: a header, then rows of fixed width.
//!
//! Numbers are stored as their digits. The `dbase` crate rounds those to floats, which changes the
//! long codes that name census tracts and parcels.

use std::ops::Range;

use super::code_page::{CodePage, UNSTATED};
use super::features::Attribute;
use crate::error::{Error, Result, quoted};
use crate::read::table::is_missing;
use crate::text::guess_encoding;
use crate::{memory, number};

/// The size of the header's start, and of each column's description after that.
const ENTRY: usize = 32;

pub(super) struct Dbf<'a> {
    columns: Vec<Column<'a>>,
    rows: &'a [u8],
    row_size: usize,
    code_page: CodePage,
}

struct Column<'a> {
    name: &'a [u8],
    /// dBase's letter for its type.
    kind: u8,
    /// Where it is in a row.
    span: Range<usize>,
}

impl<'a> Dbf<'a> {
    /// The text is in the encoding that `label` names, or else the header, or else is guessed.
    pub fn new(bytes: &'a [u8], label: Option<&str>) -> Result<Self> {
        let damaged = || Error::invalid("its .dbf file is damaged or cut short");
        let header: &[u8; ENTRY] = bytes.first_chunk().ok_or_else(damaged)?;
        let size_at =
            |at: Range<usize>| header[at].iter().rfold(0, |sum, &it| sum << 8 | it as usize);
        let (count, start, row_size) = (size_at(4..8), size_at(8..10), size_at(10..12));
        let rows = bytes.get(start..).and_then(|rest| rest.get(..count.checked_mul(row_size)?));
        let (entries, rows) = bytes.get(ENTRY..start).zip(rows).ok_or_else(damaged)?;
        // A row's first byte tells whether it is deleted.
        let (mut columns, mut end) = (Vec::new(), 1);
        for entry in entries.as_chunks::<ENTRY>().0.iter().take_while(|entry| entry[0] != b'\r') {
            let span = end..end + usize::from(entry[16]);
            end = span.end;
            columns.push(Column { name: trimmed(&entry[..11]), kind: entry[11], span });
        }
        if end > row_size {
            return Err(damaged());
        }
        let code_page = CodePage::Standard(encoding_rs::UTF_8);
        let mut table = Self { columns, rows, row_size, code_page };
        let label = label.map(str::to_uppercase).filter(|label| !UNSTATED.contains(&&**label));
        table.code_page = match label.as_deref().map(|label| CodePage::named(label).ok_or(label)) {
            Some(Ok(named)) => named,
            Some(Err(label)) if table.texts_beyond_ascii().next().is_some() => {
                let why = format!("its .cpg file names the unknown encoding {}", quoted(label));
                return Err(Error::invalid(why).help("correct that file, or delete it"));
            }
            _ => CodePage::marked(header[29]).map_or_else(|| table.guess_code_page(), Ok)?,
        };
        Ok(table)
    }

    pub fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| self.code_page.decode(column.name)).collect()
    }

    /// The attributes of each row, or `None` for one that is marked as deleted.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Option<Vec<Attribute>>> {
        self.rows.chunks(self.row_size).map(|row| {
            let value = |column: &Column| self.value(column.kind, &row[column.span.clone()]);
            (row[0] != b'*').then(|| self.columns.iter().map(value).collect())
        })
    }

    fn value(&self, kind: u8, field: &[u8]) -> Attribute {
        let text = || self.code_page.decode(trimmed(field));
        match (kind, field.try_into(), field.try_into(), trimmed(field)) {
            (b'I', Ok(bytes), ..) => Attribute::Integer(i32::from_le_bytes(bytes).into()),
            (b'B', _, Ok(bytes), _) => Attribute::Real(f64::from_le_bytes(bytes)),
            (b'Y', _, Ok(bytes), _) => Attribute::Real(i64::from_le_bytes(bytes) as f64 / 1e4),
            (.., [] | b"00000000") if kind != b'C' && kind != b'N' => Attribute::Null,
            (b'N' | b'F', ..) => numeric(text()),
            (b'C', .., [_, ..]) => Attribute::Text(text()),
            (b'L', .., [b'T' | b't' | b'Y' | b'y' | b'1']) => Attribute::Bool(true),
            (b'L', .., [b'F' | b'f' | b'N' | b'n' | b'0']) => Attribute::Bool(false),
            (b'D', .., date) if date.len() == 8 && date.iter().all(u8::is_ascii_digit) => {
                let date = text();
                Attribute::Text([&date[..4], &date[4..6], &date[6..]].join("-"))
            }
            // Memos and pictures are kept in yet another file.
            _ => Attribute::Null,
        }
    }

    fn texts_beyond_ascii(&self) -> impl Iterator<Item = &[u8]> {
        let columns = || self.columns.iter().filter(|column| column.kind == b'C');
        let texts = self
            .rows
            .chunks(self.row_size)
            .flat_map(move |row| columns().map(|column| trimmed(&row[column.span.clone()])));
        self.columns.iter().map(|column| column.name).chain(texts).filter(|text| !text.is_ascii())
    }

    fn guess_code_page(&self) -> Result<CodePage> {
        // A text that fills its field may end in half a character of UTF-8.
        let is_cut = |text: &&[u8]| {
            str::from_utf8(text).is_err_and(|fault| {
                fault.error_len().is_none() && !text[..fault.valid_up_to()].is_ascii()
            })
        };
        let whole = self.texts_beyond_ascii().filter(|text| !is_cut(text));
        let sample = memory::collect(whole.flat_map(|text| text.iter().chain(b"\n").copied()))?;
        Ok(CodePage::Standard(guess_encoding(&sample)))
    }
}

/// A field without its padding, which is spaces or all that follows a zero byte.
fn trimmed(field: &[u8]) -> &[u8] {
    field[..memchr::memchr(0, field).unwrap_or(field.len())].trim_ascii()
}

/// A number with every digit. One that is too long for that stays text, as does what is no number.
fn numeric(text: String) -> Attribute {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((&text, ""));
    let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole);
    let is_whole = !digits.is_empty()
        && digits.bytes().all(|it| it.is_ascii_digit())
        && fraction.bytes().all(|it| it == b'0');
    match number::parse_any_mark(&text).filter(|value| value.is_finite()) {
        _ if is_whole => whole.parse().map_or(Attribute::Text(whole.into()), Attribute::Integer),
        Some(value) if number::whole(value.abs()).is_some() => Attribute::Integer(value as i64),
        Some(value) => Attribute::Real(value),
        None if is_missing(text.trim_matches('*')) => Attribute::Null,
        None => Attribute::Text(text),
    }
}
