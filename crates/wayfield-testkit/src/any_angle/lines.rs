//! What a straight line costs, and the shortest line among walls.

use wayfield::{Cell, Corners, Moves, Point, Route};

use crate::World;
use crate::oracle::times;

/// How near a line must come to an edge to touch it.
const NEAR: f64 = 1e-9;

/// The straight lines of a world. Points may lie past its seams.
pub struct Lines<'w> {
    world: &'w World,
    /// Each cell's cost, which is infinite if it is blocked.
    costs: Vec<f64>,
}

impl<'w> Lines<'w> {
    /// Works out which cells of `world` are open.
    pub fn new(world: &'w World) -> Self {
        let costs = world.cell_costs().into_iter().zip(world.open_cells());
        Self {
            world,
            costs: costs.map(|(cost, open)| if open { cost } else { f64::INFINITY }).collect(),
        }
    }

    /// The cell at a row and a column that may lie past a seam.
    pub fn cell(&self, row: f64, col: f64) -> Option<Cell> {
        let along = |at: f64, len: usize, wraps: bool| {
            (wraps || (0.0..len as f64).contains(&at)).then(|| at.rem_euclid(len as f64) as usize)
        };
        let (shape, wrap) = (self.world.shape, self.world.rules.wrap);
        Some(Cell::new(along(row, shape.rows, wrap.y())?, along(col, shape.cols, wrap.x())?))
    }

    /// The cost of the cell at a row and a column, which is infinite if it is blocked.
    pub fn cell_cost(&self, row: f64, col: f64) -> f64 {
        self.cell(row, col).map_or(f64::INFINITY, |cell| self.costs[self.world.shape.index(cell)])
    }

    /// The least cost of the cells that a point lies in or touches.
    pub fn cost_at(&self, point: Point) -> f64 {
        self.cheapest_at(point).map_or(f64::INFINITY, |index| self.costs[index])
    }

    /// The index of the cell with that cost.
    fn cheapest_at(&self, point: Point) -> Option<usize> {
        let sides = |at: f64| [(at + NEAR).round(), (at - NEAR).round()];
        let cells =
            sides(point.row).into_iter().flat_map(|row| sides(point.col).map(|col| (row, col)));
        let (row, col) =
            cells.min_by(|a, b| self.cell_cost(a.0, a.1).total_cmp(&self.cell_cost(b.0, b.1)))?;
        self.cell(row, col).map(|cell| self.world.shape.index(cell))
    }

    /// The mean cost along a line, which is infinite if it is blocked.
    pub fn mean_cost(&self, a: Point, b: Point) -> f64 {
        self.shares(a, b).map_or(f64::INFINITY, |shares| self.charge(&shares))
    }

    fn charge(&self, shares: &[(Point, f64)]) -> f64 {
        shares.iter().map(|&(point, share)| self.cost_at(point) * share).sum()
    }

    /// A point in each cell that a line crosses, with that cell's share of it, unless a corner is shut.
    fn shares(&self, a: Point, b: Point) -> Option<Vec<(Point, f64)>> {
        let mut cuts = vec![0.0, 1.0];
        for (from, to) in
            [(a.row, b.row), (a.col, b.col)].into_iter().filter(|it| (it.0 - it.1).abs() > NEAR)
        {
            let edges = (from.min(to).floor() as i64 - 1..=from.max(to).ceil() as i64)
                .map(|at| at as f64 + 0.5);
            cuts.extend(
                edges.map(|edge| (edge - from) / (to - from)).filter(|it| (0.0..1.0).contains(it)),
            );
        }
        cuts.sort_by(f64::total_cmp);
        if cuts.iter().any(|&cut| self.is_shut(a + (b - a) * cut)) {
            return None;
        }
        let part = |cut: &[f64]| (a + (b - a) * cut[0].midpoint(cut[1]), cut[1] - cut[0]);
        Some(cuts.windows(2).filter(|cut| cut[1] > cut[0]).map(part).collect())
    }

    /// Whether a point is a corner where two blocked cells meet, and no line may pass.
    fn is_shut(&self, point: Point) -> bool {
        let (row, col) = (point.row.floor(), point.col.floor());
        let is_wall = |down, across| self.cell_cost(row + down, col + across).is_infinite();
        let rules = &self.world.rules;
        (rules.corners != Corners::Squeeze || rules.moves == Moves::Four)
            && rules.hex.is_none()
            && (point.row - row - 0.5).abs().max((point.col - col - 0.5).abs()) <= NEAR
            && ((is_wall(0.0, 0.0) && is_wall(1.0, 1.0))
                || (is_wall(0.0, 1.0) && is_wall(1.0, 0.0)))
    }

