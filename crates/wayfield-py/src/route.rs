//! Routes, and the queries made of them.

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use wayfield::Routed;
use wayfield_io::Place;

use crate::cells::{self, Cells, Pair};
use crate::grid::Grid;
use crate::places::Places;
use crate::points::{self, Points};
use crate::request::Given;
use crate::{allocate, errors, interrupt, memory};

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Route(pub wayfield::Route);

#[pymethods]
impl Route {
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        cells::to_array(py, self.0.cells())
    }

    fn turns<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        allocate::check(self.0.cells().len(), 2 * size_of::<wayfield::Cell>())?;
        cells::to_array(py, &self.0.turns())
    }

    fn points<'py>(&self, py: Python<'py>) -> PyResult<Points<'py>> {
        allocate::check(self.0.cells().len(), 2 * size_of::<wayfield::Point>())?;
        points::to_array(py, &self.0.points())
    }

    fn waypoints<'py>(&self, py: Python<'py>, grid: &Grid) -> PyResult<Points<'py>> {
        points::to_array(py, &interrupt::run(py, || self.0.waypoints(grid.engine()))?)
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(PyArray1::from_vec(py, allocate::collect(self.0.costs().iter().copied())?))
    }

    fn jumps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let mut jumps = allocate::with_capacity(self.0.jumps().count())?;
        jumps.extend(self.0.jumps().map(|at| at as i64));
        Ok(PyArray1::from_vec(py, jumps))
    }

    fn snapped(&self) -> PyResult<Vec<(Pair, Pair)>> {
        cells::moves(self.0.snapped().iter().map(|(_, moved)| moved))
    }

    fn facing(&self) -> Option<&'static str> {
        self.0.facing().map(wayfield::Compass::name)
    }

    /// Its cost and length, whether it arrived, and the indices of its start and its goal.
    fn facts(&self) -> (f64, f64, bool, usize, usize) {
        let route = &self.0;
        (route.cost(), route.length(), route.arrived(), route.start_index(), route.goal_index())
    }
}

#[pyfunction]
pub(crate) fn best_route(py: Python<'_>, grid: &Grid, given: Given<'_>) -> PyResult<Option<Route>> {
    let query = given.request(grid)?.route(grid.engine());
    Ok(interrupt::run(py, || query.solve())?.ok().map(Route))
}

/// The route between two cells, with no options. It spares a short search the cost of a request.
#[pyfunction]
pub(crate) fn route_between(
    py: Python<'_>,
    grid: &Grid,
    start: (i64, i64),
    goal: (i64, i64),
    threads: usize,
) -> PyResult<Option<Route>> {
    let (engine, is_repeated) = (grid.engine(), grid.0.seam().is_repeated());
    let cell = |(row, col): (i64, i64)| {
        let is_first = is_repeated && col == engine.shape().cols as i64;
        cells::one((row, if is_first { 0 } else { col }), engine.shape())
    };
    let query = engine.route(cell(start)?, cell(goal)?).threads(threads);
    let query = query.monitor(interrupt::monitor());
    Ok(interrupt::run(py, || query.solve())?.ok().map(Route))
}

/// Why there is no route, if there is none.
#[pyfunction]
pub(crate) fn explain(py: Python<'_>, grid: &Grid, given: Given<'_>) -> PyResult<Option<String>> {
    let (request, grid) = (given.request(grid)?, grid.engine().clone());
    let why = interrupt::run_over(py, grid.shape().cells(), move || request.explain(&grid))?;
    Ok(why.map(|why| why.worded(errors::KEYWORDS)))
}

type Routes = Vec<Option<Route>>;

fn to_list(found: Vec<Routed>) -> PyResult<Routes> {
    allocate::check(found.len(), 3 * size_of::<Route>())?;
    Ok(found.into_iter().map(|routed| routed.ok().map(Route)).collect())
}

#[pyfunction]
pub(crate) fn routes(py: Python<'_>, grid: &Grid, given: Given<'_>) -> PyResult<Routes> {
    let query = given.request(grid)?.routes(grid.engine()).map_err(errors::files)?;
    to_list(interrupt::run(py, || query.solve())?)
}

#[pyfunction]
pub(crate) fn all_routes(py: Python<'_>, grid: &Grid, given: Given<'_>) -> PyResult<Routes> {
    let query = given.request(grid)?.all_routes(grid.engine());
    to_list(interrupt::run(py, || query.solve())?)
}

#[pyfunction]
pub(crate) fn matrix<'py>(
    py: Python<'py>,
    grid: &Grid,
    given: Given<'_>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let query = given.request(grid)?.matrix(grid.engine());
    let matrix = interrupt::run(py, || query.solve())?;
    let shape = matrix.shape();
    PyArray1::from_vec(py, matrix.into_costs()).reshape([shape.rows, shape.cols])
}

/// The costs, the least of them, and the places that were snapped.
type Corridor<'py> = (Bound<'py, PyArray2<f64>>, f64, Vec<(Pair, Pair)>);

#[pyfunction]
pub(crate) fn corridor<'py>(
    py: Python<'py>,
    grid: &Grid,
    given: Given<'_>,
) -> PyResult<Option<Corridor<'py>>> {
    let query = given.request(grid)?.corridor(grid.engine());
    let Ok(corridor) = interrupt::run(py, || query.solve())? else { return Ok(None) };
    let (shape, least) = (corridor.shape(), corridor.least());
    let snapped = cells::moves(corridor.snapped().iter().map(|(_, moved)| moved))?;
    Ok(Some((memory::owning_view(py, corridor.into_buffer(), shape)?, least, snapped)))
}

/// Refuses the ends of a corridor if it would join a place to itself.
#[pyfunction]
pub(crate) fn check_corridor(grid: &Grid, starts: Places<'_>, goals: Places<'_>) -> PyResult<()> {
    let shape = grid.engine().shape();
    Place::check_corridor(&starts.marks(shape)?, &goals.marks(shape)?).map_err(errors::files)
}
