//! Reads a CSV file of the walking speed at each slope.

use std::path::Path;

use wayfield::WalkTable;

use crate::error::Result;
use crate::input::Files;
use crate::memory;
use crate::read::table::Table;
use crate::rule_value::{RuleType, RuleValue};

const SPEED_COLUMNS: [&str; 2] = ["speed_kmh", "speed"];

pub(super) fn read(path: &Path, files: &Files) -> Result<WalkTable> {
    let text = files.open(path)?.into_text()?;
    let missing =
        || text.error("a table of walking speeds needs the columns 'slope' and 'speed_kmh'");
    let has = |names: &[String], any: &[&str]| names.iter().any(|own| any.contains(&&**own));
    let table = Table::find(&text, |names| has(names, &["slope"]) && has(names, &SPEED_COLUMNS))?;
    let table = table.ok_or_else(missing)?;
    let (slope, speed) =
        table.column(&["slope"])?.zip(table.column(&SPEED_COLUMNS)?).ok_or_else(missing)?;
    let decimal = table.decimal(&[slope, speed])?;
    let rows = table
        .rows
        .iter()
        .map(|row| Ok((table.number(row, slope, decimal)?, table.number(row, speed, decimal)?)));
    WalkTable::from_value("walk", RuleValue::ByRow(memory::try_collect(rows)?))
        .map_err(|error| error.in_file(&text.name))
}
