//! Routes cross to JavaScript [packed](Route::pack), so they take none of the module's memory.

use js_sys::{Float64Array, Int32Array, Uint32Array};
use wasm_bindgen::prelude::*;
use wayfield::{Cell, Point, Route};
use wayfield_io::Trip;

use crate::arrays;
use crate::errors::Result;
use crate::grid::Grid;
use crate::request::Given;

pub(crate) fn packed(route: Option<Route>) -> Result<Option<Float64Array>> {
    route.map(|route| Ok(route.pack()?[..].into())).transpose()
}

fn unpacked(numbers: &Float64Array) -> Result<Route> {
    let route = Route::unpack(&arrays::numbers(numbers)?)?;
    // The lists that a route works out cannot report a lack of memory.
    arrays::check_room(route.cells().len().saturating_mul(size_of::<(Point, Cell, Cell)>()))?;
    Ok(route)
}

#[wasm_bindgen(js_name = routeTurns)]
pub fn route_turns(route: &Float64Array) -> Result<Int32Array> {
    let turns = unpacked(route)?.turns();
    arrays::from_cells(turns.len(), turns.into_iter())
}

#[wasm_bindgen(js_name = routePoints)]
pub fn route_points(route: &Float64Array) -> Result<Float64Array> {
    arrays::from_points(&unpacked(route)?.points())
}

#[wasm_bindgen(js_name = routeJumps)]
pub fn route_jumps(route: &Float64Array) -> Result<Vec<i32>> {
    Ok(unpacked(route)?.jumps().map(|at| at as i32).collect())
}

#[wasm_bindgen]
impl Grid {
    /// `given` is the route's query, with only the route's own starts.
    pub fn waypoints(&self, route: &Float64Array, given: Option<Given>) -> Result<Float64Array> {
        let searched = match given {
            Some(given) => &given.request(&self.0)?.overlaid(&self.0)?,
            None => &self.0,
        };
        arrays::from_points(&unpacked(route)?.waypoints(searched)?)
    }

    pub fn density(&self, routes: &js_sys::Array, out: &Uint32Array) -> Result<()> {
        let mut found = arrays::with_capacity(routes.length() as usize)?;
        for route in routes.iter() {
            found.push(unpacked(route.unchecked_ref())?);
        }
        let mut trips = arrays::with_capacity(found.len())?;
        trips.extend(found.iter().map(Trip::from));
        out.copy_from(&self.map().density(&trips)?);
        Ok(())
    }
}
