//! Copies typed arrays into the module's memory and out of it, and reports a lack of room.

use std::hint::black_box;

use js_sys::{Float32Array, Float64Array, Int16Array, Int32Array};
use js_sys::{Int8Array, Uint8Array, Uint16Array, Uint32Array};
use wasm_bindgen::{JsCast, JsValue};
use wayfield::{Cell, Layer, Point, Shape, support};

use crate::errors::{Error, Result};

/// The memory that is kept free for small allocations, which cannot report a failure.
const HEADROOM: usize = 1 << 20;

/// `Vec::with_capacity`, or an error.
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let values = support::with_capacity(len)?;
    check_room(0)?;
    Ok(values)
}

/// Checks that `bytes` can be had, with some to spare.
pub(crate) fn check_room(bytes: usize) -> Result<()> {
    black_box(support::with_capacity::<u8>(bytes.saturating_add(HEADROOM))?);
    Ok(())
}

pub(crate) fn zeros<T: Clone + Default>(len: usize) -> Result<Vec<T>> {
    let mut values = with_capacity(len)?;
    values.resize(len, T::default());
    Ok(values)
}

/// Evaluates to a `Vec` with the content of a typed array.
macro_rules! copied {
    ($array:expr) => {{
        let mut values = zeros($array.length() as usize)?;
        $array.copy_to(&mut values);
        values
    }};
}

pub(crate) fn numbers(array: &Float64Array) -> Result<Vec<f64>> {
    Ok(copied!(array))
}

pub(crate) fn bytes(array: &Uint8Array) -> Result<Vec<u8>> {
    Ok(copied!(array))
}

/// A layer with a copy of a typed array, in that array's own type.
pub(crate) fn layer(array: &JsValue, Shape { rows, cols }: Shape) -> Result<Layer<'static>> {
    macro_rules! try_each {
        ($($type:ty),*) => {$(
            if let Some(array) = array.dyn_ref::<$type>() {
                return Ok(Layer::new(rows, cols, copied!(array)));
            }
        )*};
    }
    try_each!(Uint8Array, Float64Array, Float32Array, Uint16Array, Int16Array);
    try_each!(Uint32Array, Int32Array, Int8Array);
    Err(Error::new("a layer must be a typed array of numbers"))
}

/// Writes a value for each cell to `out`, a few thousand at a time.
pub(crate) fn write_cells(shape: Shape, out: &Float64Array, value: &dyn Fn(Cell) -> f64) {
    let mut chunk = [0.0; 2048];
    for start in (0..shape.cells()).step_by(chunk.len()) {
        let end = shape.cells().min(start + chunk.len());
        let chunk = &mut chunk[..end - start];
        chunk.iter_mut().zip(start..).for_each(|(out, index)| *out = value(shape.cell(index)));
        out.subarray(start as u32, end as u32).copy_from(chunk);
    }
}

/// The rows and columns of `points`, one after the other.
pub(crate) fn from_points(points: &[Point]) -> Result<Float64Array> {
    let mut numbers = with_capacity(2 * points.len())?;
    numbers.extend(points.iter().flat_map(|point| [point.row, point.col]));
    Ok(numbers[..].into())
}

/// The same for cells.
pub(crate) fn from_cells(count: usize, cells: impl Iterator<Item = Cell>) -> Result<Int32Array> {
    let mut numbers = with_capacity(2 * count)?;
    numbers.extend(cells.flat_map(|cell| [cell.row as i32, cell.col as i32]));
    Ok(numbers[..].into())
}
