//! Points to and from `(n, 2)` arrays of floats.

use numpy::PyArray2;
use numpy::prelude::*;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use wayfield::{Point, Shape, Wrap};

use crate::memory::Lent;
use crate::{allocate, interrupt};

/// An `(n, 2)` array of rows and columns, with fractions.
pub(crate) type Points<'py> = Bound<'py, PyArray2<f64>>;

/// The points, if all lie on a grid of `shape` or past its seams.
pub(crate) fn many(points: &Points<'_>, shape: Shape, wrap: Wrap) -> PyResult<Vec<Point>> {
    let (numbers, Shape { rows, cols }) = (Lent::new(points)?, shape);
    let is_inside = |at: f64, len: usize, wraps| wraps || (-0.5..=len as f64 - 0.5).contains(&at);
    let mut found = allocate::with_capacity(points.shape()[0])?;
    for &[row, col] in numbers.as_ref().as_chunks().0 {
        if !(row.is_finite() && col.is_finite()) {
            return Err(PyValueError::new_err(format!("the point ({row}, {col}) is not finite")));
        }
        if !(is_inside(row, rows, wrap.y()) && is_inside(col, cols, wrap.x())) {
            return Err(PyIndexError::new_err(format!(
                "({row}, {col}) is outside the grid, which has {rows} rows and {cols} columns"
            )));
        }
        found.push(Point::new(row, col));
    }
    Ok(found)
}

pub(crate) fn to_array<'py>(py: Python<'py>, points: &[Point]) -> PyResult<Points<'py>> {
    allocate::pairs(py, allocate::collect(points.iter().map(|point| [point.row, point.col]))?)
}

/// Calls `answer` with each index below `count`, without the GIL.
pub(crate) fn answer_each<T: Send>(
    py: Python<'_>,
    count: usize,
    answer: impl Fn(usize) -> wayfield::Result<T> + Sync,
) -> PyResult<Vec<T>> {
    let mut answers = allocate::with_capacity(count)?;
    interrupt::run(py, || {
        (0..count).try_for_each(|index| {
            answers.push(answer(index)?);
            if index % 256 == 255 { interrupt::check() } else { Ok(()) }
        })
    })?;
    Ok(answers)
}
