//! Lets the language bindings read the units of their own values and tables, as a file's are read.

use crate::error::Result;
use crate::map::Map;
use crate::number::Decimal;
use crate::places::starts::is_amount;
use crate::unit::{Amount, DISTANCE, Measure};
use crate::vector::Attribute;

/// A start or a link's cost, called `name`, in the grid's own unit. A bare number is in `unit`, or
/// in what its row has in the table's columns of units.
pub fn stated_distance(
    map: &Map,
    name: &str,
    text: &str,
    unit: Option<&str>,
    row: &[String],
) -> Result<f64> {
    let unit = unit.map(|unit| Measure::parse(unit, DISTANCE)).transpose()?;
    let amount = Amount::parse(name, text, Decimal::Point, DISTANCE)?;
    map.stated_distance(name, amount.in_column(unit)?.in_row(name, row, DISTANCE)?)
}

/// The starts of a table.
pub struct StartColumn {
    /// The index of their column, the unit that it states, and the columns of each row's unit.
    pub found: Option<(usize, Option<&'static str>, Vec<usize>)>,
    /// The note that the table has none of the chosen columns.
    pub missing: Option<String>,
}

/// Finds the starts in a table that has these headings. For one of features, `values` gives the
/// values of each column that may be called `start`.
pub fn start_column(
    map: &Map,
    table: &str,
    headings: &[&str],
    values: Option<Vec<Vec<String>>>,
) -> Result<StartColumn> {
    let is_text_amount = |text: &String| is_amount(&Attribute::Text(text.clone()));
    let starts = match values {
        None => map.starts_in_table(table, headings),
        Some(values) => map.starts_in_features(table, headings, |index| {
            values.get(index).is_some_and(|column| column.iter().any(is_text_amount))
        }),
    }?;
    let found = starts.columns.into_iter().next();
    let found = found.map(|it| (it.index, it.unit.map(Measure::symbol), it.units_at));
    Ok(StartColumn { found, missing: starts.report.and_then(Result::err) })
}

/// The same map, whose places have their starts in one of these columns, or else in its own. If
/// they are `needed`, a file with none of them is refused. It is `None` if nothing would change.
pub fn with_start_fields<'a>(
    map: &Map<'a>,
    fields: Option<Vec<String>>,
    needed: bool,
) -> Option<Map<'a>> {
    let fields =
        fields.or_else(|| Some(map.options.start_fields.clone()).filter(|it| !it.is_empty()))?;
    let mut map = map.clone();
    (map.options.start_fields, map.options.needs_start_field) = (fields, needed);
    Some(map)
}
