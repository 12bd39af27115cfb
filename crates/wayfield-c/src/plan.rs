//! Plans.

use wayfield::{Cell, Plan};

use crate::grid::{snapshot, wayfield_grid};
use crate::options::{Call, Options, wayfield_options};
use crate::places::{cells_on, wayfield_cell};
use crate::pointers::{free, handle, new_handle, output, write_list};
use crate::shared::Answer;
use crate::status::{Result, guard, no_route, wayfield_status};

/// Holds a path for each unit, on which none collide. Reading an empty one gives WAYFIELD_NO_ROUTE.
#[derive(Default)]
pub struct wayfield_plan(Answer<Plan>);

/// The figures of a plan.
#[repr(C)]
pub struct wayfield_plan_summary {
    /// How many units it has.
    pub unit_count: usize,
    /// The tick at which the last unit arrives.
    pub ticks: usize,
    /// The sum of the units' arrivals.
    pub cost: u64,
    /// The sum of the fewest ticks that each unit would take alone.
    pub lower_bound: u64,
}

unsafe fn read(plan: *const wayfield_plan, read: impl FnOnce(&Plan) -> Result) -> wayfield_status {
    guard(|| handle(plan, "plan")?.0.read("plan", read))
}

/// An empty plan, for queries to fill. Free it with wayfield_plan_free.
#[unsafe(no_mangle)]
pub extern "C" fn wayfield_plan_new() -> *mut wayfield_plan {
    new_handle()
}

/// Frees a plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_plan_free(plan: *mut wayfield_plan) {
    free(plan);
}

/// Fills `plan` with one that brings each unit from its start to its own goal. WAYFIELD_NO_ROUTE is a
/// proof that the units block each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_plan(
    grid: *const wayfield_grid,
    starts: *const wayfield_cell,
    start_count: usize,
    goals: *const wayfield_cell,
    goal_count: usize,
    options: *const wayfield_options,
    plan: *mut wayfield_plan,
) -> wayfield_status {
    let find = || {
        let grid = snapshot(grid)?;
        let Options { request, improve, timeout, seed, .. } = Options::of(options, Call::Plan)?;
        let starts = cells_on::<Cell>((starts, start_count), "starts", grid.shape())?;
        let query =
            grid.plan(starts, cells_on::<Cell>((goals, goal_count), "goals", grid.shape())?);
        let query = query.improve(improve).timeout(timeout).seed(seed).threads(request.threads);
        let query = request.monitor.into_iter().fold(query, |query, it| query.monitor(it));
        query.solve()?.ok_or_else(|| no_route(|| "the units block each other".into()))
    };
    guard(|| handle(plan, "plan")?.0.refill(find))
}

/// The plan's figures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_plan_summarise(
    plan: *const wayfield_plan,
    out: *mut wayfield_plan_summary,
) -> wayfield_status {
    read(plan, |plan| {
        output(out, "out")?.write(wayfield_plan_summary {
            unit_count: plan.units(),
            ticks: plan.ticks(),
            cost: plan.cost(),
            lower_bound: plan.lower_bound(),
        });
        Ok(())
    })
}

/// Lists where each unit is at a tick. They are on their starts at 0, and stay on their goals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_plan_cells(
    plan: *const wayfield_plan,
    tick: usize,
    out: *mut wayfield_cell,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(plan, |plan| {
        write_list((0..plan.units()).map(|unit| plan.cell(unit, tick).into()), out, capacity, count)
    })
}

/// Lists the tick from which each unit stays on its goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_plan_arrivals(
    plan: *const wayfield_plan,
    out: *mut i64,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(plan, |plan| write_list(plan.arrivals().map(|tick| tick as i64), out, capacity, count))
}
