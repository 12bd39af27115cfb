//! Reads the sheets of an `.xlsx` workbook with calamine, a cell at a time. Its whole ranges would
//! take memory for every empty cell up to the farthest.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Xlsx, XlsxError};

use super::sheet::{Budget, Sheet, Value};
use crate::archive::Archive;
use crate::error::{Error, Result};
use crate::memory;

type Book<'b> = Xlsx<Cursor<&'b [u8]>>;

const SECONDS_PER_DAY: f64 = 86_400.0;
/// The day after 31 December 9999, as Excel counts.
const END_OF_DATES: f64 = 2_958_466.0;

/// Returns every sheet. Only those that are wanted have their cells.
pub(super) fn read(
    archive: &mut Archive,
    bytes: &[u8],
    is_wanted: impl Fn(&str) -> bool,
    budget: &mut Budget,
) -> Result<Vec<Sheet>> {
    archive.verify()?;
    // Libraries that cannot calculate, such as XlsxWriter, save 0 for each formula and set this flag.
    let settings = archive.read("xl/workbook.xml")?.unwrap_or_default();
    let is_stale = ["fullCalcOnLoad=\"1\"", "fullCalcOnLoad=\"true\""]
        .iter()
        .any(|flag| memchr::memmem::find(&settings, flag.as_bytes()).is_some());
    let mut book = Book::new(Cursor::new(bytes)).map_err(damaged)?;
    let tables = book.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let names = Vec::from_iter(tables.map(|it| it.name.clone()));
    let sheets = names.into_iter().map(|name| match is_wanted(&name) {
        true => sheet(&mut book, name, is_stale, budget),
        false => Ok(Sheet { name, ..Sheet::default() }),
    });
    sheets.collect()
}

fn sheet(book: &mut Book, name: String, is_stale: bool, budget: &mut Budget) -> Result<Sheet> {
    let mut uncalculated = HashSet::new();
    let mut reader = book.worksheet_cells_reader(&name).map_err(damaged)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let is_missing = cell.value == DataRef::Empty || (is_stale && is_zero(&cell.value));
        if cell.formula.is_some() && is_missing {
            budget.spend(1, 2 * size_of_val(&cell.pos))?;
            uncalculated.insert(cell.pos);
        }
    }
    drop(reader);

    let mut cells = Vec::new();
    let mut reader = book.worksheet_cells_reader(&name).map_err(damaged)?;
    let codes = reader.styles().iter().map(|style| style.number_format.as_ref());
    let formats =
        Vec::from_iter(codes.map(|it| NumberFormat::new(it.map_or("", |it| &it.format_code))));
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let value = match uncalculated.contains(&cell.get_position()) {
            true => Value::uncalculated(),
            false => {
                value(cell.get_value(), formats.get(style).unwrap_or(&NumberFormat::default()))
            }
        };
        if !value.is_empty() {
            budget.spend_on(1, &value)?;
            memory::push(&mut cells, (cell.get_position(), value))?;
        }
    }
    drop(reader);

    let merged = book.merge_cells_by_sheet_name(&name).map_err(damaged)?;
    Ok(Sheet { name, cells, merged: merged.iter().map(|it| (it.start, it.end.0)).collect() })
}

fn is_zero(data: &DataRef) -> bool {
    *data == DataRef::Float(0.0) || matches!(data, DataRef::DateTime(time) if time.as_f64() == 0.0)
}

fn value(data: &DataRef, format: &NumberFormat) -> Value {
    let number = |number| match format.is_percent {
        true => Value::percent(number),
        false => Value::number(number, &format.words),
    };
    match data {
        DataRef::Empty => Value::default(),
        DataRef::Int(whole) => number(*whole as f64),
        DataRef::Float(real) => number(*real),
        DataRef::Bool(truth) => Value::text(&truth.to_string()),
        DataRef::SharedString(text) => Value::text(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Value::text(text)
        }
        DataRef::DateTime(time) => date_or_time(time),
        DataRef::Error(code) => Value::error(&code.to_string()),
    }
}

fn date_or_time(time: &ExcelDateTime) -> Value {
    let days = time.as_f64();
    if time.is_duration() || (0.0..1.0).contains(&days) {
        return Value::duration(days * SECONDS_PER_DAY);
    }
    if !(1.0..END_OF_DATES).contains(&days) {
        return Value::error("#NUM!");
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let text = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}");
    Value::text(text.trim_end_matches("T00:00:00"))
}

/// What a code such as `0.0%` or `0 "km/h"` shows beside the digits of a positive number.
#[derive(Default)]
struct NumberFormat {
    is_percent: bool,
    words: String,
}

impl NumberFormat {
    fn new(code: &str) -> Self {
        let (mut format, mut code) = (Self::default(), code.chars());
        while let Some(next) = code.next().filter(|&next| next != ';') {
            match next {
                '"' => format.words.extend(code.by_ref().take_while(|&c| c != '"')),
                '\\' => format.words.extend(code.next()),
                '[' => drop(code.find(|&c| c == ']')),
                '_' | '*' => drop(code.next()),
                '%' => format.is_percent = true,
                '°' => format.words.push(next),
                _ => {}
            }
        }
        format
    }
}

fn damaged(cause: XlsxError) -> Error {
    Error::invalid(format!("the workbook is damaged: {cause}"))
}
