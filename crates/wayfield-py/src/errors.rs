//! Which exception each error becomes, and its words for someone who writes Python.

use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyOverflowError, PyValueError};
use wayfield::Error;
use wayfield_io::{ErrorKind, Hint, Wording};

/// Writes an option as a keyword argument, with a word as a string: `walk="tobler"`.
pub(crate) const KEYWORDS: Wording = Wording(|Hint { option, value, .. }| match value {
    Some(word) if word.starts_with(char::is_lowercase) => format!("{option}=\"{word}\""),
    _ => format!("{option}={}", value.as_deref().unwrap_or_default()),
});

pub(crate) fn engine(error: Error) -> PyErr {
    let message = match error {
        Error::NegativeCost { cell, value, .. } => format!(
            "the cost at {cell} is negative ({value}); if that marks a blocked cell, \
             mask it, as with np.ma.masked_less(cost, 0)"
        ),
        Error::NotWhole { reason, .. } => {
            format!("these distances do not fit np.uint32, because {reason}; use dtype=np.float64")
        }
        _ => error.to_string(),
    };
    of_engine_kind(&error, message)
}

pub(crate) fn files(error: wayfield_io::Error) -> PyErr {
    let message = error.worded(KEYWORDS);
    match (error.kind(), error.engine()) {
        (_, Some(cause)) => of_engine_kind(cause, message),
        (ErrorKind::Outside, _) => PyIndexError::new_err(message),
        (ErrorKind::Os(kind), _) => io::Error::new(kind, message).into(),
        _ => PyValueError::new_err(message),
    }
}

fn of_engine_kind(error: &Error, message: String) -> PyErr {
    match error {
        Error::Outside { .. } => PyIndexError::new_err(message),
        Error::Overflow { .. } => PyOverflowError::new_err(message),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
