//! The grid, and its queries.

use numpy::{PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfield::{Rules, Source};

use crate::cells::{self, Cells};
use crate::field::Field;
use crate::interrupt;
use crate::layer::Given;
use crate::rules::{self, number};

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Grid(pub wayfield::Grid<'static>);

#[pymethods]
impl Grid {
    #[new]
    fn new(
        passable: Option<Given<'_>>,
        cost: Option<Given<'_>>,
        height: Option<Given<'_>>,
        rules: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        let mut builder = wayfield::Grid::builder().rules(rules::apply(Rules::new(), rules)?);
        if let Some(given) = passable {
            builder = builder.passable(given.layer()?);
        }
        if let Some(given) = cost {
            builder = builder.cost(given.layer()?);
        }
        if let Some(given) = height {
            builder = builder.height(given.layer()?);
        }
        interrupt::run(rules.py(), || builder.build()).map(Self)
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.shape().rows, self.0.shape().cols)
    }

    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        rules::to_dict(py, self.0.rules(), self.0.shape().rows)
    }

    fn is_open(&self, cell: (i64, i64)) -> PyResult<bool> {
        Ok(self.0.is_open(cells::one(cell, self.0.shape())?))
    }

    fn snap(
        &self,
        cell: (i64, i64),
        within: &Bound<'_, PyAny>,
    ) -> PyResult<Option<(usize, usize)>> {
        let (cell, length) = (cells::one(cell, self.0.shape())?, number("within", within)?);
        let open = interrupt::run(within.py(), || self.0.snap(cell, length))?;
        Ok(open.map(|cell| (cell.row, cell.col)))
    }

    /// Solves a field into `out`. The cells of a mask are areas: blocked ones are left out.
    #[allow(clippy::too_many_arguments, reason = "keywords would cost a dict on every call")]
    fn field(
        &self,
        to: bool,
        cells: &Cells<'_>,
        is_mask: bool,
        starts: Option<PyReadonlyArray1<'_, f64>>,
        limit: &Bound<'_, PyAny>,
        snap: &Bound<'_, PyAny>,
        threads: usize,
        out: &Bound<'_, PyUntypedArray>,
    ) -> PyResult<Field> {
        let cells = cells::many(cells, self.0.shape())?;
        let starts = starts.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        if starts.is_some_and(|starts| starts.len() != cells.len()) {
            return Err(PyValueError::new_err("each source needs one start"));
        }
        let sources = cells.into_iter().enumerate().map(|(index, cell)| {
            let source = if is_mask { Source::area([cell]) } else { cell.into() };
            source.start(starts.map_or(0.0, |starts| starts[index]))
        });
        let query = if to { self.0.field_to(sources) } else { self.0.field_from(sources) };
        let limit = if limit.is_none() { f64::INFINITY } else { number("limit", limit)? };
        let query = query.limit(limit).snap(number("snap", snap)?).threads(threads);
        Field::solve(query.monitor(interrupt::monitor()), out)
    }
}
