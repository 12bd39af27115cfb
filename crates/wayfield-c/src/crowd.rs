//! Crowds.

use wayfield::{Cell, Crowd, Goal, Grid, Source};

use crate::grid::wayfield_grid;
use crate::places::{cells_on, converted, wayfield_cell};
use crate::pointers::{free, handle, write_handle, write_list};
use crate::shared::Shared;
use crate::status::{Result, guard, invalid, wayfield_status};

/// Units that step toward their goals, and never meet, swap cells or cross. They are numbered from 0,
/// in the order in which they were added.
pub struct wayfield_crowd(Shared<Crowd<'static>>, wayfield_grid);

unsafe fn change(
    crowd: *mut wayfield_crowd,
    change: impl FnOnce(&mut Crowd<'static>, &Grid<'static>) -> Result,
) -> wayfield_status {
    guard(|| {
        let wayfield_crowd(crowd, grid) = handle(crowd, "crowd")?;
        change(&mut *crowd.write()?, &grid.snapshot()?)
    })
}

unsafe fn any_of(goal: (*const wayfield_cell, usize), grid: &Grid) -> Result<Goal> {
    cells_on::<Source>(goal, "goal", grid.shape()).map(Goal::any_of)
}

unsafe fn numbers(units: (*const i32, usize)) -> Result<Vec<usize>> {
    let negative = |unit| invalid(format!("there is no unit {unit}"));
    converted(units, "units", |unit| unit.try_into().map_err(|_| negative(unit)))
}

/// Makes a crowd with no units, which follows the grid's edits. Free `*out` with wayfield_crowd_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_new(
    grid: *const wayfield_grid,
    out: *mut *mut wayfield_crowd,
) -> wayfield_status {
    let make = || {
        let grid = handle(grid, "grid")?;
        Ok(wayfield_crowd(Shared::new(Crowd::new(&grid.snapshot()?)?), grid.clone()))
    };
    guard(|| write_handle(out, make))
}

/// Frees a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_free(crowd: *mut wayfield_crowd) {
    free(crowd);
}

/// Puts a unit on each of `cells`. They all head for the nearest of the cells of `goal`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_add(
    crowd: *mut wayfield_crowd,
    cells: *const wayfield_cell,
    count: usize,
    goal: *const wayfield_cell,
    goal_count: usize,
) -> wayfield_status {
    change(crowd, |crowd, grid| {
        let cells = cells_on::<Cell>((cells, count), "cells", grid.shape())?;
        Ok(crowd.add(grid, cells, [any_of((goal, goal_count), grid)?])?)
    })
}

/// Puts a unit on each of `cells`, with its own one of `goals`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_add_each(
    crowd: *mut wayfield_crowd,
    cells: *const wayfield_cell,
    count: usize,
    goals: *const wayfield_cell,
    goal_count: usize,
) -> wayfield_status {
    change(crowd, |crowd, grid| {
        let cells = cells_on::<Cell>((cells, count), "cells", grid.shape())?;
        Ok(crowd.add(grid, cells, cells_on::<Goal>((goals, goal_count), "goals", grid.shape())?)?)
    })
}

/// Sends some units to the nearest of the cells of `goal`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_set_goal(
    crowd: *mut wayfield_crowd,
    units: *const i32,
    count: usize,
    goal: *const wayfield_cell,
    goal_count: usize,
) -> wayfield_status {
    change(crowd, |crowd, grid| {
        Ok(crowd.set_goal(grid, numbers((units, count))?, any_of((goal, goal_count), grid)?)?)
    })
}

/// Takes units off the map. The others keep their order, and are numbered anew from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_remove(
    crowd: *mut wayfield_crowd,
    units: *const i32,
    count: usize,
) -> wayfield_status {
    change(crowd, |crowd, _| Ok(crowd.remove(numbers((units, count))?)?))
}

/// Moves all units one tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_step(crowd: *mut wayfield_crowd) -> wayfield_status {
    change(crowd, |crowd, grid| Ok(crowd.step(grid)?))
}

/// Lists where each unit is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_cells(
    crowd: *const wayfield_crowd,
    out: *mut wayfield_cell,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    guard(|| {
        let crowd = handle(crowd, "crowd")?.0.read()?;
        write_list(crowd.cells().map(Into::into), out, capacity, count)
    })
}

/// Lists whether each unit has been on its goal since that was set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_crowd_arrived(
    crowd: *const wayfield_crowd,
    out: *mut bool,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    guard(|| {
        let crowd = handle(crowd, "crowd")?.0.read()?;
        write_list(crowd.arrived().iter().copied(), out, capacity, count)
    })
}
