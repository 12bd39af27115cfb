//! Cells to and from `(n, 2)` arrays.

use numpy::PyArray2;
use numpy::prelude::*;
use pyo3::prelude::*;
use wayfield::{Cell, Shape, Snapped};
use wayfield_request::cell_on;

use crate::memory::Lent;
use crate::{allocate, errors};

/// An `(n, 2)` array of rows and columns.
pub(crate) type Cells<'py> = Bound<'py, PyArray2<i64>>;

/// The cell, if it lies on a grid of `shape`.
pub(crate) fn one(cell: (i64, i64), shape: Shape) -> PyResult<Cell> {
    cell_on(cell, shape).map_err(errors::files)
}

/// Passes on each cell, up to the first that lies outside a grid of `shape`.
pub(crate) fn for_each(
    cells: &Cells<'_>,
    shape: Shape,
    mut take: impl FnMut(Cell),
) -> PyResult<()> {
    for &pair in Lent::new(cells)?.as_ref().as_chunks().0 {
        take(one(pair.into(), shape)?);
    }
    Ok(())
}

/// The cells, if all lie on a grid of `shape`.
pub(crate) fn many(cells: &Cells<'_>, shape: Shape) -> PyResult<Vec<Cell>> {
    let mut found = allocate::with_capacity(cells.shape()[0])?;
    for_each(cells, shape, |cell| found.push(cell))?;
    Ok(found)
}

pub(crate) fn to_array<'py>(py: Python<'py>, cells: &[Cell]) -> PyResult<Cells<'py>> {
    allocate::pairs(py, allocate::collect(cells.iter().map(|it| [it.row as i64, it.col as i64]))?)
}

/// A cell as a tuple.
pub(crate) type Pair = (usize, usize);

pub(crate) fn pair(cell: Cell) -> Pair {
    (cell.row, cell.col)
}

/// Each blocked cell, with the open cell that it was moved to.
pub(crate) fn moves<'a>(
    snapped: impl ExactSizeIterator<Item = &'a Snapped>,
) -> PyResult<Vec<(Pair, Pair)>> {
    // Each becomes three tuples and four integers.
    allocate::check(snapped.len(), 400)?;
    Ok(snapped.map(|moved| (pair(moved.from), pair(moved.to))).collect())
}
