//! Which exception each error becomes.

use pyo3::PyErr;
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyOverflowError, PyValueError};
use wayfield::Error;

pub(crate) fn engine(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Outside { .. } => PyIndexError::new_err(message),
        Error::Overflow { .. } => PyOverflowError::new_err(message),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        Error::NegativeCost { cell, value, .. } => PyValueError::new_err(format!(
            "the cost at {cell} is negative ({value}); if that marks a blocked cell, \
             mask it, as with np.ma.masked_less(cost, 0)"
        )),
        Error::NotWhole { reason, .. } => PyValueError::new_err(format!(
            "these distances do not fit np.uint32, because {reason}; use dtype=np.float64"
        )),
        _ => PyValueError::new_err(message),
    }
}
