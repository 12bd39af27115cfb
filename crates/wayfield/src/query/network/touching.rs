//! The places whose catchments touch.
//!
//! A step from one catchment into another is part of a route between their places, so the cheapest
//! such step bounds the pair's cost. Mehlhorn (1988) showed that the cheapest tree over these bounds
//! is also the cheapest tree over the true costs of all pairs.

use std::collections::BTreeMap;

use super::pair::Pair;
use crate::base::{
    Buffer, Cell, Lock, Result, collect, filled, for_each_parallel, on_axis, vectorized,
};
use crate::graph::{Endpoints, Graph, Orientation, Stepper};
use crate::grid::Grid;
use crate::kernel::Either;
use crate::query::options::Options;
use crate::solve::FieldSearch;
use crate::trace::{SolvedField, all_directions, nearest_sources};

/// The rows that a thread looks through at a time.
const BAND: usize = 16;

/// The least cost of a route that is known between two places, by their labels, the lower first.
#[derive(Default)]
struct Bounds(BTreeMap<(i32, i32), f64>);

impl Bounds {
    fn lower(&mut self, (one, other): (i32, i32), cost: f64) {
        if are_rivals(one, other) {
            let bound = self.0.entry((one.min(other), one.max(other))).or_insert(cost);
            *bound = cost.min(*bound);
        }
    }
}

/// The [unordered](Pair::unordered) pairs of places that share a cell, or have a step or a grid's link
/// between their catchments. Their bounds hold only where steps are two-way.
pub(super) fn touching(grid: &Grid, places: &[Endpoints], options: &Options) -> Result<Vec<Pair>> {
    let (graph, shape, monitor) = (&grid.0.graph, grid.shape(), options.monitor.as_deref());
    let seeds = collect(places.iter().flat_map(|place| place.open.iter().copied()))?;
    let search = FieldSearch::new(graph, Orientation::Forward, &seeds, options.threads, monitor);
    let mut distances = Buffer::zeroed(shape.cells())?;
    search.solve(Either::Real(&mut distances))?;
    let field = SolvedField { search, distances: Either::Real(&distances) };
    let labels = nearest_sources(&field, &all_directions(&field)?)?;

    let label = |cell| labels[shape.index(cell)];
    let cross = |bounds: &mut Bounds, from, to, cost| {
        bounds.lower((label(from), label(to)), field.at(from) + cost + field.at(to));
    };
    let mut bounds = Bounds::default();
    seeds.iter().for_each(|seed| bounds.lower((label(seed.cell), seed.source as i32), 0.0));
    for link in graph.links.all(Orientation::Forward) {
        cross(&mut bounds, link.from, link.to, link.cost);
    }
    let (bounds, tops) = (Lock::new(bounds), (0..shape.rows).step_by(BAND));
    let threads = graph.tuning.useful_threads(options.threads, shape.cells());
    for_each_parallel(tops, threads, (monitor, 1.0), |tops, _| {
        let (stepper, mut own) = (grid.stepper(), Bounds::default());
        let mut is_border = filled(false, shape.cols)?;
        for row in tops.flat_map(|top| top..shape.rows.min(top + BAND)) {
            let visit = &mut |from, to, cost| cross(&mut own, from, to, cost);
            for_each_crossing(&stepper, &labels, (row, &mut is_border), visit);
        }
        own.0.into_iter().for_each(|(pair, cost)| bounds.lock().lower(pair, cost));
        Ok(())
    })?;
    let bounds = std::mem::take(&mut bounds.lock().0).into_iter();
    collect(bounds.map(|((a, b), bound)| Pair::unordered(a as usize, b as usize, bound)))
}

/// Whether two labels are those of different places. An unreached cell has -1.
#[inline(always)]
fn are_rivals(one: i32, other: i32) -> bool {
    (one != other) & ((one | other) >= 0)
}

/// Calls `visit(from, to, cost)` for each step from a cell of `row` into another catchment.
/// `is_border` is room for that row.
fn for_each_crossing(
    stepper: &Stepper,
    labels: &[i32],
    (row, is_border): (usize, &mut [bool]),
    visit: &mut dyn FnMut(Cell, Cell, f64),
) {
    let (graph, shape, marks) = (stepper.graph, stepper.graph.shape, &mut *is_border);
    vectorized!(graph.tuning.level, mark_borders(graph, labels, row, marks));
    for cell in (0..shape.cols).filter(|&col| is_border[col]).map(|col| Cell::new(row, col)) {
        let own = labels[shape.index(cell)];
        let is_rival = |_: &_, next| are_rivals(own, labels[shape.index(next)]);
        stepper.expand(cell, Orientation::Forward, visit, is_rival, |visit, _, next, cost| {
            visit(cell, next, cost);
        });
    }
}

/// Marks the cells of `row` that lie a step from another catchment, or from a side of the grid.
#[inline(always)]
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
