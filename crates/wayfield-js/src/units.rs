//! Plans and crowds.

use js_sys::{Float64Array, Int32Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wayfield::{Goal, PlanQuery, support};

use crate::errors::Result;
use crate::field::Field;
use crate::grid::Grid;
use crate::places::Places;
use crate::{arrays, places};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

#[wasm_bindgen]
impl Grid {
    /// The lower bound, and then for each unit its arrival and the index of its cell at each tick.
    pub fn plan(
        &self,
        starts: &Float64Array,
        goals: &Float64Array,
        improve: f64,
        timeout: Option<f64>,
        seed: f64,
    ) -> Result<Option<Float64Array>> {
        let shape = self.0.shape();
        let query = self.0.plan(places::cells(starts, shape)?, places::cells(goals, shape)?);
        let query = query.improve(improve).timeout(timeout.unwrap_or(PlanQuery::DEFAULT_TIMEOUT));
        let query = query.seed(seed as u64).clock(|| milliseconds() / 1000.0);
        let Some(plan) = query.solve()? else { return Ok(None) };
        let mut numbers = arrays::with_capacity(1 + 2 * plan.units() + plan.cost() as usize)?;
        numbers.push(plan.lower_bound() as f64);
        for (unit, arrival) in plan.arrivals().enumerate() {
            numbers.push(arrival as f64);
            plan.path(unit).for_each(|cell| numbers.push(shape.index(cell) as f64));
        }
        Ok(Some(numbers[..].into()))
    }
}

/// The goals of one call, each listed once.
#[wasm_bindgen]
#[derive(Default)]
pub struct Goals(Vec<Goal>);

#[wasm_bindgen]
impl Goals {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = addPlaces)]
    pub fn add_places(&mut self, grid: &Grid, places: &Places) -> Result<()> {
        Ok(support::push(&mut self.0, Goal::any_of(places.sources(grid.0.shape())?))?)
    }

    #[wasm_bindgen(js_name = addField)]
    pub fn add_field(&mut self, field: &Field) -> Result<()> {
        Ok(support::push(&mut self.0, field.goal())?)
    }
}

#[wasm_bindgen]
pub struct Crowd(wayfield::Crowd<'static>);

#[wasm_bindgen]
impl Crowd {
    /// A crowd with no units yet.
    #[wasm_bindgen(constructor)]
    pub fn new(grid: &Grid) -> Result<Self> {
        Ok(Self(wayfield::Crowd::new(&grid.0)?))
    }

    /// `choices` has the index in `goals` of each unit's goal, or of the one for all.
    pub fn add(
        &mut self,
        grid: &Grid,
        cells: &Float64Array,
        goals: &Goals,
        choices: &Float64Array,
    ) -> Result<()> {
        let chosen = arrays::numbers(choices)?.into_iter().map(|at| goals.0[at as usize].clone());
        Ok(self.0.add(&grid.0, places::cells(cells, grid.0.shape())?, chosen)?)
    }

    #[wasm_bindgen(js_name = setGoal)]
    pub fn set_goal(&mut self, grid: &Grid, units: &Float64Array, goals: &Goals) -> Result<()> {
        Ok(self.0.set_goal(&grid.0, numbers(units)?, goals.0[0].clone())?)
    }

    pub fn remove(&mut self, units: &Float64Array) -> Result<()> {
        Ok(self.0.remove(numbers(units)?)?)
    }

    pub fn step(&mut self, grid: &Grid) -> Result<Int32Array> {
        self.0.step(&grid.0)?;
        self.cells()
    }

    pub fn cells(&self) -> Result<Int32Array> {
        arrays::from_cells(self.0.arrived().len(), self.0.cells())
    }

    pub fn arrived(&self) -> Result<Uint8Array> {
        let mut flags = arrays::with_capacity(self.0.arrived().len())?;
        flags.extend(self.0.arrived().iter().map(|&has| u8::from(has)));
        Ok(flags[..].into())
    }

    pub fn count(&self) -> usize {
        self.0.arrived().len()
    }

    pub fn shrink(&mut self) {
        self.0.shrink();
    }
}

fn numbers(units: &Float64Array) -> Result<impl Iterator<Item = usize> + use<>> {
    Ok(arrays::numbers(units)?.into_iter().map(|unit| unit as usize))
}
