//! Routes on grids: finding them, and reading them.

use std::borrow::Borrow;
use std::ffi::{CString, c_char};
use std::ops::Range;
use std::ptr;
use std::sync::{Arc, LazyLock};

use wayfield::support::collect;
use wayfield::{Compass, NoRoute, Route, Source};
use wayfield_request::{Query, Request, why_no_route};

use crate::field::{self, wayfield_field, with_field};
use crate::grid::{request, snapshot, wayfield_grid};
use crate::options::wayfield_options;
use crate::places::{converted, wayfield_cell, wayfield_point};
use crate::pointers::{array, free, handle, new_handle, optional_handle, output, write_list};
use crate::shared::Answer;
use crate::status::{Failure, Result, guard, invalid, no_route, wayfield_status, worded};

/// Holds one route. Reading an empty one gives WAYFIELD_NO_ROUTE.
#[derive(Default)]
pub struct wayfield_route(Answer<Route>);

/// The figures of a route.
#[repr(C)]
pub struct wayfield_route_summary {
    /// The sum of the costs of its steps, links and turns.
    pub cost: f64,
    /// Its length on the map.
    pub length: f64,
    /// How many cells it has, with both ends.
    pub cell_count: usize,
    /// Which start it leaves from, for wayfield_grid_best_route or the option "each". Otherwise 0.
    pub start_index: usize,
    /// Which goal it leads to, likewise.
    pub goal_index: usize,
    /// 1 if it ends at its goal, or 0 if merely at the "closest" cell.
    // Mono cannot pass a pointer to a struct that holds a bool.
    pub arrived: u8,
}

unsafe fn read(
    route: *const wayfield_route,
    read: impl FnOnce(&Route) -> Result,
) -> wayfield_status {
    guard(|| handle(route, "route")?.0.read("route", read))
}

/// An empty route, for queries to fill. Free it with wayfield_route_free.
#[unsafe(no_mangle)]
pub extern "C" fn wayfield_route_new() -> *mut wayfield_route {
    new_handle()
}

/// Frees a route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_free(route: *mut wayfield_route) {
    free(route);
}

/// Fills `route` with a cheapest one from `start` to `goal`, or gives WAYFIELD_NO_ROUTE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_route(
    grid: *const wayfield_grid,
    start: wayfield_cell,
    goal: wayfield_cell,
    options: *const wayfield_options,
    route: *mut wayfield_route,
) -> wayfield_status {
    wayfield_grid_best_route(grid, &start, 1, &goal, 1, options, route)
}

/// The same, between the best pair of a start and a goal. Blocked ones are passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_best_route(
    grid: *const wayfield_grid,
    starts: *const wayfield_cell,
    start_count: usize,
    goals: *const wayfield_cell,
    goal_count: usize,
    options: *const wayfield_options,
    route: *mut wayfield_route,
) -> wayfield_status {
    let find = || {
        let (grid, ends) = (snapshot(grid)?, [(starts, start_count), (goals, goal_count)]);
        let request = request(&grid, ends, options, Query::Route)?;
        let via = stops(&request)?;
        match request.route(&grid).solve()? {
            Ok(route) => Ok(route),
            Err(cause) => {
                let (places, parts) = joined(ends, &via)?;
                Err(explained(cause, places, parts))
            }
        }
    };
    guard(|| handle(route, "route")?.0.refill(find))
}

fn stops(request: &Request) -> Result<Vec<wayfield_cell>> {
    Ok(collect(request.via.iter().filter_map(Source::first_cell).map(Into::into))?)
}

/// Where the starts, the stops and the goals lie in one list of places.
type Parts = [Range<usize>; 3];

/// A copy of a query's places, which outlives the call.
unsafe fn joined(
    [starts, goals]: [(*const wayfield_cell, usize); 2],
    via: &[wayfield_cell],
) -> Result<(Vec<wayfield_cell>, Parts)> {
    let (starts, goals) = (array(starts.0, starts.1, "starts")?, array(goals.0, goals.1, "goals")?);
    let places = collect(starts.iter().chain(via).chain(goals).copied())?;
    let (first_stop, first_goal) = (starts.len(), starts.len() + via.len());
    let parts = [0..first_stop, first_stop..first_goal, first_goal..places.len()];
    Ok((places, parts))
}

fn explained(
    cause: NoRoute,
    places: impl Borrow<Vec<wayfield_cell>> + Send + Sync + 'static,
    parts: Parts,
) -> Failure {
    no_route(move || {
        let name = |cell: &wayfield_cell| format!("({}, {})", cell.row, cell.col);
        worded(&why_no_route(&cause, parts.clone().map(|part| &places.borrow()[part]), &name))
    })
}

