//! A route.

use numpy::PyArray1;
use pyo3::prelude::*;

use crate::cells::{self, Cells};

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Route(pub wayfield::Route);

#[pymethods]
impl Route {
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        cells::to_array(py, self.0.cells())
    }

    fn turns<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        cells::to_array(py, &self.0.turns())
    }

    fn costs<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_slice(py, self.0.costs())
    }

    #[getter]
    fn cost(&self) -> f64 {
        self.0.cost()
    }

    #[getter]
    fn length(&self) -> f64 {
        self.0.length()
    }

    #[getter]
    fn arrived(&self) -> bool {
        self.0.arrived()
    }
}
