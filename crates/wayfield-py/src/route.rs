//! Routes, and the queries made of them.

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use wayfield::{Buffer, NoRoute, Routed, Source};

use crate::cells::{self, Cells, Pair};
use crate::grid::Grid;
use crate::places::Places;
use crate::points::{self, Points};
use crate::rules::number;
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

    /// Its cost and length, whether it arrived, and the indices of its start and its goal.
    fn facts(&self) -> (f64, f64, bool, usize, usize) {
        let route = &self.0;
        (route.cost(), route.length(), route.arrived(), route.start_index(), route.goal_index())
    }
}

/// The starts and goals of a query, the length to snap them within, and the most threads.
#[derive(FromPyObject)]
pub(crate) struct Ends<'py>(Places<'py>, Places<'py>, Bound<'py, PyAny>, usize);

impl Ends<'_> {
    fn checked(&self, grid: &Grid) -> PyResult<(Vec<Source>, Vec<Source>, f64, usize)> {
        let (Self(starts, goals, snap, threads), shape) = (self, grid.engine().shape());
        Ok((starts.sources(shape)?, goals.sources(shape)?, number("snap", snap)?, *threads))
    }
}

fn stops(grid: &Grid, via: Option<Places<'_>>) -> PyResult<Vec<Source>> {
    via.map_or(Ok(Vec::new()), |via| via.sources(grid.engine().shape()))
}

/// The cost of a turn, the name of the ties, whether ends may be blocked, and any limit.
#[derive(FromPyObject)]
pub(crate) struct RouteOptions<'py>(Bound<'py, PyAny>, String, bool, Option<Bound<'py, PyAny>>);

/// Gives a query for routes its [`RouteOptions`], if there are any.
macro_rules! with_options {
    ($query:expr, $options:expr) => {
        match $options {
            None => $query,
            Some(RouteOptions(turn_cost, ties, blocked_ends, limit)) => $query
                .turn_cost(number("turn_cost", &turn_cost)?)
                .ties(ties.parse().map_err(errors::engine)?)
                .blocked_ends(blocked_ends)
                .limit(limit.map_or(Ok(f64::INFINITY), |limit| number("limit", &limit))?),
        }
    };
}

fn solve_best(
    py: Python<'_>,
    grid: &Grid,
    ends: Ends<'_>,
    via: Option<Places<'_>>,
    closest: bool,
    options: Option<RouteOptions<'_>>,
) -> PyResult<Routed> {
    let (starts, goals, snap, threads) = ends.checked(grid)?;
    let query = grid.engine().best_route(starts, goals).via(stops(grid, via)?).closest(closest);
    let query =
        with_options!(query, options).snap(snap).threads(threads).monitor(interrupt::monitor());
    interrupt::run(py, || query.solve())
}

#[pyfunction]
#[pyo3(signature = (grid, ends, via, closest, options = None))]
pub(crate) fn best_route(
    py: Python<'_>,
    grid: &Grid,
    ends: Ends<'_>,
    via: Option<Places<'_>>,
    closest: bool,
    options: Option<RouteOptions<'_>>,
) -> PyResult<Option<Route>> {
    Ok(solve_best(py, grid, ends, via, closest, options)?.ok().map(Route))
}

/// Why there is no route, if there is none, with the number of a leg whose ends are not connected.
#[pyfunction]
pub(crate) fn why_no_route(
    py: Python<'_>,
    grid: &Grid,
    ends: Ends<'_>,
    via: Option<Places<'_>>,
    options: Option<RouteOptions<'_>>,
) -> PyResult<Option<(String, Option<usize>)>> {
    Ok(solve_best(py, grid, ends, via, false, options)?.err().map(|reason| match reason {
        NoRoute::NotConnected { leg, .. } => (reason.to_string(), Some(leg)),
        _ => (reason.to_string(), None),
    }))
}

/// A route from each start: to its own goal if `pairwise`, and else to its best one.
#[pyfunction]
pub(crate) fn routes(
    py: Python<'_>,
    grid: &Grid,
    ends: Ends<'_>,
    via: Option<Places<'_>>,
    closest: bool,
    pairwise: bool,
    options: Option<RouteOptions<'_>>,
) -> PyResult<Vec<Option<Route>>> {
    let (starts, goals, snap, threads) = ends.checked(grid)?;
    let query = if pairwise {
        // A lone start or goal serves every pair.
        let pairs = if starts.len() == 1 { goals.len() } else { starts.len() };
        grid.engine().routes(starts.into_iter().cycle().zip(goals.into_iter().cycle()).take(pairs))
    } else {
        grid.engine().route_each(starts, goals)
    };
    let query = with_options!(query, options).via(stops(grid, via)?).closest(closest);
    let query = query.snap(snap).threads(threads).monitor(interrupt::monitor());
    let found = interrupt::run(py, || query.solve())?;
    allocate::check(found.len(), 3 * size_of::<Route>())?;
    Ok(found.into_iter().map(|routed| routed.ok().map(Route)).collect())
}

/// The route from each start to each goal, or if `is_square`, to each other start.
#[pyfunction]
pub(crate) fn all_routes(
    py: Python<'_>,
    grid: &Grid,
    ends: Ends<'_>,
    is_square: bool,
) -> PyResult<Vec<Option<Route>>> {
    let (starts, goals, snap, threads) = ends.checked(grid)?;
    let query =
        grid.engine().all_routes(starts).snap(snap).threads(threads).monitor(interrupt::monitor());
    let query = if is_square { query } else { query.to(goals) };
    let found = interrupt::run(py, || query.solve())?;
    allocate::collect(found.into_iter().map(|routed| routed.ok().map(Route)))
}

#[pyfunction]
pub(crate) fn matrix<'py>(
    py: Python<'py>,
    grid: &Grid,
    ends: Ends<'_>,
    turn_cost: &Bound<'_, PyAny>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (sources, targets, snap, threads) = ends.checked(grid)?;
    let query = grid.engine().matrix(sources, targets).turn_cost(number("turn_cost", turn_cost)?);
    let query = query.snap(snap).threads(threads).monitor(interrupt::monitor());
    let matrix = interrupt::run(py, || query.solve())?;
    let shape = matrix.shape();
    PyArray1::from_vec(py, matrix.into_costs()).reshape([shape.rows, shape.cols])
}

/// Keeps a corridor's memory for the array over it.
#[pyclass(frozen, module = "wayfield._native")]
struct Costs(Buffer<f64>);

/// The costs, the least of them, and the places that were snapped.
type Corridor<'py> = (Bound<'py, PyArray2<f64>>, f64, Vec<(Pair, Pair)>);

#[pyfunction]
pub(crate) fn corridor<'py>(
    py: Python<'py>,
    grid: &Grid,
    ends: Ends<'_>,
) -> PyResult<Option<Corridor<'py>>> {
    let (starts, goals, snap, threads) = ends.checked(grid)?;
    let query = grid.engine().corridor(starts, goals);
    let query = query.snap(snap).threads(threads).monitor(interrupt::monitor());
    let Ok(corridor) = interrupt::run(py, || query.solve())? else { return Ok(None) };
    let (shape, least) = (corridor.shape(), corridor.least());
    let snapped = cells::moves(corridor.snapped().iter().map(|(_, moved)| moved))?;
    let owner = Bound::new(py, Costs(corridor.into_buffer()))?;
    Ok(Some((memory::view(&owner, shape, |costs| Ok(&costs.0[..]))?, least, snapped)))
}
