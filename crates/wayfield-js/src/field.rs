//! Solving a field, of any type, and reading from it.

use js_sys::{Float32Array, Float64Array, Int32Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;
use wayfield::Cell;
use wayfield_request::cell_test;

use crate::errors::{Error, Result};
use crate::grid::Grid;
use crate::request::Given;
use crate::{arrays, places, route};

#[wasm_bindgen]
pub struct Field(Solved);

enum Solved {
    Whole(wayfield::Field<'static, u32, Vec<u32>>),
    Single(wayfield::Field<'static, f32, Vec<f32>>),
    Real(wayfield::Field<'static, f64, Vec<f64>>),
}

/// Evaluates `$body` with `$field` bound to the engine's field inside a [`Solved`].
macro_rules! with_field {
    ($solved:expr, $field:ident => $body:expr) => {
        match $solved {
            Solved::Whole($field) => $body,
            Solved::Single($field) => $body,
            Solved::Real($field) => $body,
        }
    };
}

impl Field {
    /// The goal that it is for a crowd. The caller checks that it is of the crowd's grid.
    pub(crate) fn goal(&self) -> wayfield::Goal {
        with_field!(&self.0, field => wayfield::Goal::from(field)).on_any_grid()
    }
}

#[wasm_bindgen]
impl Field {
    /// Solves the field from, or `to`, the sources, in the type of the array named `array`.
    #[wasm_bindgen(constructor)]
    pub fn new(grid: &Grid, to: bool, given: &Given, array: &str) -> Result<Self> {
        let (grid, cells) = (&grid.0, grid.0.shape().cells());
        let query = given.request(grid)?.field(grid, to);
        let solved = match array {
            "Uint32Array" => query.solve_into(arrays::zeros(cells)?).map(Solved::Whole),
            "Float32Array" => query.solve_into(arrays::zeros(cells)?).map(Solved::Single),
            _ => query.solve_into(arrays::zeros(cells)?).map(Solved::Real),
        };
        if let Err(wayfield::Error::BlockedSource { .. }) = solved
            && let Some(why) = given.request(grid)?.several_blocked(grid)?
        {
            return Err(Error::new(&why));
        }
        let solved = solved?;
        arrays::check_room(0).map(|()| Self(solved))
    }

    /// Brings the field up to date with `grid`, and returns how many distances changed.
    pub fn update(&mut self, grid: &Grid) -> Result<usize> {
        Ok(with_field!(&mut self.0, field => field.update(&grid.0))?)
    }

    /// `out` is a typed array of the field's own type.
    #[wasm_bindgen(js_name = copyDistance)]
    pub fn copy_distance(&self, out: &JsValue) {
        match &self.0 {
            Solved::Whole(field) => out.unchecked_ref::<Uint32Array>().copy_from(field.distances()),
            Solved::Single(field) => {
                out.unchecked_ref::<Float32Array>().copy_from(field.distances())
            }
            Solved::Real(field) => out.unchecked_ref::<Float64Array>().copy_from(field.distances()),
        }
    }

    #[wasm_bindgen(js_name = copyDirection)]
    pub fn copy_direction(&self, out: &Uint8Array) -> Result<()> {
        out.copy_from(with_field!(&self.0, field => field.direction())?);
        Ok(())
    }

    #[wasm_bindgen(js_name = copyNearest)]
    pub fn copy_nearest(&self, out: &Int32Array) -> Result<()> {
        out.copy_from(with_field!(&self.0, field => field.nearest())?);
        Ok(())
    }

    /// Each blocked source that was moved, and then the cell that it was moved to.
    pub fn snapped(&self) -> Result<Int32Array> {
        let snapped = with_field!(&self.0, field => field.snapped());
        arrays::from_cells(2 * snapped.len(), snapped.iter().flat_map(|it| [it.from, it.to]))
    }

    pub fn route(&self, row: f64, col: f64, snap: f64) -> Result<Option<Float64Array>> {
        let cell = places::cell(row, col, with_field!(&self.0, field => field.shape()))?;
        route::packed(with_field!(&self.0, field => field.route_with_snap(cell, snap))?)
    }

    pub fn heading(&self, points: &Float64Array, out: &Float64Array) -> Result<()> {
        let mut numbers = arrays::numbers(points)?;
        for pair in numbers.as_chunks_mut().0 {
            let [row, col] = *pair;
            let heading = with_field!(&self.0, field => field.heading((row, col)))?;
            *pair = [heading.row, heading.col];
        }
        out.copy_from(&numbers);
        Ok(())
    }

    /// The next cell from each of `cells`, or that cell itself if it has no step.
    pub fn step(&self, cells: &Float64Array, avoid: &Float64Array) -> Result<Int32Array> {
        let shape = with_field!(&self.0, field => field.shape());
        let (mut cells, avoid) = (places::cells(cells, shape)?, places::cells(avoid, shape)?);
        let is_avoided: &dyn Fn(Cell) -> bool = &cell_test(avoid, cells.len());
        with_field!(&self.0, field => field.step_all(&mut cells, is_avoided))?;
        arrays::from_cells(cells.len(), cells.into_iter())
    }
}
