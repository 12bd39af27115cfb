//! One chunk of a large field, with the directions that it has in the whole.

use numpy::{PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::cells;
use crate::grid::Grid;
use crate::interrupt;
use crate::memory::{self, LentMut};
use crate::places::Places;
use crate::route::Route;

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Piece {
    field: wayfield::Field<'static, f64, LentMut<f64>>,
    depths: wayfield::chunks::Depths,
}

#[pymethods]
impl Piece {
    /// Solves the field into `out`, from sources that lie at `depths` in their flats.
    #[new]
    fn new(
        grid: &Grid,
        to: bool,
        sources: Places<'_>,
        limit: f64,
        threads: usize,
        out: &Bound<'_, PyArray2<f64>>,
        depths: PyReadonlyArray1<'_, f64>,
    ) -> PyResult<Self> {
        let (py, grid, depths) = (out.py(), grid.engine(), depths.as_slice()?);
        let (sources, out) = (sources.sources(grid.shape())?, LentMut::new(out)?);
        let query = if to { grid.field_to(sources) } else { grid.field_from(sources) };
        let query = query.limit(limit).threads(threads).monitor(interrupt::monitor());
        interrupt::run(py, || {
            let mut field = query.solve_into(out)?;
            Ok(Self { depths: wayfield::chunks::join_flats(&mut field, depths)?, field })
        })
    }

    fn direction<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        memory::view(this, this.get().field.shape(), |this| this.field.direction())
    }

    fn nearest<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<i32>>> {
        memory::view(this, this.get().field.shape(), |this| this.field.nearest())
    }

    fn depths<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        memory::view(this, this.get().field.shape(), |this| Ok(&*this.depths.cells))
    }

    fn matters_below<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_slice(py, &self.depths.matters_below)
    }

    fn route(&self, py: Python<'_>, cell: (i64, i64)) -> PyResult<Option<Route>> {
        let cell = cells::one(cell, self.field.shape())?;
        let route = || wayfield::chunks::route_along_directions(&self.field, cell);
        Ok(interrupt::run(py, route)?.map(Route))
    }
}
