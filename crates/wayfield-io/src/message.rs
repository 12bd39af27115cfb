//! The parts that messages are made of.

pub(crate) use wayfield_request::{Message, Wording, first_few, message};

/// Lists the names that a user may choose from, in quotes.
pub(crate) fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    const SHOWN: usize = 30;
    let mut names = names.into_iter().map(|name| format!("'{name}'"));
    let shown = names.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 if shown.is_empty() => "none".into(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
