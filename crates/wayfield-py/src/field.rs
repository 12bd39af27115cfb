//! Solving a field, of either type, and reading from it.

use numpy::{PyArray2, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wayfield::Shape;
use wayfield::chunks::{SharedArray, shared_direction, shared_nearest};
use wayfield_request::{Request, is_mostly_unreached};

use crate::cells::{self, Cells, Pair};
use crate::errors;
use crate::grid::Grid;
use crate::interrupt;
use crate::memory::{self, LentMut};
use crate::places::Places;
use crate::points::{self, Points};
use crate::route::Route;
use crate::rules::number;

#[pyclass(module = "wayfield._native")]
pub(crate) struct Field(Solved);

/// Owns the memory of an array of directions.
#[pyclass(frozen, module = "wayfield._native")]
struct Codes(SharedArray<u8>);

/// Owns the memory of an array of nearest sources.
#[pyclass(frozen, module = "wayfield._native")]
struct Labels(SharedArray<i32>);

enum Solved {
    Whole(wayfield::Field<'static, u32, LentMut<u32>>),
    Real(wayfield::Field<'static, f64, LentMut<f64>>),
}

/// Evaluates `$body` with `$field` bound to the engine's field inside a [`Field`].
macro_rules! with_field {
    ($outer:expr, $field:ident => $body:expr) => {
        match &$outer.0 {
            Solved::Whole($field) => $body,
            Solved::Real($field) => $body,
        }
    };
}

/// Solves the field from, or `to`, the sources into `out`.
#[pyfunction]
pub(crate) fn solve_field(
    grid: &Grid,
    to: bool,
    sources: Places<'_>,
    limit: Option<f64>,
    snap: &Bound<'_, PyAny>,
    threads: usize,
    out: &Bound<'_, PyUntypedArray>,
) -> PyResult<Field> {
    let (py, grid) = (out.py(), grid.engine());
    let request = || {
        let mut request = Request::new(sources.sources(grid.shape())?, None);
        (request.snap, request.threads) = (number("snap", snap)?, threads);
        request.limit = limit.unwrap_or(request.limit);
        PyResult::Ok(Request { monitor: Some(interrupt::monitor()), ..request })
    };
    let query = request()?.field(grid, to);
    let solved = if let Ok(out) = out.cast::<PyArray2<u32>>() {
        let out = LentMut::new(out)?;
        interrupt::run(py, || query.solve_into(out)).map(Solved::Whole)
    } else {
        let out = LentMut::new(out.cast::<PyArray2<f64>>()?)?;
        interrupt::run(py, || query.solve_into(out)).map(Solved::Real)
    };
    solved.map(Field).or_else(|error| {
        let blocked = errors::is_blocked_source(py, &error).then(request).transpose()?;
        let why = interrupt::run(py, || blocked.map_or(Ok(None), |it| it.several_blocked(grid)))?;
        Err(why.map_or(error, PyValueError::new_err))
    })
}

impl Field {
    fn shape(&self) -> Shape {
        with_field!(self, field => field.shape())
    }
}

#[pymethods]
impl Field {
    fn direction<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let codes = interrupt::run(py, || with_field!(self, field => shared_direction(field)))?;
        memory::view(&Bound::new(py, Codes(codes))?, self.shape(), |it| Ok((*it.0).as_ref()))
    }

    fn nearest<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i32>>> {
        let labels = interrupt::run(py, || with_field!(self, field => shared_nearest(field)))?;
        memory::view(&Bound::new(py, Labels(labels))?, self.shape(), |it| Ok((*it.0).as_ref()))
    }

    fn is_up_to_date(&self, grid: &Grid) -> bool {
        with_field!(self, field => field.is_up_to_date(grid.engine()))
    }

    fn update(&mut self, py: Python<'_>, grid: &Grid) -> PyResult<usize> {
        interrupt::run(py, || match &mut self.0 {
            Solved::Whole(field) => field.update(grid.engine()),
            Solved::Real(field) => field.update(grid.engine()),
        })
    }

    fn route(&self, py: Python<'_>, cell: (i64, i64)) -> PyResult<Option<Route>> {
        let cell = cells::one(cell, self.shape())?;
        Ok(interrupt::run(py, || with_field!(self, field => field.route(cell)))?.map(Route))
    }

    fn heading<'py>(&self, points: &Points<'py>) -> PyResult<Points<'py>> {
        let wrap = with_field!(self, field => field.grid().rules().wrap);
        let (py, points) = (points.py(), points::many(points, self.shape(), wrap)?);
        let heading = |index: usize| with_field!(self, field => field.heading(points[index]));
        points::to_array(py, &points::answer_each(py, points.len(), heading)?)
    }

    fn step(&self, cell: (i64, i64), avoid: &Cells<'_>) -> PyResult<Option<Pair>> {
        let (py, cell) = (avoid.py(), cells::one(cell, self.shape())?);
        let avoid = cells::many(avoid, self.shape())?;
        let step = || with_field!(self, field => field.step(cell, |next| avoid.contains(&next)));
        Ok(interrupt::run(py, step)?.map(cells::pair))
    }

    fn is_mostly_unreached(&self, grid: &Grid) -> bool {
        let shape = self.shape();
        let is_reached = |at| with_field!(self, it => it.distance(shape.cell(at)).is_some());
        is_mostly_unreached(grid.engine(), is_reached)
    }

    fn snapped(&self) -> PyResult<Vec<(Pair, Pair)>> {
        cells::moves(with_field!(self, field => field.snapped()).iter())
    }
}
