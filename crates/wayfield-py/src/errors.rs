//! Turns errors into exceptions, worded for someone who writes Python.

use std::io;

use pyo3::exceptions::{
    PyIndexError, PyMemoryError, PyOverflowError, PyTimeoutError, PyValueError,
};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use wayfield::{Error, VolumeError};
use wayfield_io::{ErrorKind, Hint, Wording};

/// Writes an option as a keyword argument, with a word as a string: `walk="tobler"`.
pub(crate) const KEYWORDS: Wording = Wording(|Hint { option, value, .. }| match value.as_deref() {
    Some("true") => format!("{option}=True"),
    Some(word) if word.starts_with(char::is_lowercase) => format!("{option}=\"{word}\""),
    _ => format!("{option}={}", value.as_deref().unwrap_or_default()),
});

/// The same for `wayfield.xarray`, which takes the unit of heights from an attribute.
pub(crate) const XARRAY: Wording = Wording(|hint| match hint.option {
    "z_scale" => "height.assign_attrs(units=...)".into(),
    _ => KEYWORDS.0(hint),
});

/// The engine's error behind an exception, which holds it as its attribute `_cause`.
#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Cause(Error);

#[pymethods]
impl Cause {
    /// The exception for `wayfield.xarray`, where `locate` gives a cell's place in the whole raster.
    fn in_raster(&self, locate: &Bound<'_, PyAny>) -> PyResult<PyErr> {
        let mut error = self.0.clone();
        if let Error::NotBoolean { cell, .. }
        | Error::NegativeCost { cell, .. }
        | Error::InfiniteHeight { cell, .. }
        | Error::BadValue { cell, .. }
        | Error::BlockedSource { cell, .. }
        | Error::BadStart { cell, .. }
        | Error::Overflow { cell, .. }
        | Error::LayersChanged { cell, .. } = &mut error
        {
            *cell = locate.call1((cell.row, cell.col))?.extract::<(usize, usize)>()?.into();
        }
        Ok(exception(
            &error,
            match error {
                Error::BlockedSource { cell, .. } => {
                    format!("the source at {cell} is blocked; move it")
                }
                _ => message(&error, "cost.where(cost >= 0)"),
            },
        ))
    }

    /// Pickles as `None`, so that the exception can still cross processes.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Bound<'py, PyTuple>) {
        (py.None().bind(py).get_type(), PyTuple::empty(py))
    }
}

/// The exception for an error of the engine.
pub(crate) fn engine(error: Error) -> PyErr {
    let raised = exception(&error, message(&error, "np.ma.masked_less(cost, 0)"));
    Python::attach(|py| raised.value(py).setattr("_cause", Cause(error))).err().unwrap_or(raised)
}

/// Whether an exception is the engine's refusal of a blocked source.
pub(crate) fn is_blocked_source(py: Python<'_>, raised: &PyErr) -> bool {
    let cause = raised.value(py).getattr("_cause").ok().and_then(|it| it.cast_into::<Cause>().ok());
    cause.is_some_and(|cause| matches!(cause.get().0, Error::BlockedSource { .. }))
}

/// Words an error of the engine. `masking` is the code that masks negative costs.
fn message(error: &Error, masking: &str) -> String {
    match error {
        Error::NegativeCost { cell, value, .. } => format!(
            "the cost at {cell} is negative ({value}); if that marks a blocked cell, \
             mask it, as with {masking}"
        ),
        Error::NotWhole { reason, .. } => {
            format!("these distances do not fit np.uint32, because {reason}; use dtype=np.float64")
        }
        Error::NotSingle { .. } => format!("{error} with dtype=np.float64"),
        _ => error.to_string(),
    }
}

/// The exception for an error of wayfield-io, or of a request.
pub(crate) fn files(error: impl Into<wayfield_io::Error>) -> PyErr {
    let error = error.into();
    let message = error.worded(KEYWORDS);
    match (error.kind(), error.engine()) {
        (_, Some(cause)) => exception(cause, message),
        (ErrorKind::Outside, _) => PyIndexError::new_err(message),
        (ErrorKind::Os(kind), _) => io::Error::new(kind, message).into(),
        _ => PyValueError::new_err(message),
    }
}

fn exception(error: &Error, message: String) -> PyErr {
    match error {
        Error::Outside { .. } | Error::Volume(VolumeError::Outside { .. }) => {
            PyIndexError::new_err(message)
        }
        Error::Overflow { .. } | Error::Volume(VolumeError::Overflow { .. }) => {
            PyOverflowError::new_err(message)
        }
        Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        Error::TimedOut { .. } => PyTimeoutError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