    /// Whether a line stays outside the steps round each blocked cell, as clearance asks.
    pub fn keeps_clearance(&self, a: Point, b: Point) -> bool {
        let rules = &self.world.rules;
        let Some((y, x)) = rules.spacing.uniform().filter(|_| rules.clearance > 0.0) else {
            return true;
        };
        let slant = match rules.corners {
            Corners::Cut | Corners::Squeeze => 1.0,
            _ if (0.93..=1.0).contains(&(rules.clearance / y.min(x))) => 0.0,
            _ => 0.5,
        };
        let is_clear_of = |centre: Point| {
            // It is 1 on the margin, and convex along the line.
            let gauge = |share: f64| {
                let Point { row, col } = a + (b - a) * share - centre;
                row.abs().max(col.abs()) + slant * row.abs().min(col.abs())
            };
            let (low, _) = (0..70).fold((0.0, 1.0), |(low, high), _| {
                let (one, other) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
                if gauge(one) < gauge(other) { (low, other) } else { (one, high) }
            });
            gauge(low) > 1.0 - 1e-7
        };
        let span =
            |a: f64, b: f64| (a.min(b).floor() as i64..=a.max(b).ceil() as i64).map(|it| it as f64);
        let near = span(a.row, b.row)
            .flat_map(|row| span(a.col, b.col).map(move |col| Point::new(row, col)));
        near.filter(|it| self.cell_cost(it.row, it.col).is_infinite()).all(is_clear_of)
    }

    /// The cost and the length of a line.
    pub fn price(&self, a: Point, b: Point) -> (f64, f64) {
        let is_steep = (b.row - a.row).abs() >= (b.col - a.col).abs();
        let (from, to) = if is_steep { (a.row, b.row) } else { (a.col, b.col) };
        let centres = (from.min(to) as i64 - 1..=from.max(to) as i64 + 1).map(|at| at as f64);
        let inner = centres.filter(|at| from.min(to) + 1e-4 < *at && *at < from.max(to) - 1e-4);
        let mut cuts: Vec<f64> =
            inner.map(|at| (at - from) / (to - from)).chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.windows(2).fold((0.0, 0.0), |(cost, total), cut| {
            let (a, b) = (a + (b - a) * cut[0], a + (b - a) * cut[1]);
            let piece = self.shares(a, b).map(|it| self.piece_cost([a, b], self.span(a, b), &it));
            (cost + piece.unwrap_or(f64::INFINITY), total + self.length(a, b))
        })
    }

    /// The cost and the length of a polyline whose legs go the short way round.
    pub fn price_all(&self, points: &[Point]) -> (f64, f64) {
        let legs =
            points.windows(2).map(|leg| self.price(leg[0], self.nearest_copy(leg[1], leg[0])));
        legs.fold((0.0, 0.0), |sum, leg| (sum.0 + leg.0, sum.1 + leg.1))
    }

    /// What a route of steps costs as a line through its centres, with its links. It is infinite if that
    /// line is forbidden, or if a grid wraps so soon that the centres do not tell where it runs.
    pub fn cost_of_steps(&self, route: &Route) -> f64 {
        let (points, jumps) = (route.points(), route.jumps().collect::<Vec<_>>());
        let far = Point::new(2.5, 2.5);
        let leg = |at: usize| {
            let (from, to) = (points[at], self.nearest_copy(points[at + 1], points[at]));
            if jumps.contains(&at) {
                let links = self
                    .world
                    .links
                    .iter()
                    .filter(|it| [it.from, it.to] == route.cells()[at..=at + 1]);
                links.map(|link| link.cost).fold(f64::INFINITY, f64::min)
            } else if self.keeps_clearance(from, to)
                && self.nearest_copy(far, Point::default()) == far
            {
                self.price(from, to).0
            } else {
                f64::INFINITY
            }
        };
        (0..points.len() - 1).map(leg).sum()
    }

    /// The copy of `point` across the seams that is nearest to `near`.
    pub fn nearest_copy(&self, point: Point, near: Point) -> Point {
        let along = |at: f64, near: f64, len: usize, wraps: bool| {
            let copies = [at, at - len as f64, at + len as f64];
            let by_gap = |a: &f64, b: &f64| (a - near).abs().total_cmp(&(b - near).abs());
            if wraps { copies.into_iter().min_by(by_gap).unwrap() } else { at }
        };
        let (shape, wrap) = (self.world.shape, self.world.rules.wrap);
        Point::new(
            along(point.row, near.row, shape.rows, wrap.y()),
            along(point.col, near.col, shape.cols, wrap.x()),
        )
    }

    fn length(&self, a: Point, b: Point) -> f64 {
        let span = self.span(a, b);
        span.row.hypot(span.col)
    }

