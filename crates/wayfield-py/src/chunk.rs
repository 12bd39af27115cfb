//! One chunk of a large field, with the directions that it has in the whole.

use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyUntypedArray};
use pyo3::prelude::*;
use wayfield::{FieldQuery, Moves, chunks};

use crate::allocate;
use crate::cells::{self, Cells};
use crate::grid::Grid;
use crate::interrupt;
use crate::memory::{self, LentMut};
use crate::places::Places;
use crate::route::Route;
use crate::solved::{Solved, with_solved};

/// A query of a chunk: its grid, whether it is to the sources, those, the limit and the threads.
#[derive(FromPyObject)]
pub(crate) struct Request<'py>(PyRef<'py, Grid>, bool, Places<'py>, f64, usize);

impl Request<'_> {
    fn query(&self) -> PyResult<FieldQuery<'static>> {
        let Self(grid, to, sources, limit, threads) = self;
        let (grid, sources) = (grid.engine(), sources.sources(grid.engine().shape())?);
        let query = if *to { grid.field_to(sources) } else { grid.field_from(sources) };
        Ok(query.limit(*limit).threads(*threads).monitor(interrupt::monitor()))
    }

    /// Solves into `out`. Only a chunk of an any-angle field has `lines`.
    fn solve(&self, out: &Bound<'_, PyUntypedArray>, lines: Option<Lines<'_>>) -> PyResult<Solved> {
        let (py, query) = (out.py(), self.query()?);
        let Some(Lines(cells, distances, search_limit, first_final)) = lines else {
            return Solved::new(query, out);
        };
        let out = LentMut::new(out.cast::<PyArray2<f64>>()?)?;
        let cells = cells::many(&cells, self.0.engine().shape())?.into_iter();
        let starts = allocate::collect(cells.zip(distances.as_slice()?.iter().copied()))?;
        interrupt::run(py, || chunks::solve_chunk(query, &starts, search_limit, first_final, out))
            .map(Solved::Real)
    }
}

/// The cells and the distances of the line starts, and the next two arguments of
/// [`chunks::solve_chunk`].
#[derive(FromPyObject)]
pub(crate) struct Lines<'py>(Cells<'py>, PyReadonlyArray1<'py, f64>, f64, usize);

/// The cells that straight lines from the first `own` sources reach, and their distances.
#[pyfunction]
pub(crate) fn line_starts<'py>(
    py: Python<'py>,
    request: Request<'_>,
    own: usize,
) -> PyResult<(Cells<'py>, Bound<'py, PyArray1<f64>>)> {
    let query = request.query()?;
    let starts = interrupt::run(py, || chunks::line_starts(query, own))?;
    let cells = cells::to_array(py, &allocate::collect(starts.iter().map(|start| start.0))?)?;
    Ok((cells, PyArray1::from_vec(py, allocate::collect(starts.iter().map(|start| start.1))?)))
}

#[pyfunction]
pub(crate) fn search_limit(grid: &Grid, limit: f64, least_start: f64) -> f64 {
    chunks::search_limit(grid.engine(), limit, least_start)
}

/// Solves only the distances of a chunk.
#[pyfunction]
pub(crate) fn solve_chunk(
    request: Request<'_>,
    out: &Bound<'_, PyUntypedArray>,
    lines: Option<Lines<'_>>,
) -> PyResult<()> {
    request.solve(out, lines).map(drop)
}

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Chunk {
    field: Solved,
    depths: chunks::Depths,
    has_lines: bool,
}

#[pymethods]
impl Chunk {
    /// Solves the field into `out`, from sources that lie at `depths` in their flats.
    #[new]
    fn new(
        request: Request<'_>,
        out: &Bound<'_, PyUntypedArray>,
        lines: Option<Lines<'_>>,
        depths: PyReadonlyArray1<'_, f64>,
    ) -> PyResult<Self> {
        let (has_lines, depths) = (lines.is_some(), depths.as_slice()?);
        let mut field = request.solve(out, lines)?;
        let depths = interrupt::run(
            out.py(),
            || with_solved!(&mut field, it => chunks::join_flats(it, depths)),
        )?;
        Ok(Self { field, depths, has_lines })
    }

    fn direction<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        memory::view(
            this,
            this.get().field.shape(),
            |this| with_solved!(&this.field, it => it.direction()),
        )
    }

    fn nearest<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<i32>>> {
        memory::view(
            this,
            this.get().field.shape(),
            |this| with_solved!(&this.field, it => it.nearest()),
        )
    }

    fn depths<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        memory::view(this, this.get().field.shape(), |this| Ok(&*this.depths.cells))
    }

    fn matters_below<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_slice(py, &self.depths.matters_below)
    }

    fn route(&self, py: Python<'_>, cell: (i64, i64)) -> PyResult<Option<Route>> {
        let cell = cells::one(cell, self.field.shape())?;
        let route = || match &self.field {
            Solved::Real(field) if self.has_lines => chunks::route_along_headings(field, cell),
            Solved::Real(field) if field.grid().rules().moves == Moves::Any => field.route(cell),
            field => with_solved!(field, it => chunks::route_along_directions(it, cell)),
        };
        Ok(interrupt::run(py, route)?.map(Route))
    }
}
