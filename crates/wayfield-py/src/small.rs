//! The usual call on a small map: plain arrays, and one cell as a tuple.
//!
//! Python's own checks would take longer than such a search. Each function here gives `None` for
//! any other input, which the general way then converts or refuses.

use bytemuck::Pod;
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyTuple};
use wayfield::{Cell, Layer, Rules, Sample, Shape};
use wayfield_request::{GivenRules, Request};

use crate::field::Field;
use crate::grid::Grid;
use crate::layer::with_sample_type;
use crate::memory::Lent;
use crate::rules::rule_value;
use crate::solved::Solved;
use crate::{errors, interrupt};

/// Beyond so many cells, the time of a call is that of its search.
const MOST_CELLS: usize = 1 << 16;

/// The grid of copies of these layers. `values` has one for each of [`GivenRules::NAMES`].
#[pyfunction]
pub(crate) fn small_grid(
    passable: Option<&Bound<'_, PyAny>>,
    cost: Option<&Bound<'_, PyAny>>,
    height: Option<&Bound<'_, PyAny>>,
    values: &Bound<'_, PyTuple>,
) -> PyResult<Option<Grid>> {
    let mut builder = wayfield::Grid::builder();
    let Some(layers) = copied_layers(passable, cost, height) else { return Ok(None) };
    let mut rules = GivenRules::default();
    for (name, value) in GivenRules::NAMES.iter().zip(values.iter_borrowed()) {
        let is_list =
            || value.is_instance_of::<PyList>() || value.is_instance_of::<PyUntypedArray>();
        if !value.is_none() && (is_list() || rules.set(name, rule_value(&value)).is_err()) {
            return Ok(None);
        }
    }
    builder = builder.rules(rules.applied_to(Rules::new()));
    let [passable, cost, height] = layers;
    if let Some(layer) = passable {
        builder = builder.passable(layer);
    }
    if let Some(layer) = cost {
        builder = builder.cost(layer);
    }
    if let Some(layer) = height {
        builder = builder.height(layer);
    }
    Ok(Some(Grid::of_arrays(builder.build().map_err(errors::engine)?, None)))
}

fn copied_layers(
    passable: Option<&Bound<'_, PyAny>>,
    cost: Option<&Bound<'_, PyAny>>,
    height: Option<&Bound<'_, PyAny>>,
) -> Option<[Option<Layer<'static>>; 3]> {
    let copy = |given: Option<&Bound<'_, PyAny>>, is_mask| match given {
        Some(given) => copied_layer(given, is_mask).map(Some),
        None => Some(None),
    };
    Some([copy(passable, true)?, copy(cost, false)?, copy(height, false)?])
}

fn copied_layer(given: &Bound<'_, PyAny>, is_mask: bool) -> Option<Layer<'static>> {
    let array = given.cast_exact::<PyUntypedArray>().ok().filter(|it| it.len() <= MOST_CELLS)?;
    if is_mask && let Ok(mask) = array.cast::<PyArray2<bool>>() {
        // NumPy takes any byte but 0 as true, and the engine only 1.
        let bytes = Lent::bytes_of(mask).ok()?;
        let cells: Vec<u8> = bytes.as_ref().iter().map(|&byte| byte.min(1)).collect();
        return Some(Layer::new(array.shape()[0], array.shape()[1], cells));
    }
    with_sample_type!(array.dtype(), copied(array), None)
}

fn copied<T: Sample + Element + Pod>(array: &Bound<'_, PyUntypedArray>) -> Option<Layer<'static>> {
    let samples = Lent::<T>::new(array.cast().ok()?).ok()?.as_ref().to_vec();
    Some(Layer::new(array.shape()[0], array.shape()[1], samples))
}

/// The field of one open cell, with the array of its distances. `request` tells whether it leads to
/// that cell, and has the cell, the limit and the most threads.
#[pyfunction]
pub(crate) fn small_field<'py>(
    grid: &Grid,
    request: (bool, Bound<'py, PyAny>, Option<f64>, usize),
    dtype: &Bound<'py, PyAny>,
) -> PyResult<Option<(Field, Bound<'py, PyUntypedArray>)>> {
    let (grid, shape) = (grid.engine(), grid.engine().shape());
    let (to, cell, limit, threads) = request;
    let cell = plain_cell(&cell).filter(|&cell| shape.cells() <= MOST_CELLS && grid.is_open(cell));
    let Some((cell, out)) = cell.and_then(|cell| Some((cell, new_distances(dtype, shape)?))) else {
        return Ok(None);
    };
    let mut request = Request::new(vec![cell.into()], None);
    (request.threads, request.monitor) = (threads, Some(interrupt::monitor()));
    request.limit = limit.unwrap_or(request.limit);
    Ok(Some((Field(Solved::new(request.field(grid, to), &out)?), out)))
}

fn plain_cell(given: &Bound<'_, PyAny>) -> Option<Cell> {
    let index = |it: &Bound<'_, PyAny>| it.cast_exact::<PyInt>().ok()?.extract::<usize>().ok();
    let pair = given.cast_exact::<PyTuple>().ok().filter(|pair| pair.len() == 2)?;
    Some(Cell::new(
        index(&*pair.get_borrowed_item(0).ok()?)?,
        index(&*pair.get_borrowed_item(1).ok()?)?,
    ))
}

/// An array of the type that `dtype` names, if that is `None` or a class such as `np.uint32`.
fn new_distances<'py>(
    dtype: &Bound<'py, PyAny>,
    shape: Shape,
) -> Option<Bound<'py, PyUntypedArray>> {
    fn of_type<'py, T: Element>(
        dtype: &Bound<'py, PyAny>,
        shape: Shape,
        is_default: bool,
    ) -> Option<Bound<'py, PyUntypedArray>> {
        let py = dtype.py();
        let is_named = is_default && dtype.is_none() || dtype.is(T::get_dtype(py).typeobj());
        is_named
            .then(|| PyArray2::<T>::zeros(py, [shape.rows, shape.cols], false).as_untyped().clone())
    }
    of_type::<f64>(dtype, shape, true)
        .or_else(|| of_type::<u32>(dtype, shape, false))
        .or_else(|| of_type::<f32>(dtype, shape, false))
}