/// Fills one of `routes` for each start, on all threads. One that has no route is left empty.
/// There is one goal for all, or one for each. With the option "each", a start goes to its best goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_routes(
    grid: *const wayfield_grid,
    starts: *const wayfield_cell,
    start_count: usize,
    goals: *const wayfield_cell,
    goal_count: usize,
    options: *const wayfield_options,
    routes: *const *mut wayfield_route,
    count: usize,
) -> wayfield_status {
    guard(|| {
        for &route in array(routes, count, "routes")? {
            if let Some(route) = optional_handle(route, "one of routes")? {
                route.0.set(None)?;
            }
        }
        let routes = converted((routes, count), "routes", |it| handle(it, "one of routes"))?;
        let (grid, ends) = (snapshot(grid)?, [(starts, start_count), (goals, goal_count)]);
        let request = request(&grid, ends, options, Query::Routes)?;
        if count != start_count {
            return Err(invalid(format!("there are {start_count} starts, but {count} routes")));
        }
        if !request.each && goal_count != 1 && goal_count != start_count {
            let given = format!("there are {start_count} starts but {goal_count} goals");
            return Err(invalid(format!("{given}; give one, or one for each, or set \"each\"")));
        }
        let (places, [_, via, goals]) = joined(ends, &stops(&request)?)?;
        let (places, shares_goals) = (Arc::new(places), request.each || goal_count == 1);
        let answers = request.routes(&grid)?.solve()?;
        for (at, (held, answer)) in routes.into_iter().zip(answers).enumerate() {
            let own = goals.start + at;
            let goals = if shares_goals { goals.clone() } else { own..own + 1 };
            let explain =
                |cause| explained(cause, places.clone(), [at..at + 1, via.clone(), goals]);
            held.0.set(Some(answer.map_err(explain)))?;
        }
        Ok(())
    })
}

/// Fills `route` with the one between `cell` and its nearest source, in the order of travel, or gives
/// WAYFIELD_NO_ROUTE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_field_route(
    field: *const wayfield_field,
    cell: wayfield_cell,
    route: *mut wayfield_route,
) -> wayfield_status {
    let find = |solved: &field::Solved| {
        with_field!(solved, field => {
            let cell = cell.on(field.shape())?;
            let unreached = || no_route(move || format!("the field does not reach {cell}"));
            field.route(cell)?.ok_or_else(unreached)
        })
    };
    guard(|| handle(route, "route")?.0.refill(|| field::read(field, find)))
}

/// The route's figures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_summarise(
    route: *const wayfield_route,
    out: *mut wayfield_route_summary,
) -> wayfield_status {
    read(route, |route| {
        output(out, "out")?.write(wayfield_route_summary {
            cost: route.cost(),
            length: route.length(),
            cell_count: route.cells().len(),
            start_index: route.start_index(),
            goal_index: route.goal_index(),
            arrived: route.arrived().into(),
        });
        Ok(())
    })
}

/// Lists its cells in the order of travel, with both ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_cells(
    route: *const wayfield_route,
    out: *mut wayfield_cell,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(route, |it| write_list(it.cells().iter().map(|&it| it.into()), out, capacity, count))
}

/// Lists the cost so far at each of its cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_costs(
    route: *const wayfield_route,
    out: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(route, |it| write_list(it.costs().iter().copied(), out, capacity, count))
}

/// Lists only its ends, its bends, and both ends of each link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_turns(
    route: *const wayfield_route,
    out: *mut wayfield_cell,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(route, |it| write_list(it.turns().into_iter().map(Into::into), out, capacity, count))
}

/// Lists where it takes a link: each n such that it jumps from its cell n to the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_jumps(
    route: *const wayfield_route,
    out: *mut i64,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(route, |it| {
        let jumps = Vec::from_iter(it.jumps().map(|at| at as i64));
        write_list(jumps.into_iter(), out, capacity, count)
    })
}

/// The heading that it ends with, such as "NE", for the next route's "facing". Do not free it. It is
/// NULL if there is none, as after a link or with any-angle moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_facing(
    route: *const wayfield_route,
    out: *mut *const c_char,
) -> wayfield_status {
    static NAMES: LazyLock<[CString; Compass::ALL.len()]> =
        LazyLock::new(|| Compass::ALL.map(|it| CString::new(it.name()).unwrap_or_default()));
    read(route, |it| {
        let name = it.facing().map_or(ptr::null(), |it| NAMES[it as usize].as_ptr());
        output(out, "out")?.write(name);
        Ok(())
    })
}

/// Lists the line of an any-angle route, or else the centres of its cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_points(
    route: *const wayfield_route,
    out: *mut wayfield_point,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(route, |it| write_list(it.points().into_iter().map(Into::into), out, capacity, count))
}

/// Lists few points to travel straight between. `grid` is the one that the route was found on. If
/// that has been edited since, this gives WAYFIELD_OUT_OF_DATE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_route_waypoints(
    route: *const wayfield_route,
    grid: *const wayfield_grid,
    out: *mut wayfield_point,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(route, |it| {
        write_list(
            it.waypoints(&snapshot(grid)?)?.into_iter().map(Into::into),
            out,
            capacity,
            count,
        )
    })
}
