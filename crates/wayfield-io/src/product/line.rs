//! The line of a route in outputs: its polyline, its waypoints, or the centres of its cells.

use wayfield::{Grid, Moves, Point, Route, Shape};

use super::Trip;
use crate::error::{Error, Result};
use crate::map::Map;
use crate::memory;

impl Map<'_> {
    /// The line that outputs give in place of a route's cells: its waypoints if the output options
    /// ask for them, and otherwise the polyline of an any-angle route.
    pub fn line(&self, route: &Route) -> Result<Option<Vec<Point>>> {
        self.line_on(self.grid(), route)
    }

    /// The grid on which a trip's line and the costs along it are worked out.
    pub(crate) fn grid_of<'a>(&'a self, trip: &Trip<'a>) -> &'a Grid<'a> {
        trip.grid.unwrap_or(self.grid())
    }

    fn line_on(&self, grid: &Grid, route: &Route) -> Result<Option<Vec<Point>>> {
        let wants_waypoints = self.output().waypoints;
        if !wants_waypoints && grid.rules().moves != Moves::Any {
            return Ok(None);
        }
        route.check_up_to_date(grid)?;
        Ok(Some(if wants_waypoints { route.waypoints(grid)? } else { route.points() }))
    }

    /// The trips as they are written: in the unit of the outputs, and each with any line.
    pub(crate) fn with_lines<T>(
        &self,
        trips: &[Trip],
        take: impl FnOnce(&[Trip]) -> Result<T>,
    ) -> Result<T> {
        self.check_on_map(trips)?;
        let missing_line = |trip: &Trip| {
            let route = trip.route.filter(|_| trip.line.is_none());
            route.map_or(Ok(None), |route| self.line_on(self.grid_of(trip), route))
        };
        let lines = memory::try_collect(trips.iter().map(missing_line))?;
        let (unit, length_unit) = (self.output().unit, self.output().length_unit);
        let whole =
            trips.iter().zip(&lines).map(|(&trip, line)| (trip, trip.line.or(line.as_deref())));
        take(&memory::collect(whole.map(|(trip, line)| Trip { unit, length_unit, line, ..trip }))?)
    }

    pub(super) fn check_on_map(&self, trips: &[Trip]) -> Result<()> {
        let is_on_map =
            trips.iter().flat_map(Trip::cells).all(|&it| self.grid().shape().contains(it));
        is_on_map.then_some(()).ok_or_else(|| Error::invalid("the route is not on this map"))
    }

    /// Refuses to show routes on a map that has been edited since they were found.
    pub(crate) fn check_up_to_date(&self, trips: &[Trip]) -> Result<()> {
        let mut routes = trips.iter().filter_map(|trip| trip.route);
        Ok(routes.try_for_each(|route| route.check_up_to_date(self.grid()))?)
    }

    /// The pieces of a route's line between its links and the seams that it crosses. A line at any
    /// angle runs up to each seam, and a step over one is left out.
    pub(crate) fn line_parts(&self, trip: &Trip) -> Result<Vec<Vec<Point>>> {
        let walks = self.walks(trip)?;
        memory::collect(walks.into_iter().flatten())
    }

    /// The same pieces, grouped by the walk between two links that each belongs to.
    pub(crate) fn walks(&self, trip: &Trip) -> Result<Vec<Vec<Vec<Point>>>> {
        let line = trip.points()?;
        let (mut jumps, (Shape { rows, cols }, wrap)) =
            (trip.jumps().peekable(), (self.grid().shape(), self.grid().rules().wrap));
        let is_step =
            |a: &Point, b: &Point| (a.row - b.row).abs().max((a.col - b.col).abs()) <= 2.0;
        let walks = line.chunk_by(|&a, &b| jumps.next_if_eq(&[a, b]).is_none());
        memory::try_collect(walks.map(|walk| match trip.line {
            Some(_) => cut_at_seams(
                walk,
                [wrap.y().then_some(rows as f64), wrap.x().then_some(cols as f64)],
            ),
            None => memory::try_collect(
                walk.chunk_by(is_step).map(|it| memory::collect(it.iter().copied())),
            ),
        }))
    }
}

/// Cuts a line whose legs go the short way round. `periods` are the rows and the columns of the
/// grid, along each axis that wraps.
fn cut_at_seams(line: &[Point], periods: [Option<f64>; 2]) -> Result<Vec<Vec<Point>>> {
    let (mut parts, mut part) = (Vec::new(), line.iter().copied().take(1).collect::<Vec<_>>());
    for leg in line.windows(2) {
        let [mut from, end] = [leg[0], leg[1]].map(|point| [point.row, point.col]);
        // How far the end must be moved to lie the short way from the start.
        let mut shift = [0, 1].map(|axis| {
            periods[axis].map_or(0.0, |it| ((from[axis] - end[axis]) / it).round_ties_even() * it)
        });
        loop {
            let to = [end[0] + shift[0], end[1] + shift[1]];
            let crossing = |axis: usize| {
                let edge = shift[axis].max(0.0) - 0.5;
                let share = (edge - from[axis]) / (to[axis] - from[axis]);
                (if share.is_nan() { 0.0 } else { share }, axis, edge)
            };
            let crossings = [0, 1].into_iter().filter(|&axis| shift[axis] != 0.0).map(crossing);
            let Some((share, axis, edge)) = crossings.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                break;
            };
            from[1 - axis] += share * (to[1 - axis] - from[1 - axis]);
            from[axis] = edge;
            extend(&mut part, Point::new(from[0], from[1]))?;
            from[axis] -= std::mem::take(&mut shift[axis]);
            let done = std::mem::replace(&mut part, vec![Point::new(from[0], from[1])]);
            // A line that only touches an edge between two seams leaves no part there.
            if done.len() > 1 {
                memory::push(&mut parts, done)?;
            }
        }
        extend(&mut part, leg[1])?;
    }
    memory::push(&mut parts, part)?;
    Ok(parts)
}

/// Adds a point to a part, unless it ends there already.
fn extend(part: &mut Vec<Point>, point: Point) -> Result<()> {
    if part.last() == Some(&point) { Ok(()) } else { memory::push(part, point) }
}
