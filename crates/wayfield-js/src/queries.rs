//! Routes, and the queries made of them.

use std::cell::RefCell;

use js_sys::{Array, Float64Array};
use wasm_bindgen::prelude::*;
use wayfield::{RouteQuery, Routed, Searcher};

use crate::errors::{PROPERTIES, Result};
use crate::grid::Grid;
use crate::request::Given;
use crate::{places, route};

/// Up to so many cells, setting up a searcher for a new grid takes longer than a route does.
const SMALL_GRID_CELLS: usize = 64 * 64;

thread_local! {
    /// The searcher that small grids share. A larger grid keeps its own, which is freed with it.
    static SEARCHER: RefCell<Searcher> = RefCell::default();
}

fn solve(grid: &wayfield::Grid, query: RouteQuery) -> Result<Routed> {
    Ok(if grid.shape().cells() <= SMALL_GRID_CELLS {
        SEARCHER.with_borrow_mut(|searcher| query.solve_with(searcher))?
    } else {
        query.solve()?
    })
}

/// Each route packed, or `undefined`.
fn packed_each(found: Vec<Routed>) -> Result<Array> {
    found.into_iter().map(|routed| route::packed(routed.ok()).map(JsValue::from)).collect()
}

#[wasm_bindgen]
impl Grid {
    /// The route between two cells with no options, which needs no arrays to be made.
    #[wasm_bindgen(js_name = plainRoute)]
    pub fn plain_route(
        &self,
        start_row: f64,
        start_col: f64,
        goal_row: f64,
        goal_col: f64,
    ) -> Result<Option<Float64Array>> {
        let start = places::cell(start_row, start_col, self.0.shape())?;
        let goal = places::cell(goal_row, goal_col, self.0.shape())?;
        route::packed(solve(&self.0, self.0.route(start, goal))?.ok())
    }

    pub fn route(&self, given: &Given) -> Result<Option<Float64Array>> {
        route::packed(solve(&self.0, given.request(&self.0)?.route(&self.0))?.ok())
    }

    /// Why there is no route, if there is none.
    pub fn explain(&self, given: &Given) -> Result<Option<String>> {
        Ok(given.request(&self.0)?.explain(&self.0)?.map(|why| why.worded(PROPERTIES)))
    }

    pub fn routes(&self, given: &Given) -> Result<Array> {
        packed_each(given.request(&self.0)?.routes(&self.0)?.solve()?)
    }

    #[wasm_bindgen(js_name = allRoutes)]
    pub fn all_routes(&self, given: &Given) -> Result<Array> {
        packed_each(given.request(&self.0)?.all_routes(&self.0).solve()?)
    }

    pub fn matrix(&self, given: &Given, out: &Float64Array) -> Result<()> {
        out.copy_from(given.request(&self.0)?.matrix(&self.0).solve()?.costs());
        Ok(())
    }

    /// Writes the corridor to `out`, and returns its least cost, if there is a route.
    pub fn corridor(&self, given: &Given, out: &Float64Array) -> Result<Option<f64>> {
        Ok(given.request(&self.0)?.corridor(&self.0).solve()?.ok().map(|corridor| {
            out.copy_from(corridor.costs());
            corridor.least()
        }))
    }
}
