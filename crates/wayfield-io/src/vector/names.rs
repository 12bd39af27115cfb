//! Chooses the column that names the places or zones of a file.

use super::features::Features;
use crate::message::{listed, message};
use crate::options::Options;

/// What became of the user's choice of columns in one file.
pub(crate) enum NameChoice<'o> {
    /// No columns were chosen, so the usual ones apply.
    Usual,
    /// The first chosen column that the file has.
    Chosen(&'o str),
    /// The file has none of them, so the usual ones apply. This note says so.
    Missing(String),
}

/// Looks for the [chosen columns](Options::name_fields) in a file that has `columns`. `has` says
/// whether one of those answers to a name.
pub(crate) fn choose_names<'o>(
    file: &str,
    columns: &[String],
    has: impl Fn(&str) -> bool,
    options: &'o Options,
) -> NameChoice<'o> {
    match options.name_fields.iter().find(|field| has(field)) {
        Some(field) => NameChoice::Chosen(field),
        None if options.name_fields.is_empty() => NameChoice::Usual,
        None => {
            let (fields, columns) = (listed(&options.name_fields), listed(columns));
            let note = message!(
                "{file} has no column {fields} for ",
                [name_field],
                "; its columns are {columns}"
            );
            NameChoice::Missing(note.worded(options.wording))
        }
    }
}

impl Features {
    /// The columns that name its features, and how they were chosen.
    pub fn name_columns<'o>(&self, options: &'o Options) -> (Vec<usize>, NameChoice<'o>) {
        let choice = choose_names(
            &self.name,
            &self.columns,
            |name| !self.columns_named(name).is_empty(),
            options,
        );
        (self.columns_named(choice.column().unwrap_or("name")), choice)
    }
}

impl<'o> NameChoice<'o> {
    /// The chosen column, if the file has one.
    pub fn column(&self) -> Option<&'o str> {
        if let Self::Chosen(column) = self { Some(column) } else { None }
    }

    /// Adds any note to `notes`, and tells whether a chosen column was found, if any was chosen.
    pub fn report(self, notes: &mut Vec<String>) -> Option<Result<(), String>> {
        match self {
            Self::Usual => None,
            Self::Chosen(_) => Some(Ok(())),
            Self::Missing(note) => {
                notes.push(note.clone());
                Some(Err(note))
            }
        }
    }
}
