//! Changing a grid. A native `Grid` never changes, so a search on another thread sees one map
//! throughout. An edit gives a new one, which shares all that it can.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use wayfield_io::bindings;

use crate::cells::{self, Cells};
use crate::grid::Grid;
use crate::{allocate, errors, interrupt};

/// The engine's handle that makes a grid's edits, and keeps the copies that it reuses for them.
#[pyclass(module = "wayfield._native")]
pub(crate) struct Editor(wayfield::Grid<'static>);

#[pymethods]
impl Editor {
    #[new]
    fn new(grid: &Grid) -> Self {
        Self(grid.engine().clone())
    }

    /// `grid`, which is the last that it gave, with a value for each of `cells` in some layers.
    fn set(
        &mut self,
        grid: &Grid,
        cells: &Cells<'_>,
        passable: Option<PyReadonlyArray1<'_, bool>>,
        cost: Option<PyReadonlyArray1<'_, f64>>,
        height: Option<PyReadonlyArray1<'_, f64>>,
    ) -> PyResult<Grid> {
        let places = cells::many(cells, self.0.shape())?;
        let passable = passable.map(|it| allocate::collect(it.as_array().iter().copied()));
        let (passable, missing) = (passable.transpose()?, bindings::missing_costs(&grid.0));
        let opened = passable.as_ref().filter(|_| cost.is_none());
        let opened =
            opened.map(|passable| missing.to_open(&self.0, &places, passable.iter().copied()));
        let opened = opened.transpose().map_err(errors::files)?.flatten();
        let mut change = self.0.set(places);
        if let Some(values) = passable {
            change = change.passable_each(values);
        }
        if let Some(values) = opened {
            change = change.cost_each(values);
        }
        if let Some(values) = cost {
            change = change.cost_each(values.as_array().iter().copied());
        }
        if let Some(values) = height {
            change = change.height_each(values.as_array().iter().copied());
        }
        interrupt::run(cells.py(), || change.apply())?;
        Ok(Grid(bindings::with_grid(&grid.0, self.0.clone())))
    }
}

#[pyfunction]
pub(crate) fn prepare(
    py: Python<'_>,
    grid: &Grid,
    memory: Option<usize>,
    threads: usize,
) -> PyResult<()> {
    let preparation = grid.engine().prepare().threads(threads).monitor(interrupt::monitor());
    let preparation =
        if let Some(bytes) = memory { preparation.memory(bytes) } else { preparation };
    interrupt::run(py, || preparation.run())
}
