//! Columns of amounts, whose headings may state a unit: `Speed (mph)`, `cost [min]` or `speed_kmh`.

use crate::error::{Error, Result, quoted};
use crate::number::Decimal;
use crate::read::table::{Row, Table};
use crate::unit::{Amount, Dimension, Measure};
use crate::vector::Feature;

/// After a name, these tell when and not how long: `start_hour` is no start in hours.
const POINTS_IN_TIME: [&str; 4] = ["second", "minute", "hour", "day"];
/// No unit has a longer spelling, in bytes.
const LONGEST_UNIT: usize = 32;

/// A column's heading, split into its name and the units that it states.
pub(crate) struct Heading<'a> {
    pub text: &'a str,
    /// In lower case, with `_` between its words.
    pub name: String,
    /// Whatever stands in brackets or after a comma, and a known unit at the end of the name.
    pub units: Vec<&'a str>,
}

impl<'a> Heading<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut parts = text.split(|c| "()[]{}<>（）,".contains(c)).map(trimmed);
        let first = parts.next().unwrap_or_default();
        let is_unit = |ending: &str| {
            ending.len() <= LONGEST_UNIT
                && Measure::find(ending).is_some()
                && !POINTS_IN_TIME.iter().any(|word| word.eq_ignore_ascii_case(ending))
        };
        let (name, ending) = word_ends(first)
            .map(|end| (&first[..end], without_in(&first[end..])))
            .find(|(_, ending)| is_unit(ending))
            .unwrap_or((first, ""));
        let units = parts.map(without_in).chain([ending]).filter(|unit| !unit.is_empty());
        Self { text, name: name.to_lowercase().replace(' ', "_"), units: units.collect() }
    }

    /// The same heading, which states the units of `other` too.
    pub fn with_units_of(mut self, other: &Self) -> Self {
        self.units.extend(&other.units);
        self
    }

    /// The column at `index`, whose unit must have one of the `wanted` dimensions.
    pub fn column(&self, index: usize, wanted: &'static [Dimension]) -> Result<Column> {
        let mut found = None;
        for unit in &self.units {
            let unit = Measure::parse(unit, wanted)?;
            if *found.get_or_insert(unit) != unit {
                return Err(Error::invalid(format!("{} is given two units", quoted(self.text))));
            }
        }
        Ok(Column { index, name: self.name.clone(), unit: found, wanted, units_at: None })
    }
}

/// Where each word of `text` but the last ends, be it at a mark or at a capital as in `speedKmh`.
fn word_ends(text: &str) -> impl Iterator<Item = usize> {
    let pairs = text.chars().zip(text.char_indices().skip(1));
    pairs.filter_map(|(last, (at, next))| {
        let is_break = !next.is_alphanumeric() || (last.is_lowercase() && next.is_uppercase());
        (last.is_alphanumeric() && is_break).then_some(at)
    })
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"#_-./:".contains(c))
}

/// The unit in `in minutes`.
fn without_in(text: &str) -> &str {
    let text = trimmed(text);
    match word_ends(text).next() {
        Some(2) if text[..2].eq_ignore_ascii_case("in") => trimmed(&text[2..]),
        _ => text,
    }
}

/// A column of amounts.
#[derive(Clone)]
pub(crate) struct Column {
    pub index: usize,
    pub name: String,
    /// The unit of the numbers that state none.
    pub unit: Option<Measure>,
    wanted: &'static [Dimension],
    /// A column that gives each row's unit, and whether it may be about something else.
    units_at: Option<(usize, bool)>,
}

impl Column {
    /// Reads one value of the column.
    fn amount(&self, text: &str, decimal: Decimal) -> Result<Amount> {
        Amount::parse(&self.name, text, decimal, self.wanted)?.in_column(self.unit)
    }

    /// The amount that a feature has in one of `columns`, if any, with that column.
    pub fn of_feature<'c>(
        columns: &'c [Self],
        feature: &Feature,
    ) -> Result<Option<(&'c Self, Amount)>> {
        let values = columns.iter().map(|column| (column, feature.value(column.index)));
        let mut values = values.filter(|(_, value)| !value.to_string().trim().is_empty());
        let Some((column, value)) = values.next() else { return Ok(None) };
        if values.next().is_some() {
            return Err(Error::invalid(format!("two columns give its {}", column.name))
                .help("rename one of them"));
        }
        let amount = match value.number() {
            Some(number) => Amount { number, unit: column.unit },
            None => column.amount(&value.to_string(), Decimal::Point)?,
        };
        Ok(Some((column, amount)))
    }
}

/// The error for two columns that could each be the one that is wanted.
pub(crate) fn two_columns(first: &str, second: &str) -> Error {
    let cause =
        format!("two columns give the same thing: {} and {}", quoted(first), quoted(second));
    Error::invalid(cause).help("rename one of them")
}

impl Table<'_> {
    /// The heading of each column, as the file has it.
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        (0..self.names.len()).map(|index| self.header.get(index))
    }

    /// Finds the one column called `name`, with or without a unit.
    pub fn amounts(&self, name: &str, wanted: &'static [Dimension]) -> Result<Option<Column>> {
        let all = self.headings().map(Heading::new).enumerate();
        let mut found = all.filter(|(_, heading)| heading.name == name);
        let Some((index, heading)) = found.next() else { return Ok(None) };
        if let Some((at, other)) = found.next() {
            return Err(self.locate(&self.header, at, two_columns(heading.text, other.text)));
        }
        let column = heading.column(index, wanted);
        let column = self.with_units(column.map_err(|it| self.locate(&self.header, index, it))?)?;
        let shared = self.names.iter().position(|name| name == "unit" || name == "units");
        Ok(Some(Column { units_at: column.units_at.or(shared.map(|at| (at, true))), ..column }))
    }

    /// Finds the column of speeds. A table may give them in several units, if one is `speed_kmh`.
    pub fn speeds(&self) -> Result<Option<Column>> {
        let wanted = &[Dimension::Speed];
        let Some(index) = self.column(&["speed_kmh"])? else {
            return self.amounts("speed", wanted);
        };
        let column = Heading::new(self.header.get(index)).column(index, wanted);
        column.map(Some).map_err(|error| self.locate(&self.header, index, error))
    }

    /// The same column, with the units that one such as `speed_unit` gives its rows.
    pub fn with_units(&self, column: Column) -> Result<Column> {
        let [one, many] = ["unit", "units"].map(|word| format!("{}_{word}", column.name));
        Ok(Column { units_at: self.column(&[&one, &many])?.map(|at| (at, false)), ..column })
    }

    /// Reads a field of `column`, and has `convert` turn it into a number.
    pub fn amount(
        &self,
        row: &Row,
        column: &Column,
        decimal: Decimal,
        convert: impl FnOnce(Amount) -> Result<f64>,
    ) -> Result<f64> {
        let read = || {
            let mut amount = match row.get(column.index) {
                "" => Err(Error::invalid(format!("this row has no {}", column.name))),
                field => column.amount(field, decimal),
            }?;
            let unit = column.units_at.map(|(at, is_shared)| (row.get(at), is_shared));
            if let Some((unit, is_shared)) = unit.filter(|it| !it.0.is_empty()) {
                match Measure::parse(unit, column.wanted) {
                    Ok(unit) if *amount.unit.get_or_insert(unit) != unit => {
                        return Err(Error::invalid(format!("the {} has two units", column.name)));
                    }
                    Err(error) if !is_shared => return Err(error),
                    _ => {}
                }
            }
            convert(amount)
        };
        read().map_err(|error| self.locate(row, column.index, error))
    }
}
