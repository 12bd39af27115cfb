//! Chooses the column that gives places their starts.

use super::place::Places;
use crate::error::{Error, Result, quoted};
use crate::heading::{Column, Heading, two_columns};
use crate::map::Map;
use crate::message::message;
use crate::number;
use crate::unit::DISTANCE;
use crate::vector::{Attribute, Features, no_column};

/// The value of `start_field` that names no column.
const NONE: &str = "none";

/// The starts of one file.
pub(crate) struct Starts {
    /// Several only if their names differ in case or in unit, as GeoJSON's may from row to row.
    pub columns: Vec<Column>,
    /// See [`Places::start_field`].
    pub report: Option<Result<String, String>>,
}

impl Starts {
    /// The same places, which tell where their starts came from.
    pub fn reported(self, mut places: Places) -> Places {
        places.notes.extend(self.report.clone().and_then(Result::err));
        Places { start_field: self.report, ..places }
    }
}

impl Map<'_> {
    /// The starts of a table of places. Unless another column is chosen, they are in `start`.
    pub(crate) fn starts_in_table(&self, file: &str, headings: &[&str]) -> Result<Starts> {
        let starts = self.starts(file, headings, |_| Ok(true))?;
        match &starts.columns[..] {
            [first, second, ..] => {
                Err(two_columns(headings[first.index], headings[second.index]).in_file(file))
            }
            _ => Ok(starts),
        }
    }

    /// The starts of a vector layer.
    pub(crate) fn starts_in_layer(&self, layer: &Features) -> Result<Starts> {
        let headings: Vec<&str> = layer.columns.iter().map(String::as_str).collect();
        let has_amounts = |index| layer.rows.iter().any(|row| is_amount(row.value(index)));
        self.starts_in_features(&layer.name, &headings, has_amounts)
    }

    /// Features were made for other uses, so their `start` may well be a year. If that column
    /// `has_amounts`, the user must choose.
    pub(crate) fn starts_in_features(
        &self,
        file: &str,
        headings: &[&str],
        has_amounts: impl Fn(usize) -> bool,
    ) -> Result<Starts> {
        self.starts(file, headings, |index| {
            if !has_amounts(index) {
                return Ok(false);
            }
            let name = headings[index];
            let cause = format!("the column {} may hold starts, or other numbers", quoted(name));
            let help = message!(
                "add ",
                [start_field = format!("\"{name}\"")],
                " if each place starts at that distance, or else ",
                [start_field = NONE]
            );
            Err(Error::invalid(cause).in_file(file).help(help))
        })
    }

    /// Takes the first chosen column that the file has, or else each `start` that `is_meant`.
    fn starts(
        &self,
        file: &str,
        headings: &[&str],
        is_meant: impl Fn(usize) -> Result<bool>,
    ) -> Result<Starts> {
        let fields = &self.options.start_fields;
        let is_none = |field: &String| field.eq_ignore_ascii_case(NONE);
        let mut chosen =
            fields.iter().filter(|field| !is_none(field)).map(|it| named(headings, it));
        let (mut found, mut missing) = (Vec::new(), None);
        if let Some(first) = chosen.find(|columns| !columns.is_empty()) {
            found = first;
        } else if !fields.iter().any(is_none) {
            for (index, heading) in headings.iter().map(|it| Heading::new(it)).enumerate() {
                if heading.name == "start" && is_meant(index)? {
                    found.push((index, heading));
                }
            }
            if !fields.is_empty() {
                let note = no_column(file, fields, "start_field", headings);
                if self.options.needs_start_field {
                    return Err(Error::invalid(note));
                }
                missing = Some(Err(note.worded(self.options.wording)));
            }
        }
        let help = || {
            let fact = "a start is a time or a length, as in 'start (min)'";
            message!("{fact}; for places that have none, add ", [start_field = NONE])
        };
        let columns =
            found.iter().map(|(index, heading)| heading.column(*index, headings, DISTANCE));
        let columns = columns.collect::<Result<_>>().map_err(|it| it.in_file(file).help(help()))?;
        let used = found.first().map(|(_, heading)| Ok(heading.text.into()));
        Ok(Starts { columns, report: missing.or(used) })
    }
}

/// The columns that `field` names. It may leave out a column's unit, or add one.
fn named<'a>(headings: &[&'a str], field: &'a str) -> Vec<(usize, Heading<'a>)> {
    let is_exact = |heading: &str| heading.to_lowercase() == field.to_lowercase();
    let (has_exact, wanted) = (headings.iter().any(|it| is_exact(it)), Heading::new(field));
    let all = headings.iter().map(|it| Heading::new(it).chosen_as(&wanted)).enumerate();
    all.filter(|(_, it)| if has_exact { is_exact(it.text) } else { it.name == wanted.name })
        .collect()
}

/// Whether a value is a number, with or without a unit. A date is none.
pub(crate) fn is_amount(value: &Attribute) -> bool {
    let Attribute::Text(text) = value else { return value.number().is_some() };
    let (digits, unit) = number::split_unit(text);
    number::parse_any_mark(digits).is_some() && !unit.contains(|c: char| c.is_ascii_digit())
}
