//! Routes, and the queries made of them.

use std::cell::RefCell;

use js_sys::{Array, Float64Array};
use wasm_bindgen::prelude::*;
use wayfield::{NoRoute, RouteQuery, Routed, Searcher};

use crate::errors::Result;
use crate::grid::Grid;
use crate::places::{self, Places};
use crate::route;

#[wasm_bindgen]
extern "C" {
    /// `RouteRequest` of `js/src/route-options.ts`.
    #[wasm_bindgen(typescript_type = "object")]
    pub type RouteRequest;

    #[wasm_bindgen(method, getter)]
    fn via(this: &RouteRequest) -> Places;

    #[wasm_bindgen(method, getter)]
    fn closest(this: &RouteRequest) -> bool;

    #[wasm_bindgen(method, getter, js_name = turnCost)]
    fn turn_cost(this: &RouteRequest) -> f64;

    #[wasm_bindgen(method, getter)]
    fn ties(this: &RouteRequest) -> Option<String>;

    #[wasm_bindgen(method, getter, js_name = blockedEnds)]
    fn blocked_ends(this: &RouteRequest) -> bool;

    #[wasm_bindgen(method, getter)]
    fn limit(this: &RouteRequest) -> f64;

    #[wasm_bindgen(method, getter)]
    fn snap(this: &RouteRequest) -> f64;
}

/// Gives a query for routes the options of a [`RouteRequest`].
macro_rules! with_options {
    ($query:expr, $request:expr, $shape:expr) => {
        $query
            .via($request.via().sources($shape)?)
            .closest($request.closest())
            .turn_cost($request.turn_cost())
            .ties($request.ties().map(|ties| ties.parse()).transpose()?.unwrap_or_default())
            .blocked_ends($request.blocked_ends())
            .limit($request.limit())
            .snap($request.snap())
    };
}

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

fn best_route(
    grid: &wayfield::Grid,
    starts: &Places,
    goals: &Places,
    request: &RouteRequest,
) -> Result<Routed> {
    let query = grid.best_route(starts.sources(grid.shape())?, goals.sources(grid.shape())?);
    solve(grid, with_options!(query, request, grid.shape()))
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

    pub fn route(
        &self,
        starts: &Places,
        goals: &Places,
        request: &RouteRequest,
    ) -> Result<Option<Float64Array>> {
        route::packed(best_route(&self.0, starts, goals, request)?.ok())
    }

    /// Why there is no route, if there is none.
    pub fn explain(
        &self,
        starts: &Places,
        goals: &Places,
        request: &RouteRequest,
    ) -> Result<Option<String>> {
        let Err(reason) = best_route(&self.0, starts, goals, request)? else { return Ok(None) };
        Ok(Some(match reason {
            NoRoute::NotConnected { leg, .. } => {
                let stops = request.via().sources(self.0.shape())?.len();
                let name = |place| match place {
                    0 => "the start".into(),
                    _ if place > stops => "the goal".into(),
                    _ => format!("via[{}]", place - 1),
                };
                let why = format!("{} and {} are not connected", name(leg), name(leg + 1));
                match self.map().squeezing() {
                    Some((grid, hint)) if best_route(&grid, starts, goals, request)?.is_ok() => {
                        format!("{why}: {hint}")
                    }
                    _ => why,
                }
            }
            _ => reason.to_string(),
        }))
    }

    /// A route from each start: to its best goal if `each`, and else to its own.
    pub fn routes(
        &self,
        starts: &Places,
        goals: &Places,
        each: bool,
        request: &RouteRequest,
    ) -> Result<Array> {
        let shape = self.0.shape();
        let (starts, goals) = (starts.sources(shape)?, goals.sources(shape)?);
        let query = if each {
            self.0.route_each(starts, goals)
        } else {
            // A lone start or goal serves every pair.
            let count = if starts.len() == 1 { goals.len() } else { starts.len() };
            self.0.routes(starts.iter().cycle().zip(goals.iter().cycle()).take(count))
        };
        packed_each(with_options!(query, request, shape).solve()?)
    }

    /// The route from each start to each goal, or else to each other start.
    #[wasm_bindgen(js_name = allRoutes)]
    pub fn all_routes(&self, starts: &Places, goals: Option<Places>, snap: f64) -> Result<Array> {
        let mut query = self.0.all_routes(starts.sources(self.0.shape())?).snap(snap);
        if let Some(goals) = goals {
            query = query.to(goals.sources(self.0.shape())?);
        }
        packed_each(query.solve()?)
    }

    pub fn matrix(
        &self,
        sources: &Places,
        targets: &Places,
        turn_cost: f64,
        snap: f64,
        out: &Float64Array,
    ) -> Result<()> {
        let query =
            self.0.matrix(sources.sources(self.0.shape())?, targets.sources(self.0.shape())?);
        out.copy_from(query.turn_cost(turn_cost).snap(snap).solve()?.costs());
        Ok(())
    }

    /// Writes the corridor to `out`, and returns its least cost, if there is a route.
    pub fn corridor(
        &self,
        starts: &Places,
        goals: &Places,
        snap: f64,
        out: &Float64Array,
    ) -> Result<Option<f64>> {
        let query =
            self.0.corridor(starts.sources(self.0.shape())?, goals.sources(self.0.shape())?);
        Ok(query.snap(snap).solve()?.ok().map(|corridor| {
            out.copy_from(corridor.costs());
            corridor.least()
        }))
    }
}
