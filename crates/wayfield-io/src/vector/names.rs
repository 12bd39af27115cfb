//! Chooses the column that names the places or zones of a file.

use std::fmt::Display;

use super::features::Features;
use crate::message::{Message, listed, message};
use crate::options::Options;

/// The first of the user's chosen columns that a file has, or else the note that it has none. It is
/// `None` if the user chose none.
pub(crate) struct NameChoice<'o>(Option<Result<&'o str, String>>);

/// Says that a file has none of the `chosen` columns, which the user gave to `option`.
pub(crate) fn no_column(
    file: &str,
    chosen: &[String],
    option: &'static str,
    columns: &[impl Display],
) -> Message {
    let (chosen, columns) = (listed(chosen), listed(columns));
    let fact = message!("{file} has no column {chosen} for ").hint(option, None);
    fact.text(format!("; its columns are {columns}"))
}

/// Looks for the [chosen columns](Options::name_fields) in a file that has `columns`. `has` says
/// whether one of those answers to a name.
pub(crate) fn choose_names<'o>(
    file: &str,
    columns: &[String],
    has: impl Fn(&str) -> bool,
    options: &'o Options,
) -> NameChoice<'o> {
    let fields = &options.name_fields;
    let note = || no_column(file, fields, "name_field", columns).worded(options.wording);
    let found = fields.iter().map(String::as_str).find(|field| has(field));
    NameChoice((!fields.is_empty()).then(|| found.ok_or_else(note)))
}

impl Features {
    /// The columns that name its features, and how they were chosen.
    pub fn name_columns<'o>(&self, options: &'o Options) -> (Vec<usize>, NameChoice<'o>) {
        let has = |name: &str| !self.columns_named(name).is_empty();
        let choice = choose_names(&self.name, &self.columns, has, options);
        (self.columns_named(choice.column().unwrap_or("name")), choice)
    }
}

impl<'o> NameChoice<'o> {
    /// The chosen column, if the file has one.
    pub fn column(&self) -> Option<&'o str> {
        self.0.clone()?.ok()
    }

    /// Adds any note to `notes`, and tells whether a chosen column was found, if any was chosen.
    pub fn report(self, notes: &mut Vec<String>) -> Option<Result<(), String>> {
        notes.extend(self.0.clone().and_then(Result::err));
        self.0.map(|found| found.map(drop))
    }
}
