//! Turns errors into JavaScript's, worded for someone who writes that language.

use wasm_bindgen::JsValue;
use wayfield_io::{Hint, Options, Wording};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// What a call throws: a `RangeError` if memory ran out, and otherwise an `Error`.
pub struct Error(JsValue);

/// Writes an option as a property, with a word as a string: `walk: "tobler"`.
pub(crate) const PROPERTIES: Wording = Wording(|Hint { option, value, .. }| {
    let name = camel_case(option);
    match value.as_deref() {
        None | Some("FILE") => name,
        Some(word) if word.starts_with(char::is_lowercase) => format!("{name}: \"{word}\""),
        Some(value) => format!("{name}: {value}"),
    }
});

/// The names that the engine's messages mention, besides those of the rules.
const OTHER_NAMES: [&str; 3] = ["blocked_ends", "on_foot", "turn_cost"];

pub(crate) fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for (initial, rest) in words.filter_map(|word| word.split_at_checked(1)) {
        joined.extend([&initial.to_ascii_uppercase(), rest]);
    }
    joined
}

impl Error {
    pub(crate) fn new(message: &str) -> Self {
        Self(js_sys::Error::new(message).into())
    }

    fn worded(message: &str, cause: Option<&wayfield::Error>) -> Self {
        // The lines after the first quote the user's text, which must stay as it is.
        let (first, rest) = message.split_at(message.find('\n').unwrap_or(message.len()));
        let names = Options::RULES.iter().chain(&OTHER_NAMES);
        let first =
            names.fold(first.to_owned(), |text, name| text.replace(name, &camel_case(name)));
        match cause {
            Some(wayfield::Error::OutOfMemory { .. }) => {
                Self(js_sys::RangeError::new(&first).into())
            }
            _ => Self::new(&(first + rest)),
        }
    }
}

impl From<wayfield::Error> for Error {
    #[inline(never)]
    fn from(error: wayfield::Error) -> Self {
        let message = match &error {
            wayfield::Error::NegativeCost { cell, value, .. } => format!(
                "the cost at {cell} is negative ({value}); if that marks a blocked cell, \
                 make it Infinity"
            ),
            wayfield::Error::NotWhole { .. } => format!("{error} with a Float64Array as out"),
            _ => error.to_string(),
        };
        Self::worded(&message, Some(&error))
    }
}

impl From<wayfield_io::Error> for Error {
    #[inline(never)]
    fn from(error: wayfield_io::Error) -> Self {
        Self::worded(&error.worded(PROPERTIES), error.engine())
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        error.0
    }
}
