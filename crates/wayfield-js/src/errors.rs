//! Turns errors into JavaScript's, worded for someone who writes that language.

use wasm_bindgen::{JsCast, JsValue};
use wayfield_request::{GivenRules, Hint, Request, Wording, layers};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// What a call throws: a `RangeError` if memory ran out, and otherwise an `Error`.
pub struct Error(JsValue);

/// Writes an option as a property, with a word as a string: `walk: "tobler"`.
pub(crate) const PROPERTIES: Wording = Wording(|Hint { option, value, .. }| {
    let name = camel_case(option);
    match value.as_deref() {
        None | Some("FILE") => name,
        Some(word) if word.starts_with(char::is_lowercase) && word != "true" => {
            format!("{name}: \"{word}\"")
        }
        Some(value) => format!("{name}: {value}"),
    }
});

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

    /// The error of setting an option, which is a `TypeError` unless the engine refused the value.
    pub(crate) fn wrong_type(error: wayfield_request::Error) -> Self {
        let is_type = matches!(error, wayfield_request::Error::Invalid(..));
        let error = Self::from(error);
        let message = || String::from(error.0.unchecked_ref::<js_sys::Error>().message());
        if is_type { Self(js_sys::TypeError::new(&message()).into()) } else { error }
    }

    fn worded(message: &str, cause: Option<&wayfield::Error>) -> Self {
        // The lines after the first quote the user's text, which must stay as it is.
        let (first, rest) = message.split_at(message.find('\n').unwrap_or(message.len()));
        let layers = layers::PLAIN.iter().map(|layer| &layer.name);
        let names =
            GivenRules::NAMES.iter().chain(Request::OPTIONS).chain(layers).chain(&["stop_at"]);
        let first =
            names.fold(first.to_owned(), |text, name| text.replace(name, &camel_case(name)));
        match cause {
            Some(wayfield::Error::OutOfMemory { .. }) => {
                Self(js_sys::RangeError::new(&first).into())
            }
            Some(wayfield::Error::TimedOut { .. }) => {
                let error = js_sys::Error::new(&first);
                error.set_name("TimeoutError");
                Self(error.into())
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
            wayfield::Error::NotWhole { .. } | wayfield::Error::NotSingle { .. } => {
                format!("{error} with a Float64Array as out")
            }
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

impl From<wayfield_request::Error> for Error {
    #[inline(never)]
    fn from(error: wayfield_request::Error) -> Self {
        wayfield_io::Error::from(error).into()
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        error.0
    }
}
