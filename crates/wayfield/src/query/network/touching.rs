//! The places whose catchments touch.
//!
//! A step from one catchment into another is part of a route between their places, so the cheapest
//! such step bounds the pair's cost. Mehlhorn (1988) showed that the cheapest tree over these bounds
//! is also the cheapest tree over the true costs of all pairs.

use std::collections::BTreeMap;

use super::pair::Pair;
use crate::base::{Buffer, Cell, Monitor, Result, collect, filled, on_axis, report};
use crate::graph::{Endpoints, Graph, Orientation, Stepper};
use crate::grid::Grid;
use crate::kernel::Either;
use crate::query::options::Options;
use crate::solve::FieldSearch;
use crate::trace::{SolvedField, cross_flats, downhill_directions, nearest_sources};

/// Cells between two calls to the monitor.
const CELLS_PER_REPORT: usize = 1 << 18;

/// The [unordered](Pair::unordered) pairs of places that share a cell, or have a step or a grid's link
/// between their catchments. Their bounds hold only where steps are two-way.
pub(super) fn touching(grid: &Grid, places: &[Endpoints], options: &Options) -> Result<Vec<Pair>> {
    let (graph, monitor) = (&grid.0.graph, options.monitor.as_deref());
    let seeds = collect(places.iter().flat_map(|place| place.open.iter().copied()))?;
    let search = FieldSearch::new(graph, Orientation::Forward, &seeds, options.threads, monitor);
    let mut distances = Buffer::zeroed(graph.shape.cells())?;
    search.solve(Either::Real(&mut distances))?;
    let field = SolvedField { search, distances: Either::Real(&distances) };
    let mut directions = downhill_directions(&field)?;
    cross_flats(&field, &mut directions, Vec::new(), |_, _| {})?;
    let labels = nearest_sources(&field, &directions)?;

    let label = |cell| labels[graph.shape.index(cell)];
    let mut bounds = BTreeMap::new();
    let mut touch = |one: i32, other: i32, cost: f64| {
        if are_rivals(one, other) {
            let bound = bounds.entry((one.min(other), one.max(other))).or_insert(cost);
            *bound = cost.min(*bound);
        }
    };
    seeds.iter().for_each(|seed| touch(label(seed.cell), seed.source as i32, 0.0));
    for_each_crossing(&grid.stepper(), &labels, monitor, &mut |from, to, cost| {
        touch(label(from), label(to), field.at(from) + cost + field.at(to));
    })?;
    collect(
        bounds.into_iter().map(|((a, b), bound)| Pair::unordered(a as usize, b as usize, bound)),
    )
}

/// Whether two labels are those of different places. An unreached cell has -1.
#[inline(always)]
fn are_rivals(one: i32, other: i32) -> bool {
    (one != other) & ((one | other) >= 0)
}

/// Calls `visit(from, to, cost)` for the grid's own links, and for each step from one catchment into another.
fn for_each_crossing(
    stepper: &Stepper,
    labels: &[i32],
    monitor: Option<&dyn Monitor>,
    visit: &mut dyn FnMut(Cell, Cell, f64),
) -> Result<()> {
    let (graph, shape) = (stepper.graph, stepper.graph.shape);
    graph.links.all(Orientation::Forward).iter().for_each(|it| visit(it.from, it.to, it.cost));
    let mut is_border = filled(false, shape.cols)?;
    for row in 0..shape.rows {
        if (row + 1).is_multiple_of(CELLS_PER_REPORT.div_ceil(shape.cols)) {
            report(monitor, 1.0)?;
        }
        mark_borders(graph, labels, row, &mut is_border);
        for cell in (0..shape.cols).filter(|&col| is_border[col]).map(|col| Cell::new(row, col)) {
            let own = labels[shape.index(cell)];
            let is_rival = |_: &_, next| are_rivals(own, labels[shape.index(next)]);
            stepper.expand(cell, Orientation::Forward, visit, is_rival, |visit, _, next, cost| {
                visit(cell, next, cost);
            });
        }
    }
    Ok(())
}

/// Marks the cells of `row` that lie a step from another catchment, or from a side of the grid.
fn mark_borders(graph: &Graph, labels: &[i32], row: usize, is_border: &mut [bool]) {
    let (shape, reach) = (graph.shape, graph.steps.reach());
    is_border.fill(true);
    let Some(inner) = is_border.get_mut(reach..shape.cols.saturating_sub(reach)) else { return };
    inner.fill(false);
    let own = &labels[row * shape.cols + reach..];
    for step in graph.steps.iter() {
        let other_row = on_axis(row as isize + isize::from(step.rows), shape.rows, graph.wrap.y());
        let Some(other_row) = other_row else { continue };
        let other = &labels[other_row * shape.cols + reach.wrapping_add_signed(step.cols.into())..];
        for ((is_border, &own), &other) in inner.iter_mut().zip(own).zip(other) {
            *is_border |= are_rivals(own, other);
        }
    }
}
