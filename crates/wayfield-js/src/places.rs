//! Cells, points and sources, from arrays of rows and columns.

use js_sys::Float64Array;
use wasm_bindgen::prelude::*;
use wayfield::{Cell, Point, Shape, Source};
use wayfield_request::cell_on;

use crate::arrays;
use crate::errors::{Error, Result};

#[wasm_bindgen]
extern "C" {
    /// `Places` of `js/src/places.ts`.
    #[wasm_bindgen(
        typescript_type = "{ cells: Float64Array; isMask: boolean; starts?: Float64Array }"
    )]
    pub type Places;

    #[wasm_bindgen(method, getter, js_name = cells)]
    fn pairs(this: &Places) -> Float64Array;

    #[wasm_bindgen(method, getter, js_name = isMask)]
    fn is_mask(this: &Places) -> bool;

    #[wasm_bindgen(method, getter)]
    fn starts(this: &Places) -> Option<Float64Array>;
}

impl Places {
    pub(crate) fn cells(&self, shape: Shape) -> Result<Vec<Cell>> {
        cells(&self.pairs(), shape)
    }

    /// The places as the engine takes them. The cells of a mask are areas, so that blocked ones
    /// are left out.
    pub(crate) fn sources(&self, shape: Shape) -> Result<Vec<Source>> {
        let (cells, is_mask) = (self.cells(shape)?, self.is_mask());
        let starts = self.starts().map_or(Ok(Vec::new()), |starts| arrays::numbers(&starts))?;
        let mut sources = arrays::with_capacity(cells.len())?;
        sources.extend(cells.into_iter().enumerate().map(|(index, cell)| {
            let source = if is_mask { Source::area([cell]) } else { cell.into() };
            source.start(starts.get(index).copied().unwrap_or(0.0))
        }));
        Ok(sources)
    }
}

/// The cell, if its numbers are whole and it lies on a grid of `shape`.
pub(crate) fn cell(row: f64, col: f64, shape: Shape) -> Result<Cell> {
    if row.fract() != 0.0 || col.fract() != 0.0 {
        let why = format!("({row}, {col}) is not a cell: a row and a column are whole numbers");
        return Err(Error::new(&why));
    }
    Ok(cell_on((row as i64, col as i64), shape)?)
}

pub(crate) fn cells(pairs: &Float64Array, shape: Shape) -> Result<Vec<Cell>> {
    let pairs = arrays::numbers(pairs)?;
    let mut cells = arrays::with_capacity(pairs.len() / 2)?;
    for &[row, col] in pairs.as_chunks().0 {
        cells.push(cell(row, col, shape)?);
    }
    Ok(cells)
}

/// The engine checks that points lie on the grid.
pub(crate) fn points(pairs: &Float64Array) -> Result<Vec<Point>> {
    let pairs = arrays::numbers(pairs)?;
    let mut points = arrays::with_capacity(pairs.len() / 2)?;
    points.extend(pairs.as_chunks().0.iter().map(|&[row, col]| Point::new(row, col)));
    Ok(points)
}
