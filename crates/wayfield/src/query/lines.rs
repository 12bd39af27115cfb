//! Straight lines on any grid: line of sight, and the waypoints of a route.

use crate::base::{Cell, Error, Point, Result, filled};
use crate::graph::LinePricing;
use crate::grid::Grid;
use crate::trace::Route;

impl Grid<'_> {
    /// Whether the straight line between two points, or the centres of two cells, is free.
    ///
    /// The line may touch a blocked cell, but passes between two that meet at a corner only if
    /// corners may be squeezed. Heights and costs play no part. Where the grid wraps, the line goes
    /// the short way round. On hexagons it runs between the nearest centres, as they are drawn.
    pub fn line_of_sight(&self, a: impl Into<Point>, b: impl Into<Point>) -> Result<bool> {
        self.line_of_sight_with(a, b, false)
    }

    /// The same. With `blocked_ends`, the cells that `a` and `b` lie in may be blocked, so a wall can
    /// be seen.
    pub fn line_of_sight_with(
        &self,
        a: impl Into<Point>,
        b: impl Into<Point>,
        blocked_ends: bool,
    ) -> Result<bool> {
        let graph = &self.0.graph;
        let (a, b) = (graph.check_point(a.into())?, graph.check_point(b.into())?);
        let ends =
            [a, b].map(|end| graph.wrapped(end.nearest_centre()).or(graph.cell_at(end).ok()));
        let clear = match ends {
            [Some(first), Some(last)] if blocked_ends => &[first, last][..],
            _ => &[],
        };
        Ok(self.stepper().is_in_sight_past(a, graph.unwrapped_point(b, a), clear))
    }
}

impl Route {
    /// The cost so far at each point of `line`, which is the route's [`points`](Self::points) or its
    /// [`waypoints`](Self::waypoints) on `grid`. Each leg is priced as an any-angle line is, unless
    /// the rules are about whole steps.
    pub fn costs_along(&self, grid: &Grid, line: &[Point]) -> Result<Vec<f64>> {
        let grid = &self.own_grid(grid)?;
        let (stepper, mut costs) = (grid.stepper(), filled(0.0, line.len())?);
        let mut centres = self.cells().iter().map(|&cell| Point::from(cell)).zip(self.costs());
        // Links, and steps at blocked ends, are no lines to price.
        let ends = |step: usize| [step, step + 1].map(|at| Point::from(self.cells()[at]));
        let is_blocked = |at: usize| !grid.is_open(self.cells()[at]);
        let mut jumps = self.jumps().peekable();
        let is_move = |&step: &usize| {
            jumps.next_if_eq(&step).is_some() || is_blocked(step) || is_blocked(step + 1)
        };
        let mut moves = (0..self.cells().len() - 1).filter(is_move).peekable();
        for (at, &point) in line.iter().enumerate() {
            let (graph, before) = (stepper.graph, at.saturating_sub(1));
            let point = graph.check_point(point)?;
            costs[at] = if graph.properties.lines == LinePricing::None {
                centres.find(|centre| centre.0 == point).map_or(self.cost(), |centre| *centre.1)
            } else if let Some(step) =
                moves.next_if(|step| at > 0 && ends(*step) == line[before..=at])
            {
                costs[before] + (self.costs()[step + 1] - self.costs()[step])
            } else if at > 0 {
                let end = graph.unwrapped_point(point, line[before]);
                costs[before] + stepper.cost_without_clearance(line[before], end)
            } else {
                0.0
            };
        }
        Ok(costs)
    }

    /// Few points, in the form of [`points`](Self::points), to travel straight between. `grid` is
    /// the one that the route was found on, or a clone of it. Any other gives [`Error::OtherGrid`].
    ///
    /// The legs cross no blocked cell and no forbidden slope, though they may touch a wall's corner.
    /// They cost no more than the line through the centres of the route's cells, with both priced
    /// as any-angle lines are. Places to pass and the ends of links are kept. Under rules that are
    /// about whole steps, such as `max_climb` or `stop_at`, the waypoints are the route's [`turns`](Self::turns).
    pub fn waypoints(&self, grid: &Grid) -> Result<Vec<Point>> {
        let grid = &self.own_grid(grid)?;
        let (stepper, bits) = (grid.stepper(), grid.0.indexes.known_bits());
        let is_open =
            |cell| bits.map_or_else(|| stepper.is_open(cell), |it| it.is_open(it.position(cell)));
        // An unpacked route does not know its grid, and what follows trusts that its inner cells are open.
        let is_wrong = |&(at, &cell): &(usize, &Cell)| {
            let is_end = at == 0 || at + 1 == self.cells().len();
            !grid.shape().contains(cell) || !(is_end || is_open(cell))
        };
        if let Some((_, &cell)) = self.cells().iter().enumerate().find(is_wrong) {
            return Err(Error::LayersChanged { cell });
        }
        match stepper.graph.properties.lines {
            LinePricing::None => Ok(self.turns().into_iter().map(Point::from).collect()),
            _ => self.find_waypoints(&stepper, bits),
        }
    }
}
