//! Networks and their mosaics.

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wayfield_io::{Margin, Product, first_few};
use wayfield_request::{is_split, network_summary};

use crate::grid::Grid;
use crate::output::{Target, write};
use crate::places::Places;
use crate::request::Given;
use crate::route::Route;
use crate::{allocate, cells, errors, interrupt, memory};

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Network(wayfield::Network<'static>);

#[pymethods]
impl Network {
    #[new]
    fn new(
        py: Python<'_>,
        grid: &Grid,
        given: Given<'_>,
        join: &str,
        keep: Option<usize>,
    ) -> PyResult<Self> {
        let query = given.request(grid)?.network(grid.engine()).map_err(errors::files)?;
        let query = query.join(join.parse().map_err(errors::engine)?).keep(keep);
        interrupt::run(py, || query.solve()).map(Self)
    }

    fn pairs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let ends = self.0.pairs().iter().flat_map(|&(from, to)| [from as i64, to as i64]);
        PyArray1::from_vec(py, allocate::collect(ends)?).reshape([self.0.pairs().len(), 2])
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(PyArray1::from_vec(py, allocate::collect(self.0.costs().iter().copied())?))
    }

    fn routes(&self) -> PyResult<Vec<Route>> {
        let cells = self.0.routes().iter().map(|route| route.cells().len() + 8).sum();
        allocate::check(cells, 2 * size_of::<wayfield::Cell>())?;
        allocate::collect(self.0.routes().iter().cloned().map(Route))
    }

    fn groups(&self) -> &[Vec<usize>] {
        self.0.groups()
    }

    fn is_split(&self) -> bool {
        is_split(&self.0)
    }

    fn snapped(&self) -> PyResult<Vec<(cells::Pair, cells::Pair)>> {
        cells::moves(allocate::collect(self.0.snapped())?.into_iter())
    }

    /// The note on the places that are blocked, if any is.
    fn blocked_notes(&self, grid: &Grid, places: Places<'_>) -> PyResult<Vec<String>> {
        let blocked = allocate::collect(self.0.blocked())?;
        if blocked.is_empty() {
            return Ok(Vec::new());
        }
        let places = places.marks(grid.engine().shape())?;
        let which = first_few(blocked.len(), blocked.iter().map(|&place| places[place].label()));
        Ok(vec![format!("a blocked place has no links: {which}")])
    }

    fn summary(&self) -> String {
        network_summary(&self.0)
    }

    /// The detours, and the `margin` in the grid's own unit.
    fn mosaic<'py>(
        &self,
        py: Python<'py>,
        grid: &Grid,
        margin: Option<&str>,
        threads: usize,
    ) -> PyResult<(Bound<'py, PyArray2<f64>>, f64)> {
        let distance = |text: &str| grid.0.distance(text.parse::<Margin>()?.of_mosaic()?);
        let within = margin.map_or(Ok(f64::INFINITY), distance).map_err(errors::files)?;
        let query = self.0.mosaic().within(within).threads(threads).monitor(interrupt::monitor());
        let detours = interrupt::run(py, || query.solve())?;
        Ok((memory::owning_view(py, detours, grid.engine().shape())?, within))
    }

    fn write(
        &self,
        py: Python<'_>,
        grid: &Grid,
        target: Target,
        places: Places<'_>,
    ) -> PyResult<Py<PyBytes>> {
        write(py, grid, target, Product::Network(&self.0, &places.marks(grid.engine().shape())?))
    }
}
