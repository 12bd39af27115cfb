//! Which exception each error becomes, and its words for someone who writes Python.

use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyOverflowError, PyValueError};
use wayfield::Error;
use wayfield_io::ErrorKind;

/// The command's flags that messages mention, and the same as arguments of `wayfield.read`.
/// Those with a value come first.
const FLAGS: [(&str, &str); 16] = [
    ("--height FILE", "height=FILE"),
    ("--unknown open", "unknown=\"open\""),
    ("--walk tobler", "walk=\"tobler\""),
    ("--nodata ", "nodata="),
    ("add --z-scale ", "add z_scale="),
    ("--band", "band="),
    ("--cost", "cost="),
    ("--from or --to", "a query"),
    ("--height", "height="),
    ("--legend", "legend="),
    ("--max-cells", "max_cells="),
    ("--nodata", "nodata="),
    ("--spacing", "spacing="),
    ("--walk", "walk="),
    ("--walls", "walls="),
    ("--z-scale", "z_scale="),
];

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
    let message = in_python(&error.to_string());
    match (error.kind(), error.engine()) {
        (_, Some(cause)) => of_engine_kind(cause, message),
        (ErrorKind::Outside, _) => PyIndexError::new_err(message),
        (ErrorKind::Os(kind), _) => io::Error::new(kind, message).into(),
        _ => PyValueError::new_err(message),
    }
}

/// A message of the command's, with arguments in place of its flags.
pub(crate) fn in_python(message: &str) -> String {
    // A flag starts a word, which keeps this away from the names of files.
    let swap = |text: String, (flag, name): &(&str, &str)| {
        text.replace(&format!(" {flag}"), &format!(" {name}"))
    };
    FLAGS.iter().fold(format!(" {message}"), swap).split_off(1)
}

fn of_engine_kind(error: &Error, message: String) -> PyErr {
    match error {
        Error::Outside { .. } => PyIndexError::new_err(message),
        Error::Overflow { .. } => PyOverflowError::new_err(message),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
