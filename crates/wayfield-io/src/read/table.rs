//! Reads a table with named columns: CSV as spreadsheets save it, or a workbook's sheet.
//! Places and legends are such tables.

use super::quotes::check_quotes;
use crate::error::quoted;
use crate::number::Decimal;
use crate::text::{Text, offset};
use crate::{Error, Result, memory};

/// How many rows of titles and export details may stand above the header.
pub(super) const TITLE_ROWS: usize = 50;

/// How R, pandas and spreadsheets write a missing value.
const MISSING: [&str; 6] = ["", "na", "nan", "n/a", "#n/a", "null"];

pub(crate) struct Table<'a> {
    text: &'a Text,
    separator: u8,
    /// The columns' names, as [`plain_name`] gives them.
    pub names: Vec<String>,
    /// The same names as the file has them.
    pub header: Row<'a>,
    pub rows: Vec<Row<'a>>,
}

pub(crate) struct Row<'a> {
    fields: csv::StringRecord,
    /// The row as it stands in the file.
    pub source: &'a str,
}

impl Row<'_> {
    pub fn get(&self, column: usize) -> &str {
        self.fields.get(column).unwrap_or_default().trim()
    }

    /// Tells whether the row has this field, and it says that there is no value.
    pub fn is_blank(&self, column: usize) -> bool {
        column < self.fields.len() && is_missing(self.get(column))
    }
}

impl<'a> Table<'a> {
    /// Finds the first row whose names satisfy `is_header`, under any separator.
    pub fn find(text: &'a Text, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Self>> {
        let declared = text.lines().next().and_then(declared_separator);
        let separators = declared.into_iter().chain(*b",;\t| ");
        let separators = separators.filter(|&separator| separator == b',' || !text.is_sheet());
        for separator in separators.clone() {
            let mut rows = rows(text.as_str(), separator);
            let names = |row: &Row| row.fields.iter().map(plain_name).collect::<Vec<_>>();
            let header = rows.by_ref().take(TITLE_ROWS).find(|row| is_header(&names(row)));
            let Some(mut header) = header else { continue };
            if separator == b' ' {
                header.fields = with_units_joined(&header.fields);
            }
            check_quotes(text, text.as_str(), separator)?;
            // A row takes a few small allocations beside its text, which cannot fail by themselves.
            let line_ends = memchr::memchr2_iter(b'\n', b'\r', text.as_str().as_bytes()).count();
            let (mut all, mut allowance) =
                (memory::with_capacity(line_ends + 1)?, memory::Allowance::default());
            for row in rows {
                allowance.spend(256 + 2 * row.fields.as_slice().len() + 16 * row.fields.len())?;
                all.push(row);
            }
            if text.is_sheet() {
                // A remark beside the table, or far from it, is none of its rows.
                let named = Vec::from_iter(
                    (0..header.fields.len()).filter(|&at| !header.get(at).is_empty()),
                );
                all.retain(|row| named.iter().any(|&column| !row.get(column).is_empty()));
            }
            let table = Self { text, separator, names: names(&header), header, rows: all };
            let width = table.names.len();
            let overflows =
                |row: &&Row| (width..row.fields.len()).any(|column| !row.get(column).is_empty());
            if let Some(row) = table.rows.iter().find(overflows) {
                let why =
                    format!("this row has {} fields, but the header has {width}", row.fields.len());
                let help = "put quotes around a field that holds the separator";
                return Err(table.error(row, width, why).help(help));
            }
            return Ok(Some(table));
        }
        // A quote that is never closed may have hidden the header.
        for separator in separators {
            let names =
                |line: &str| Vec::from_iter(line.split(char::from(separator)).map(plain_name));
            if text.lines().take(TITLE_ROWS).any(|line| is_header(&names(line))) {
                check_quotes(text, text.as_str(), separator)?;
            }
        }
        Ok(None)
    }

    /// Finds a column by the first of `names` that the header has.
    pub fn column(&self, names: &[impl AsRef<str>]) -> Result<Option<usize>> {
        for name in names.iter().map(AsRef::as_ref) {
            let mut columns = (0..self.names.len()).filter(|&column| self.names[column] == name);
            let Some(column) = columns.next() else { continue };
            if self.text.is_sheet() {
                self.rows.iter().try_for_each(|row| self.check_cell(row, column))?;
            }
            let twice = || self.text.error(format!("two columns are called '{name}'"));
            return columns
                .next()
                .map_or(Ok(Some(column)), |_| Err(twice().help("rename one of them")));
        }
        Ok(None)
    }

    /// Returns all that stands above the header.
    pub fn title(&self) -> &str {
        &self.text.as_str()[..offset(self.text.as_str(), self.header.source)]
    }

