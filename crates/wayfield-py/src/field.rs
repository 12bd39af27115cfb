//! Solving a field, of any type, and reading from it.

use numpy::{PyArray2, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wayfield::chunks::{SharedArray, shared_direction, shared_nearest};
use wayfield::{Cell, Distance, Point, Shape};
use wayfield_request::{Request, cell_test, is_mostly_unreached, skipped_note, why_out_of_date};

use crate::cells::{self, Cells, Pair};
use crate::errors;
use crate::grid::Grid;
use crate::interrupt;
use crate::memory;
use crate::places::Places;
use crate::points::{self, Points};
use crate::route::Route;
use crate::rules::number;
use crate::solved::{Solved, with_solved};

#[pyclass(module = "wayfield._native")]
pub(crate) struct Field(pub Solved);

/// Owns the memory of an array of directions.
#[pyclass(frozen, module = "wayfield._native")]
struct Codes(SharedArray<u8>);

/// Owns the memory of an array of nearest sources.
#[pyclass(frozen, module = "wayfield._native")]
struct Labels(SharedArray<i32>);

/// Evaluates `$body` with `$field` bound to the engine's field inside a [`Field`].
macro_rules! with_field {
    ($outer:expr, $field:ident => $body:expr) => {
        with_solved!(&$outer.0, $field => $body)
    };
}

/// `wayfield._field.FieldRequest`: whether the field leads to its sources, those, the limit, the
/// length to snap within, the most threads, and the cells to avoid and to stop at.
#[derive(FromPyObject)]
pub(crate) struct FieldRequest<'py>(
    bool,
    Places<'py>,
    Option<f64>,
    Bound<'py, PyAny>,
    usize,
    Option<Cells<'py>>,
    Option<Cells<'py>>,
);

/// Solves a field into `out`.
#[pyfunction]
pub(crate) fn solve_field(
    grid: &Grid,
    query: FieldRequest<'_>,
    out: &Bound<'_, PyUntypedArray>,
) -> PyResult<Field> {
    let (py, grid) = (out.py(), grid.engine());
    let FieldRequest(to, sources, limit, snap, threads, avoid, stop_at) = query;
    let request = || {
        let mut request = Request::new(sources.sources(grid.shape())?, None);
        (request.snap, request.threads) = (number("snap", &snap)?, threads);
        request.avoid = cells::optional(avoid.as_ref(), grid.shape())?;
        request.stop_at = cells::optional(stop_at.as_ref(), grid.shape())?;
        request.limit = limit.unwrap_or(request.limit);
        PyResult::Ok(Request { monitor: Some(interrupt::monitor()), ..request })
    };
    Solved::new(request()?.field(grid, to), out).map(Field).or_else(|error| {
        let blocked = errors::is_blocked_source(py, &error).then(request).transpose()?;
        let why = interrupt::run(py, || blocked.map_or(Ok(None), |it| it.several_blocked(grid)))?;
        Err(why.map_or(error, PyValueError::new_err))
    })
}

/// The indices of the `sources` that a field would refuse, and the note that leaves them out.
#[pyfunction]
pub(crate) fn blocked_sources(
    grid: &Grid,
    sources: Places<'_>,
    snap: f64,
    name: &Bound<'_, PyAny>,
) -> PyResult<(Vec<usize>, String)> {
    let mut request = Request::new(sources.sources(grid.engine().shape())?, None);
    (request.snap, request.monitor) = (snap, Some(interrupt::monitor()));
    let find = || request.blocked_sources(grid.engine(), &|_| String::new());
    let blocked = interrupt::run(name.py(), find)?.map_or(Vec::new(), |found| found.0);
    let names = blocked.iter().map(|&index| name.call1((index,))?.extract());
    let note = skipped_note(&names.collect::<PyResult<Vec<_>>>()?, request.starts.len(), "places");
    Ok((blocked, note))
}

impl Field {
    /// Moves each of `units` by its step, if it has one.
    fn move_down(&self, py: Python<'_>, units: &mut [Cell], avoid: Option<&Cells>) -> PyResult<()> {
        let is_avoided = cell_test(cells::optional(avoid, self.shape())?, units.len());
        interrupt::run(py, || with_field!(self, field => field.step_all(units, &is_avoided)))
    }

    /// The goal that it is for a crowd.
    pub fn goal(&self) -> wayfield::Goal {
        with_field!(self, field => field.into())
    }

    fn shape(&self) -> Shape {
        self.0.shape()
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

    fn why_out_of_date(&self, grid: &Grid) -> Option<&'static str> {
        with_field!(self, field => why_out_of_date(field, grid.engine()))
    }

    fn update(&mut self, py: Python<'_>, grid: &Grid) -> PyResult<usize> {
        interrupt::run(py, || with_solved!(&mut self.0, field => field.update(grid.engine())))
    }

    fn route(
        &self,
        cell: (i64, i64),
        offset: (f64, f64),
        snap: &Bound<'_, PyAny>,
    ) -> PyResult<Option<Route>> {
        let (cell, within) = (cells::one(cell, self.shape())?, number("snap", snap)?);
        let point = Point::new(cell.row as f64 + offset.0, cell.col as f64 + offset.1);
        let route = || with_field!(self, field => field.route_with_snap(point, within));
        Ok(interrupt::run(snap.py(), route)?.map(Route))
    }

    fn heading<'py>(&self, points: &Points<'py>) -> PyResult<Points<'py>> {
        let wrap = with_field!(self, field => field.grid().rules().wrap);
        let (py, points) = (points.py(), points::many(points, self.shape(), wrap)?);
        let heading = |index: usize| with_field!(self, field => field.heading(points[index]));
        points::to_array(py, &points::answer_each(py, points.len(), heading)?)
    }

    fn step(
        &self,
        py: Python<'_>,
        cell: (i64, i64),
        avoid: Option<&Cells<'_>>,
    ) -> PyResult<Option<Pair>> {
        let cell = cells::one(cell, self.shape())?;
        let mut next = [cell];
        self.move_down(py, &mut next, avoid)?;
        Ok((next != [cell]).then(|| cells::pair(next[0])))
    }

    fn step_all<'py>(&self, units: &Cells<'py>, avoid: Option<&Cells<'_>>) -> PyResult<Cells<'py>> {
        let mut next = cells::many(units, self.shape())?;
        self.move_down(units.py(), &mut next, avoid)?;
        cells::to_array(units.py(), &next)
    }

    /// The cells that it was given to avoid, and to stop at.
    fn overlay_cells<'py>(&self, py: Python<'py>) -> PyResult<(Cells<'py>, Cells<'py>)> {
        let [avoid, stop_at] = with_field!(self, field => field.overlay_cells());
        Ok((cells::to_array(py, avoid)?, cells::to_array(py, stop_at)?))
    }

    fn is_mostly_unreached(&self, grid: &Grid) -> bool {
        fn judge<D: Distance>(grid: &Grid, distances: &[D]) -> bool {
            is_mostly_unreached(grid.engine(), |at| distances[at] != D::UNREACHED)
        }
        with_field!(self, field => judge(grid, field.distances()))
    }

    fn snapped(&self) -> PyResult<Vec<(Pair, Pair)>> {
        cells::moves(with_field!(self, field => field.snapped()).iter())
    }
}
