//! Cells to and from `(n, 2)` arrays.

use numpy::prelude::*;
use numpy::{PyArray2, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PySet, PyTuple};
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

/// The same, where `None` stands for no cells.
pub(crate) fn optional(cells: Option<&Cells<'_>>, shape: Shape) -> PyResult<Vec<Cell>> {
    cells.map_or(Ok(Vec::new()), |cells| many(cells, shape))
}

/// The number, if `given` is an int that is not negative.
pub(crate) fn plain_index(given: &Bound<'_, PyAny>) -> Option<usize> {
    given.cast_exact::<PyInt>().ok()?.extract::<isize>().ok()?.try_into().ok()
}

/// The cell, if `given` is a tuple of two ints that are not negative.
pub(crate) fn plain_cell(given: &Bound<'_, PyAny>) -> Option<Cell> {
    let pair = given.cast_exact::<PyTuple>().ok().filter(|pair| pair.len() == 2)?;
    let index = |at| plain_index(&*pair.get_borrowed_item(at).ok()?);
    Some(Cell::new(index(0)?, index(1)?))
}

/// The cells in `given`, if that is a list or a set of tuples, or an array of integers, and all lie on a
/// grid of `shape`. Python would take longer over them than a game's search does.
pub(crate) fn plain(given: &Bound<'_, PyAny>, shape: Shape) -> Option<Vec<Cell>> {
    let cells = if given.is_exact_instance_of::<PyList>() || given.is_exact_instance_of::<PySet>() {
        let mut cells = allocate::with_capacity(given.len().ok()?).ok()?;
        for item in given.try_iter().ok()? {
            cells.push(plain_cell(&item.ok()?)?);
        }
        cells
    } else {
        let array: &Cells = given.cast_exact::<PyUntypedArray>().ok()?.cast().ok()?;
        let numbers = Lent::new(array).ok().filter(|_| array.shape()[1] == 2)?;
        let pairs = numbers.as_ref().as_chunks().0.iter();
        allocate::collect(pairs.map(|&[row, col]| Cell::new(row as usize, col as usize))).ok()?
    };
    cells.iter().all(|&cell| shape.contains(cell)).then_some(cells)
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
