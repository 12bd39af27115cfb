//! Plans and crowds.

use numpy::prelude::*;
use numpy::{PyArray1, PyArray3, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wayfield::{Cell, Goal};
use wayfield_io::Product;

use crate::cells::{self, Cells};
use crate::field::Field;
use crate::grid::Grid;
use crate::output::{Target, write};
use crate::places::Places;
use crate::rules::number;
use crate::{allocate, errors, interrupt};

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Plan(wayfield::Plan);

#[pyfunction]
pub(crate) fn plan(
    grid: &Grid,
    starts: &Cells<'_>,
    goals: &Cells<'_>,
    improve: &Bound<'_, PyAny>,
    timeout: &Bound<'_, PyAny>,
    seed: u64,
    threads: usize,
) -> PyResult<Option<Plan>> {
    let (py, shape) = (starts.py(), grid.engine().shape());
    let query = grid.engine().plan(cells::many(starts, shape)?, cells::many(goals, shape)?);
    let query = query.improve(number("improve", improve)?).timeout(number("timeout", timeout)?);
    let query = query.seed(seed).threads(threads).monitor(interrupt::monitor());
    Ok(interrupt::run(py, || query.solve())?.map(Plan))
}

#[pymethods]
impl Plan {
    /// The plan that had these [`Self::paths`] and `arrivals`.
    #[new]
    fn new(
        grid: &Grid,
        paths: &Cells<'_>,
        arrivals: Vec<usize>,
        lower_bound: u64,
    ) -> PyResult<Self> {
        let shape = grid.engine().shape();
        let cells = cells::many(paths, shape)?;
        let mut rest = &cells[..];
        let paths = arrivals
            .iter()
            .map(|&last| rest.split_off(..=last).unwrap_or_default().iter().copied());
        wayfield::Plan::from_paths(shape, paths, lower_bound).map(Self).map_err(errors::engine)
    }

    /// Each unit's cells up to its arrival, one unit after another.
    fn paths<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        let cells = (0..self.0.units()).flat_map(|unit| self.0.path(unit));
        allocate::pairs(py, allocate::collect(cells.map(pair))?)
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<i64>>> {
        let (units, len) = (self.0.units(), self.0.ticks() + 1);
        let mut cells = allocate::with_capacity(units.saturating_mul(len))?;
        interrupt::run(py, || {
            (0..units).try_for_each(|unit| {
                cells.extend((0..len).map(|tick| pair(self.0.cell(unit, tick))));
                interrupt::check()
            })
        })?;
        PyArray1::from_vec(py, cells.into_flattened()).reshape([units, len, 2])
    }

    fn arrivals<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_vec(py, allocate::collect(self.0.arrivals().map(|tick| tick as i64))?))
    }

    /// Its ticks, its cost and its lower bound.
    fn facts(&self) -> (usize, u64, u64) {
        (self.0.ticks(), self.0.cost(), self.0.lower_bound())
    }

    fn summary(&self) -> String {
        self.0.to_string()
    }

    fn write(
        &self,
        py: Python<'_>,
        grid: &Grid,
        target: Target,
        names: Vec<String>,
    ) -> PyResult<Py<PyBytes>> {
        write(py, grid, target, Product::Plan(&self.0, &names))
    }
}

#[pyclass(module = "wayfield._native")]
pub(crate) struct Crowd(wayfield::Crowd<'static>);

#[pymethods]
impl Crowd {
    /// A crowd with no units yet.
    #[new]
    fn new(grid: &Grid, seed: u64) -> PyResult<Self> {
        let mut crowd = wayfield::Crowd::new(grid.engine()).map_err(errors::engine)?;
        crowd.set_seed(seed);
        crowd.set_monitor(Some(interrupt::monitor()));
        Ok(Self(crowd))
    }

    /// `choices` has the index in `goals` of each unit's goal, or of the one for all.
    fn add(
        &mut self,
        grid: &Grid,
        cells: &Cells<'_>,
        goals: Vec<Bound<'_, PyAny>>,
        choices: Vec<usize>,
    ) -> PyResult<()> {
        let goals = goals.iter().map(|it| goal(grid, it)).collect::<PyResult<Vec<_>>>()?;
        if choices.iter().any(|&at| at >= goals.len()) {
            return Err(PyValueError::new_err("each choice must be one of the goals"));
        }
        let (py, cells) = (cells.py(), cells::many(cells, grid.engine().shape())?);
        interrupt::run(py, || {
            self.0.add(grid.engine(), cells, choices.iter().map(|&at| goals[at].clone()))
        })
    }

    fn set_goal(
        &mut self,
        grid: &Grid,
        units: PyReadonlyArray1<'_, usize>,
        given: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let outcome =
            self.0.set_goal(grid.engine(), units.as_array().iter().copied(), goal(grid, given)?);
        outcome.map_err(errors::engine)
    }

    fn remove(&mut self, units: PyReadonlyArray1<'_, usize>) -> PyResult<()> {
        self.0.remove(units.as_array().iter().copied()).map_err(errors::engine)
    }

    fn step(&mut self, py: Python<'_>, grid: &Grid) -> PyResult<()> {
        interrupt::run(py, || self.0.step(grid.engine()))
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        allocate::pairs(py, allocate::collect(self.0.cells().map(pair))?)
    }

    fn arrived<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        Ok(PyArray1::from_vec(py, allocate::collect(self.0.arrived().iter().copied())?))
    }

    fn __len__(&self) -> usize {
        self.0.arrived().len()
    }
}

/// The goal that a field, or some places, stand for.
fn goal(grid: &Grid, given: &Bound<'_, PyAny>) -> PyResult<Goal> {
    match given.cast::<Field>() {
        Ok(field) => Ok(field.try_borrow()?.goal()),
        Err(_) => Ok(Goal::any_of(given.extract::<Places>()?.sources(grid.engine().shape())?)),
    }
}

fn pair(cell: Cell) -> [i64; 2] {
    [cell.row as i64, cell.col as i64]
}