    /// The vector between two points, in lengths on the map.
    fn span(&self, a: Point, b: Point) -> Point {
        let (middle, rows) = (a.row.midpoint(b.row), self.world.shape.rows as f64);
        let size = |row: f64| {
            let row = if self.world.rules.wrap.y() {
                row.rem_euclid(rows)
            } else {
                row.clamp(0.0, rows - 1.0)
            };
            Point::from(self.world.rules.spacing.at(row as usize))
        };
        let (above, below) = (size(middle.floor()), size(middle.floor() + 1.0));
        let size = above + (below - above) * (middle - middle.floor());
        Point::new((b.row - a.row) * size.row, (b.col - a.col) * size.col)
    }

    /// The height at a point.
    pub fn height(&self, point: Point) -> f64 {
        self.world.height.as_ref().map_or(0.0, |heights| self.interpolate(heights, point))
    }

    /// A layer's value at a point, between those of the centres around it that have one.
    fn interpolate(&self, values: &[f64], point: Point) -> f64 {
        let (mut sum, mut weights) = (0.0, 0.0);
        for (down, across) in [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)] {
            let (row, col) = (point.row.floor() + down, point.col.floor() + across);
            let weight = (1.0 - (point.row - row).abs()) * (1.0 - (point.col - col).abs());
            let value =
                self.cell(row, col).map_or(f64::NAN, |cell| values[self.world.shape.index(cell)]);
            if !value.is_nan() {
                (sum, weights) = (sum + weight * value, weights + weight);
            }
        }
        sum / weights
    }

    /// The cost of the piece of a line from `a` to `b`, which has this `span` on the map and these
    /// [`shares`](Self::shares). It is infinite if it is forbidden.
    pub(super) fn piece_cost(
        &self,
        [a, b]: [Point; 2],
        span: Point,
        shares: &[(Point, f64)],
    ) -> f64 {
        let (rules, length, rise) =
            (&self.world.rules, span.row.hypot(span.col), self.height(b) - self.height(a));
        let steepest = rules.max_slope.filter(|&it| it < 90.0).map(|it| it.to_radians().tan());
        let charge = self.charge(shares);
        let cost = if steepest.is_some_and(|most| rise.abs() > length * most * (1.0 + 1e-9)) {
            f64::INFINITY
        } else if let Some(walk) = rules.walk {
            charge * times::walking(walk, length, rise)
        } else if let Some(table) = &rules.walk_table {
            charge * times::by_table(table, length, rise)
        } else if let (Some(speed), Some(parts)) = (rules.speed, &self.world.current) {
            let current = parts
                .each_ref()
                .map(|it| self.interpolate(it, a).midpoint(self.interpolate(it, b)));
            let course = if length > 0.0 {
                [span.col / length, -span.row / length]
            } else {
                [(b.col - a.col).signum(), 0.0]
            };
            charge * times::afloat(speed, length, course, current)
        } else if self.world.has_modes() && charge.is_finite() {
            let part = |&(point, share): &(Point, f64)| {
                let index = self.cheapest_at(point).filter(|_| share > 0.0)?;
                Some(share * times::by_mode(self.world, (index, self.costs[index]), length, rise))
            };
            shares.iter().filter_map(part).sum()
        } else {
            charge * length / rules.speed.unwrap_or(1.0)
        };
        if cost.is_nan() { f64::INFINITY } else { cost }
    }

    /// The cost of the cheapest polyline between two cells that bends only at the corners of
    /// walls, by Dijkstra's algorithm on their visibility graph. It does not cross seams.
    pub fn by_visibility_graph(&self, start: Cell, goal: Cell) -> f64 {
        let is_corner = |point: &Point| {
            let around = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)];
            let walls =
                around.map(|it| self.cell_cost(point.row + it.0, point.col + it.1).is_infinite());
            walls.iter().filter(|&&it| it).count() == 1
                || (walls[0] != walls[1] && walls[0] == walls[3] && walls[1] == walls[2])
        };
        let corners = self.world.cells().map(|cell| Point::from(cell) + Point::new(0.5, 0.5));
        let mut left: Vec<_> =
            corners.filter(is_corner).chain([goal.into()]).map(|it| (it, f64::INFINITY)).collect();
        let mut nearest = (Point::from(start), 0.0);
        while nearest.0 != goal.into() && nearest.1 < f64::INFINITY {
            for (point, cost) in &mut left {
                *cost = cost.min(
                    nearest.1 + self.mean_cost(nearest.0, *point) * self.length(nearest.0, *point),
                );
            }
            nearest = left.swap_remove(
                (0..left.len()).min_by(|&a, &b| left[a].1.total_cmp(&left[b].1)).unwrap(),
            );
        }
        nearest.1
    }
}
