//! Reads a table of the walking speed at each slope.

use std::path::Path;

use wayfield::WalkTable;
use wayfield_request::Walking;

use crate::error::{Error, Result};
use crate::input::Files;
use crate::memory;
use crate::read::table::Table;
use crate::unit::{Amount, Dimension, KILOMETRES_PER_HOUR, RISE_OVER_RUN};

pub(crate) fn read(path: &Path, files: &Files) -> Result<WalkTable> {
    let has = |names: &[String], wanted: &str| names.iter().any(|name| name.starts_with(wanted));
    let is_header = |names: &[String]| has(names, "slope") && has(names, "speed");
    let text = files.open_table(path, &is_header)?;
    let missing =
        || text.error("a table of walking speeds needs the columns 'slope' and 'speed_kmh'");
    let table = Table::find(&text, is_header)?.ok_or_else(missing)?;
    let (slope, speed) =
        table.amounts("slope", &[Dimension::Slope])?.zip(table.speeds()?).ok_or_else(missing)?;
    let decimal = table.decimal(&[slope.index, speed.index])?;
    let rise = |slope: Amount| match slope.in_unit(RISE_OVER_RUN) {
        rise if rise.is_nan() => Err(Error::invalid("a slope must be less steep than 90°")),
        rise => Ok(rise),
    };
    let kmh = |speed: Amount| Ok(speed.in_unit(KILOMETRES_PER_HOUR));
    let rows = table.rows.iter().map(|row| {
        Ok((table.amount(row, &slope, decimal, rise)?, table.amount(row, &speed, decimal, kmh)?))
    });
    Walking::table(memory::try_collect(rows)?).map_err(|it| Error::from(it).in_file(&text.name))
}
