//! The cells of one sheet, and how each is written as a field of CSV.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::memory::{self, Allowance};
use crate::number::{exact, without_noise};
use crate::sheet_cells::SheetCells;
use crate::text::Text;
use crate::unit::Measure;

/// The most memory that a workbook's cells may take: about eight million of them.
const MAX_BYTES: usize = 512 << 20;
/// What a cell takes beside its text, and what an empty field of a row takes.
const CELL_BYTES: usize = 48;
const FIELD_BYTES: usize = 8;

/// Counts the memory of cells. A few bytes of a file may repeat a cell a billion times.
#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
    allowance: Allowance,
}

impl Budget {
    /// Call it before making `count` things of so many `bytes` each.
    pub fn spend(&mut self, count: usize, bytes: usize) -> Result<()> {
        let bytes = count.saturating_mul(bytes);
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > MAX_BYTES {
            let why = format!("its cells would take over the limit of {} MB", MAX_BYTES >> 20);
            return Err(Error::invalid(why).help("name one sheet, or save the table as CSV"));
        }
        self.allowance.spend(bytes)
    }

    pub fn spend_on(&mut self, count: usize, value: &Value) -> Result<()> {
        self.spend(count, CELL_BYTES + value.text.len())
    }
}

/// What a cell holds, as a CSV file would have it.
#[derive(Clone, Default)]
pub(super) struct Value {
    text: Box<str>,
    /// Whether it is an error, or a formula with no value.
    is_fault: bool,
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self { text: text.trim().into(), is_fault: false }
    }

    /// A number keeps every digit, and any unit that its format `shows` beside it, as in `30 min`.
    pub fn number(number: f64, shows: &str) -> Self {
        let unit = Some(shows.trim()).filter(|it| !it.is_empty() && Measure::find(it).is_some());
        Self::text(&format!("{} {}", exact(number), unit.unwrap_or_default()))
    }

    pub fn percent(fraction: f64) -> Self {
        Self::text(&format!("{}%", exact(without_noise(100.0 * fraction))))
    }

    /// A time with no date is a duration. Workbooks keep it to about a microsecond.
    pub fn duration(seconds: f64) -> Self {
        Self::number((seconds * 1e3).round() / 1e3, "s")
    }

    /// As in CSV, `#N/A` is a missing value.
    pub fn error(code: &str) -> Self {
        Self {
            is_fault: code != "#N/A",
            ..Self::text(&format!("#{}", code.trim_start_matches('#')))
        }
    }

    /// A formula whose result was not saved.
    pub fn uncalculated() -> Self {
        Self { text: "=".into(), is_fault: true }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

#[derive(Default)]
pub(super) struct Sheet {
    pub name: String,
    /// The cells that are not empty, each after its row and column.
    pub cells: Vec<((u32, u32), Value)>,
    /// The last row of each merged cell, by its first row and column.
    pub merged: HashMap<(u32, u32), u32>,
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Writes the rows and the columns that hold something. A merged cell counts in each of its rows.
    pub fn into_text(mut self, file: &str, budget: &mut Budget) -> Result<Text> {
        self.cells.sort_by_key(|cell| cell.0);
        if self.cells.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::invalid("the workbook is damaged: it has one cell twice"));
        }
        let mut columns = memory::collect(self.cells.iter().map(|cell| cell.0.1))?;
        columns.sort_unstable();
        columns.dedup();
        let rows = || self.cells.chunk_by(|a, b| a.0.0 == b.0.0);
        budget.spend(rows().count(), columns.len() * FIELD_BYTES)?;
        let (mut text, mut places) = (String::new(), SheetCells::default());
        // Each column's latest value, and the last row that it holds for.
        let mut latest: Vec<Option<(&Value, u32)>> = vec![None; columns.len()];
        for cells in rows() {
            let (row, mut cells) = (cells[0].0.0, cells.iter().peekable());
            memory::push(&mut places.rows, (text.len(), row))?;
            for (&column, latest) in columns.iter().zip(&mut latest) {
                if let Some((at, value)) = cells.next_if(|cell| cell.0.1 == column) {
                    *latest = Some((value, self.merged.get(at).map_or(row, |&last| last.max(row))));
                }
                if let Some((value, _)) = latest.filter(|latest| row <= latest.1) {
                    budget.spend(1, value.text.len())?;
                    memory::extend(&mut places.faults, value.is_fault.then_some(text.len()))?;
                    match value.text.contains([',', '"', '\n', '\r']) {
                        true => text.extend(["\"", &value.text.replace('"', "\"\""), "\""]),
                        false => text.push_str(&value.text),
                    }
                }
                text.push(',');
            }
            text.pop();
            text.push('\n');
        }
        Ok(Text::of_sheet(format!("{file}:{}", self.name), text, SheetCells { columns, ..places }))
    }
}
