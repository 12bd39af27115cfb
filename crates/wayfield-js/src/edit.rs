//! Changing a grid's cells, and preparing it for many routes.

use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

use crate::errors::Result;
use crate::grid::Grid;
use crate::{arrays, places};

#[wasm_bindgen]
impl Grid {
    /// Each layer that is given has a value for each of `cells`.
    pub fn set(
        &mut self,
        cells: &Float64Array,
        passable: Option<Float64Array>,
        cost: Option<Float64Array>,
        height: Option<Float64Array>,
    ) -> Result<()> {
        let cells = places::cells(cells, self.0.shape())?;
        let passable = passable.map(|values| arrays::numbers(&values)).transpose()?;
        let opens = || passable.iter().flatten().map(|&it| it != 0.0);
        let cost = match cost {
            Some(values) => Some(arrays::numbers(&values)?),
            None => self.1.to_open(&self.0, &cells, opens())?,
        };
        let mut change = self.0.set(cells);
        if passable.is_some() {
            change = change.passable_each(opens());
        }
        if let Some(values) = cost {
            change = change.cost_each(values);
        }
        if let Some(values) = height {
            change = change.height_each(arrays::numbers(&values)?);
        }
        Ok(change.apply()?)
    }

    /// `memory` is in bytes. More than the module can address means all that it can use.
    pub fn prepare(&self, memory: Option<f64>) -> Result<()> {
        let preparation = self.0.prepare();
        match memory {
            Some(bytes) => preparation.memory(bytes as usize).run()?,
            None => preparation.run()?,
        }
        arrays::check_room(0)
    }
}
