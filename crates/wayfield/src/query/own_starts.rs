//! Running a query under `avoid` and `stop_at`, which do not hold at its own start.
//!
//! Where a query has many starts, those that lie on none of these cells share one grid. Each of the
//! others gets its own, on which the rest stay in its way.

use std::sync::Arc;

use super::options::Options;
use crate::base::{Cell, NoRoute, Result, Role, collect, filled, push, report};
use crate::graph::{Endpoints, Orientation, Overlay, Source};
use crate::grid::Grid;
use crate::trace::{Route, Routed};

/// Solves a group of starts, given its grid, the other options, and the numbers of its members.
type SolveGroup<'s, T> = dyn FnMut(&Grid, Options, &[usize]) -> Result<T> + 's;

impl Options {
    #[inline]
    pub fn has_overlay(&self) -> bool {
        !(self.avoid.is_empty() && self.stop_at.is_empty())
    }

    /// The grid for a search that runs this way from `starts`, if it differs from `grid`.
    #[inline]
    pub fn overlaid<'a>(
        &self,
        grid: &Grid<'a>,
        starts: &[Source],
        orientation: Orientation,
    ) -> Result<Option<Grid<'a>>> {
        self.has_overlay().then(|| self.lay_over(grid, starts, orientation)).transpose()
    }

    fn lay_over<'a>(
        &self,
        grid: &Grid<'a>,
        starts: &[Source],
        orientation: Orientation,
    ) -> Result<Grid<'a>> {
        let (graph, mut own) = (&grid.0.graph, Vec::new());
        starts.iter().try_for_each(|it| it.for_each_cell(graph, |cell| push(&mut own, cell)))?;
        let given = [&self.avoid[..], &self.stop_at];
        let mut overlay = Arc::new(Overlay::new(graph, given, &own, orientation)?);
        let mut overlaid = grid.with_overlay(overlay.clone())?;
        // A start may be snapped to a stop.
        if self.snap != 0.0 && overlay.has_stops() {
            let snapped = Endpoints::new(&overlaid.stepper(), starts, 0, self.snap())?.snapped;
            if !snapped.is_empty() {
                snapped.iter().try_for_each(|moved| push(&mut own, moved.to))?;
                overlay = Arc::new(Overlay::new(graph, given, &own, orientation)?);
                overlaid = grid.with_overlay(overlay)?;
            }
        }
        Ok(overlaid)
    }

    /// Calls `solve` with each group of `starts`.
    pub fn for_each_group(
        &self,
        grid: &Grid,
        starts: &[Source],
        solve: &mut SolveGroup<()>,
    ) -> Result<()> {
        let others = Self { avoid: Vec::new(), stop_at: Vec::new(), ..self.clone() };
        let (shared, mut sharing) = (self.lay_over(grid, &[], Orientation::Forward)?, Vec::new());
        let (stepper, graph) = (shared.stepper(), &shared.0.graph);
        for (index, start) in starts.iter().enumerate() {
            let mut is_alone = false;
            start.for_each_cell(graph, |cell| {
                is_alone |= graph.overlay().is_some_and(|it| it.touches(graph.shape.index(cell)))
                    || self.snap != 0.0 && !stepper.is_open(cell);
                Ok(())
            })?;
            if is_alone {
                report(self.monitor.as_deref(), index as f64 / starts.len() as f64)?;
                let own = self.lay_over(grid, &starts[index..=index], Orientation::Forward)?;
                solve(&own, others.clone(), &[index])?;
            } else {
                push(&mut sharing, index)?;
            }
        }
        if sharing.is_empty() && !starts.is_empty() {
            return Ok(());
        }
        solve(&shared, others, &sharing)
    }

    /// The routes from all `starts`, `per_start` from each, which `solve` finds for one group at a
    /// time. If they `are_numbered`, each tells which start it leaves.
    pub fn routes_by_group(
        &self,
        grid: &Grid,
        starts: &[Source],
        (per_start, are_numbered): (usize, bool),
        solve: &mut SolveGroup<Vec<Routed>>,
    ) -> Result<Vec<Routed>> {
        let count = starts.len().saturating_mul(per_start);
        let mut routes = filled(Err(NoRoute::NotConnected { leg: 0 }), count)?;
        self.for_each_group(grid, starts, &mut |grid, options, members| {
            for (at, mut routed) in solve(grid, options, members)?.into_iter().enumerate() {
                let start = members[at / per_start];
                if are_numbered {
                    number_start(&mut routed, start);
                }
                routes[start * per_start + at % per_start] = routed;
            }
            Ok(())
        })?;
        Ok(routes)
    }
}

/// Those of `places` that have the numbers `members`.
pub(super) fn chosen(places: &[Source], members: &[usize]) -> Result<Vec<Source>> {
    collect(members.iter().map(|&at| places[at].clone()))
}

fn number_start(routed: &mut Routed, start: usize) {
    match routed {
        Ok(route) => {
            route.start_index = start;
            let moved = route.snapped.iter_mut().filter(|it| it.0 == Role::Start);
            moved.for_each(|it| it.1.index = start);
        }
        Err(NoRoute::Blocked { role: Role::Start, index, .. }) => *index = start,
        Err(_) => {}
    }
}

/// The route that `solve` finds on the plain `grid`, if jump point search makes that quick to try,
/// and it is a route on the `overlaid` grid too. None there is cheaper.
pub(super) fn undisturbed_route(
    [grid, overlaid]: [&Grid; 2],
    options: &Options,
    solve: &mut dyn FnMut() -> Result<Routed>,
) -> Result<Option<Route>> {
    let has_fixed_ends = !options.closest && options.snap == 0.0;
    let is_quick = options.is_plain() && grid.0.graph.properties.any_angle.is_none();
    if !(has_fixed_ends && is_quick && grid.0.indexes.bits(&grid.stepper())?.is_some()) {
        return Ok(None);
    }
    let mut route = solve()?.ok().filter(|route| route.is_allowed_by(&overlaid.stepper()));
    route.iter_mut().for_each(|route| route.belong_to(overlaid));
    Ok(route)
}

/// `grid` as a query from `starts` sees it, with these cells to avoid and to stop at, and this `snap`.
/// It is only for reading.
pub fn overlaid<'a>(
    grid: &Grid<'a>,
    starts: &[Source],
    [avoid, stop_at]: [&[Cell]; 2],
    snap: f64,
) -> Result<Grid<'a>> {
    let (avoid, stop_at) = (collect(avoid.iter().copied())?, collect(stop_at.iter().copied())?);
    let options = Options { avoid, stop_at, snap, ..Options::default() };
    Ok(options.overlaid(grid, starts, Orientation::Forward)?.unwrap_or_else(|| grid.clone()))
}