    /// Finds the decimal mark of the numbers in `columns`.
    pub fn decimal<'r>(&'r self, columns: &[usize]) -> Result<Decimal> {
        // Only a number with a comma can be at fault.
        let field = |row: &'r Row, column| match row.get(column) {
            number if number.contains(',') => (number, self.source(row, column)),
            number => (number, row.source),
        };
        let fields = |row: &'r Row| columns.iter().map(move |&column| field(row, column));
        Decimal::detect(self.text, self.separator, self.rows.iter().flat_map(fields))
    }

    /// Parses a field that must be a finite number.
    pub fn number(&self, row: &Row, column: usize, decimal: Decimal) -> Result<f64> {
        let (field, name) = (row.get(column), &self.names[column]);
        let digits = field.strip_suffix('°').map_or(field, str::trim_end);
        decimal.parse(digits).filter(|value| value.is_finite()).ok_or_else(|| match field {
            "" => self.error(row, column, format!("this row has no {name}")),
            _ => self.error(row, column, format!("the {name} {} is not a number", quoted(field))),
        })
    }

    /// Refuses a sheet's cell that has an error or a formula in place of a value.
    pub fn check_cell(&self, row: &Row, column: usize) -> Result<()> {
        let field = row.get(column);
        if !field.starts_with(['=', '#']) || !self.text.is_faulty_cell(self.source(row, column)) {
            return Ok(());
        }
        Err(match field {
            "=" => self
                .error(row, column, "the cell's formula was saved without its value")
                .help("recalculate the workbook in Excel or LibreOffice, and save it"),
            _ => self.error(row, column, format!("the cell has the error {}", quoted(field))),
        })
    }

    /// Makes an error that points at a field.
    pub fn error(&self, row: &Row, column: usize, message: impl Into<String>) -> Error {
        self.text.error_at(self.source(row, column), message)
    }

    /// Returns the text from a field on.
    fn source<'r>(&self, row: &Row<'r>, column: usize) -> &'r str {
        let mut in_quotes = false;
        let separators = row.source.bytes().enumerate().filter(|&(_, byte)| {
            in_quotes ^= byte == b'"';
            byte == self.separator && !in_quotes
        });
        let start = separators.take(column).last().map_or(0, |(at, _)| at + 1);
        &row.source[start..]
    }

    /// Adds a row's place in the file to an error about its content.
    pub fn locate(&self, row: &Row, column: usize, error: Error) -> Error {
        error.placed_like(self.error(row, column, ""))
    }
}

/// Tells whether one of the first lines has a field that is `wanted` as the name of a column.
pub(crate) fn may_have_column(text: &Text, wanted: impl Fn(&str) -> bool) -> bool {
    let mut fields = text.lines().take(TITLE_ROWS).flat_map(|it| it.split([',', ';', '\t', '|']));
    fields.any(|field| wanted(&plain_name(field)))
}

/// Tells whether a field stands for a missing value.
pub(crate) fn is_missing(field: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(field))
}

/// Returns the separator named by Excel's `sep=;` line.
pub(super) fn declared_separator(line: &str) -> Option<u8> {
    match line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => Some(*separator),
        _ => None,
    }
}

/// Joins each unit in brackets to its name, in a header that was split at blanks.
fn with_units_joined(fields: &csv::StringRecord) -> csv::StringRecord {
    let (mut joined, mut is_open) = (Vec::<String>::new(), false);
    for field in fields {
        match joined.last_mut().filter(|_| is_open || field.starts_with(['(', '['])) {
            Some(name) => name.extend([" ", field]),
            None => joined.push(field.into()),
        }
        is_open = (is_open || field.contains(['(', '['])) && !field.contains([')', ']']);
    }
    joined.into()
}

/// Returns the rows that are not empty.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    // Reading cannot fail: the text is in memory, is valid, and may have rows of any length.
    let records = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let filled = records.filter(|fields| fields.iter().any(|field| !field.trim().is_empty()));
    filled.map(move |mut fields| {
        let start = fields.position().map_or(0, |position| position.byte() as usize);
        if separator == b' ' {
            // Blanks may pad the columns, and NumPy's `savetxt` puts a `#` before the header.
            fields = fields.iter().filter(|field| !["", "#"].contains(field)).collect();
        }
        Row { fields, source: text.get(start..).unwrap_or(text).trim_start_matches(['\r', '\n']) }
    })
}

/// Returns a column's name without its quotes, or any unit in brackets.
pub(super) fn bare_name(name: &str) -> &str {
    let name = name.split(['(', '[']).next().unwrap_or_default();
    name.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == '#')
}

/// Returns a column's name in lower case, less any unit in brackets: `Latitude (°)` is `latitude`.
pub(crate) fn plain_name(name: &str) -> String {
    bare_name(name).to_lowercase().replace(' ', "_")
}
