//! Grids: building and changing one, and the queries that need no handle for their result.

use std::ffi::c_char;
use std::sync::Arc;

use wayfield::{Cell, Grid};
use wayfield_request::{Query, Request};

use crate::builder::wayfield_builder;
use crate::options::{Call, Options, wayfield_options};
use crate::places::{cells_on, wayfield_cell, wayfield_point};
use crate::pointers::{array, exact_output, free, handle, output, text, write_all, write_handle};
use crate::shared::Shared;
use crate::status::{Result, guard, invalid, wayfield_status};

/// A map with its rules of movement. A query sees it as it was when the query began.
#[derive(Clone)]
pub struct wayfield_grid(Arc<Shared<Grid<'static>>>);

impl wayfield_grid {
    /// The map as it is now. A search holds this and not the lock, so no edit waits for one.
    pub(crate) fn snapshot(&self) -> Result<Grid<'static>> {
        self.look(Grid::clone)
    }

    /// Reads the map under its lock, which suits only what takes no time.
    pub(crate) fn look<T>(&self, look: impl FnOnce(&Grid<'static>) -> T) -> Result<T> {
        Ok(look(&*self.0.read()?))
    }
}

pub(crate) unsafe fn snapshot(grid: *const wayfield_grid) -> Result<Grid<'static>> {
    handle(grid, "grid")?.snapshot()
}

/// The request for a `query` between the caller's starts and goals.
pub(crate) unsafe fn request(
    grid: &Grid,
    [starts, goals]: [(*const wayfield_cell, usize); 2],
    options: *const wayfield_options,
    query: Query,
) -> Result<Request> {
    let starts = cells_on(starts, "starts", grid.shape())?;
    let goals = Some(cells_on(goals, "goals", grid.shape())?);
    Ok(Request { starts, goals, ..Options::of(options, Call::Grid(query))?.request })
}

/// Checks the layers and rules, and builds a grid. The builder may be used again.
/// Free `*out` with wayfield_grid_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_new(
    builder: *const wayfield_builder,
    out: *mut *mut wayfield_grid,
) -> wayfield_status {
    let make = || Ok(wayfield_grid(Arc::new(Shared::new(handle(builder, "builder")?.grid()?))));
    guard(|| write_handle(out, make))
}

/// Frees a grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_free(grid: *mut wayfield_grid) {
    free(grid);
}

/// The grid's extent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_shape(
    grid: *const wayfield_grid,
    rows: *mut usize,
    cols: *mut usize,
) -> wayfield_status {
    guard(|| {
        let shape = snapshot(grid)?.shape();
        output(rows, "rows")?.write(shape.rows);
        output(cols, "cols")?.write(shape.cols);
        Ok(())
    })
}

/// Whether neither a layer nor a rule blocks a cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_is_open(
    grid: *const wayfield_grid,
    cell: wayfield_cell,
    out: *mut bool,
) -> wayfield_status {
    guard(|| {
        let grid = snapshot(grid)?;
        output(out, "out")?.write(grid.is_open(cell.on(grid.shape())?));
        Ok(())
    })
}

/// Whether the straight line between two points is free. With `blocked_ends`, a wall can be seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_line_of_sight(
    grid: *const wayfield_grid,
    from: wayfield_point,
    to: wayfield_point,
    blocked_ends: bool,
    out: *mut bool,
) -> wayfield_status {
    guard(|| {
        output(out, "out")?.write(snapshot(grid)?.line_of_sight_with(from, to, blocked_ends)?);
        Ok(())
    })
}

/// Changes "passable" (1 or 0), "cost" or "height" at some cells. Give one value for all, or one for
/// each. Crowds follow by themselves, and fields are out of date until wayfield_field_update.
/// Routes and plans keep the cells that they had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_set(
    grid: *mut wayfield_grid,
    layer: *const c_char,
    cells: *const wayfield_cell,
    cell_count: usize,
    values: *const f64,
    value_count: usize,
) -> wayfield_status {
    guard(|| {
        let (mut grid, layer) = (handle(grid, "grid")?.0.write()?, text(layer, "layer")?);
        if value_count != 1 && value_count != cell_count {
            let given = format!("{value_count} values for {cell_count} cells");
            return Err(invalid(format!("there are {given}; give one for all, or one for each")));
        }
        let cells: Vec<Cell> = cells_on((cells, cell_count), "cells", grid.shape())?;
        let values = array(values, value_count, "values")?;
        let (change, each) = (grid.set(cells), values.iter().copied().cycle().take(cell_count));
        let change = match layer {
            "passable" => match values.iter().find(|&&value| value != 0.0 && value != 1.0) {
                Some(value) => {
                    return Err(invalid(format!("passable must be 1 or 0, not {value}")));
                }
                None => change.passable_each(each.map(|value| value == 1.0)),
            },
            "cost" => change.cost_each(each),
            "height" => change.height_each(each),
            _ => return Err(invalid(format!("passable, cost or height can be set, not {layer}"))),
        };
        Ok(change.apply()?)
    })
}

/// Makes later routes faster, by solving a few dozen fields now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_prepare(
    grid: *const wayfield_grid,
    options: *const wayfield_options,
) -> wayfield_status {
    guard(|| {
        let Options { request, memory, .. } = Options::of(options, Call::Prepare)?;
        let query = snapshot(grid)?.prepare().threads(request.threads);
        let query = memory.into_iter().fold(query, |query, bytes| query.memory(bytes));
        Ok(request.monitor.into_iter().fold(query, |query, it| query.monitor(it)).run()?)
    })
}

/// The number of costs in a matrix.
pub(crate) fn matrix_len(starts: usize, goals: usize) -> Result<usize> {
    let too_many = || invalid(format!("no array can hold {starts} × {goals} costs"));
    starts.checked_mul(goals).ok_or_else(too_many)
}

/// The cost from each start to each goal, with a row for each start, and INFINITY where there is no
/// route. `count` must be start_count * goal_count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_matrix(
    grid: *const wayfield_grid,
    starts: *const wayfield_cell,
    start_count: usize,
    goals: *const wayfield_cell,
    goal_count: usize,
    options: *const wayfield_options,
    out: *mut f64,
    count: usize,
) -> wayfield_status {
    guard(|| {
        let out = exact_output(out, count, matrix_len(start_count, goal_count)?)?;
        let (grid, ends) = (snapshot(grid)?, [(starts, start_count), (goals, goal_count)]);
        let matrix = request(&grid, ends, options, Query::Matrix)?.matrix(&grid).solve()?;
        write_all(out, matrix.costs().iter().copied());
        Ok(())
    })
}
