//! The grid, and what can be read from it without a search.

use js_sys::{Float64Array, Int32Array, Object, Uint8Array};
use wasm_bindgen::prelude::*;
use wayfield::{PerCell, Point};
use wayfield_io::{Map, bindings};
use wayfield_request::layers;

use crate::errors::{PROPERTIES, Result};
use crate::{arrays, places, rules};

#[wasm_bindgen]
pub struct Grid(pub(crate) wayfield::Grid<'static>, pub(crate) bindings::MissingCosts);

impl Grid {
    pub(crate) fn of(grid: wayfield::Grid<'static>) -> Result<Self> {
        arrays::check_room(0).map(|()| Self(grid, bindings::MissingCosts::Given))
    }

    pub(crate) fn map(&self) -> Map<'static> {
        Map::new(self.0.clone(), None).with_wording(PROPERTIES)
    }
}

#[wasm_bindgen]
impl Grid {
    pub fn rows(&self) -> usize {
        self.0.shape().rows
    }

    pub fn cols(&self) -> usize {
        self.0.shape().cols
    }

    pub fn rules(&self, with_defaults: bool) -> Result<Object> {
        rules::to_object(self.0.rules(), self.rows(), with_defaults)
    }

    #[wasm_bindgen(js_name = layerNames)]
    pub fn layer_names(&self) -> Vec<String> {
        layers::of(&self.0).into_iter().map(|(name, _)| name).collect()
    }

    /// The value of a layer that is one number for all cells.
    #[wasm_bindgen(js_name = uniformValue)]
    pub fn uniform_value(&self, name: &str) -> Option<f64> {
        if let PerCell::Uniform(value) = layers::named(&self.0, name)? { Some(value) } else { None }
    }

    #[wasm_bindgen(js_name = copyLayer)]
    pub fn copy_layer(&self, name: &str, out: &Float64Array) {
        if let Some(PerCell::Layer(layer)) = layers::named(&self.0, name) {
            arrays::write_cells(self.0.shape(), out, &|cell| layer.value(cell));
        }
    }

    /// The links, as the constructor takes them.
    pub fn links(&self) -> Float64Array {
        let numbers = Float64Array::new_with_length(5 * self.0.links().len() as u32);
        for (link, at) in self.0.links().iter().zip((0..).step_by(5)) {
            let (from, to) = (Point::from(link.from), Point::from(link.to));
            numbers
                .subarray(at, at + 5)
                .copy_from(&[from.row, from.col, to.row, to.col, link.cost]);
        }
        numbers
    }

    #[wasm_bindgen(js_name = wallDistance)]
    pub fn wall_distance(&self, out: &Float64Array) -> Result<()> {
        out.copy_from(&self.0.wall_distance()?);
        Ok(())
    }

    #[wasm_bindgen(js_name = openCells)]
    pub fn open_cells(&self, out: &Uint8Array) -> Result<()> {
        let shape = self.0.shape();
        let mut open = arrays::with_capacity(shape.cells())?;
        for row in 0..shape.rows {
            open.extend((0..shape.cols).map(|col| u8::from(self.0.is_open((row, col)))));
        }
        out.copy_from(&open);
        Ok(())
    }

    #[wasm_bindgen(js_name = isOpen)]
    pub fn is_open(&self, row: f64, col: f64) -> Result<bool> {
        Ok(self.0.is_open(places::cell(row, col, self.0.shape())?))
    }

    /// The row and the column of the open cell, or no numbers.
    pub fn snap(&self, row: f64, col: f64, within: f64) -> Result<Int32Array> {
        arrays::from_cells(1, self.0.snap_point(Point::new(row, col), within)?.into_iter())
    }

    /// The row, the column and the cost of each neighbour, one after the other.
    pub fn neighbours(&self, row: f64, col: f64) -> Result<Float64Array> {
        let found = self.0.neighbours(places::cell(row, col, self.0.shape())?)?;
        let mut numbers = arrays::with_capacity(3 * found.len())?;
        numbers.extend(found.iter().flat_map(|&(it, cost)| [it.row as f64, it.col as f64, cost]));
        Ok(numbers[..].into())
    }

    /// Whether each line is free. A lone start or end serves every line.
    #[wasm_bindgen(js_name = lineOfSight)]
    pub fn line_of_sight(
        &self,
        starts: &Float64Array,
        ends: &Float64Array,
        blocked_ends: bool,
    ) -> Result<Uint8Array> {
        let (starts, ends) = (places::points(starts)?, places::points(ends)?);
        let count = if starts.len() == 1 { ends.len() } else { starts.len() };
        let mut is_free = arrays::with_capacity(count)?;
        for (&start, &end) in starts.iter().cycle().zip(ends.iter().cycle()).take(count) {
            is_free.push(u8::from(self.0.line_of_sight_with(start, end, blocked_ends)?));
        }
        Ok(is_free[..].into())
    }
}
