//! Where the floors of a stack lie.

use js_sys::Float64Array;
use wasm_bindgen::prelude::*;
use wayfield::{Shape, support};

use crate::arrays;
use crate::errors::Result;

/// The first row of each floor. `shapes` has the rows and the columns of each, one after the other.
#[wasm_bindgen(js_name = floorTops)]
pub fn floor_tops(shapes: &Float64Array, hex: Option<String>) -> Result<Vec<usize>> {
    let (numbers, hex) = (arrays::numbers(shapes)?, hex.map(|it| it.parse()).transpose()?);
    let shapes = numbers.as_chunks().0.iter().map(|&[r, c]| Shape::new(r as usize, c as usize));
    Ok(support::floor_tops(&support::collect(shapes)?, hex)?)
}
