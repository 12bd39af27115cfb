//! Holding any-angle routes to the cost of routes of steps.
//!
//! A line that is traced in a field is good, but nothing bounds it. A route of steps is a line too. So
//! the same query is solved with steps, and wherever their line is the cheaper, it is taken instead.

use super::options::Options;
use crate::base::{Cell, Monitor, NoRoute, Result};
use crate::graph::{Moves, Orientation, Seed, Source, Stepper, seed_at, with_slack};
use crate::grid::Grid;
use crate::trace::{Route, Routed, improved, shortened};

/// Whether the grid's routes are traced in any-angle fields. Those on uniform ground are exact.
fn has_traced_routes(grid: &Grid) -> Result<bool> {
    let is_any_angle = grid.0.graph.properties.any_angle.is_some();
    Ok(is_any_angle && grid.0.indexes.bits(&grid.stepper())?.is_none())
}

/// The routes that `solve` finds on `grid`, each marked as that grid's. At any angle, none is dearer
/// than the line of the one that it finds with 16 moves.
pub(super) fn find_routes<R: AsMut<[Routed]>>(
    grid: &Grid,
    options: &Options,
    mut solve: impl FnMut(&Grid, &Options) -> Result<R>,
) -> Result<R> {
    let mut routes = match has_traced_routes(grid)? {
        true => traced_or_by_steps(grid, options, solve)?,
        false => solve(grid, options)?,
    };
    routes.as_mut().iter_mut().flatten().for_each(|route| route.belong_to(grid));
    Ok(routes)
}

fn traced_or_by_steps<R: AsMut<[Routed]>>(
    grid: &Grid,
    options: &Options,
    mut solve: impl FnMut(&Grid, &Options) -> Result<R>,
) -> Result<R> {
    // No field tells how cheap a line may turn out, so the limit is applied to the lines themselves.
    let unlimited = &Options { limit: None, ..options.clone() };
    let mut routes = solve(grid, &Options { line_limit: options.limit, ..unlimited.clone() })?;
    if routes.as_mut().iter().any(Result::is_ok) {
        let mut by_steps = solve(&grid.with_moves(Moves::Sixteen)?, unlimited)?;
        options.for_each(
            grid,
            routes.as_mut().iter_mut().zip(by_steps.as_mut()),
            |router, pair| match pair {
                (Ok(route), Ok(steps)) => {
                    take_cheaper(router.stepper, router.monitor, route, steps)
                }
                _ => Ok(()),
            },
        )?;
    }
    if let Some(limit) = options.limit.map(with_slack) {
        for routed in routes.as_mut() {
            if matches!(routed, Err(NoRoute::NotConnected { .. }))
                || routed.as_ref().is_ok_and(|it| it.cost() > limit)
            {
                *routed = Err(NoRoute::BeyondLimit);
            }
        }
    }
    Ok(routes)
}

/// A `route` that was traced in a field between `cell` and the `roots` of one source, or a cheaper
/// one: the exact one on uniform ground, or else the line of 8 moves.
pub(super) fn bound_field_route(
    grid: &Grid,
    options: &Options,
    (orientation, roots, cell): (Orientation, &[Seed], Cell),
    mut route: Route,
) -> Result<Route> {
    let is_traced = has_traced_routes(grid)?;
    let at = if orientation == Orientation::Forward { 0 } else { route.cells().len() - 1 };
    let least = roots.iter().map(|root| root.start).fold(f64::INFINITY, f64::min);
    route.end_values = seed_at(roots, route.cells()[at]).map_or(0.0, |root| root.start - least);
    let other = if is_traced { grid.with_moves(Moves::Eight)? } else { grid.clone() };
    let (roots, cell) = (roots.iter().map(|it| Source::from(it.cell).start(it.start)), [cell]);
    let mut query = match orientation {
        Orientation::Forward => other.best_route(roots, cell),
        Orientation::Backward => other.best_route(cell, roots),
    };
    if let Some(monitor) = &options.monitor {
        query = query.monitor(monitor.clone());
    }
    let Ok(mut found) = query.threads(options.threads).solve()? else { return Ok(route) };
    (found.start_index, found.goal_index) = (0, 0);
    if !is_traced {
        return Ok(found);
    }
    take_cheaper(&grid.stepper(), options.monitor.as_deref(), &mut route, &found)?;
    Ok(route)
}

/// Replaces `route` by a line along the route of `steps`, if that is better.
fn take_cheaper(
    stepper: &Stepper,
    monitor: Option<&dyn Monitor>,
    route: &mut Route,
    steps: &Route,
) -> Result<()> {
    let is_better = |line: &Route| {
        line.arrived == route.arrived
            && line.cost() + (steps.end_values - route.end_values) < route.cost()
    };
    // Improving a line takes far longer than shortening it.
    if steps.as_line(stepper, |cells| shortened(stepper, cells))?.is_some_and(|it| is_better(&it))
        && let Some(line) = steps
            .as_line(stepper, |cells| improved(stepper, shortened(stepper, cells)?, monitor))?
    {
        *route = line;
    }
    Ok(())
}
