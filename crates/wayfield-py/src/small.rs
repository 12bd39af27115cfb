//! The usual call on a small map: plain arrays, and one cell as a tuple.
//!
//! Python's own checks would take longer than such a search. Each function here gives `None` for
//! any other input, which the general way then converts or refuses.

use bytemuck::Pod;
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use wayfield::{Layer, Rules, Sample, Shape};
use wayfield_request::{GivenRules, Request};

use crate::cells::{self, plain_cell, plain_index};
use crate::field::Field;
use crate::grid::Grid;
use crate::layer::with_sample_type;
use crate::memory::Lent;
use crate::rules::rule_value;
use crate::solved::Solved;
use crate::{errors, interrupt};

type Array<'py> = Bound<'py, PyUntypedArray>;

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

type Optional<'py> = Option<Bound<'py, PyAny>>;

/// The field of one open cell, with the array of its distances and a read-only view of that.
/// `request` tells whether it leads to that cell, and has the cell, the limit and the most threads.
#[pyfunction]
pub(crate) fn small_field<'py>(
    grid: &Grid,
    request: (bool, Bound<'py, PyAny>, Optional<'py>, Optional<'py>),
    dtype: &Bound<'py, PyAny>,
    avoid: Option<&Bound<'py, PyAny>>,
    stop_at: Option<&Bound<'py, PyAny>>,
) -> PyResult<Option<(Field, Array<'py>, Array<'py>)>> {
    let (to, cell, limit, threads) = request;
    let (engine, shape) = (grid.engine(), grid.engine().shape());
    let cell =
        plain_cell(&cell).filter(|&cell| shape.cells() <= MOST_CELLS && engine.is_open(cell));
    let threads = threads.map_or(Some(0), |it| plain_index(&it).filter(|&count| count > 0));
    let (Some(cell), Some(threads)) = (cell, threads) else { return Ok(None) };
    if limit.as_ref().is_some_and(|it| it.is_instance_of::<PyUntypedArray>()) {
        // The field keeps its limit as it was given, and an array could change.
        return Ok(None);
    }
    let listed = |given: Option<_>| given.map_or(Some(Vec::new()), |it| cells::plain(it, shape));
    let (Some(avoid), Some(stop_at)) = (listed(avoid), listed(stop_at)) else { return Ok(None) };
    let Some([out, view]) = new_distances(dtype, shape)? else { return Ok(None) };
    let mut request = Request { avoid, stop_at, ..Request::new(vec![cell.into()], None) };
    (request.threads, request.monitor) = (threads, Some(interrupt::monitor()));
    if let Some(limit) = limit {
        request.limit = grid.distance("limit", &limit)?;
    }
    Ok(Some((Field(Solved::new(request.field(engine, to), &out)?), out, view)))
}

/// An array of the type that `dtype` names, if that is `None` or a class such as `np.uint32`, and a
/// read-only view of it.
fn new_distances<'py>(
    dtype: &Bound<'py, PyAny>,
    shape: Shape,
) -> PyResult<Option<[Array<'py>; 2]>> {
    let py = dtype.py();
    if dtype.is_none() || dtype.is(f64::get_dtype(py).typeobj()) {
        zeros_with_view::<f64>(py, shape).map(Some)
    } else if dtype.is(u32::get_dtype(py).typeobj()) {
        zeros_with_view::<u32>(py, shape).map(Some)
    } else {
        dtype
            .is(f32::get_dtype(py).typeobj())
            .then(|| zeros_with_view::<f32>(py, shape))
            .transpose()
    }
}

fn zeros_with_view<T: Element>(py: Python<'_>, shape: Shape) -> PyResult<[Array<'_>; 2]> {
    let array = PyArray2::<T>::zeros(py, [shape.rows, shape.cols], false);
    let view = array.reshape([shape.rows, shape.cols])?;
    view.try_readwrite()?.make_nonwriteable();
    Ok([array.as_untyped().clone(), view.as_untyped().clone()])
}
